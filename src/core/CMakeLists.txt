moulage_module(core
  PACKAGES "fmt CONFIG" "hwy CONFIG" "glm CONFIG" "TBB CONFIG"
  PUBLIC fmt::fmt hwy::hwy glm::glm-header-only PRIVATE TBB::tbb)

# Kernels are compiled for AVX-512, AVX2 and the baseline. Other x86 targets add build time and no
# speed, and kernels rely on vectors of a fixed size that hold at least two doubles.
set(unused_targets
  SCALAR SSSE3 SSE4 AVX3_DL AVX3_ZEN4 AVX3_SPR AVX10_2 SVE SVE2 SVE_256 SVE2_128 NEON_BF16 RVV)
list(TRANSFORM unused_targets PREPEND HWY_)
list(JOIN unused_targets "|" unused_targets)
target_compile_definitions(moulage_core PUBLIC "HWY_DISABLED_TARGETS=(${unused_targets})")
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS MOULAGE_VERSION="${PROJECT_VERSION}")
