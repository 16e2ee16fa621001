#include "moulage/ops/field.h"

#include <utility>

namespace moulage::ops {

Field Field::boolean(Words name, Words help) { return {Type::Boolean, name, help}; }
Field Field::integer(Words name, Words help) { return {Type::Integer, name, help}; }
Field Field::number(Words name, Words help) { return {Type::Number, name, help}; }
Field Field::text(Words name, Words help) { return {Type::Text, name, help}; }
Field Field::color(Words name, Words help) { return {Type::Color, name, help}; }
Field Field::size(Words name, Words help) { return Field{Type::Size, name, help}.between(1); }
Field Field::object(Words name, Words help) { return {Type::Object, name, help}; }
Field Field::new_object(Words name, Words help) { return {Type::NewObject, name, help}; }

Field Field::choice(Words name, Words help, Names choices) {
  return {.type = Type::Choice, .name = name, .help = help, .choices = std::move(choices)};
}

Field Field::input_path(Words name, Words help, Names extensions) {
  return {.type = Type::InputPath, .name = name, .help = help, .choices = std::move(extensions)};
}

Field Field::output_path(Words name, Words help, Names extensions) {
  return {.type = Type::OutputPath, .name = name, .help = help, .choices = std::move(extensions)};
}

Field Field::list(Words name, Words help, Field item) {
  return {.type = Type::List, .name = name, .help = help, .least = 0, .parts = {std::move(item)}};
}

Field Field::vector(Words name, Words help, int least, int most) {
  return list(name, help, number("", "")).between(least, most);
}

Field Field::record(Words name, Words help, std::vector<Field> fields) {
  return {.type = Type::Record, .name = name, .help = help, .parts = std::move(fields)};
}

Field Field::either(Words name, Words help, std::vector<Field> forms) {
  return {.type = Type::Either, .name = name, .help = help, .parts = std::move(forms)};
}

Field Field::required() && {
  is_required = true;
  return std::move(*this);
}

Field Field::or_else(Words json) && {
  fallback = json;
  return std::move(*this);
}

Field Field::in(Words unit_name) && {
  unit = unit_name;
  return std::move(*this);
}

Field Field::between(double low, double high) && {
  least = low;
  most = high;
  return std::move(*this);
}

Field Field::positive(double high) && {
  excludes_least = true;
  return std::move(*this).between(0, high);
}

Field Field::exactly_one_of(Names names) && {
  alternatives = std::move(names);
  return std::move(*this);
}

}  // namespace moulage::ops
