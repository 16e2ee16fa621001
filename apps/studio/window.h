#pragma once

#include "files.h"

namespace moulage::studio {

class Window final : public QWidget {
 public:
  Window();
  ~Window() override;

  Shell shell{*this};
  Files files{shell};

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  [[nodiscard]] QWidget* make_workspace();
};

}  // namespace moulage::studio
