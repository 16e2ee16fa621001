#include <CLI/CLI.hpp>

#include "commands.h"
#include "completion.h"
#include "moulage/core/heap.h"
#include "moulage/core/names.h"
#include "moulage/core/simd.h"
#include "moulage/core/version.h"
#include "moulage/formats/side_files.h"
#include "moulage/ops/batch/workers.h"
#include "moulage/ops/help.h"

namespace moulage::cli {
namespace {

enum ExitStatus { Done = 0, Failed = 1, BadUsage = 2 };

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", text("moulage {} (SIMD: {})", version(), simd_target()));
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(28);
    add_common_options(app_);
    add_recipe_commands();
    add_file_commands();
    add_picture_commands();
    add_bake_commands();
    add_batch_command();
    add("studio", "Open the editor", studio_)
        .add_option("file", studio_.file, "A project, a model, a recipe or a classic cloth scene");
  }

  int run(int argc, char** argv) {
    Terminal terminal;
    try {
      if (argc > 1 && std::string_view(argv[1]) == "--complete") {
        terminal.print(completions(app_, {argv + 2, argv + argc}));
        return Done;
      }
      app_.parse(argc, argv);
      if (!chosen_) throw UsageError("no command was given\n\n" + app_.help());
      chosen_(terminal, terminal.context(threads_));
      return Done;
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      terminal.say("moulage: " + usage_message(error));
      return BadUsage;
    } catch (const UsageError& error) {
      terminal.say(text("moulage: {}", error.what()));
      return BadUsage;
    } catch (const Cancelled&) {
      terminal.die_of_interrupt();
    } catch (const std::bad_alloc&) {
      terminal.say("moulage: out of memory");
    } catch (const std::exception& error) {
      terminal.say(text("moulage: {}", error.what()));
    }
    return Failed;
  }

 private:
  void add_common_options(CLI::App& command) {
    command.add_option("--threads", threads_, "Threads to use; by default one for each core")
        ->option_text("N")
        ->check(CLI::Range(1, 1024));
    command
        .add_option("--allow-folder", "Let models read side files from here too; may be repeated")
        ->option_text("DIR")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->check(CLI::ExistingDirectory)
        ->each([](const std::string& folder) { allow_side_files_in(folder); });
  }

  static void add_axes(CLI::App& command, FileAxes& axes) {
    command
        .add_option_function<std::string>(
            "--up", [&axes](const std::string& axis) { axes.z_up = lowercase(axis) == "z"; },
            "The axis that is up in the OBJ, PLY or STL file: y (the default) or z")
        ->option_text("AXIS")
        ->check(CLI::IsMember({"y", "z", "Y", "Z"}));
    command.add_option("--scale", axes.scale, "Multiply its lengths; 0.001 reads millimetres")
        ->option_text("FACTOR")
        ->check(CLI::Range(1e-12, 1e12));
  }

  template <class Command>
  CLI::App& add(const char* name, const char* help, Command& command) {
    CLI::App& added = *app_.add_subcommand(name, help);
    added.callback([this, &command] { chosen_ = std::ref(command); });
    add_common_options(added);
    return added;
  }

  void add_recipe_commands() {
    CLI::App& run = add("run", "Run a recipe", run_);
    run.add_option("recipe", run_.recipe, "A JSON recipe")->required();
    run.add_option("--out-dir", run_.output_folder,
                   "Where outputs go; by default the current folder")
        ->option_text("DIR");
    add_set_option(run, run_.settings);
    add_report_option(run, run_.report);

    CLI::App& ops = add("ops", "List the operations that recipes can use", ops_);
    CLI::Option* name = ops.add_option("name", ops_.name, "Show this operation's fields");
    CLI::Option* schema =
        ops.add_flag("--schema,--json", ops_.schema, "Print a JSON Schema for recipes")
            ->excludes(name);
    ops.add_flag("--markdown", ops_.markdown, "Print the reference page")->excludes(name, schema);
  }

