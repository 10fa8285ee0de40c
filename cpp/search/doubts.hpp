// Reasons to doubt a program that its length does not show.
#pragma once

#include "search/workspace.hpp"

namespace arcfast::search {

// What holds of every example's output, and so is expected of a prediction.
class Regularities {
 public:
  Regularities(const Workspace& workspace, std::span<const Grid> targets);

  // The bits against a prediction for those that it breaks.
  float broken(const Grid& input, const Grid& prediction) const;

 private:
  using Test = std::function<bool(const Grid& input, const Grid& output)>;

  void expect(float bits, Test holds);
  void expect_of_shape();
  void expect_of_colors();
  void expect_of_changes();

  const Workspace& workspace_;
  std::span<const Grid> targets_;
  std::vector<std::pair<Test, float>> tests_;
};

// The bits against a program whose steps meet something on a test input that no example showed.
float novelty(const NodeData& node, int examples, int sample);

// The bits that an output takes, given its input and no program.
float plain_bits(const Grid& input, const Grid& output);

}  // namespace arcfast::search
