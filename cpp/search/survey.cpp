// The survey of colours and of what each cell sees; survey_objects.cpp has the rest.
#include "search/survey.hpp"

namespace arcfast::search {
namespace {

bool shows(const NodeData& grid, const NodeData& color, int sample) {
  return std::ranges::count(grid.grid(sample), Cell(color.number(sample))) > 0;
}

}  // namespace

std::vector<Node> backgrounds(Workspace& workspace, const Node& root) {
  const int samples = workspace.samples();
  Tally all;
  int cells = 0;
  for (int i = 0; i < samples; ++i) {
    for (Cell color : root->grid(i)) all.add(color);
    cells += root->grid(i).size();
  }
  const Node black = workspace.constant(Type::Color, 0),
             overall = workspace.constant(Type::Color, all.commonest());
  const auto everywhere = [&](const Node& color) {
    return for_all(samples, [&](int i) { return shows(*root, *color, i); });
  };
  NodeSet found;
  if (everywhere(black) && 4 * all[0] >= cells) found.add(black);
  if (everywhere(overall) && 3 * all[all.commonest()] >= cells) found.add(overall);
  found.add(Workspace::repriced(workspace.make("common_color", {root, 0}), 0));
  if (all[0] > 0) found.add(black);
  return {found.begin(), found.end()};
}

Survey::Survey(Workspace& space, const Node& start, const Node& background_color)
    : workspace(space),
      root(Workspace::repriced(start, 0)),
      background(background_color),
      ink(Workspace::repriced(space.negation(space.cells_colored(root, background)), 1.5f)),
      layout(*root, space.examples()),
      relevant(layout.everything()),
      conditions(space, layout) {
  conditions.add_mask(ink);
  conditions.add_values(root, false);
  find_colors();
  for (int kind : workspace.choices("objects", 1))
    add_segmentation(workspace.make("objects", {root, kind, background}));
  look_around();
  describe_selections();
  compare_with_keys();
}

void Survey::find_colors() {
  colors.add(background);
  for (int color = 0; color < kColors; ++color) colors.add(workspace.constant(Type::Color, color));
  for (int position : {0, 1, -1, 2, -2})
    colors.add(workspace.make("common_color", {root, position}));
  for (int place : workspace.choices("color_at", 1))
    colors.add(workspace.make("color_at", {root, place}));
  for (const Node& color : colors) {
    conditions.add_equality(root, color);
    if (for_all(workspace.samples(), [&](int i) {
          return shows(*root, *color, i) && color->number(i) != background->number(i);
        }))
      shared_colors.add(color);
  }
}

void Survey::add_measure(const Node& values, bool ordered) {
  if (measures.add(values)) conditions.add_values(values, ordered);
}

void Survey::add_layer(const Node& layer) {
  if (!layers.add(layer)) return;
  conditions.add_values(layer, false);
  conditions.add_equality(layer, root);
}

void Survey::look_at(const Node& mask) {
  for (int around : workspace.choices("count_around", 1))
    add_measure(workspace.make("count_around", {mask, around}), true);
  for (int steps = 0; steps < 2; ++steps) {
    const Node distance = workspace.make("distance", {mask, steps});
    add_measure(distance, true);
    add_measure(workspace.make("modulo", {distance, 2}), false);
    add_measure(workspace.make("distance_through", {mask, workspace.negation(ink), steps}), false);
  }
  for (int place : workspace.choices("place_beside", 1)) {
    const Node values = workspace.make("place_beside", {mask, place});
    add_measure(values, false);
    if (place == 2 || place == 3) add_measure(workspace.make("modulo", {values, 2}), false);
  }
  for (int direction = 0; direction < 4; ++direction) {
    const Node steps = workspace.make("steps_to", {mask, direction});
    add_measure(steps, false);
    add_measure(workspace.make("modulo", {steps, 2}), false);
  }
}

void Survey::look_around() {
  std::array<Node, 8> seen;
  for (int direction = 0; direction < 8; ++direction) {
    add_layer(workspace.make("neighbor", {root, direction}));
    add_layer(seen[direction] = workspace.make("first_seen", {root, direction, background}));
    if (direction < 4) add_layer(workspace.make("last_seen", {root, direction, background}));
    if (direction % 2) conditions.add_equality(seen[direction], seen[direction - 1]);
  }
  for (int line = 0; line < 4; ++line)
    add_layer(workspace.make("line_color", {root, line, background}));
  for (int steps = 0; steps < 2; ++steps) {
    add_measure(workspace.make("count_alike", {root, steps}), true);
    add_layer(workspace.make("majority", {root, steps}));
    add_layer(workspace.make("nearest_color", {root, ink, steps}));
  }
  for (int place : workspace.choices("place_in_grid", 1)) {
    const Node values = workspace.make("place_in_grid", {root, place});
    add_measure(values, place < 5);
    for (int n = 2; n <= 4 && (place < 5 || place > 7); ++n)
      add_measure(workspace.make("modulo", {values, n}), false);
  }
  for (int turn = 1; turn < kTurns; ++turn)
    if (const Node image = workspace.make("turn", {root, turn}); layout.fits(*image))
      add_layer(image);
  look_at(ink);
  for (const Node& color : shared_colors.cheapest(5)) {
    const Node mask = workspace.cells_colored(root, color);
    look_at(mask);
    add_layer(workspace.make("nearest_color",
                             {root, workspace.make("both", {ink, workspace.negation(mask)}), 1}));
  }
  const auto ends = shared_colors.cheapest(3);
  for (std::size_t i = 0; i < ends.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      for (int steps : workspace.choices("shortest_paths", 3))
        conditions.add_mask(workspace.make(
            "shortest_paths",
            {workspace.cells_colored(root, ends[i]), workspace.cells_colored(root, ends[j]),
             workspace.negation(ink), steps}));
}

void Survey::narrow_to(std::span<const Grid> masks) {
  if (masks.empty()) return;
  relevant = layout.pack(layout.examples(), [&](int sample) {
    return [cells = masks[sample].begin()](int i) { return cells[i]; };
  });
}

void Survey::add_color(const Node& color) {
  if (colors.add(color)) conditions.add_equality(root, color);
}

void Survey::inherit(const Survey& source) {
  for (const Node& color : source.colors.cheapest(40)) add_color(color);
  NodeSet facts = source.numbers;
  for (const Segmentation& segmentation : source.segmentations)
    for (const Node& values : segmentation.measures.cheapest(30))
      facts.add(workspace.make("largest", {values}));
  for (const Node& layer : source.layers.cheapest(10))
    facts.add(workspace.make("largest", {layer}));
  for (const Node& fact : facts.cheapest(60))
    add_measure(workspace.make("everywhere", {root, fact}), true);
  for (const Node& number : source.numbers.cheapest(12)) {
    numbers.add(number);
    for (const char* place : {"row", "column", "row_from_end"})
      conditions.add_mask(
          workspace.make("below", {workspace.make("place_in_grid", {root, place}), number}));
  }
}

}  // namespace arcfast::search
