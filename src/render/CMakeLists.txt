moulage_module(render UNITY
  PACKAGES "OpenGL COMPONENTS OpenGL EGL" "meshoptimizer CONFIG"
  PUBLIC moulage::formats
  PRIVATE moulage::tangents meshoptimizer::meshoptimizer OpenGL::OpenGL OpenGL::EGL ${CMAKE_DL_LIBS})

# A {"name", "text"} pair for each shader. It is written while configuring, so that linters find it
# before anything is built.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  file(READ "${shader}" text)
  string(APPEND pairs "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT shader_files.inc CONTENT "@pairs@" @ONLY)
target_include_directories(moulage_render PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
