#pragma once

#include <optional>
#include <string>
#include <vector>

#include "moulage/core/math.h"

namespace moulage::ops {

/// One argument of an operation. Recipe checking, the JSON Schema and the help all come from it.
/// Start from a type, and narrow it: Field::number("radius", "…").in("m").positive().or_else("1").
struct Field {
  enum class Type {
    Boolean,
    Integer,
    Number,
    Text,
    Choice,      ///< One of `choices`, in any letter case
    Color,       ///< "#rrggbb" or "#rrggbbaa"
    Size,        ///< Pixels, as "640x480" or [640, 480]; the range applies to each side
    Object,      ///< The name of an object in the scene
    NewObject,   ///< The name of an object that the step makes
    InputPath,   ///< An existing file, from the recipe's folder; `choices` are its extensions
    OutputPath,  ///< A file to write, from the output folder; `choices` are its extensions
    List,        ///< From `least` to `most` of parts[0]
    Record,      ///< A JSON object of the fields in `parts`
    Either,      ///< The first of `parts` that the value fits
  };

  Type type = Type::Text;
  std::string name;
  std::string help;  ///< A phrase, with no full stop
  std::string unit;
  bool is_required = false;
  std::string fallback;  ///< The default as JSON; empty: the field stays absent
  double least = -infinity;
  double most = infinity;
  bool excludes_least = false;
  std::vector<std::string> choices;
  std::vector<Field> parts;
  /// For a Record: the names of fields of which exactly one must be given.
  std::vector<std::string> alternatives;

  using Names = std::vector<std::string>;
  using Words = const char*;
  static Field boolean(Words name, Words help);
  static Field integer(Words name, Words help);
  static Field number(Words name, Words help);
  static Field text(Words name, Words help);
  static Field choice(Words name, Words help, Names choices);
  static Field color(Words name, Words help);
  static Field size(Words name, Words help);
  static Field object(Words name, Words help);
  static Field new_object(Words name, Words help);
  static Field input_path(Words name, Words help, Names extensions);
  static Field output_path(Words name, Words help, Names extensions);
  static Field list(Words name, Words help, Field item);
  /// A list of `least` to `most` numbers; of three by default.
  static Field vector(Words name, Words help, int least = 3, int most = 3);
  static Field record(Words name, Words help, std::vector<Field> fields);
  static Field either(Words name, Words help, std::vector<Field> forms);

  [[nodiscard]] Field required() &&;
  /// The default, as JSON text: "0.5", "true", R"("ink")", "[0, 1, 0]".
  [[nodiscard]] Field or_else(Words json) &&;
  [[nodiscard]] Field in(Words unit_name) &&;
  /// Bounds a number, or the length of a list.
  [[nodiscard]] Field between(double low, double high = infinity) &&;
  /// Above zero, and at most `high`.
  [[nodiscard]] Field positive(double high = infinity) &&;
  [[nodiscard]] Field exactly_one_of(Names names) &&;
};

}  // namespace moulage::ops
