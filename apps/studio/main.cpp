#include <cstdio>
#include <exception>

#include "application.h"
#include "moulage/core/heap.h"

int main(int argc, char** argv) {
  moulage::tune_heap();
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::fputs("usage: moulage studio [FILE]\n", stderr);
    return 2;
  }
  try {
    return moulage::studio::run_application(argv[0], argc == 2 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "moulage: %s\n", error.what());
    return 1;
  }
}
