#include "moulage/tools/journal.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "moulage/core/error.h"
#include "moulage/formats/json.h"

namespace moulage::tools::journal {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t version = 1;
constexpr size_t most_object_numbers = 1 << 20;

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

size_t whole(const Json& value, size_t below = SIZE_MAX) {
  if (!value.is_number_unsigned() || value.get<size_t>() >= below) fail("a number is out of range");
  return value;
}

Numbering read_numbering(const Json& line) {
  Numbering numbering{.next = static_cast<ObjectId>(whole(line.at("next"), most_object_numbers))};
  for (const Json& id : line.at("objects")) numbering.objects.push_back(whole(id, numbering.next));
  if (std::ranges::adjacent_find(numbering.objects, std::greater_equal()) !=
      numbering.objects.end()) {
    fail("objects are out of order");
  }
  return numbering;
}

/// Returns false if the line is damaged.
bool read_line(std::string_view source, Contents& contents, size_t& its_version) try {
  const Json line = parse_json(source);
  if (line.contains("journal")) {
    its_version = whole(line["journal"]);
  } else if (line.contains("step")) {
    const size_t to = whole(line.at("to"));
    contents.steps[to] = {whole(line.at("from"), to), line["step"].dump()};
  } else if (line.contains("checkpoint")) {
    contents.checkpoints[whole(line["checkpoint"])] = read_numbering(line);
  } else {
    contents.status = {whole(line.at("state")), line.at("modified"), line.at("title"),
                       line.at("project")};
  }
  return true;
} catch (const Error&) {
  return false;
} catch (const Json::exception&) {
  return false;
}

}  // namespace

Numbering Numbering::of(Scene scene) { return {scene.objects(), scene.add(Object())}; }

Scene Numbering::applied_to(const Scene& scene) const {
  if (scene.objects().size() != objects.size()) {
    fail("it does not hold the objects that the journal lists");
  }
  return scene.renumbered(objects, next);
}

std::string first_line() { return line_of({{"journal", version}}); }

std::string step_line(size_t from, size_t to, std::string_view step) {
  return line_of({{"from", from}, {"to", to}, {"step", parse_json(step)}});
}

std::string checkpoint_line(size_t state, const Numbering& numbering) {
  return line_of({{"checkpoint", state}, {"objects", numbering.objects}, {"next", numbering.next}});
}

std::string status_line(const Status& status) {
  return line_of({{"state", status.state},
                  {"modified", status.modified},
                  {"title", status.title},
                  {"project", status.project}});
}

Contents parse(std::string_view lines) {
  Contents contents;
  size_t its_version = version;
  for (size_t end = 0; (end = lines.find('\n')) != std::string_view::npos;) {
    if (!read_line(lines.substr(0, end), contents, its_version)) break;
    if (its_version > version) fail("a newer Moulage wrote it, in journal version {}", its_version);
    lines.remove_prefix(end + 1);
  }
  return contents;
}

}  // namespace moulage::tools::journal
