// Restatements of a task, with the way back from their answers to its own.
#pragma once

#include "search/workspace.hpp"

namespace arcfast::search {

struct Problem {
  Node root, background;
  std::vector<Grid> targets;
  std::function<Node(const Node&)> restore = std::identity{};
};

// The problem with its grids turned upright, renamed or reduced, or its outputs cut to their core.
std::vector<Problem> find_views(Workspace& workspace, const Problem& problem);

}  // namespace arcfast::search
