#pragma once

#include <QTreeWidget>

#include "shell.h"

namespace moulage::studio {

/// The scene's objects as a tree. Click to select, double-click to rename, click the eye to hide,
/// and drag onto another, or below them all, to regroup.
class Outliner final : public QTreeWidget {
 public:
  explicit Outliner(Shell& shell);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  struct Line {
    ObjectId id;
    ObjectId parent;
    std::string name;
    const char* icon;
    bool visible;

    bool operator==(const Line&) const = default;
  };

  void show_scene();
  void rebuild();
  void rename(const QTreeWidgetItem& item);

  Shell& shell_;
  std::vector<Line> lines_;
  std::map<ObjectId, QTreeWidgetItem*> items_;
  double icon_scale_ = 0;  ///< That of the screen which the icons were drawn for
  ObjectId held_ = no_object;
  QPoint press_;
  bool is_dragging_ = false;
};

}  // namespace moulage::studio
