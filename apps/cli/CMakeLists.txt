find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(moulage ${sources})
target_link_libraries(moulage PRIVATE
  moulage::ops moulage_settings CLI11::CLI11 indicators::indicators)
# Parsing arguments takes no time, and optimising CLI11 takes a great deal.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set_target_properties(moulage PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS moulage)
set(data "${CMAKE_INSTALL_DATADIR}")
install(FILES completions/moulage.bash DESTINATION "${data}/bash-completion/completions" RENAME moulage)
install(FILES completions/moulage.zsh DESTINATION "${data}/zsh/site-functions" RENAME _moulage)
install(FILES completions/moulage.fish DESTINATION "${data}/fish/vendor_completions.d")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/examples" DESTINATION share/moulage
  PATTERN node_modules EXCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC)
