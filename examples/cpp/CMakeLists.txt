# A project of its own, which uses an installed Moulage or, given MOULAGE_URL, fetches it.
cmake_minimum_required(VERSION 3.28)
project(examples LANGUAGES CXX)

if(MOULAGE_URL)
  set(MOULAGE_TAG main CACHE STRING "The branch, tag or commit to fetch")
  include(FetchContent)
  FetchContent_Declare(moulage GIT_REPOSITORY "${MOULAGE_URL}" GIT_TAG "${MOULAGE_TAG}")
  FetchContent_MakeAvailable(moulage)
else()
  find_package(moulage 0.1 REQUIRED COMPONENTS tangents cloth)
endif()

add_executable(tangents tangents.cpp)
target_link_libraries(tangents PRIVATE moulage::tangents)

add_executable(drape drape.cpp)
target_link_libraries(drape PRIVATE moulage::cloth)

# This one needs every package, Embree and OpenGL among them.
if(TARGET moulage::ops)
  add_executable(steps steps.cpp)
  target_link_libraries(steps PRIVATE moulage::ops)
endif()
