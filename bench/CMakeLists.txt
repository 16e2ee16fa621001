# Each NAME.cpp here is a program, bench_NAME, that prints one JSON line. run.mjs drives them.
function(moulage_benchmark name)
  add_executable(bench_${name} ${name}.cpp)
  target_include_directories(bench_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(bench_${name} PRIVATE moulage_settings ${ARGN})
endfunction()
moulage_benchmark(springs moulage::cloth)
moulage_benchmark(paint moulage::paint)
moulage_benchmark(sphere moulage::mesh)
