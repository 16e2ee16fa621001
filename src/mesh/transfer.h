#pragma once

#include <span>
#include <vector>

#include "moulage/mesh/mesh.h"

namespace moulage {

/// Applies each attribute's Transfer rule. It works on *rows*: the values of all the attributes of
/// one domain, side by side, for one vertex or corner.
class RowLayout {
 public:
  struct Column {
    uint32_t attribute;  ///< Its place among the mesh's
    uint32_t offset;
    uint32_t width;
    Transfer transfer;
  };
  struct Share {
    const float* row;
    double weight;
  };

  RowLayout(std::span<const Attribute> attributes, Domain domain);

  [[nodiscard]] uint32_t width() const { return width_; }
  [[nodiscard]] std::span<const Column> columns() const { return columns_; }

  /// The row of a new vertex or corner among old ones, whose weights sum to 1.
  void blend(std::span<const Share> shares, float* result) const;

 private:
  struct Influence {
    uint32_t joint;
    uint32_t weight;
  };

  void blend_skin(std::span<const Share> shares, float* result) const;

  std::vector<Column> columns_;
  std::vector<Influence> influences_;  ///< Offsets in a row
  uint32_t width_ = 0;
};

}  // namespace moulage
