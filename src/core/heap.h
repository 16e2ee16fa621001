#pragma once

namespace moulage {

/// Makes the C library grow the heap in large steps and reuse freed arrays, which saves thousands
/// of system calls and page faults on a large mesh. It holds for the whole process, so it is for a
/// program's main() to call, and the engine never does.
void tune_heap();

/// The most bytes that this program has held in memory.
[[nodiscard]] double peak_memory();

}  // namespace moulage
