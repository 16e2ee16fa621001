#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/scene/scene.h"

/// The text of a recovery journal: one JSON object a line. Each state of the scene has a number,
/// and 0 is the empty scene. docs/project-format.md lists the lines.
namespace moulage::tools::journal {

/// Where the editor stands.
struct Status {
  size_t state = 0;
  bool modified = false;
  std::string title;
  std::string project;  ///< Where Save writes, or empty

  bool operator==(const Status&) const = default;
};

/// A project file renumbers objects, and later steps may name them by number.
struct Numbering {
  std::vector<ObjectId> objects;
  ObjectId next = 0;

  [[nodiscard]] static Numbering of(Scene scene);
  /// That scene with these numbers. Throws an Error if they are not for so many objects.
  [[nodiscard]] Scene applied_to(const Scene& scene) const;
};

[[nodiscard]] std::string first_line();
[[nodiscard]] std::string step_line(size_t from, size_t to, std::string_view step);
[[nodiscard]] std::string checkpoint_line(size_t state, const Numbering& numbering);
[[nodiscard]] std::string status_line(const Status& status);

struct Contents {
  struct Step {
    size_t from = 0;
    std::string json;
  };
  Status status;
  std::map<size_t, Step> steps;  ///< By the state that each leads to, which is above its `from`
  std::map<size_t, Numbering> checkpoints;
};

/// Reads as far as the first line that a crash tore. Throws an Error if the version is too new.
[[nodiscard]] Contents parse(std::string_view lines);

}  // namespace moulage::tools::journal
