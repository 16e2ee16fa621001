# What gathers and packs the program's archive.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - patchelf=0.17
  - pigz=2.8
