# What the Python package is built and tested with. Its wheel suits this Python and every later one.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - numpy=2
  - nanobind=2.12
  - scikit-build-core=1.1
  - pyelftools=0.32
  - patchelf=0.19
  - pytest=9.1
  - distributed=2026.8
