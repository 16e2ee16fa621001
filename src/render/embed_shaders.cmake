# Writes shader_files.inc, a {"name", "text"} pair for each shader, into the current folder.
file(GLOB shaders "${CMAKE_CURRENT_LIST_DIR}/shaders/*.glsl")
foreach(shader IN LISTS shaders)
  cmake_path(GET shader FILENAME name)
  file(READ "${shader}" text)
  string(APPEND pairs "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE shader_files.inc "${pairs}")
