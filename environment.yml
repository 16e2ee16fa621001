# What the program is built from. Tools for tests and linters are in environments/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=15.3
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - libhwy=1.4
  - tbb-devel=2023.1
  - glm=1.0
  - fmt=12.2
  - nlohmann_json=3.12
  - cli11=2.7
  - indicators=2.3
  - meshoptimizer=1.0.1
  - draco=1.5.7
  - libopensubdiv=3.6
  - libpng=1.6
  - libjpeg-turbo=3.2
  - libwebp-base=1.6
  - libdeflate=1.25
  - zlib=1.3
  - epoxy=1.5
  - libgl-devel=1.7
  - libegl-devel=1.7
  - libopengl-devel=1.7
  - mesalib=26.2
