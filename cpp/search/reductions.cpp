#include "search/reductions.hpp"

namespace arcfast::search {
namespace {

Node cells_of(Shelf& shelf, const Node& things) {
  return shelf.workspace.make("cells_of", {things});
}

// Objects whose boxes are the outputs suggest a selection to learn.
void learn_crops(Shelf& shelf, const Node& things, int margin) {
  const auto [wanted, others] =
      shelf.survey.partition(things, [&](int sample, const Object& object) {
        const Box box = grown(object.box, margin);
        const Grid& target = shelf.targets[sample];
        return size_of(box) == size_of(target) && window(shelf.root->grid(sample), box) == target;
      });
  for (const Node& chosen : shelf.survey.learn_selections(things, wanted, others))
    shelf.offer("crop_to", {shelf.root, cells_of(shelf, chosen), margin});
}

// One cell for each object, coloured by a table that is fitted to the outputs.
void summarize_by(Shelf& shelf, const Node& things, const Node& values) {
  Workspace& workspace = shelf.workspace;
  const auto colored = [&](const Table& table) {
    return workspace.make(
        "summarize",
        {things, workspace.make("lookup", {values, Workspace::constant(Type::Table, table)})});
  };
  Table digits;
  for (int n = 0; n < kColors; ++n) digits.emplace_back(n, n);
  const Node shown = colored(digits);
  std::array<Tally, kColors> colors;
  for (int sample = 0; sample < workspace.examples(); ++sample)
    for (int i = 0; i < shelf.targets[sample].size(); ++i)
      if (const Cell color = shelf.targets[sample][i]; color != shelf.background->number(sample))
        colors[shown->grid(sample)[i]].add(color);
  Table table;
  for (int n = 0; n < kColors; ++n)
    if (colors[n].colors().size() == 1) table.emplace_back(n, colors[n].commonest());
  if (!table.empty()) shelf.offer(colored(table));
}

void line_up(Shelf& shelf, const Node& things) {
  for (int line : shelf.workspace.choices("line_up", 1))
    for (int spacing : {0, 1})
      for (int level : shelf.workspace.choices("line_up", 2)) {
        const Node grid =
            shelf.workspace.make("line_up", {things, line, level, spacing}, shelf.sized);
        if (!grid) break;  // every level gives the same size
        shelf.offer(grid);
      }
}

}  // namespace

void reduce(Shelf& shelf, const Node& grid) {
  Workspace& workspace = shelf.workspace;
  const bool first = grid == shelf.root;
  const Node ink = workspace.negation(workspace.cells_colored(grid, shelf.background));
  for (const char* name : {"crop_to", "keep_lines"}) shelf.add(name, {grid, ink});
  for (const char* name : {"deduplicate", "unscale", "unit_tile"}) shelf.add(name, {grid});
  for (const Node& color : shelf.survey.shared_colors.cheapest(first ? 12 : 3)) {
    const Node mask = workspace.cells_colored(grid, color), rest = workspace.negation(mask);
    for (int margin : {0, -1, 1}) shelf.add("crop_to", {grid, mask, margin});
    for (const char* name : {"crop_to", "keep_lines"}) shelf.add(name, {grid, rest});
    shelf.add("crop_to", {grid, workspace.make("both", {ink, rest})});
    if (!first) continue;
    shelf.add("keep_lines", {grid, mask});
    shelf.add("fill", {grid, mask, shelf.background});
    for (const char* cue : {"weight", "corner"}) shelf.add("upright", {grid, mask, cue});
  }
}

void split_into_blocks(Shelf& shelf) {
  Workspace& workspace = shelf.workspace;
  const Point whole = size_of(shelf.root->grid(0)), part = size_of(shelf.targets[0]);
  if (whole == part) return;
  const auto split = [&](const Argument& rows, const Argument& columns, bool likely) {
    const Node blocks = workspace.make("blocks", {shelf.root, rows, columns, shelf.background});
    const int count = blocks ? blocks->objects(0).size() : 0;
    if (count > 1 && likely) shelf.survey.add_segmentation(blocks);
    for (int index = 0; index < count && count <= 6; ++index)
      shelf.add("crop_to", {shelf.root, cells_of(shelf, workspace.make("nth", {blocks, index}))});
  };
  for (Point count : {Point{1, 2}, {2, 1}, {2, 2}, {1, 3}, {3, 1}})
    split(count.row, count.col, false);
  split(part.row, part.col, true);
  if (whole.row < part.row || whole.col < part.col) return;
  for (int divider : {0, 1})
    split((whole.row + divider) / (part.row + divider),
          (whole.col + divider) / (part.col + divider), true);

  // Blocks of a fixed size, however many: each may become an output cell, or be the output.
  for (Point size : {part, {whole.row / part.row, whole.col / part.col}}) {
    const auto count = [&](const char* axis, int side) {
      return workspace.make("divide", {workspace.make("side", {shelf.root, axis}), side});
    };
    split(count("height", size.row), count("width", size.col), true);
  }
}

void cut_out_objects(Shelf& shelf, int breadth) {
  int rank = 0;
  for (const Node& things : shelf.survey.selections.cheapest(60 * breadth)) {
    const Screen screen = rank++ < 4 * breadth ? Screen{} : shelf.sized;
    const Node cells = cells_of(shelf, things);
    shelf.add(shelf.workspace.make("crop_to", {shelf.root, cells}, screen));
    shelf.add(shelf.workspace.make("merge", {things, "first"}, screen));
    for (int margin : {-1, 1}) shelf.offer("crop_to", {shelf.root, cells, margin});
  }
  for (const Segmentation& segmentation : shelf.survey.segmentations) {
    for (int margin : {0, -1}) learn_crops(shelf, segmentation.things, margin);
    for (int index = 2; index < 6; ++index)
      shelf.offer(
          "crop_to",
          {shelf.root, cells_of(shelf, shelf.workspace.make("nth", {segmentation.things, index}))});
  }
}

void arrange_objects(Shelf& shelf, int breadth) {
  Workspace& workspace = shelf.workspace;
  const Screen same_area = [&](int sample, const Value& value) {
    return sample >= workspace.examples() ||
           std::get<Grid>(value).size() == shelf.targets[sample].size();
  };
  for (const Node& things : shelf.survey.selections.cheapest(2 * breadth)) {
    shelf.add("summarize", {things, workspace.make("shade", {things, "main"})});
    shelf.offer("summarize", {things, shelf.root});
    shelf.offer("summarize", {things, workspace.make("shade", {things, "minor"})});
    for (int how : workspace.choices("merge", 1)) shelf.offer("merge", {things, how});
    for (const char* layout : {"table", "line"})
      shelf.add("pack", {things, layout}), shelf.offer("pack", {things, layout, 1});
    for (const Node& sorted : orderings(
             workspace, things,
             {"size", "left", "same_shape", "same_color", "area", "marks", "holes", "covered"},
             true)) {
      shelf.offer("nest", {sorted});
      shelf.lists.add(workspace.make("bars", {sorted, "one"}));
      for (int length : workspace.choices("bars", 1)) {
        const Node bars = workspace.make("bars", {sorted, length}, same_area);
        shelf.add(bars);
        for (const char* turn : {"transpose", "left"}) shelf.offer("turn", {bars, turn});
      }
      line_up(shelf, sorted);
    }
  }
  for (const Segmentation& segmentation : shelf.survey.segmentations) {
    if (!workspace.make("summarize", {segmentation.things, shelf.root}, shelf.sized)) continue;
    for (const Node& values : segmentation.measures)
      summarize_by(shelf, segmentation.things, values);
    for (const Node& layer : segmentation.shades)
      shelf.offer("summarize", {segmentation.things, layer});
  }
}

void cut_out_repairs(Shelf& shelf) {
  constexpr int kMostPatches = 3;
  if (shelf.has_target_size(shelf.root)) return;
  Workspace& workspace = shelf.workspace;
  NodeSet patches;
  const auto consider = [&](const Node& patch) {
    if (workspace.make("crop_to", {shelf.root, patch}, shelf.sized)) patches.add(patch);
  };
  for (const Node& color : shelf.survey.colors)
    consider(workspace.cells_colored(shelf.root, color));
  for (const Node& things : shelf.survey.selections.cheapest(300))
    consider(cells_of(shelf, things));
  for (const Node& patch : patches.cheapest(kMostPatches)) {
    const Node intact = workspace.make("only", {shelf.root, workspace.negation(patch)});
    for (int family : workspace.choices("repair", 1))
      shelf.add("crop_to", {workspace.make("repair", {intact, family}), patch});
    for (const char* turn : {"left_right", "up_down", "half"})
      shelf.add("crop_to", {workspace.make("turn", {shelf.root, turn}), patch});
  }
}

}  // namespace arcfast::search
