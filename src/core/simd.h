#pragma once

namespace moulage {

/// The instruction set that kernels dispatch to on this processor, such as "AVX2".
[[nodiscard]] const char* simd_target();

}  // namespace moulage
