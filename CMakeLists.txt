cmake_minimum_required(VERSION 3.28)
project(moulage VERSION 0.1.0 LANGUAGES CXX)

option(MOULAGE_STUDIO "Build Studio, the editor, which needs Qt" OFF)
option(MOULAGE_TESTS "Build the tests" OFF)
option(MOULAGE_BENCHMARKS "Build the benchmarks" OFF)
option(MOULAGE_FUZZERS "Build the fuzzer, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/modules.cmake)

# The layers, lowest first. See docs/architecture.md.
set(moulage_modules
  core mesh image spatial stroke sculpt paint cloth tangents remesh unwrap bake
  scene formats render ops tools)
foreach(module IN LISTS moulage_modules)
  add_subdirectory(src/${module})
endforeach()
add_subdirectory(apps/cli)
if(MOULAGE_STUDIO)
  add_subdirectory(apps/studio)
endif()

if(MOULAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MOULAGE_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(MOULAGE_BENCHMARKS)
  add_subdirectory(bench)
endif()
