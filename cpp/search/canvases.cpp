#include "search/canvases.hpp"

#include <cmath>

#include "search/reductions.hpp"
#include "search/resizing.hpp"

namespace arcfast::search {
namespace {

// The bits needed to give the targets from a grid, once each of its colours may stand for another.
float mismatch_bits(const NodeData& grid, std::span<const Grid> targets) {
  std::array<std::array<int, kColors>, kColors> pairs{};
  int wrong = 0, unexplained = 0, cells = 0;
  for (int sample = 0; sample < std::ssize(targets); ++sample) {
    std::array<std::array<int, kColors>, kColors> own{};
    const Grid &given = grid.grid(sample), &target = targets[sample];
    for (int i = 0; i < target.size(); ++i)
      ++own[given[i]][target[i]], wrong += given[i] != target[i];
    for (int from = 0; from < kColors; ++from) {
      unexplained -= std::ranges::max(own[from]);
      for (int to = 0; to < kColors; ++to) pairs[from][to] += own[from][to];
    }
    cells += target.size();
  }
  int unmapped = cells;
  for (const auto& row : pairs) unmapped -= std::ranges::max(row);
  const float share = (wrong + unmapped + unexplained + cells) / (3.0f * cells);
  return 90 * std::sqrt(share);
}

}  // namespace

std::vector<Node> find_canvases(Shelf& shelf, int breadth) {
  constexpr int kMostCanvases = 300;
  shelf.add(shelf.root);
  split_into_blocks(shelf);
  reduce(shelf, shelf.root);
  cut_out_objects(shelf, breadth);
  arrange_objects(shelf, breadth);
  cut_out_repairs(shelf);
  for (const Node& part : shelf.parts.cheapest(breadth)) reduce(shelf, part);

  Resizer resizer(shelf);
  for (const Node& part : shelf.parts.cheapest(3 * breadth)) resizer.fit(part);
  resizer.add_blanks();
  for (const Node& part : shelf.parts.cheapest(10 * breadth))
    if (shelf.has_target_size(part) || shelf.has_target_size(part, Turn::Transpose))
      for (int turn = 1; turn < kTurns; ++turn) shelf.offer("turn", {part, turn});

  return shelf.canvases.lowest(kMostCanvases, [&](const Node& canvas) {
    return canvas->cost + mismatch_bits(*canvas, shelf.targets);
  });
}

}  // namespace arcfast::search
