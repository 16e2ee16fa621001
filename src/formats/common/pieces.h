#pragma once

#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

/// Readers cut a file into pieces, parse those in parallel, and join the results in order.
namespace moulage::formats {

/// Calls body(i) for each piece in parallel, with progress. Of several Errors, the one from the
/// earliest piece is thrown, so a message does not depend on the threads.
void parse_pieces(size_t count, const Context& context, FunctionRef<void(size_t)> body);

/// One array of every piece's `member`, each of which is freed as it is copied.
template <class Piece, class Owner, class T>
[[nodiscard]] std::vector<T> gather(std::vector<Piece>& pieces, std::vector<T> Owner::* member) {
  size_t total = 0;
  for (const Piece& piece : pieces) total += (piece.*member).size();
  std::vector<T> all;
  all.reserve(total);
  for (Piece& piece : pieces) {
    const std::vector<T> part = std::move(piece.*member);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

/// The faces and loose edges that one piece of a file holds.
struct FacePiece {
  std::vector<uint32_t> corners;
  std::vector<uint32_t> face_sizes;
  std::vector<uint32_t> lines;
};

/// Refuses a count of vertices or corners that 32-bit indices cannot reach.
void check_indexable(size_t count, std::string_view what);

/// Moves the pieces' faces and edges into the mesh.
template <class Piece>
void gather_faces(std::vector<Piece>& pieces, Mesh& mesh) {
  size_t faces = 0;
  for (const FacePiece& piece : pieces) faces += piece.face_sizes.size();
  mesh.corners = gather(pieces, &FacePiece::corners);
  mesh.lines = gather(pieces, &FacePiece::lines);
  check_indexable(mesh.corners.size(), "corners");
  if (mesh.corners.size() == 3 * faces) return;
  std::vector<uint32_t>& starts = mesh.face_starts.edit();
  starts.reserve(faces + 1);
  starts.push_back(0);
  for (const FacePiece& piece : pieces) {
    for (const uint32_t size : piece.face_sizes) starts.push_back(starts.back() + size);
  }
}

}  // namespace moulage::formats
