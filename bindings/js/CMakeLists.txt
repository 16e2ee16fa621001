# The npm package's WebAssembly. ./package npm configures this with Emscripten's toolchain.
cmake_minimum_required(VERSION 3.28)
project(moulage_wasm LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(NATIVE_HEADERS "" CACHE PATH "The folder that holds Highway's and fmt's headers")
cmake_path(SET engine NORMALIZE "${PROJECT_SOURCE_DIR}/../../src")
include(../../cmake/modules.cmake)

# The rest of the native environment's headers must stay out of sight.
set(headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}/ours" "${headers}/theirs")
file(CREATE_LINK "${engine}" "${headers}/ours/moulage" SYMBOLIC)
foreach(library hwy fmt)
  file(CREATE_LINK "${NATIVE_HEADERS}/${library}" "${headers}/theirs/${library}" SYMBOLIC)
endforeach()

file(GLOB mikk CONFIGURE_DEPENDS "${engine}/tangents/mikk/*.cpp")
add_executable(tangents tangents.cpp ${mikk} "${engine}/core/context.cpp")
set_target_properties(tangents PROPERTIES SUFFIX .wasm)
target_include_directories(tangents PRIVATE "${headers}/ours")
target_include_directories(tangents SYSTEM PRIVATE "${headers}/theirs")
target_compile_definitions(tangents PRIVATE NDEBUG HWY_COMPILE_ONLY_STATIC)
target_compile_options(tangents PRIVATE -O3 -msimd128)
# The entry point must stay small, and little time is spent in these.
set(cold quads reindex wildcards)
list(TRANSFORM cold REPLACE .+ "${engine}/tangents/mikk/\\0.cpp")
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -Os)
# Above -O1, the link needs a newer Binaryen than the environment's.
target_link_options(tangents PRIVATE -O1 --no-entry -Wno-version-check -sSTANDALONE_WASM
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=256KB -sMALLOC=emmalloc)
target_link_libraries(tangents PRIVATE moulage_settings)
