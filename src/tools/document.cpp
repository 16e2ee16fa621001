#include "moulage/tools/document.h"

#include <algorithm>

#include "moulage/core/error.h"

namespace moulage::tools {
namespace {

bool writes_files(const ops::Call& call) {
  return std::ranges::any_of(call.operation->fields, [&](const ops::Field& field) {
    return field.type == ops::Field::Type::OutputPath && call.arguments.value()[field.name];
  });
}

}  // namespace

ops::Figures Document::apply(std::string label, const std::string& step) {
  ops::Figures figures = preview(std::move(label), step);
  commit();
  return figures;
}

ops::Figures Document::preview(std::string label, const std::string& step) {
  try {
    ops::Step& running = begin(std::move(label), step);
    run_(running);
    return running.figures;
  } catch (...) {
    cancel();
    throw;
  }
}

ops::Step& Document::begin(std::string label, const std::string& step) {
  ops::Scope scope{.has_other_objects = true};
  ops::Call call = ops::Call::parse(step, scope);
  const std::string& name = call.operation->name;
  run_ = call.operation->run;
  open_ = {std::move(label), step, 0, name == "open" || name == "import"};
  return session_.begin(std::move(call), context_);
}

void Document::commit(const std::optional<std::string>& full_step) {
  std::optional<Entry> entry = std::exchange(open_, {});
  if (!entry || !session_.commit()) return;
  journal_.resize(position_++);
  static std::atomic<size_t> serials;
  journal_.push_back(
      {entry->label, full_step.value_or(entry->step), ++serials, entry->reads_a_model});
}

void Document::cancel() {
  open_.reset();
  session_.cancel();
}

void Document::run_recipe(const std::filesystem::path& path) {
  const ops::Recipe recipe(absolute(path), {});
  size_t done = 0;
  for (const ops::Call& call : recipe.calls()) {
    const std::string& name = call.operation->name;
    context_.progress("Running the recipe", static_cast<double>(done++) / recipe.calls().size());
    if (call.operation->moves_through_history) {
      const size_t steps = call.arguments.value()["steps"].integer();
      go_to(name == "undo" ? position_ - std::min(steps, position_) : position_ + steps);
    } else if (!writes_files(call)) {
      at_place(text("{}: step {} ({})", path.string(), done, name),
               [&] { apply(title_of(name), call.json()); });
    }
  }
}

void Document::save(const std::filesystem::path& path, const Camera& view) {
  apply("", step_of("save").set("path", path.string()).set_camera(view).json());
  saved_serial_ = serial();
  const std::string opening = step_of("open").set("path", path.string()).json();
  if (!journal_.empty() && journal_[0].step == opening) reopening_ = {"", opening, serial()};
}

void Document::start_here() {
  first_ = position_;
  saved_serial_ = serial();
}

size_t Document::earliest() const {
  return std::max(first_, position_ - std::min(position_, session_.history().undo_count()));
}

void Document::go_to(size_t position) {
  cancel();
  position = std::clamp(position, earliest(), journal_.size());
  if (position == position_) return;
  const double steps = std::max(position, position_) - std::min(position, position_);
  session_.apply(step_of(position < position_ ? "undo" : "redo").set("steps", steps).json(),
                 context_);
  position_ = position;
}

std::string Document::recipe(const std::string& model) const {
  std::vector<Entry> steps(journal_.begin(), journal_.begin() + position_);
  if (reopening_) {
    const auto saved = std::ranges::find(steps, reopening_->serial, &Entry::serial);
    if (saved == steps.end()) {
      fail(
          "a recipe would start from the project file, which now holds steps that were undone; "
          "save the project first");
    }
    *saved = *reopening_;
    steps.erase(steps.begin(), saved);
  }
  if (!scene().objects().empty())
    steps.push_back({"", step_of("export").set("path", model).json()});
  std::string lines;
  for (const Entry& entry : steps) lines += (lines.empty() ? "\n  " : ",\n  ") + entry.step;
  return text("{{\"version\": {}, \"steps\": [{}\n]}}\n", ops::recipe_version, lines);
}

Record Document::step_on(ObjectId id, std::string operation) const {
  return step_of(std::move(operation)).set("object", reference(id));
}

std::string Document::reference(ObjectId id) const {
  const std::string& name = scene()[id].name;
  const bool is_unique = std::ranges::count_if(scene().objects(), [&](ObjectId each) {
                           return scene()[each].name == name;
                         }) == 1;
  const bool is_plain = !name.empty() && name.find_first_of("#/") == std::string::npos;
  return is_unique && is_plain ? name : text("#{}", id);
}

std::string Document::free_name(const std::string& name) const {
  std::set<std::string> taken;
  for (const ObjectId id : scene().objects()) taken.insert(scene()[id].name);
  if (!name.empty() && !taken.contains(name)) return name;
  const std::string stem = name.substr(0, name.find_last_not_of(" 0123456789") + 1);
  for (int number = 2;; ++number) {
    std::string numbered = text("{} {}", stem.empty() ? "Object" : stem, number);
    if (!taken.contains(numbered)) return numbered;
  }
}

std::optional<ops::Pick> Document::pick(const Ray& ray) {
  return ops::pick(scene(), ray, session_.workbench(), context_);
}

LiveSurface& Document::surface(ObjectId id) {
  return session_.workbench().surface(scene(), id, context_);
}

size_t Document::count_triangles() {
  size_t count = 0;
  for (const ObjectId id : scene().objects()) {
    if (!scene()[id].geometry || !scene().shown(id)) continue;
    const size_t copies = std::max<size_t>(1, scene()[id].instances.size());
    count += copies * surface(id).surface().topology().triangle_count;
  }
  return count;
}

Box Document::bounds(ObjectId id) {
  Box box;
  for (const ObjectId each : scene().subtree(id)) {
    const Object& object = scene()[each];
    if (!object.geometry || (id == no_object && !scene().shown(each))) continue;
    const Mat4 world_from_object = scene().world_from_object(each);
    for (const Mat4& copy : object.instances.empty() ? Buffer<Mat4>{Mat4(1)} : object.instances) {
      box.add(transform_box(world_from_object * copy, surface(each).tree().bounds()));
    }
  }
  return box;
}

}  // namespace moulage::tools
