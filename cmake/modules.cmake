# Settings that every target of ours shares.
add_library(moulage_settings INTERFACE)
target_compile_options(moulage_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  # The same bits on every SIMD target: never fuse a multiplication with an addition.
  -ffp-contract=off -fno-math-errno)

# moulage_module(NAME [PUBLIC target...] [PRIVATE target...])
#
# Makes moulage::NAME from the calling folder. Its headers are "moulage/NAME/…", under an include
# root of their own, so a module that does not link to it cannot include them either.
function(moulage_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(include_root "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}/moulage")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/moulage/${name}" SYMBOLIC)

  add_library(moulage_${name} STATIC ${sources})
  add_library(moulage::${name} ALIAS moulage_${name})
  # For shared objects such as the Python module, with no loss of inlining.
  set_target_properties(moulage_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(moulage_${name} PRIVATE -fno-semantic-interposition)
  target_compile_features(moulage_${name} PUBLIC cxx_std_20)
  target_include_directories(moulage_${name} PUBLIC "$<BUILD_INTERFACE:${include_root}>")
  target_link_libraries(moulage_${name} PUBLIC ${arg_PUBLIC} PRIVATE moulage_settings ${arg_PRIVATE})
endfunction()
