#include "search/canvases/crops.hpp"

#include "core/hash.hpp"
#include "search/learn/selections.hpp"

namespace arcfast::search {
namespace {

Node cells_of(Grids& grids, const Node& things) {
  return grids.store.make("cells_of"_op, {things});
}

void summarize_by(Grids& grids, const Node& things, const Node& values) {
  Store& store = grids.store;
  const auto colored = [&](const Table& table) {
    return store.make(
        "summarize"_op,
        {things, store.make("lookup"_op, {values, store.constant(Type::Table, table)})});
  };
  Table digits;
  for (int n = 0; n < kColors; ++n) digits.emplace_back(n, n);
  const Node shown = colored(digits);
  std::array<Tally, kColors> colors;
  for (int sample = 0; sample < store.examples(); ++sample)
    for (int i = 0; i < grids.targets[sample].size(); ++i)
      if (const Cell color = grids.targets[sample][i]; color != grids.background->number(sample))
        colors[shown->grid(sample)[i]].add(color);
  Table table;
  for (int n = 0; n < kColors; ++n)
    if (colors[n].colors().size() == 1) table.emplace_back(n, colors[n].commonest());
  if (!table.empty()) grids.offer(colored(table));
}

}  // namespace

void split_into_blocks(Grids& grids) {
  constexpr int kMostBlocksCut = 6;
  Store& store = grids.store;
  const Point whole = size_of(grids.root->grid(0)), part = size_of(grids.targets[0]);
  const auto split = [&](const Argument& rows, const Argument& columns, bool likely) {
    const Node blocks = store.make("blocks"_op, {grids.root, rows, columns, grids.background});
    const int count = blocks ? blocks->objects(0).size() : 0;
    if (count > 1 && likely) grids.bank.add_segmentation(blocks);
    for (int index = 0; index < count && count <= kMostBlocksCut; ++index)
      grids.add(store.make("crop_to"_op,
                           {grids.root, cells_of(grids, store.make("nth"_op, {blocks, index}))}));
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
      return store.make("divide"_op, {store.make("side"_op, {grids.root, axis}), side});
    };
    split(count("height", size.row), count("width", size.col), true);
  }
}

void learn_crops(Grids& grids, const Node& things) {
  for (int margin : {0, -1}) {
    const auto [wanted, others] =
        grids.bank.partition(things, [&](int sample, const Object& object) {
          const Box box = grown(object.box, margin);
          const Grid& target = grids.targets[sample];
          return size_of(box) == size_of(target) && window(grids.root->grid(sample), box) == target;
        });
    for (const Node& chosen : learn_selections(grids.bank, things, wanted, others))
      grids.offer("crop_to"_op, {grids.root, cells_of(grids, chosen), margin});
  }
}

void learn_summaries(Grids& grids, const Segmentation& segmentation, Seen& tried) {
  const Node& things = segmentation.things;
  const auto is_new = [&](const Node& values) {
    return tried.admit(mix(things->hash(), values->hash()), values->cost);
  };
  if (!grids.store.make("summarize"_op, {things, grids.root}, grids.sized)) return;
  for (const Node& values : segmentation.measures)
    if (is_new(values)) summarize_by(grids, things, values);
  for (const Node& layer : segmentation.shades)
    if (is_new(layer)) grids.offer("summarize"_op, {things, layer});
}

std::vector<Node> find_patches(Grids& grids, std::span<const Node> selections) {
  constexpr int kMostPatches = 3;
  Pool patches;
  const auto consider = [&](const Node& patch) {
    if (grids.store.make("crop_to"_op, {grids.root, patch}, grids.sized)) patches.add(patch);
  };
  for (const Node& color : grids.bank.colors)
    consider(grids.store.cells_colored(grids.root, color));
  for (const Node& things : selections) {
    std::optional<Box> box;
    for (Member thing : things->objects(0)) box = joined(box.value_or(thing->box), thing->box);
    if (box && size_of(*box) == size_of(grids.targets[0])) consider(cells_of(grids, things));
  }
  return patches.cheapest(kMostPatches);
}

}  // namespace arcfast::search
