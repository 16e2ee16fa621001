# Toolchain file: Clang, for libFuzzer, on the build environment's C and C++ libraries.
include("${CMAKE_CURRENT_LIST_DIR}/environment.cmake")
set(CMAKE_CXX_COMPILER "${MOULAGE_DEPS}/fuzz/bin/clang++")
set(CMAKE_CXX_COMPILER_TARGET "${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu")
set(CMAKE_CXX_COMPILER_EXTERNAL_TOOLCHAIN "${MOULAGE_DEPS}/build")
set(CMAKE_CXX_FLAGS_INIT
  "--no-default-config --sysroot=${MOULAGE_DEPS}/build/${CMAKE_CXX_COMPILER_TARGET}/sysroot")
