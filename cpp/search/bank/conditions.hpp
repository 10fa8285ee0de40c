// A pool of yes-or-no tests on cells, each held as the bits of the cells that pass.
#pragma once

#include "search/store/bits.hpp"

namespace arcfast::search {

struct Literal {
  int condition;
  bool negated;
};

// What naming an earlier step again costs.
inline constexpr float kReuseBits = 3;

class Conditions {
 public:
  Conditions(Store& store, const BitLayout& layout)
      : store_(store), layout_(layout), memory_(store.meter()) {}

  void add_mask(const Node& mask);
  // Equality with each of the lowest values; with `ordered`, thresholds too.
  void add_values(const Node& values, const Plane& plane, bool ordered);
  // Where a layer shows anything.
  void add_presence(const Node& layer);
  // Equality with another map, or with a colour.
  void add_equality(const Node& values, const Plane& plane, const Node& other, const Plane& others);

  // Until the next call, tests on these nodes, and these tests, cost only what they add.
  void discount(std::span<const Node> paid, std::span<const Literal> used);

  int size() const { return int(conditions_.size()); }
  // Without what a negation adds.
  std::span<const float> costs() const { return costs_; }
  float cost(Literal literal) const;
  // For each condition, how many of these cells it holds for. There may be spare totals.
  void count_within(const Bits& cells, std::vector<int>& totals) const;
  Bits bits(std::span<const Literal> literals) const;
  // Null for no literals.
  Node mask(std::span<const Literal> literals) const;

 private:
  // The node is made only if a rule comes to use it.
  struct Condition {
    const Operation* comparison;  // null where `subject` is the mask itself
    Node subject;
    Argument operand;
    bool inverted;  // the stored bits are the comparison's complement
  };
  // One word of several conditions, so that it is counted for all of them at once.
  static constexpr int kLanes = 16;
  struct alignas(64) Lanes {
    Word words[kLanes];
  };

  void add(const Operation* comparison, const Node& subject, Argument operand, float bits_extra,
           Bits bits);

  Store& store_;
  const BitLayout& layout_;
  MemoryCharge memory_;
  std::vector<Condition> conditions_;
  std::vector<float> costs_;
  std::vector<std::pair<int, float>> full_costs_;  // of the conditions that are discounted
  std::vector<std::vector<Lanes>> blocks_;         // [condition / kLanes][word]
  HashMap<int> positions_;
};

}  // namespace arcfast::search
