// Restatements of a task, with the way back from their answers to its own.
#pragma once

#include "search/workspace.hpp"

namespace arcfast::search {

struct Problem {
  Node root, background;
  std::vector<Grid> targets;
  std::function<Node(const Node&)> restore = std::identity{};
  std::vector<Grid> relevant = {};  // for each example, the cells that `restore` keeps; or empty
};

// The problem with its grids turned upright, renamed or reduced, or its outputs cut to their core.
std::vector<Problem> find_views(Workspace& workspace, const Problem& problem);

// For outputs that are nearly a crop: the whole input with the output in the crop's place, so that
// what lies outside it can still be drawn from.
std::optional<Problem> view_around(Workspace& workspace, const Problem& problem, const Node& crop);

}  // namespace arcfast::search
