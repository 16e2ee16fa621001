#include <unistd.h>

#include <cstring>

#include "commands.h"

namespace moulage::cli {

// Studio is a program of its own, so that nothing else needs Qt.
void Studio::operator()(Terminal& /*terminal*/, const Context& /*context*/) const {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("moulage-studio");
  const std::string path = file.empty() ? "" : std::filesystem::absolute(file).string();
  execl(program.c_str(), program.c_str(), path.c_str(), nullptr);
  fail("{}: {}; in a clone of Moulage, `./moulage studio` installs and builds Studio", program,
       std::strerror(errno));
}

}  // namespace moulage::cli
