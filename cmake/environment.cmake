# Toolchain file: builds with the environments that scripts/setup.sh installs, none of them active.
if(DEFINED ENV{MOULAGE_DEPS})
  set(MOULAGE_DEPS "$ENV{MOULAGE_DEPS}" CACHE PATH "Folder of the installed environments")
else()
  cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
  set(MOULAGE_DEPS "${checkout}/.deps" CACHE PATH "Folder of the installed environments")
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MOULAGE_DEPS)

set(CMAKE_CXX_COMPILER "${MOULAGE_DEPS}/build/bin/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu-g++")
# The cache knows our files by relative paths and the environments' by absolute ones, so it also
# serves another clone that shares those environments.
set(own_folders "${CMAKE_SOURCE_DIR}")
cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${MOULAGE_DEPS}" holds_environments)
if(holds_environments)
  set(own_folders apps bindings build src)
  list(TRANSFORM own_folders PREPEND "${CMAKE_SOURCE_DIR}/")
  list(JOIN own_folders : own_folders)
endif()
set(CMAKE_CXX_COMPILER_LAUNCHER "${MOULAGE_DEPS}/build/bin/ccache" "base_dir=${own_folders}")
set(CMAKE_PREFIX_PATH "${MOULAGE_DEPS}/build" "${MOULAGE_DEPS}/test" "${MOULAGE_DEPS}/studio")
# Otherwise CMake mixes the host's headers with the environment's.
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)
