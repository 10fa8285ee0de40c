// Draws many straight lines in time that grows with their number, not with their length.
#pragma once

#include <numeric>
#include <vector>

#include "ops/common/layers.hpp"

namespace arcfast {

// A layer on which the first stroke over a cell decides its colour.
class Strokes {
 public:
  explicit Strokes(const Grid& like) : layer_(empty_layer(like)) {}

  const Grid& layer() const { return layer_; }
  Grid finished() && { return std::move(layer_); }

  // Draws `length` cells from `start` along one of kSteps, ignoring those outside the layer.
  void draw(Point start, Point step, int length, Cell color) {
    assert(chebyshev(step) == 1 && color != kNone);
    int first = 0, last = length - 1;
    const auto clip = [&](int at, int way, int size) {
      if (way == 0 && (at < 0 || at >= size)) last = -1;
      if (way == 0) return;
      first = std::max(first, way > 0 ? -at : at - (size - 1));
      last = std::min(last, way > 0 ? size - 1 - at : at);
    };
    clip(start.row, step.row, layer_.height());
    clip(start.col, step.col, layer_.width());
    if (first > last) return;

    const int a = index(start + step * first), b = index(start + step * last);
    // In a layer of one column, a rising diagonal has one cell and would have no stride.
    const int stride = std::max(std::abs(index(step)), 1), end = std::max(a, b);
    int* skip = skips_along(step, stride);
    Cell* cells = layer_.begin();
    for (int i = std::min(a, b); i <= end;) {
      if (skip[i] == i) {
        if (cells[i] == kNone) cells[i] = color;
        skip[i] = i + stride;
        i += stride;
      } else {
        skip[i] = skip[skip[i]];  // halves the path, as in union-find
        i = skip[i];
      }
    }
  }

 private:
  int index(Point p) const { return p.row * layer_.width() + p.col; }

  int* skips_along(Point step, int stride) {
    std::vector<int>& skips = skips_[!step.row ? 0 : !step.col ? 1 : step.row == step.col ? 2 : 3];
    if (skips.empty()) {
      skips.resize(layer_.size() + stride);
      std::iota(skips.begin(), skips.end(), 0);
    }
    return skips.data();
  }

  Grid layer_;
  // For rows, columns and both diagonals: each cell's own index until a stroke along that axis
  // passes it, and then the index of a later cell, with only drawn cells in between.
  std::array<std::vector<int>, 4> skips_;
};

}  // namespace arcfast
