// Ranks answers by description length, and says how sure the best one is.
#pragma once

#include <unordered_set>

#include "search/doubts.hpp"

namespace arcfast::search {

struct Answer {
  Program program;                // the shortest that gives the predictions
  std::vector<Grid> predictions;  // one for each test input
  float bits;                     // the program, its wrong cells, and the reasons to doubt it
  float doubt;                    // the last of these alone
  int wrong_cells;
  float votes = 1;  // of all the programs that agree; a longer one has less than a whole vote

  // Lower is better.
  float standing() const;
};

class Ranking {
 public:
  Ranking(Workspace& workspace, std::span<const Grid> targets);

  // Ignores a node that has the wrong size on an example, or no valid grid for a test input.
  void offer(const Node& node, float doubt = 0);
  // The best program for each distinct set of predictions, best first.
  std::span<const Answer> answers() const { return answers_; }
  // The bits of the best answer if it fits the examples, and otherwise infinity.
  float best_fit() const;
  // Whether a short program fits with little cause for doubt, and has at most one close rival.
  bool sure() const;

 private:
  void admit(Answer answer);

  Workspace& workspace_;
  std::span<const Grid> targets_;
  Regularities regularities_;
  float evidence_ = 0;  // the bits that the outputs take without a program
  int changes_ = 1;     // the cells that a guess without one gets wrong
  std::vector<Answer> answers_;
  std::unordered_set<std::uint64_t> heard_;  // programs, each of which votes once
};

}  // namespace arcfast::search
