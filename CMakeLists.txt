cmake_minimum_required(VERSION 3.28)
project(moulage VERSION 0.1.0 LANGUAGES CXX)

option(MOULAGE_PROGRAM "Build the program, and so require every module" ${PROJECT_IS_TOP_LEVEL})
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
# In another project, only the modules that it links are compiled.
set(on_demand "")
if(NOT PROJECT_IS_TOP_LEVEL)
  set(on_demand EXCLUDE_FROM_ALL SYSTEM)
endif()
foreach(module IN LISTS moulage_modules)
  add_subdirectory(src/${module} ${on_demand})
endforeach()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(MOULAGE_PROGRAM)
  add_subdirectory(apps/cli)
endif()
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
