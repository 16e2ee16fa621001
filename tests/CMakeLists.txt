find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_support PRIVATE MOULAGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC moulage::core moulage_settings GTest::gtest_main)

# One program a module, test_MODULE, from the folder of that name.
foreach(module IN LISTS moulage_modules)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    target_link_libraries(test_${module} PRIVATE moulage::${module} test_support)
    gtest_discover_tests(test_${module} TEST_PREFIX ${module}. DISCOVERY_MODE PRE_TEST
      DISCOVERY_TIMEOUT 60)
  endif()
endforeach()
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
target_link_libraries(test_formats PRIVATE moulage::sculpt)
target_link_options(test_ops PRIVATE "LINKER:--wrap=_Znwm")  # So that a test can exhaust memory
target_link_libraries(test_ops PRIVATE moulage::bake)
target_link_libraries(test_render PRIVATE moulage::sculpt OpenGL::OpenGL)

# Studio's window, with real events, under an X server of its own at single and at double scale.
if(MOULAGE_STUDIO)
  file(GLOB sources CONFIGURE_DEPENDS studio/*.cpp)
  add_executable(test_studio ${sources})
  set_target_properties(test_studio PROPERTIES SKIP_BUILD_RPATH ON)
  set(QT_NO_PRIVATE_MODULE_WARNING ON)  # Only its private API can feed in a pen as the system does
  find_package(Qt6 REQUIRED COMPONENTS Test GuiPrivate)
  target_link_libraries(test_studio PRIVATE studio test_support Qt6::Test Qt6::GuiPrivate)
  target_link_options(test_studio PRIVATE "LINKER:-rpath,$<TARGET_FILE_DIR:GTest::gtest>")
  set(xvfb_run xvfb-run --auto-servernum "--server-args=-screen 0 2800x1600x24")
  add_test(NAME studio.window COMMAND ${xvfb_run} $<TARGET_FILE:test_studio>)
  add_test(NAME studio.double_scale
    COMMAND ${xvfb_run} env QT_SCALE_FACTOR=2 $<TARGET_FILE:test_studio> --gtest_filter=*.Paint*)
  add_test(NAME studio.no_opengl
    COMMAND ${xvfb_run} env __EGL_VENDOR_LIBRARY_FILENAMES=none
      $<TARGET_FILE:moulage> studio)
  set_tests_properties(studio.no_opengl PROPERTIES
    PASS_REGULAR_EXPRESSION "OpenGL 3[.]3" TIMEOUT 60)
  set_tests_properties(studio.window studio.double_scale studio.no_opengl PROPERTIES
    LABELS studio RESOURCE_LOCK x_server)
endif()

# The program, end to end, from Node.
find_program(NODE_PROGRAM node REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS cli/*.test.mjs)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME cli.${name} COMMAND "${NODE_PROGRAM}" --test "${script}")
  set_tests_properties(cli.${name} PROPERTIES
    LABELS cli ENVIRONMENT "MOULAGE_PROGRAM=$<TARGET_FILE:moulage>")
endforeach()

# The npm package, from its tarball. It is the same in every build, so one is enough.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME package.install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/js/install")
  set_tests_properties(package.install PROPERTIES LABELS package FIXTURES_SETUP npm_package)
  file(GLOB scripts CONFIGURE_DEPENDS js/*.test.mjs)
  foreach(script IN LISTS scripts)
    get_filename_component(name "${script}" NAME_WE)
    add_test(NAME package.${name} COMMAND "${NODE_PROGRAM}" --test "${script}")
    set_tests_properties(package.${name} PROPERTIES LABELS package FIXTURES_REQUIRED npm_package)
  endforeach()
  set_tests_properties(package.browser package.example PROPERTIES
    SKIP_REGULAR_EXPRESSION "chromium is not on PATH")

  # The archive and the C++ libraries, each installed outside the checkout.
  foreach(name IN ITEMS archive cpp)
    add_test(NAME package.${name}
      COMMAND "${NODE_PROGRAM}" --test "${CMAKE_CURRENT_SOURCE_DIR}/packages/${name}.test.mjs")
    set_tests_properties(package.${name} PROPERTIES LABELS package)
  endforeach()

  # The Python package. The second waits for the first, whose compiled files it then reuses.
  foreach(source IN ITEMS wheel git)
    add_test(NAME package.python_${source} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/python/run" ${source})
    set_tests_properties(package.python_${source} PROPERTIES LABELS package)
  endforeach()
  set_tests_properties(package.python_git PROPERTIES DEPENDS package.python_wheel)
endif()
