# What the tests and benchmarks need beyond ../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gtest=1.18
  - benchmark=1.9
  - nodejs=24
  - python=3.12
  - numpy=2
