find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(moulage ${sources})
target_link_libraries(moulage PRIVATE
  moulage::ops moulage_settings CLI11::CLI11 indicators::indicators)
# Parsing arguments takes no time, and optimising CLI11 takes a great deal.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
