#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/scene/scene.h"

namespace moulage::ops {

class Workbench;

/// What a step measured, by name, for the report.
using Figures = std::vector<std::pair<std::string, std::variant<double, bool, std::string>>>;

/// One run of an operation. If it throws, the scene goes back to what it was.
struct Step {
  Value args;
  Scene& scene;
  Workbench& workbench;  ///< Surfaces that are ready for rays and brushes
  const Context& context;
  Figures figures;

  /// The object that a Field::object names. Where names and paths repeat, "#7" is the object whose
  /// ObjectId is 7.
  [[nodiscard]] ObjectId object(const Value& name) const;
  /// The object that "object" names, which must have a mesh. A group that holds one mesh, as an
  /// imported file often does, stands for that mesh.
  [[nodiscard]] ObjectId mesh_object() const;
  /// Adds an object under "name", placed by the fields of with_placement() if the step has them.
  ObjectId add(Object object);
  /// The matrix of the fields position, rotation and scale.
  [[nodiscard]] Mat4 pose() const;
  /// Throws an Error if an object other than `owner` has that name.
  void require_free_name(const std::string& name, ObjectId owner = no_object) const;
};

struct Operation {
  std::string name;
  std::string help;  ///< One or two sentences
  std::vector<Field> fields;
  void (*run)(Step&) = nullptr;
  /// Names of fields of which exactly one must be given.
  std::vector<std::string> alternatives;
  /// Throws if fields that are valid alone do not fit together. It runs before any step does.
  void (*check)(const Value& args) = nullptr;
  /// Whether it may add objects whose names are in none of its fields.
  bool (*adds_unnamed_objects)(const Value& args) = nullptr;
  bool moves_through_history = false;  ///< So it is not a step of history itself

  /// Its fields as one record.
  [[nodiscard]] Field signature() const;
};

/// `fields`, followed by position, rotation, scale and parent.
[[nodiscard]] std::vector<Field> with_placement(std::vector<Field> fields);

/// Throws an Error that suggests the nearest name if there is none.
[[nodiscard]] const Operation& find_operation(std::string_view name);

/// Every operation, in order of name.
[[nodiscard]] const std::vector<Operation>& operations();

}  // namespace moulage::ops
