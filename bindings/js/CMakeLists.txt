# The npm package's WebAssembly. ./package npm configures this with Emscripten's toolchain.
cmake_minimum_required(VERSION 3.28)
project(moulage_wasm LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Package)  # With no flags of its own
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
set(NATIVE_HEADERS "" CACHE PATH "The folder that holds the headers of Highway, fmt, glm and nlohmann")
cmake_path(SET src NORMALIZE "${PROJECT_SOURCE_DIR}/../../src")
include(../../cmake/modules.cmake)

# The rest of the native environment's headers must stay out of sight.
set(headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}/ours" "${headers}/theirs")
file(CREATE_LINK "${src}" "${headers}/ours/moulage" SYMBOLIC)
foreach(library hwy fmt glm nlohmann)
  file(CREATE_LINK "${NATIVE_HEADERS}/${library}" "${headers}/theirs/${library}" SYMBOLIC)
endforeach()
include_directories("${headers}/ours")
include_directories(SYSTEM "${headers}/theirs")
add_compile_definitions(NDEBUG HWY_COMPILE_ONLY_STATIC)
add_compile_options(-O3 -msimd128)
# Above -O1, the link needs a newer Binaryen than the environment's.
add_link_options(-O1 --no-entry -Wno-version-check -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
  -sINITIAL_HEAP=1MB -sMAXIMUM_MEMORY=4GB -sMALLOC=emmalloc)
link_libraries(moulage_settings)

# sources(VARIABLE FOLDER NAME...): the files src/FOLDER/NAME.cpp. A name may be a pattern.
function(sources variable folder)
  list(TRANSFORM ARGN REPLACE .+ "${src}/${folder}/\\0.cpp")
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${${variable}} ${found} PARENT_SCOPE)
endfunction()

# The main entry point has no exceptions, and so shares no object with the others.
sources(tangents tangents/mikk *)
add_executable(tangents engine/tangents.cpp ${tangents} "${src}/core/context.cpp")
target_link_options(tangents PRIVATE -sSTACK_SIZE=256KB)

# Sculpting and cloth each link what they use of one library.
sources(hot core camera context math placement portable_math)
sources(hot mesh box_tree corner_store leaf leaf_kernels live_surface mesh normals open_region
  partition parts seams short_fans stencil surface surface_to_mesh surgery transfer triangulate)
sources(hot spatial queries triangle)
sources(hot stroke *)
sources(hot sculpt *)
sources(hot cloth fabric fabric_cloth obstacle solver/*)
sources(cold core color error files names)
sources(cold formats json)
sources(cold ops arguments camera_field field help sculpt_fields stroke_fields value
  fabric/fields fabric/read_settings fabric/regions fabric/sceneless fabric/settings)
add_library(engine STATIC ${hot} ${cold} engine/bridge.cpp)
target_compile_definitions(engine PRIVATE JSON_NO_IO)
target_compile_options(engine PUBLIC -fwasm-exceptions)
target_link_options(engine PUBLIC -fwasm-exceptions -sSTACK_SIZE=1MB)
set_source_files_properties("${src}/core/error.cpp" PROPERTIES
  COMPILE_DEFINITIONS "FMT_HEADER_ONLY;FMT_USE_LOCALE=0")

add_executable(sculpt engine/sculpt.cpp engine/surface_mirror.cpp)
add_executable(cloth engine/cloth.cpp engine/highway.cpp)
target_link_libraries(sculpt PRIVATE engine)
target_link_libraries(cloth PRIVATE engine)

# The package must stay small, and little time is spent in these.
set_source_files_properties(${cold} engine/bridge.cpp PROPERTIES COMPILE_OPTIONS -Oz)
sources(rare tangents/mikk quads reindex wildcards)
set_source_files_properties(${rare} PROPERTIES COMPILE_OPTIONS -Os)
