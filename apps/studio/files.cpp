#include "files.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

#include "moulage/formats/model_file.h"
#include "moulage/tools/painting.h"
#include "moulage/tools/recovery.h"
#include "section.h"
#include "theme.h"

namespace moulage::studio {

Files::Files(Shell& shell) : shell_(shell) {
  shell.watch([this] {
    autosave_.follow(shell_.editor.document(), title_.toStdString(), project_.toStdString());
  });
}

QStringList Files::recent() {
  QStringList paths = QSettings().value("recent").toStringList();
  paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  return paths;
}

QString Files::examples_folder() {
  return QDir::cleanPath(QFile::symLinkTarget("/proc/self/exe") + "/../../share/moulage/examples");
}

void Files::remember(const QString& path) {
  if (path.startsWith(examples_folder())) return;
  QStringList paths = QStringList(QFileInfo(path).absoluteFilePath()) + recent();
  paths.removeDuplicates();
  QSettings().setValue("recent", paths.mid(0, 5));
}

bool Files::may_discard() {
  shell_.act([&] { shell_.editor.settle(); });
  if (shell_.busy()) return false;
  if (!shell_.editor.document().modified()) return true;
  QMessageBox box(QMessageBox::NoIcon, "Unsaved work", "Save your changes to “" + title_ + "”?",
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, shell_.window());
  box.setTextFormat(Qt::PlainText);
  box.setDefaultButton(QMessageBox::Save);
  const int answer = box.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void Files::start_with(tools::Shape shape) {
  if (!may_discard()) return;
  has_started_ = shell_.work("Starting", [&] { tools::start_with(shell_.editor, shape); });
  title_ = "Untitled";
  project_.clear();
  shell_.refresh();
}

void Files::open(const QString& path) {
  const QFileInfo file(path);
  if (!may_discard() || !shell_.work("Opening " + file.fileName(),
                                     [&] { open_file(shell_.editor, path.toStdString()); })) {
    return;
  }
  has_started_ = true;
  title_ = file.completeBaseName();
  project_ = tools::is_project(path.toStdString()) ? file.absoluteFilePath() : "";
  remember(path);
  shell_.refresh();
}

void Files::ask_to_open() {
  std::vector<std::string> extensions = model_extensions();
  extensions.insert(extensions.begin(), {".moulage", ".json", ".png", ".jpg", ".jpeg", ".webp"});
  const std::string path = ask_for_file(shell_, "Open", extensions);
  if (!path.empty()) open(to_qt(path));
}

bool Files::close() {
  if (!may_discard()) return false;
  shell_.act([&] {
    shell_.editor.replace(std::make_unique<tools::Document>(shell_.context));
    has_started_ = false;
  });
  return true;
}

bool Files::offer_recovery() {
  for (const tools::LostWork& lost :
       tools::find_lost_work(tools::recovery_root(), shell_.context)) {
    const tools::journal::Status& status = lost.contents.status;
    const QString when =
        QLocale().toString(QFileInfo(lost.folder.journal()).lastModified(), QLocale::ShortFormat);
    QMessageBox box(
        QMessageBox::NoIcon, "Recover unsaved work",
        "Studio stopped on " + when + " with unsaved changes to “" + to_qt(status.title) + "”.",
        QMessageBox::Open | QMessageBox::Discard | QMessageBox::Cancel, shell_.window());
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Open)->setText("Recover");
    box.button(QMessageBox::Discard)->setText("Discard");
    box.button(QMessageBox::Cancel)->setText("Later");
    box.setDefaultButton(QMessageBox::Open);
    const int answer = box.exec();
    if (answer == QMessageBox::Discard) lost.folder.remove();
    if (answer != QMessageBox::Open) continue;
    const bool recovered = shell_.work("Recovering", [&] {
      tools::recover(lost, shell_.editor);
      has_started_ = true;
      title_ = to_qt(status.title);
      project_ = to_qt(status.project);
    });
    if (recovered) return true;
  }
  return false;
}

void Files::take_dropped(const QString& path) {
  const std::filesystem::path file = path.toStdString();
  if (!has_started_ || !(tools::is_model(file) || tools::is_image(file))) return open(path);
  shell_.work("Importing " + QFileInfo(path).fileName(),
              [&] { import_model(shell_.editor, file); });
}

void Files::ask_to_import() {
  const std::string path = ask_for_file(shell_, "Import", model_extensions());
  if (!path.empty()) take_dropped(to_qt(path));
}

bool Files::save() { return project_.isEmpty() ? save_as() : save_to(project_); }

bool Files::save_as() {
  const QString path = ask_for_new_file("Save", {"Moulage project (*.moulage)"});
  return !path.isEmpty() && save_to(path);
}

bool Files::save_to(const QString& path) {
  const bool saved = shell_.work("Saving", [&] {
    shell_.editor.settle();
    shell_.editor.document().save(path.toStdString(), shell_.editor.view.camera());
  });
  if (!saved) return false;
  project_ = path;
  title_ = QFileInfo(path).completeBaseName();
  remember(path);
  shell_.say("Saved " + QFileInfo(path).fileName());
  return true;
}

void Files::ask_to_export(ObjectId only) {
  const QString path = ask_for_new_file(
      "Export", {"glTF binary (*.glb)", "glTF (*.gltf)", "Wavefront (*.obj)", "Stanford (*.ply)",
                 "STL (*.stl)", "Picture of this view (*.png)"});
  if (path.isEmpty()) return;
  tools::Editor& editor = shell_.editor;
  const bool is_picture = path.endsWith(".png", Qt::CaseInsensitive);
  tools::Record step = file_step(editor, is_picture ? "render" : "export", path.toStdString());
  if (is_picture) {
    editor.set_flat(false);
    step.set_view(editor.view.camera(), 2.0 * editor.view.size).set("shader", shell_.shader());
  } else if (only != no_object) {
    step.set("object", editor.document().reference(only));
  }
  shell_.work("Exporting", [&] {
    editor.apply("", step);
    // After any warnings of what the format left out, so that both are read.
    shell_.context.warn("Exported " + QFileInfo(path).fileName().toStdString());
  });
}

void Files::ask_to_save_recipe() {
  const QString path = ask_for_new_file("Save as recipe", {"Recipe (*.json)"});
  if (path.isEmpty()) return;
  tools::Editor& editor = shell_.editor;
  editor.settle();
  // Run by itself, the recipe makes a model of the same name.
  const std::string model = QFileInfo(path).completeBaseName().toStdString() + ".glb";
  write_file(path.toStdString(), editor.document().recipe(model));
  shell_.say("Saved " + QFileInfo(path).fileName());
}

QString Files::ask_for_new_file(const QString& title, const QStringList& filters) {
  // Without a folder it starts where the last dialog ended. The path of no file would be ".".
  QFileDialog dialog(shell_.window(), title, project_.isEmpty() ? "" : QFileInfo(project_).path());
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto use_filter = [&](const QString& filter) {
    dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  use_filter(filters[0]);
  QObject::connect(&dialog, &QFileDialog::filterSelected, use_filter);
  // The default suffix is not added to a name that has a dot.
  dialog.selectFile(title_.contains('.') ? title_ + "." + dialog.defaultSuffix() : title_);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

}  // namespace moulage::studio
