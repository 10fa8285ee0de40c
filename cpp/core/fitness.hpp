// How close a predicted grid is to its target.
#pragma once

#include "core/grid.hpp"

namespace arcfast {

struct FitnessParts {
  double dimension;  // over both axes, the product of the smaller extent by the larger
  double color;      // the Jaccard index of the palettes
  double pixel;      // equal cells in the top-left overlap, over the target's area

  double total() const { return 0.2 * dimension + 0.3 * color + 0.5 * pixel; }
};

// The scores of some grids that have the target's shape.
struct StackScores {
  static constexpr int kSize = 128;
  double color[kSize], pixel[kSize];
};

// Scores many predictions against one target, which must outlive it and must not be empty.
class Scorer {
 public:
  explicit Scorer(const Grid& target);

  FitnessParts operator()(const Grid& predicted) const;
  // For `count` grids of the target's shape, one after another in memory.
  void score_stack(const Cell* cells, int count, StackScores& scores) const;

 private:
  const Grid& target_;
  unsigned palette_;
};

FitnessParts fitness_parts(const Grid& predicted, const Grid& target);
FitnessParts fitness_parts(const WideGrid& predicted, const WideGrid& target);

}  // namespace arcfast
