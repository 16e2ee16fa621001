// libFuzzer's entry points, for the parser that MOULAGE_FUZZ names. tests/fuzz/run drives them.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <random>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/formats/json.h"
#include "parsers.h"

namespace {

using namespace moulage;
using Json = nlohmann::ordered_json;
namespace fs = std::filesystem;

const fuzz::Parser* parser = nullptr;
fs::path scratch;

const char* setting(const char* name) {
  const char* value = std::getenv(name);
  if (!value) fail("{} is not set; use tests/fuzz/run", name);
  return value;
}

void add_seeds(const fs::path& files, const fs::path& corpus) {
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(files)) {
    try {
      for (const std::string& seed : parser->seeds(file)) {
        write_file(corpus / text("seed-{:x}", std::hash<std::string>()(seed)), seed);
      }
    } catch (const Error&) {
      continue;  // Some tests write damaged files on purpose.
    }
  }
}

void list_values(Json& json, std::vector<Json*>& values) {
  values.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& part : json) list_values(part, values);
}

/// Changes one value and leaves the syntax whole, which changing bytes seldom does.
void mutate(Json& json, std::mt19937& random) {
  static const Json extremes = Json::parse(
      R"([0, 1, 2, 3, 4, -1, 255, 65535, 2147483647, 4294967295, 4294967296, 1e19, 0.5, 1e-320,
          1e39, -1e308, null, true, "", [], {}])");
  std::vector<Json*> values;
  list_values(json, values);
  Json& value = *values[random() % values.size()];
  Json other = *values[random() % values.size()];
  const unsigned choice = random() % 6;
  if (choice < 2 && value.is_number_unsigned()) {
    value = value.get<uint64_t>() + random() % 9 - 4;
  } else if (choice < 2 && value.is_structured() && !value.empty()) {
    value.erase(std::next(value.begin(), random() % value.size()));
  } else if (choice == 2 && value.is_array() && !value.empty()) {
    value.push_back(Json(value[random() % value.size()]));
  } else if (choice == 2 && value.is_object() && other.is_object()) {
    value.update(other);
  } else {
    value = choice == 3 ? other : extremes[random() % extremes.size()];
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer fixes these names.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const auto found =
      std::ranges::find(fuzz::parsers(), setting("MOULAGE_FUZZ"), &fuzz::Parser::name);
  if (found == fuzz::parsers().end()) fail("there is no parser of that name");
  parser = &*found;
  scratch = setting("MOULAGE_SCRATCH");
  if (const char* files = std::getenv("MOULAGE_SEEDS")) add_seeds(files, setting("MOULAGE_INPUTS"));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  std::mt19937 random(seed);
  const std::string_view input = as_text({data, size});
  const size_t json_end = std::min(input.find('\0'), size);
  if (!input.starts_with('{') || random() % 8 == 0) return LLVMFuzzerMutate(data, size, most);
  if (json_end + 1 < size && random() % 4 == 0) {
    return json_end + 1 +
           LLVMFuzzerMutate(data + json_end + 1, size - json_end - 1, most - json_end - 1);
  }
  try {
    Json json = parse_json(input.substr(0, json_end));
    mutate(json, random);
    const std::string changed = json.dump().append(input.substr(json_end));
    return std::copy_n(changed.begin(), std::min(changed.size(), most), data) - data;
  } catch (const Error&) {
    return LLVMFuzzerMutate(data, size, most);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  parser->run(as_text({data, size}), scratch);
  return 0;
} catch (const Error&) {
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
