#include "search/whole_grid.hpp"

namespace arcfast::search {
namespace {

// The shifts that put the right colour on most of the cells that change.
std::vector<Point> best_shifts(Survey& survey, std::span<const Grid> targets) {
  constexpr int kReach = 10, kKept = 10;
  Raster<int> votes(2 * kReach + 1, 2 * kReach + 1, 0);
  for (int sample = 0; sample < std::ssize(targets); ++sample) {
    const Grid &before = survey.root->grid(sample), &after = targets[sample];
    for_each_point(bounds(after), [&](Point p) {
      if (after[p] == before[p] || after[p] == survey.background->number(sample)) return;
      survey.workspace.meter().spend(200);
      for_each_point(overlap(grown(box_at(p), kReach), bounds(before)), [&](Point from) {
        votes[p - from + Point{kReach, kReach}] += before[from] == after[p];
      });
    });
  }
  std::vector<Point> shifts;
  for_each_point(grown(box_at({}), kReach), [&](Point shift) { shifts.push_back(shift); });
  keep_lowest(shifts, kKept, [&](Point shift) { return -votes[shift + Point{kReach, kReach}]; });
  return shifts;
}

}  // namespace

std::vector<Node> find_whole_grid_layers(Survey& survey, std::span<const Grid> targets,
                                         std::span<const Node> pictures) {
  Workspace& workspace = survey.workspace;
  const Node &root = survey.root, &background = survey.background;
  NodeSet layers;
  // Some layers are slow to make, so the first example must show that they help.
  const Screen helps = [&](int sample, const Value& value) {
    const Grid &before = root->grid(0), &after = targets[0], &layer = std::get<Grid>(value);
    int mended = 0;
    for (int i = 0; sample == 0 && i < before.size(); ++i)
      mended += before[i] != after[i] && layer[i] == after[i];
    return sample > 0 || 3 * mended >= count_differences(before, after);
  };
  for (Point shift : best_shifts(survey, targets))
    layers.add(workspace.make("translate", {root, shift.row, shift.col, background}));
  for (int direction = 0; direction < 4; ++direction)
    layers.add(workspace.make("gravity", {root, direction, background}));
  // The cells of one colour may pour like sand, until anything else stops them.
  const Node cells = workspace.make("objects", {root, "cells", background});
  for (const Node& color : survey.shared_colors.cheapest(4)) {
    const Node grains = workspace.make("select", {cells, workspace.cells_colored(root, color)});
    for (const char* way : {"down", "up", "left", "right"}) {
      const Node aimed = workspace.make("aim", {grains, way});
      layers.add(
          workspace.make("vacate", {aimed, workspace.make("slide", {aimed, "contact"}, helps)}));
    }
  }
  for (int lines = 0; lines < 2; ++lines) {
    layers.add(workspace.make("continue_lines", {root, lines, background}));
    layers.add(workspace.make("denoise", {root, lines}, helps));
  }

  const Node height = workspace.make("side", {root, "height"}),
             width = workspace.make("side", {root, "width"});
  for (const Node& picture : pictures)
    layers.add(workspace.make("stretch", {picture, height, width}));
  const Node panels = workspace.make("objects", {root, "panels", background});
  for (const char* how : {"first", "majority"})
    layers.add(
        workspace.make("place_on", {panels, workspace.make("merge", {panels, how}), "corner"}));
  for (const Node& picture : pictures) layers.add(workspace.make("spread_over", {panels, picture}));

  // Small outputs may be a few fixed patterns, one of which is chosen.
  const bool small = for_all(workspace.samples(), [&](int i) {
    return root->grid(i).same_shape(targets[0]) && targets[0].size() <= 25;
  });
  for (const Grid& target : targets)
    if (small)
      layers.add(workspace.make("cover", {workspace.make("blank", {height, width}),
                                          Workspace::constant(Type::Layer, target)}));

  // Only a colour that loses cells in every example can be the damage.
  for (const Node& color : survey.colors.cheapest(17)) {
    int lost = 0, changes = 0;
    const bool damage = for_all(workspace.examples(), [&](int sample) {
      const Grid &before = root->grid(sample), &after = targets[sample];
      const int earlier = lost;
      for (int i = 0; i < before.size(); ++i)
        changes += before[i] != after[i],
            lost += before[i] != after[i] && before[i] == color->number(sample);
      return lost > earlier;
    });
    if (!damage || 2 * lost < changes) continue;
    const Node intact =
        workspace.make("only", {root, workspace.negation(workspace.cells_colored(root, color))});
    for (int family : workspace.choices("repair", 1))
      layers.add(workspace.make("repair", {intact, family}, helps));
    layers.add(workspace.make("straighten", {intact}, helps));
  }
  const Node sizes =
      workspace.make("measure", {workspace.make("objects", {root, "patches"}), "size"});
  for (int speck : {1, 2, 3}) {
    const Node intact = workspace.make("only", {root, workspace.make("above", {sizes, speck})});
    layers.add(workspace.make("straighten", {intact}, helps));
  }
  return {layers.begin(), layers.end()};
}

}  // namespace arcfast::search
