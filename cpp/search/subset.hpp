// Chooses the grids of a task that are searched. Time and memory grow with them, so the others only
// check the answers.
#pragma once

#include <span>
#include <vector>

#include "core/grid.hpp"

namespace arcfast::search {

class Subset {
 public:
  Subset(std::span<const Grid> inputs, std::span<const Grid> outputs,
         std::span<const Grid> test_inputs);

  // Takes the smallest of the examples that refute an answer, in place of others if it must.
  void add(std::span<const int> refuting);
  // The examples, then the test inputs, counted as in a list of all of the task's.
  std::vector<int> positions() const;
  // How many times larger its grids are than ARC's largest, and at least 1.
  int scale() const;
  // The longest side that a step may give a grid.
  int largest_side() const;

  std::vector<int> examples;  // the smallest first, since most programs are abandoned at the first

 private:
  int cells_of(int example) const {
    return std::max(inputs_[example].size(), outputs_[example].size());
  }
  void sort_examples();

  std::span<const Grid> inputs_, outputs_, test_inputs_;
  std::vector<int> by_age_;  // the examples, as they were taken
  int tests_ = 0;            // the first so many
};

}  // namespace arcfast::search
