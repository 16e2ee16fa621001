# What Studio needs beyond ../environment.yml. Node.js fetches its icons.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - qt6-main=6.12
  - nodejs=24
