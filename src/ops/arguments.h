#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>
#include <vector>

#include "moulage/ops/field.h"
#include "moulage/ops/value.h"

namespace moulage::ops {

/// What arguments are checked against beside their fields. Checking a step adds to it, so that a
/// whole recipe can be checked before any of it runs.
struct Scope {
  struct Variable {
    std::string text;  ///< What it stands for inside a string, or for a field that takes text
    std::string json;  ///< What it stands for anywhere else
    bool used = false;
  };

  std::filesystem::path input_folder;
  std::filesystem::path output_folder;
  std::map<std::string, Variable> variables;  ///< "${name}" stands for one
  std::set<std::string> objects;              ///< Names that earlier steps gave
  bool has_other_objects = false;             ///< Some names are known only once a file is read
  std::set<std::filesystem::path> outputs;    ///< Files that earlier steps write
};

/// JSON that fits a Field, with defaults and variables filled in and paths resolved.
class Arguments {
 public:
  /// Throws an Error that names the place of the first fault, and what belongs there.
  Arguments(const nlohmann::ordered_json& json, const Field& field, Scope& scope);
  /// The same from JSON text.
  [[nodiscard]] static Arguments parse(std::string_view source, const Field& field, Scope& scope);

  [[nodiscard]] Value value() const { return Value(*json_); }
  [[nodiscard]] const nlohmann::ordered_json& json() const { return *json_; }

 private:
  std::shared_ptr<const nlohmann::ordered_json> json_;
};

}  // namespace moulage::ops
