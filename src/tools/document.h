#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "moulage/ops/picking.h"
#include "moulage/ops/session.h"
#include "moulage/tools/step_text.h"

namespace moulage::tools {

/// A scene, and the journal of the steps that made it, which is a recipe for the same bytes.
class Document {
 public:
  struct Entry {
    std::string label;  ///< For the history list
    std::string step;   ///< As JSON
    size_t serial =
        0;  ///< Never reused in any document, so it names the state that the step led to
    bool reads_a_model = false;
  };

  /// The context must outlive the document.
  explicit Document(const Context& context) : context_(context) {}

  /// While a step is open, with that step as far as it has come.
  [[nodiscard]] const Scene& scene() const { return session_.scene(); }
  [[nodiscard]] const Scene& settled_scene() const { return session_.settled_scene(); }
  [[nodiscard]] const Context& context() const { return context_; }

  /// Runs a step. One that leaves the scene as it was, such as an export, stays out of the journal.
  ops::Figures apply(std::string label, const std::string& step);
  /// Runs a step, and leaves it open. A later one replaces it, so a drag is one step of history.
  ops::Figures preview(std::string label, const std::string& step);
  /// Opens a step that the caller carries out, and then gives in full to commit().
  ops::Step& begin(std::string label, const std::string& step);
  /// Each closes the open step, if there is one.
  void commit(const std::optional<std::string>& full_step = {});
  void cancel();

  /// Runs a recipe's steps, but for those that write files.
  void run_recipe(const std::filesystem::path& path);
  /// Writes the project file.
  void save(const std::filesystem::path& path, const Camera& view);
  [[nodiscard]] const std::optional<Camera>& saved_view() {
    return session_.workbench().saved_view;
  }
  /// Makes the present state the first, which needs no saving and cannot be undone.
  void start_here();
  void mark_unsaved() { saved_serial_ = SIZE_MAX; }
  /// Of the present state. The empty scene's is 0.
  [[nodiscard]] size_t serial() const { return position_ > 0 ? journal_[position_ - 1].serial : 0; }
  [[nodiscard]] bool modified() const { return serial() != saved_serial_; }

  [[nodiscard]] const std::vector<Entry>& journal() const { return journal_; }
  /// How many of the journal's steps are done. The rest can be redone.
  [[nodiscard]] size_t position() const { return position_; }
  /// The least position that undo can reach.
  [[nodiscard]] size_t earliest() const;
  /// Undoes or redoes to that position, or as near as it can.
  void go_to(size_t position);
  /// The steps that are done, as the text of a recipe that ends by exporting `model`.
  [[nodiscard]] std::string recipe(const std::string& model) const;

  /// A step whose "object" is that one, even if its name is not unique.
  [[nodiscard]] Record step_on(ObjectId id, std::string operation) const;
  [[nodiscard]] std::string reference(ObjectId id) const;
  /// `name`, or that with a number which no object has yet.
  [[nodiscard]] std::string free_name(const std::string& name) const;

  [[nodiscard]] std::optional<ops::Pick> pick(const Ray& ray);
  [[nodiscard]] LiveSurface& surface(ObjectId id);
  /// Of the shown objects. This also readies them for picking, which is slow the first time.
  [[nodiscard]] size_t count_triangles();
  /// In the world, of an object and those below it, or with no_object of all that is shown.
  [[nodiscard]] Box bounds(ObjectId id);

 private:
  const Context& context_;
  ops::Session session_;
  std::optional<Entry> open_;
  void (*run_)(ops::Step&) = nullptr;  ///< The open step's operation
  std::vector<Entry> journal_;
  size_t position_ = 0;
  size_t first_ = 0;
  size_t saved_serial_ = 0;
  /// Once a save has replaced the file that the journal starts from, a recipe must start from that
  /// save. This opens it, and has the serial of the state that was saved.
  std::optional<Entry> reopening_;
};

}  // namespace moulage::tools
