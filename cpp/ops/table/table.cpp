// Joins the sections of the operation table, each of which stands beside its functions.
//
// A new file of operations is named twice below. The search breaks ties by the order of the rows,
// so changing that order changes its results.
#include <cassert>
#include <string>

#include "ops/table/declare.hpp"

namespace arcfast {

namespace classic {
Section geometry_operations();
Section color_operations();
Section region_operations();
Section pattern_operations();
}  // namespace classic

Section segment_operations();
Section selection_operations();
Section property_operations();
Section aggregate_operations();
Section place_operations();
Section relation_operations();
Section color_pair_operations();
Section reflection_operations();
Section path_operations();
Section heading_operations();
Section motion_operations();
Section ray_operations();
Section figure_operations();
Section template_operations();
Section neighborhood_operations();
Section mask_operations();
Section scalar_operations();
Section reshape_operations();
Section normal_form_operations();
Section canvas_operations();
Section packing_operations();
Section overlay_operations();
Section chart_operations();
Section symmetry_operations();
Section completion_operations();
Section straightening_operations();
Section placing_operations();
Section circle_operations();
Section function_operations();
Section key_operations();
Section fitting_operations();
Section layout_operations();
Section walk_operations();
Section progression_operations();
Section frame_operations();
Section wire_operations();

namespace {

[[maybe_unused]] bool is_well_formed(const Operation& row) {
  const auto fits = [&](const Use& use) { return use.arguments.size() <= row.parameters.size(); };
  return row.parameters.size() <= kMostParameters && std::ranges::all_of(row.search.uses, fits);
}

}  // namespace

std::span<const Operation> operations() {
  static const Section table = [] {
    Section rows;
    for (const Section& section : std::initializer_list<Section>{
             classic::geometry_operations(),
             classic::color_operations(),
             classic::region_operations(),
             classic::pattern_operations(),
             segment_operations(),
             selection_operations(),
             property_operations(),
             aggregate_operations(),
             place_operations(),
             relation_operations(),
             color_pair_operations(),
             reflection_operations(),
             path_operations(),
             heading_operations(),
             motion_operations(),
             ray_operations(),
             figure_operations(),
             template_operations(),
             neighborhood_operations(),
             mask_operations(),
             scalar_operations(),
             reshape_operations(),
             normal_form_operations(),
             canvas_operations(),
             packing_operations(),
             overlay_operations(),
             chart_operations(),
             symmetry_operations(),
             completion_operations(),
             straightening_operations(),
             placing_operations(),
             circle_operations(),
             function_operations(),
             key_operations(),
             fitting_operations(),
             layout_operations(),
             walk_operations(),
             progression_operations(),
             frame_operations(),
             wire_operations(),
         })
      rows.insert(rows.end(), section.begin(), section.end());
    assert(std::ranges::all_of(rows, is_well_formed));
    return rows;
  }();
  return table;
}

const Operation& operation(std::string_view name) {
  for (const Operation& row : operations())
    if (row.name == name) return row;
  throw std::invalid_argument("no operation is called " + std::string(name));
}

}  // namespace arcfast
