find_package(fmt CONFIG REQUIRED GLOBAL)
find_package(hwy CONFIG REQUIRED GLOBAL)
find_package(TBB CONFIG REQUIRED)
find_path(GLM_INCLUDE_DIR glm/glm.hpp REQUIRED)

moulage_module(core PUBLIC fmt::fmt hwy::hwy PRIVATE TBB::tbb)
target_include_directories(moulage_core SYSTEM PUBLIC "${GLM_INCLUDE_DIR}")

# Kernels are compiled for AVX-512, AVX2 and the baseline. Other x86 targets add build time and no
# speed, and kernels rely on vectors of a fixed size that hold at least two doubles.
set(unused_targets
  SCALAR SSSE3 SSE4 AVX3_DL AVX3_ZEN4 AVX3_SPR AVX10_2 SVE SVE2 SVE_256 SVE2_128 NEON_BF16 RVV)
list(TRANSFORM unused_targets PREPEND HWY_)
list(JOIN unused_targets "|" unused_targets)
target_compile_definitions(moulage_core PUBLIC "HWY_DISABLED_TARGETS=(${unused_targets})")
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS MOULAGE_VERSION="${PROJECT_VERSION}")
