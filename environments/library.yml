# All that another project needs to use the modules for meshes, sculpting, paint, cloth and tangents.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=15.3
  - cmake=4.4
  - ninja=1.13
  - libhwy=1.4
  - tbb-devel=2023.1
  - glm=1.0
  - fmt=12.2
