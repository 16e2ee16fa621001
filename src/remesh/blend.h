#pragma once

#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// New rows of an array, each a weighted mean of old ones.
class Blends {
 public:
  struct Term {
    uint32_t row;
    double weight;
  };

  void reserve(size_t rows, size_t terms_in_each) {
    starts_.reserve(rows + 1);
    terms_.reserve(rows * terms_in_each);
  }
  /// Adds a term to the row being made. A row's weights sum to 1.
  void add(uint32_t row, double weight) { terms_.push_back({row, weight}); }
  void end_row() { starts_.push_back(terms_.size()); }
  void add_row(std::initializer_list<Term> terms) {
    terms_.insert(terms_.end(), terms);
    end_row();
  }

  [[nodiscard]] size_t size() const { return starts_.size() - 1; }
  std::span<const Term> operator[](size_t row) const {
    return std::span(terms_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }

 private:
  std::vector<Term> terms_;
  std::vector<size_t> starts_{0};
};

/// Replaces the rows of attributes that are indexed alike, each by its Transfer rule. Joints and
/// weights must come together.
void blend_attributes(std::span<Attribute* const> attributes, const Blends& blends,
                      const Context& context);

/// The same for all that a mesh carries in one domain, which for vertices includes the mask and
/// the hidden set. Positions and indices are the caller's to replace.
void blend_domain(Mesh& mesh, Domain domain, const Blends& blends, const Context& context);

/// Removes normals and tangents, those of morph targets too, from a mesh whose shape is remade.
void drop_normals(Mesh& mesh);

}  // namespace moulage
