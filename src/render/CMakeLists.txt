find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(meshoptimizer CONFIG REQUIRED GLOBAL)

moulage_module(render
  PUBLIC moulage::formats
  PRIVATE moulage::tangents meshoptimizer::meshoptimizer OpenGL::OpenGL OpenGL::EGL ${CMAKE_DL_LIBS})

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
add_custom_command(OUTPUT shader_files.inc
  COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders.cmake"
  DEPENDS shaders ${shaders} embed_shaders.cmake
  COMMENT "Embedding shaders")
target_sources(moulage_render PRIVATE shader_files.inc)
target_include_directories(moulage_render PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
