# What the fuzzers are compiled with. The C++ library comes from ../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=21.1
  - compiler-rt=21.1
