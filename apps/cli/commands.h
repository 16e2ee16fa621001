#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "moulage/core/error.h"
#include "moulage/formats/axes.h"
#include "moulage/ops/typed_fields.h"
#include "terminal.h"

/// Each command is its parsed options and a function that carries it out.
namespace moulage::cli {

using ops::TypedFields;

/// Options that do not fit together, which is exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// From a list of NAME=VALUE.
[[nodiscard]] TypedFields read_settings(const std::vector<std::string>& settings);

struct Run {
  std::string recipe;
  std::string output_folder;
  std::vector<std::string> settings;  ///< NAME=VALUE
  std::string report;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Batch {
  std::string task;
  std::vector<std::string> inputs;
  std::string output_folder;
  std::vector<std::string> settings;  ///< NAME=VALUE
  std::string report;
  TypedFields fields;
  bool force = false;
  int jobs = 0;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Ops {
  std::string name;
  bool schema = false;
  bool markdown = false;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Info {
  std::string file;
  bool json = false;
  FileAxes axes;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Convert {
  std::string input;
  std::string output;
  std::optional<bool> tangents;
  FileAxes axes;  ///< Of the input, or else of the output

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Studio {
  std::string file;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Tangents {
  std::vector<std::string> paths;
  std::string output_folder;
  bool in_place = false;
  bool overwrite = false;
  bool check = false;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Bake {
  std::string high;
  std::string low;
  std::string cage;
  std::string output;
  std::string report;
  TypedFields fields;
  FileAxes axes;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct GameReady {
  std::string input;
  std::string output;
  std::string report;
  TypedFields fields;
  FileAxes axes;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Render {
  std::string input;
  std::string output;
  TypedFields fields;
  FileAxes axes;

  void operator()(Terminal& terminal, const Context& context) const;
};

struct Cloth {
  std::string scene;
  std::string output;
  std::optional<double> seconds;
  int tessellation = 64;
  TypedFields fields;

  void operator()(Terminal& terminal, const Context& context) const;
};

}  // namespace moulage::cli
