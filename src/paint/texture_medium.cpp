#include "moulage/paint/texture_medium.h"

#include "moulage/core/error.h"

namespace moulage::paint {
namespace {

/// In texels. More would widen every dab's bounds, and less would part a tile into more sheets.
constexpr double most_stray = 6;
// A map takes 48 KB, which is too much for an atlas of crumbs or for every spoke of a mandala.
constexpr int most_sheets_a_tile = 4;
constexpr size_t most_mapped_strands = 32;
constexpr size_t most_dabs_a_run = 512;

/// The triangle's part of those texels, in a space that is centred on a point. `shift` leads from
/// them to the repeat of the image that is meant.
Patch patch_on(const Facet& facet, const TexelRect& bounds, Vec2 shift, const Vec3& center,
               const Mat3& space_from_world) {
  const Vec2 start = Vec2(bounds.first) + 0.5 + shift, steps = start - facet.uvs.corners[0];
  const Vec3 offset = facet.across * steps.x + facet.down * steps.y - (center - facet.corners[0]);
  Patch patch{.bounds = bounds,
              .start = space_from_world * offset,
              .across = space_from_world * facet.across,
              .down = space_from_world * facet.down,
              .has_edges = true};
  for (size_t k = 0; k < 3; ++k) {
    patch.edges[k] = {Vec2(facet.edges[k]), dot(facet.edges[k], Vec3(start, 1))};
  }
  return patch;
}

}  // namespace

Vec2 TextureMedium::Sheet::texel_of(const Vec3& point) const {
  const Vec3 offset = point - origin;
  return origin_in_texels + Vec2(dot(offset, to_texels[0]), dot(offset, to_texels[1]));
}

Vec2 TextureMedium::Sheet::stray_of(const Facet& facet) const {
  const bool is_alike = (facet.uvs.turn() < 0) == is_mirrored && facet.texel < 3 * texel;
  Vec2 stray(is_alike ? 0 : infinity);
  for (size_t k = 0; k < 3; ++k) {
    stray = max(stray, abs(texel_of(facet.corners[k]) - facet.uvs.corners[k]));
  }
  return stray;
}

void TextureMedium::add(const Dab& dab, const Place& place, const Facing& facing, size_t strand) {
  if (!stroke_.takes(dab)) return;
  atlas_.trim();
  if (strand >= runs_.size()) runs_.resize(strand + 1);
  Run& run = runs_[strand];
  if (run.is_spent || !run.swath.admits(place, facing)) restart(run);
  // The margin of a triangle across a seam may be in reach, although the triangle is not.
  const double reach = dab.reach + 1.5 * paint_margin * std::min(texel_at(place), dab.reach);
  for (const uint32_t triangle : run.swath.spread(atlas_, place, facing, reach)) {
    const Facet& facet = atlas_.facet(triangle);
    if (facet.texel == 0 || (strand < most_mapped_strands && gather(run, facet))) continue;
    run.loose.push_back(triangle);
  }
  patches_.clear();
  for (Sheet& sheet : run.sheets) {
    if (sheet.due > run.swath.travel()) continue;
    // The box saves whole tiles in the corners of a large dab's square, and nothing in a small
    // one's.
    const auto gap = [&] { return std::sqrt(sheet.box.distance_squared(place.position)) - reach; };
    if ((dab.texels < Tile::side || gap() <= 0) && add_patch(sheet, dab, place.position)) continue;
    sheet.due = run.swath.travel() + gap();
  }
  for (const uint32_t triangle : run.loose)
    add_patches(atlas_.facet(triangle), dab, place.position);
  stroke_.add(dab, patches_, strand);
  // What it has left behind slows each dab.
  run.is_spent = ++run.dabs == most_dabs_a_run ||
                 run.sheets.size() + run.loose.size() > 8 + 4 * patches_.size();
}

void TextureMedium::restart(Run& run) {
  for (const Sheet& sheet : run.sheets) {
    if (sheet.map) stroke_.give_back(*sheet.map);
  }
  run.swath.clear();
  run.sheets.clear();
  run.first_sheets.clear();
  run.loose.clear();
  run.dabs = 0;
}

uint32_t TextureMedium::sheet_for(Run& run, const Facet& facet, glm::ivec2 tile) {
  const uint32_t fresh = run.sheets.size();
  uint32_t index = run.first_sheets.find_or_add(tile.y * max_image_side + tile.x, fresh);
  for (int count = 1; index != fresh; ++count) {
    Sheet& sheet = run.sheets[index];
    const Vec2 stray = sheet.stray_of(facet);
    if (stray.x <= most_stray && stray.y <= most_stray) {
      sheet.slack = max(sheet.slack, stray);
      return index;
    }
    if (count == most_sheets_a_tile) return no_index;
    if (sheet.next == no_index) sheet.next = fresh;
    index = sheet.next;
  }
  run.sheets.push_back({tile, no_index, facet.corners[0], facet.uvs.corners[0], facet.to_texels,
                        facet.texels_per_length, facet.texel, facet.uvs.turn() < 0});
  return fresh;
}

bool TextureMedium::gather(Run& run, const Facet& facet) {
  const Vec2 extent = facet.high - facet.low;
  if (facet.repeats != glm::ivec2(1) || std::max(extent.x, extent.y) >= Tile::side) return false;
  const TexelRect bounds =
      TexelRect::within(facet.low, facet.high).clipped({{0, 0}, stroke_.size() - 1});
  if (bounds.empty()) return true;
  std::array<uint32_t, 4> indices{};
  size_t count = 0;
  for (int row = bounds.first.y / Tile::side; row <= bounds.last.y / Tile::side; ++row) {
    for (int x = bounds.first.x / Tile::side; x <= bounds.last.x / Tile::side; ++x) {
      indices[count] = sheet_for(run, facet, {x, row});
      if (indices[count++] == no_index) return false;
    }
  }
  for (const uint32_t index : std::span(indices).first(count)) {
    Sheet& sheet = run.sheets[index];
    const glm::ivec2 corner = sheet.tile * Tile::side;
    const TexelRect part = bounds.clipped({corner, corner + Tile::side - 1});
    sheet.bounds = sheet.map ? sheet.bounds.joined(part) : part;
    if (!sheet.map) sheet.map = &stroke_.borrow_map();
    sheet.map->faces.push_back(patch_on(facet, part, Vec2(0), sheet.origin, Mat3(1 / sheet.texel)));
    sheet.due = 0;
    const double margin = 2 * paint_margin * facet.texel;
    for (const Vec3& point : facet.corners) {
      sheet.box.add(point - margin);
      sheet.box.add(point + margin);
    }
  }
  return true;
}

bool TextureMedium::add_patch(const Sheet& sheet, const Dab& dab, const Vec3& center) {
  const Vec2 middle = sheet.texel_of(center);
  const Vec2 extent = sheet.texels_per_length * dab.reach + sheet.slack;
  const TexelRect bounds =
      TexelRect::within(middle - extent, middle + extent).clipped(sheet.bounds);
  if (bounds.empty()) return false;
  Patch& patch = patches_.emplace_back(dab.nib, bounds);
  patch.map = sheet.map;
  patch.faces = sheet.map->faces.size();
  patch.start = dab.nib_from_world * (sheet.origin - center);
  patch.across = dab.nib_from_world[0] * sheet.texel;
  patch.down = dab.nib_from_world[1] * sheet.texel;
  patch.out = dab.nib_from_world[2] * sheet.texel;
  patch.is_ball = dab.is_ball;
  return true;
}

void TextureMedium::add_patches(const Facet& facet, const Dab& dab, const Vec3& center) {
  const Vec3 offset = center - facet.corners[0];
  const double height = dot(offset, facet.normal);
  if (std::abs(height) >= dab.reach) return;
  if (std::max(facet.repeats.x, facet.repeats.y) > most_uv_repeats) {
    fail("the mesh's UVs repeat its texture many times, so paint would show all over it");
  }
  const Vec2 middle =
      facet.uvs.corners[0] + Vec2(dot(offset, facet.to_texels[0]), dot(offset, facet.to_texels[1]));
  const Vec2 extent = facet.texels_per_length * std::sqrt(dab.reach * dab.reach - height * height);
  const Vec2 low = max(middle - extent, facet.low), high = min(middle + extent, facet.high);
  for (int row = 0; row < facet.repeats.y; ++row) {
    for (int column = 0; column < facet.repeats.x; ++column) {
      const Vec2 shift = Vec2(column, row) * Vec2(stroke_.size());
      const TexelRect bounds = TexelRect::within(low - shift, high - shift);
      if (bounds.empty()) continue;
      patches_.push_back(patch_on(facet, bounds, shift, center, dab.nib_from_world));
      patches_.back().nib = dab.nib;
    }
  }
}

}  // namespace moulage::paint
