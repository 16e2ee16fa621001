# Toolchain file: builds with the environments that scripts/setup.sh installs, none of them active.
if(DEFINED ENV{MOULAGE_DEPS})
  set(MOULAGE_DEPS "$ENV{MOULAGE_DEPS}" CACHE PATH "Folder of the installed environments")
else()
  cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
  set(MOULAGE_DEPS "${checkout}/.deps" CACHE PATH "Folder of the installed environments")
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MOULAGE_DEPS)

set(CMAKE_CXX_COMPILER "${MOULAGE_DEPS}/build/bin/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu-g++")
set(CMAKE_CXX_COMPILER_LAUNCHER "${MOULAGE_DEPS}/build/bin/ccache" "base_dir=${CMAKE_SOURCE_DIR}")
set(CMAKE_PREFIX_PATH "${MOULAGE_DEPS}/build" "${MOULAGE_DEPS}/test" "${MOULAGE_DEPS}/studio")
# Otherwise CMake mixes the host's headers with the environment's.
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)
