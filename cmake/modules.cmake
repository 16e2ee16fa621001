include(GNUInstallDirs)
include("${CMAKE_CURRENT_LIST_DIR}/needs.cmake")

# Settings that every target of ours shares.
add_library(moulage_settings INTERFACE)
target_compile_options(moulage_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  # The same bits on every SIMD target: never fuse a multiplication with an addition.
  -ffp-contract=off -fno-math-errno
  # CMake's default is no optimisation, under which kernels are many times slower.
  $<$<CONFIG:>:-O2 -DNDEBUG>)

# moulage_module(NAME [UNITY] [PACKAGES "find_package arguments"...] [PUBLIC target...] [PRIVATE target...])
#
# Makes moulage::NAME from the calling folder. Its headers are "moulage/NAME/…", under an include
# root of their own, so a module that does not link to it cannot include them either.
# With UNITY, files are compiled a dozen at a time, which halves the time of a module that is mostly
# headers and has no kernels. No two of its files may then use one private name.
# If a package is absent and the program is not wanted, it leaves the calling file instead.
macro(moulage_module name)
  cmake_parse_arguments(arg UNITY "" "PACKAGES;PUBLIC;PRIVATE" ${ARGN})
  set(needs ${arg_PUBLIC} ${arg_PRIVATE})
  list(FILTER needs INCLUDE REGEX "^moulage::")
  list(APPEND needs ${arg_PACKAGES})
  moulage_find_needs(${name} ${needs})
  get_property(lacks GLOBAL PROPERTY moulage_${name}_lacks)
  list(JOIN lacks ", " lacks)
  if(lacks AND (MOULAGE_PROGRAM OR "${name}" STREQUAL core))
    message(FATAL_ERROR "moulage::${name} needs packages that were not found: ${lacks}. "
      "See ${PROJECT_SOURCE_DIR}/docs/cpp.md.")
  elseif(lacks)
    message(STATUS "Leaving out moulage::${name}, which needs ${lacks}")
    return()
  endif()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(include_root "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}/moulage")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/moulage/${name}" SYMBOLIC)

  add_library(moulage_${name} STATIC ${sources})
  add_library(moulage::${name} ALIAS moulage_${name})
  # For shared objects such as the Python module, with no loss of inlining.
  set_target_properties(moulage_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(moulage_${name} PRIVATE -fno-semantic-interposition)
  if(arg_UNITY)
    set_target_properties(moulage_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
    # GCC takes an included source file for a header.
    target_compile_options(moulage_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  target_compile_features(moulage_${name} PUBLIC cxx_std_20)
  target_include_directories(moulage_${name} PUBLIC "$<BUILD_INTERFACE:${include_root}>")
  target_link_libraries(moulage_${name}
    PUBLIC ${arg_PUBLIC} PRIVATE $<BUILD_LOCAL_INTERFACE:moulage_settings> ${arg_PRIVATE})

  set_target_properties(moulage_${name} PROPERTIES EXPORT_NAME ${name} MOULAGE_NEEDS "${needs}")
endmacro()
