// Something to solve: grids to start from, grids to reach, and the way back to the task's answer.
#pragma once

#include "search/store/store.hpp"

namespace arcfast::search {

// How a goal came from the one before it.
enum class Origin {
  Task,
  Background,  // the same, with another colour as the background
  Upright,     // the samples turned to lie alike
  Renamed,     // the colours numbered by their roles
  Cleared,     // without a colour that never changes
  Reduced,     // without repeated or empty lines
  Core,        // the block of the outputs that the rest repeats
  Around,      // the outputs put back where they were cropped from
  Canvas,      // a grid of the outputs' sizes, to paint over
  Cutout,      // a grid cut from the input, as a new input
  Residual,    // a result that is not yet right, as a new input
  Start,       // the output of somebody else's program, as a new input
};
inline constexpr int kOrigins = int(Origin::Start) + 1;

struct Goal {
  Origin origin;
  Node root, background;
  std::vector<Grid> targets;  // one for each example
  // Turns an answer to this goal into one to the task.
  std::function<Node(const Node&)> lift = std::identity{};
  std::vector<Grid> relevant = {};  // for each example, the cells that `lift` keeps; or empty

  bool keeps_size() const {
    return for_all(int(targets.size()),
                   [&](int i) { return root->grid(i).same_shape(targets[i]); });
  }
  // For a grid of the targets' sizes.
  int wrong_cells(const NodeData& grid) const {
    int wrong = 0;
    for (int i = 0; i < std::ssize(targets); ++i)
      wrong += count_differences(grid.grid(i), targets[i]);
    return wrong;
  }
  // The same targets, from another grid.
  Goal from(Origin how, const Node& grid) const {
    return {how, grid, background, targets, lift, relevant};
  }
};

}  // namespace arcfast::search
