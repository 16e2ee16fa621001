add_executable(fuzz main.cpp parsers.cpp)
target_link_libraries(fuzz PRIVATE moulage::tools moulage_settings)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
