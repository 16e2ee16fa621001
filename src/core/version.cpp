#include "moulage/core/version.h"

namespace moulage {

const char* version() { return MOULAGE_VERSION; }

}  // namespace moulage
