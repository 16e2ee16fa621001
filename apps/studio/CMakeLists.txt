find_package(Qt6 6.12 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg GLOBAL)

# A {"name", "SVG"} pair for each icon that we use, from the package that package.json names.
set(icons
  arrow-down arrow-up bookmark bookmark-plus highlighter image-plus layers-2 lock lock-open maximize
  pencil pointer scissors sticker
  align-justify apple arrow-up-to-line axis-3d box check chevron-down chevron-right circle copy
  cylinder download droplet eclipse eraser expand eye eye-off file-box file-json file-plus
  fold-horizontal folder folder-open folder-plus frame globe grid-3x3 hand-grab history image
  lasso magnet menu minus mountain move-3d paint-bucket paintbrush pause pen-line pin pin-off pipette
  play plus redo-2 rotate-3d rotate-ccw save scale-3d scan shapes shirt shovel slice spline
  columns-2 gamepad-2 pill spool
  spray-can square step-forward sun torus trash-2 undo-2 upload venetian-mask waves x)
foreach(name IN LISTS icons)
  file(READ "node_modules/lucide-static/icons/${name}.svg" svg)
  string(APPEND pairs "{\"${name}\", R\"svg(${svg})svg\"},\n")
endforeach()
file(READ desktop/moulage.svg svg)
string(APPEND pairs "{\"moulage\", R\"svg(${svg})svg\"},\n")
file(CONFIGURE OUTPUT icon_files.inc CONTENT "@pairs@" @ONLY)

# Qt's headers take most of the compile time, so the window is compiled as one file.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(studio STATIC ${sources})
set_target_properties(studio PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(studio PUBLIC -O1)
target_compile_definitions(studio PUBLIC QT_NO_KEYWORDS)
target_include_directories(studio PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(studio PUBLIC
  moulage::tools moulage::render moulage_settings Qt6::Widgets Qt6::OpenGLWidgets Qt6::Svg)

# Qt's environment has an EGL loader too. The engine's must come first, since Mesa lies beside it.
cmake_path(GET OPENGL_egl_LIBRARY PARENT_PATH engine_libraries)
target_link_options(studio PUBLIC
  "LINKER:-rpath,${engine_libraries}" "LINKER:-rpath,$<TARGET_FILE_DIR:Qt6::Core>")

add_executable(moulage-studio main.cpp)
set_target_properties(moulage-studio PROPERTIES SKIP_BUILD_RPATH ON)
target_link_libraries(moulage-studio PRIVATE studio)

# Studio looks for the examples in ../share/moulage, here as when it is installed.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/moulage")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/examples" "${PROJECT_BINARY_DIR}/share/moulage/examples"
  SYMBOLIC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS moulage-studio)
install(FILES desktop/moulage.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
install(FILES desktop/moulage.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
install(FILES desktop/moulage.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
