#pragma once

#include "moulage/tools/autosave.h"
#include "moulage/tools/commands.h"
#include "shell.h"

namespace moulage::studio {

/// Opening, saving and exporting, with their dialogs.
class Files {
 public:
  explicit Files(Shell& shell);

  /// Whether there is a document. Until then the window shows its start page.
  [[nodiscard]] bool has_started() const { return has_started_; }
  /// The file's name, for the title.
  [[nodiscard]] QString title() const { return title_; }
  /// Those that still exist, newest first.
  [[nodiscard]] static QStringList recent();
  [[nodiscard]] static QString examples_folder();

  // Each of these first offers to save work that would be lost.
  void start_with(tools::Shape shape);
  void open(const QString& path);
  void ask_to_open();
  bool close();
  /// False if the user would rather stay.
  [[nodiscard]] bool may_discard();

  /// Asks about work that an earlier Studio left unsaved, and returns whether any was recovered.
  bool offer_recovery();

  /// A model joins the scene, and any other file is opened.
  void take_dropped(const QString& path);
  void ask_to_import();
  bool save();
  bool save_as();
  /// That object, or by default the whole scene.
  void ask_to_export(ObjectId only = no_object);
  void ask_to_save_recipe();
  /// Each filter is a name and one extension, such as "glTF binary (*.glb)".
  [[nodiscard]] QString ask_for_new_file(const QString& title, const QStringList& filters);

 private:
  bool save_to(const QString& path);
  static void remember(const QString& path);

  Shell& shell_;
  bool has_started_ = false;
  QString title_;
  QString project_;  ///< Where Save writes
  tools::Autosave autosave_;
};

}  // namespace moulage::studio
