#pragma once

namespace moulage {

/// The bytes that one operation may plan to use: three quarters of the least of the machine's
/// memory, the container's limit and the process's.
[[nodiscard]] double usable_memory();

}  // namespace moulage
