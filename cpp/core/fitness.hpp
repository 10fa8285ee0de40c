// How close a predicted grid is to its target.
#pragma once

#include "core/grid.hpp"

namespace arcfast {

struct FitnessParts {
  double dimension;  // the smaller height over the larger, times the same for the widths
  double color;      // the Jaccard index of the palettes
  double pixel;      // equal cells in the top-left overlap, over the target's area

  // A right size and palette earn partial credit, so that fitness rises before any cell is right.
  double total() const { return 0.2 * dimension + 0.3 * color + 0.5 * pixel; }
};

// Room for the scores of a batch: a total for each grid, or its three parts.
struct Scores {
  double* values;
  bool in_parts;

  Scores from(std::size_t index) const { return {values + (in_parts ? 3 : 1) * index, in_parts}; }
  void set(std::size_t index, FitnessParts parts) const {
    if (in_parts) {
      values[3 * index] = parts.dimension;
      values[3 * index + 1] = parts.color;
      values[3 * index + 2] = parts.pixel;
    } else {
      values[index] = parts.total();
    }
  }
};

// Scores many predictions against one target, which must outlive it and must not be empty.
class Scorer {
 public:
  explicit Scorer(const Grid& target);

  FitnessParts operator()(const Grid& predicted) const;
  // For `count` grids of the target's shape, one after another in memory.
  void score_stack(const Cell* cells, std::size_t count, Scores scores) const;

 private:
  void score_group(const Cell* cells, int count, Scores scores) const;

  const Grid& target_;
  unsigned palette_;
};

FitnessParts fitness_parts(const Grid& predicted, const Grid& target);
FitnessParts fitness_parts(const WideGrid& predicted, const WideGrid& target);

}  // namespace arcfast
