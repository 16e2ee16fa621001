#include "moulage/ops/bake_summary.h"

#include <map>

#include "moulage/core/error.h"

namespace moulage::ops {
namespace {

std::string with_commas(double count) {
  std::string digits = text("{:.0f}", count);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> bake_summary(const Figures& figures) {
  std::map<std::string, double> of;
  for (const auto& [name, figure] : figures) {
    if (const double* number = std::get_if<double>(&figure)) of[name] = *number;
  }
  std::vector<std::pair<std::string, std::string>> lines;
  if (!of.contains("missed_rays")) return lines;
  if (of.contains("charts")) {
    lines.emplace_back("Triangles", text("{}, from {}", with_commas(of["triangles"]),
                                         with_commas(of["source_triangles"])));
    lines.emplace_back("Charts",
                       text("{}, stretch {:.3f}", with_commas(of["charts"]), of["stretch"]));
  }
  if (of["texture_sets"] > 1) lines.emplace_back("Texture sets", with_commas(of["texture_sets"]));
  lines.emplace_back("Coverage", text("{:.1f}%", 100 * of["coverage"]));
  if (of["overlap"] > 0) lines.back().second += text(", {:.1f}% of it shared", 100 * of["overlap"]);
  lines.emplace_back("Missed rays", text("{:.2f}%", 100 * of["missed_rays"]));
  lines.emplace_back("Distance",
                     text("{:.2g} m, at most {:.2g}", of["mean_distance"], of["max_distance"]));
  if (of.contains("shading_error")) {
    lines.emplace_back("Shading error",
                       text("{:.2f}°, unbaked {:.2f}°", of["shading_error"], of["unbaked_error"]));
  }
  if (of.contains("height_range")) {
    lines.emplace_back("Height range", text("±{:.6g} m", of["height_range"]));
  }
  return lines;
}

}  // namespace moulage::ops