  void add_file_commands() {
    CLI::App& info = add("info", "Describe a model", info_);
    info.add_option("file", info_.file, "A glTF, GLB, OBJ, PLY or STL file")->required();
    info.add_flag("--json", info_.json, "Print JSON");
    add_axes(info, info_.axes);

    CLI::App& convert = add("convert", "Convert a model to another format", convert_);
    convert.add_option("in", convert_.input, "A glTF, GLB, OBJ, PLY or STL file")->required();
    convert.add_option("out", convert_.output, "Its extension chooses the format")->required();
    convert.add_flag("--tangents,!--no-tangents", convert_.tangents,
                     "Whether meshes with UVs but no normal map get tangents in a glTF; by default "
                     "those from other formats do");
    add_axes(convert, convert_.axes);

    CLI::App& tangents = add("tangents", "Add MikkTSpace tangents to glTF files", tangents_);
    tangents.add_option("paths", tangents_.paths, "IN OUT; or files and folders, then a folder")
        ->required();
    CLI::Option* folder = tangents
                              .add_option("-o,--out-dir", tangents_.output_folder,
                                          "Write every input under this folder")
                              ->option_text("DIR");
    CLI::Option* in_place =
        tangents.add_flag("--in-place", tangents_.in_place, "Replace every input")
            ->excludes(folder);
    CLI::Option* overwrite =
        tangents.add_flag("--overwrite", tangents_.overwrite, "Replace tangents that are there");
    tangents
        .add_flag("--check", tangents_.check,
                  "Only say how far stored tangents are from MikkTSpace's")
        ->excludes(folder, in_place, overwrite);
  }

  void add_picture_commands() {
    CLI::App& render = add("render", "Draw a picture of a model, with no display needed", render_);
    render.add_option("file", render_.input, "A glTF, GLB, OBJ, PLY or STL file")->required();
    render.add_option("out", render_.output, "A PNG file")->required();
    add_axes(render, render_.axes);
    add_picture_options(render, render_.fields);

    CLI::App& cloth = add("cloth", "Run a classic cloth scene", cloth_);
    cloth.add_option("scene", cloth_.scene, "The scene's JSON file")->required();
    cloth.add_option("-o,--output", cloth_.output, "A mesh or PNG file for the last frame")
        ->option_text("FILE")
        ->required();
    cloth
        .add_option("--seconds", cloth_.seconds, "Simulate this long; by default until rest, or 10")
        ->option_text("S")
        ->check(CLI::Range(0.0, 3600.0));
    cloth
        .add_option("--tessellation", cloth_.tessellation,
                    "Cells round a collider sphere; 64 by default")
        ->option_text("N")
        ->check(CLI::Range(3, 1024))
        ->group("PICTURE");
    add_picture_options(cloth, cloth_.fields);
  }

  void add_bake_commands() {
    CLI::App& ready = add("gameready", "Decimate, unwrap, bake and export in one step", ready_);
    ready.add_option("high", ready_.input, "A dense model, or a project")->required();
    ready.add_option("out", ready_.output, "A GLB or glTF file")->required();
    add_axes(ready, ready_.axes);
    add_report_option(ready, ready_.report);
    add_field_options(ready, "gameready", {"object", "name"}, ready_.fields, "SETTINGS");

    CLI::App& bake = add("bake", "Bake maps of a high mesh onto a low one that has UVs", bake_);
    bake.add_option("--high", bake_.high, "The dense model")->option_text("FILE")->required();
    bake.add_option("--low", bake_.low, "The light model")->option_text("FILE")->required();
    bake.add_option("-o,--output", bake_.output, "A GLB or glTF file, or a folder for loose images")
        ->option_text("PATH")
        ->required();
    bake.add_option("--cage", bake_.cage, "A swollen copy of the low mesh, from which rays start")
        ->option_text("FILE");
    add_axes(bake, bake_.axes);
    add_report_option(bake, bake_.report);
    add_field_options(bake, "bake", {"object", "high", "cage"}, bake_.fields, "SETTINGS");
  }

