# What the benchmarks need beyond test.yml: GNU time, for any program's peak memory.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - time=1.10
