// Counts how often each colour occurs.
#pragma once

#include <array>
#include <cassert>
#include <functional>
#include <span>
#include <vector>

#include "core/grid.hpp"

namespace arcfast {

// Ties go to the colour seen first, so that renaming colours changes nothing.
class Tally {
 public:
  Tally() = default;
  explicit Tally(const Grid& grid) {
    for (Cell color : grid) add(color);
  }

  void add(Cell color, int votes = 1) {
    assert(votes > 0);
    if (color >= kColors) return;
    if (counts_[color] == 0) seen_[size_++] = color;
    counts_[color] += votes;
  }
  int operator[](Cell color) const {
    assert(color < kColors);
    return counts_[color];
  }
  // In order of first appearance.
  std::span<const Cell> colors() const { return {seen_.data(), size_}; }

  // Both give kNone when nothing was counted.
  Cell commonest(Cell except = kNone) const { return pick(except, std::greater{}); }
  Cell rarest(Cell except = kNone) const { return pick(except, std::less{}); }
  std::vector<Cell> by_frequency() const {
    std::vector<Cell> order(colors().begin(), colors().end());
    std::ranges::stable_sort(order, std::greater{}, [&](Cell color) { return counts_[color]; });
    return order;
  }

 private:
  Cell pick(Cell except, auto better) const {
    Cell best = kNone;
    for (Cell color : colors())
      if (color != except && (best == kNone || better(counts_[color], counts_[best]))) best = color;
    return best;
  }

  std::array<int, kColors> counts_{};
  std::array<Cell, kColors> seen_{};
  std::size_t size_ = 0;
};

}  // namespace arcfast