  void add_batch_command() {
    CLI::App& batch = add("batch", "Run a recipe or gameready over many files", batch_);
    batch.add_option("task", batch_.task, "gameready, or a recipe that uses ${input} and ${name}")
        ->required();
    batch.add_option("inputs", batch_.inputs, "Files, and folders of models")->required();
    batch.add_option("-o,--out-dir", batch_.output_folder, "Where outputs go")
        ->option_text("DIR")
        ->required();
    add_set_option(batch, batch_.settings);
    batch.add_flag("--force", batch_.force, "Make finished outputs again");
    batch.add_option("--jobs", batch_.jobs, "Files at a time; by default one for each thread")
        ->option_text("N")
        ->check(CLI::Range(1, 1024));
    add_report_option(batch, batch_.report);
    for (const ops::Field& field : ops::batch::file_fields().parts) {
      add_field_option(batch, field, batch_.fields, "GAMEREADY");
    }
    add_field_options(batch, "gameready", {"object", "name", "images"}, batch_.fields, "GAMEREADY");
  }

  static void add_set_option(CLI::App& command, std::vector<std::string>& settings) {
    command.add_option("--set", settings, "Give ${NAME} a value; may be repeated")
        ->option_text("NAME=VALUE")
        ->allow_extra_args(false);
  }

  static void add_report_option(CLI::App& command, std::string& path) {
    command.add_option("--report", path, "Write each step's time and figures as JSON")
        ->option_text("FILE");
  }

  static void add_picture_options(CLI::App& command, TypedFields& fields) {
    add_field_options(command, "render", {"path"}, fields, "PICTURE");
  }

  /// An option for each of an operation's fields, but for those that the command sets itself.
  static void add_field_options(CLI::App& command, const char* operation,
                                const std::set<std::string>& own, TypedFields& fields,
                                const char* group) {
    for (const ops::Field& field : ops::find_operation(operation).fields) {
      if (!own.contains(field.name)) add_field_option(command, field, fields, group);
    }
  }

  static void add_field_option(CLI::App& command, const ops::Field& field, TypedFields& fields,
                               const char* group) {
    const auto keep = [&fields, key = field.name](const std::string& value) {
      fields[key] = value;
    };
    CLI::Option* option =
        command.add_option_function<std::string>(option_name(field), keep, ops::field_help(field))
            ->option_text("VALUE")
            ->group(group);
    // Alone, a switch is on.
    if (field.type == ops::Field::Type::Boolean) option->expected(0, 1)->default_str("true");
  }

  /// The parser's complaint, or a nearer guess at what was meant.
  std::string usage_message(const CLI::ParseError& error) {
    const std::vector<CLI::App*> given = app_.get_subcommands();
    CLI::App& command = given.empty() ? app_ : *given[0];
    const std::vector<std::string> extras = command.remaining();
    std::vector<std::string> known;
    if (!extras.empty() && extras[0].starts_with("--")) {
      for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
      return text("unknown option {}; {}", extras[0], suggestion(extras[0], known));
    }
    if (!extras.empty() && given.empty()) {
      for (const CLI::App* each : app_.get_subcommands({})) known.push_back(each->get_name());
      return text("unknown command \"{}\"; {}", extras[0], suggestion(extras[0], known));
    }
    return text("{}; see `moulage {}--help`", error.what(),
                given.empty() ? "" : command.get_name() + " ");
  }

  CLI::App app_{"Sculpt, paint and drape surfaces, and ship them as game-ready glTF.", "moulage"};
  std::function<void(Terminal&, const Context&)> chosen_;
  int threads_ = 0;
  Run run_;
  Batch batch_;
  Ops ops_;
  Info info_;
  Convert convert_;
  Tangents tangents_;
  Render render_;
  Cloth cloth_;
  Bake bake_;
  GameReady ready_;
  Studio studio_;
};

}  // namespace
}  // namespace moulage::cli

int main(int argc, char** argv) try {
  moulage::tune_heap();
  if (argc == 2 && argv[1] == moulage::ops::batch::worker_argument)
    return moulage::ops::batch::serve();
  return moulage::cli::CommandLine().run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "moulage: %s\n", error.what());
  return moulage::cli::Failed;
}
