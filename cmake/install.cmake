# The `libraries` component: each module that was built, and what find_package(moulage) reads.
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/moulage")

set(load_modules "")
foreach(module IN LISTS moulage_modules)
  if(TARGET moulage_${module})
    install(TARGETS moulage_${module} EXPORT moulage-${module}
      INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT moulage-${module} NAMESPACE moulage:: DESTINATION "${config_folder}")
    install(DIRECTORY src/${module} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/moulage"
      FILES_MATCHING PATTERN *.h PATTERN shaders EXCLUDE)
    get_target_property(needs moulage_${module} MOULAGE_NEEDS)
    string(APPEND load_modules "moulage_load(${module} \"${needs}\")\n")
  endif()
endforeach()

configure_file(cmake/moulage-config.cmake.in config/moulage-config.cmake @ONLY)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/config/moulage-config-version.cmake"
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/config/" DESTINATION "${config_folder}")
install(FILES cmake/needs.cmake DESTINATION "${config_folder}")
install(FILES LICENSE TYPE DOC)
