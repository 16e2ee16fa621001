# The Python package. `./package wheel` builds it; see docs/python.md.
if(MOULAGE_DEPS)
  set(Python_EXECUTABLE "${MOULAGE_DEPS}/python/bin/python")
endif()
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -I -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN moulage ${sources})
target_link_libraries(_core PRIVATE moulage::ops moulage::render moulage::tangents moulage_settings)
target_link_options(_core PRIVATE "LINKER:--exclude-libs,ALL")
# Nanobind's headers take longer to compile than the code that uses them.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(tools "${CMAKE_CURRENT_SOURCE_DIR}/build_tools")
set(generated _operations.py _operations.pyi records.py)
list(TRANSFORM generated PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")
add_custom_command(OUTPUT ${generated}
  COMMAND "${Python_EXECUTABLE}" -I "${tools}/generate.py" "$<TARGET_FILE:_core>"
  DEPENDS _core "${tools}/generate.py")
add_custom_target(python_package DEPENDS ${generated} moulage)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION moulage COMPONENT python)
  install(TARGETS moulage RUNTIME DESTINATION moulage/bin COMPONENT python)
  install(PROGRAMS command.py DESTINATION "${SKBUILD_SCRIPTS_DIR}" RENAME moulage COMPONENT python)
  install(FILES ${generated} DESTINATION moulage COMPONENT python)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${Python_EXECUTABLE}]] -I
    [[${tools}/vendor.py]] \"\${CMAKE_INSTALL_PREFIX}/moulage\" [[${MOULAGE_DEPS}/build]]
    [[${SKBUILD_METADATA_DIR}/licenses/THIRD-PARTY-NOTICES]])" COMPONENT python)
endif()
