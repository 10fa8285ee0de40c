// Runs operations on every sample at once, remembers the results, and counts the work.
#pragma once

#include <span>

#include "search/store/hash_map.hpp"
#include "search/store/node.hpp"

namespace arcfast::search {

inline constexpr int kLargestSide = 128;
// The work of one call on one sample, and for each cell of an operation whose row says 1.
inline constexpr int kCallWork = 60;
inline constexpr float kCellWork = 0.35f;

// A node, a number, or the name of a choice.
using Argument = std::variant<Node, int, const char*>;
// Sees each sample's value as it is made, and can abandon the node.
using Screen = std::function<bool(int sample, const Value&)>;

class Store {
 public:
  // No step may make a grid with a side above `largest_side`.
  Store(std::vector<Grid> inputs, int examples, int largest_side, Meter& meter);

  int examples() const { return examples_; }
  int samples() const { return samples_; }
  int largest_side() const { return largest_side_; }
  const Node& input() const { return input_; }
  Meter& meter() { return meter_; }
  // How often each row of the operation table was run.
  std::span<const std::int64_t> calls() const { return calls_; }

  // Parameters that are left out take their defaults.
  Node make(const Operation& row, std::initializer_list<Argument> arguments,
            const Screen& screen = {});
  // With an argument for each parameter. Results that a screen has seen are not remembered: nearly
  // all are abandoned, and none is asked for again.
  Node apply(const Operation& row, std::span<const Node> arguments, const Screen& screen = {});
  // The complement of a mask, never written as a double negative.
  Node negation(const Node& mask);
  Node cells_colored(const Node& grid, const Argument& color) {
    return make("is_color"_op, {grid, color});
  }

  Node constant(Type type, int number);
  Node constant(Type type, Value value);
  // With a value of its own that stands in for the literal while the search runs.
  Node constant(Program literal, Value value);
  // A grid for each sample that no operation made.
  Node given(std::vector<Grid> grids, Program leaf, float bits = 0);
  // Drops the results that only the memo holds.
  void forget_unused();

 private:
  Shared<Values> compute(const Operation& row, std::span<const Node> arguments,
                         const Screen& screen, std::uint64_t call);
  Shared<Values> sealed(std::span<Values::Sample> samples, std::uint64_t call);
  Shared<Values> remembered(const Operation& row, std::span<const Node> arguments,
                            std::uint64_t call);
  bool usable(const Value& value) const;

  Meter& meter_;
  int examples_, samples_, largest_side_;
  Node input_;
  std::vector<std::int64_t> calls_;
  std::vector<Values::Sample> scratch_;
  HashMap<Node> constants_;
  HashMap<Shared<Values>> memo_;  // by an operation and its arguments' values; null for a failure
  std::int64_t next_sweep_;
};

// Whether `holds(i)` for every i below `count`.
inline bool for_all(int count, auto holds) {
  for (int i = 0; i < count; ++i)
    if (!holds(i)) return false;
  return true;
}

// For grids of one shape.
inline int count_differences(const Grid& a, const Grid& b) {
  assert(a.same_shape(b));
  int total = 0;
  for (int i = 0; i < a.size(); ++i) total += a[i] != b[i];
  return total;
}

}  // namespace arcfast::search
