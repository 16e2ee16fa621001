#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "moulage/ops/operation.h"

namespace moulage::cli {

/// Such as "--ao-size".
inline std::string option_name(const ops::Field& field) {
  std::string name = "--" + field.name;
  std::ranges::replace(name, '_', '-');
  return name;
}

/// What could follow `before`, the words after the program's name. Nothing where a file could.
inline std::vector<std::string> words_after(CLI::App& program, std::span<char*> before,
                                            bool wants_option) {
  std::vector<std::string> words;
  CLI::App* command = before.empty() ? &program : program.get_subcommand_no_throw(before[0]);
  if (!command) return words;
  if (wants_option) {
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) words.push_back("--" + name);
    }
  } else if (before.empty()) {
    for (const CLI::App* each : program.get_subcommands({})) words.push_back(each->get_name());
  } else if (command->get_name() == "ops" && before.size() == 1) {
    for (const ops::Operation& each : ops::operations()) words.push_back(each.name);
  } else {
    // An option that stands for an operation's field has that field's choices.
    const std::string name = command->get_name() == "cloth" ? "render" : command->get_name();
    for (const ops::Operation& operation : ops::operations()) {
      for (const ops::Field& field : operation.fields) {
        if (operation.name != name || option_name(field) != before.back()) continue;
        const ops::Field& first = field.type == ops::Field::Type::Either ? field.parts[0] : field;
        if (first.type == ops::Field::Type::Choice) words = first.choices;
      }
    }
  }
  return words;
}

/// For the shells' completion scripts: the ways to finish the last word, a line each.
inline std::string completions(CLI::App& program, std::span<char*> words) {
  if (words.empty()) return "";
  const std::string_view begun = words.back();
  std::string lines;
  for (const std::string& word :
       words_after(program, words.first(words.size() - 1), begun.starts_with('-'))) {
    if (word.starts_with(begun)) lines += word + '\n';
  }
  return lines;
}

}  // namespace moulage::cli
