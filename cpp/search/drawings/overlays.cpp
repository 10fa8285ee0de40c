#include "search/drawings/overlays.hpp"

namespace arcfast::search {

std::vector<Node> learn_shifts(const Changes& changes) {
  constexpr int kReach = 10, kKept = 10;
  Store& store = changes.store;
  const Bank& bank = changes.bank;
  // For each place, seen from a changed cell, how often it has that cell's new colour.
  Raster<int> votes(2 * kReach + 1, 2 * kReach + 1, 0);
  for (int sample = 0; sample < store.examples(); ++sample) {
    const Grid &before = bank.root->grid(sample), &after = changes.targets[sample];
    const Cell background = Cell(bank.background->number(sample));
    for_each_point(bounds(after), [&](Point p) {
      const Cell color = after[p];
      if (color == before[p] || color == background) return;
      const Box near = overlap(grown(box_at(p), kReach), bounds(before));
      store.meter().spend(10 + 6 * near.height());
      for (int row = near.top; row <= near.bottom; ++row) {
        const Cell* cells = before.row(row) + near.left;
        int* totals = votes.row(row - p.row + kReach) + near.left - p.col + kReach;
        for (int i = 0, width = near.width(); i < width; ++i) totals[i] += cells[i] == color;
      }
    });
  }
  std::vector<Point> places;
  for_each_point(grown(box_at({}), kReach), [&](Point place) {
    if (votes[place + Point{kReach, kReach}] > 0) places.push_back(place);
  });
  keep_lowest(places, kKept, [&](Point place) { return -votes[place + Point{kReach, kReach}]; });
  std::vector<Node> layers;
  for (Point place : places)
    layers.push_back(
        store.make("translate"_op, {bank.root, -place.row, -place.col, bank.background}));
  return layers;
}

// Damage loses cells in every example, and they are at least half of those that change.
std::vector<Node> learn_intact(const Changes& changes) {
  constexpr int kMostColors = 17;
  Store& store = changes.store;
  const Bank& bank = changes.bank;
  std::vector<Node> layers;
  for (const Node& color : bank.colors.cheapest(kMostColors)) {
    const Bits lost = changes.changed & bank.layout.equal(bank.cells, bank.layout.plane(*color));
    if (2 * count(lost) >= changes.total &&
        for_all(store.examples(), [&](int i) { return count(bank.layout.of_sample(lost, i)) > 0; }))
      layers.push_back(store.make(
          "only"_op, {bank.root, store.negation(store.cells_colored(bank.root, color))}));
  }
  return layers;
}

bool is_tiny(const Store& store, const Node& grid) {
  constexpr int kMostCells = 25;
  return for_all(store.samples(), [&](int i) { return grid->grid(i).size() <= kMostCells; });
}

std::vector<Node> learn_fixed_outputs(const Changes& changes) {
  Store& store = changes.store;
  const Node& root = changes.bank.root;
  std::vector<Node> layers;
  if (!is_tiny(store, root) || !for_all(store.samples(), [&](int i) {
        return root->grid(i).same_shape(changes.targets[0]);
      }))
    return layers;
  const Node empty = store.make("blank"_op, {store.make("side"_op, {root, "height"}),
                                             store.make("side"_op, {root, "width"})});
  for (const Grid& target : changes.targets)
    layers.push_back(store.make("cover"_op, {empty, store.constant(Type::Layer, target)}));
  return layers;
}

}  // namespace arcfast::search
