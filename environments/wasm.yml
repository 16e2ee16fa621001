# What the npm package is compiled with. Highway's headers come from ../environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
