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
target_link_libraries(test_render PRIVATE moulage::sculpt OpenGL::OpenGL)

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
  set_tests_properties(package.browser PROPERTIES SKIP_REGULAR_EXPRESSION "chromium is not on PATH")
endif()
