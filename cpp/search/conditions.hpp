// A pool of yes-or-no tests on cells, and the search for conjunctions of them.
#pragma once

#include "search/bits.hpp"

namespace arcfast::search {

struct Literal {
  int condition;
  bool negated;
};

struct Conjunction {
  std::vector<Literal> literals;
  int covered = 0, spoiled = 0;
  float cost = 0;
};

// Cells that a conjunction should cover, and cells that it must not.
struct Separation {
  Bits wanted, forbidden;
  // The bits saved by covering n wanted cells; it never falls as n grows.
  std::function<float(int)> worth;
  int width = 3, depth = 3;
  bool forgiving = false;  // one forbidden cell may be covered, at a price
};

inline constexpr float kSpoiledCellBits = 14;
// What naming an earlier step again costs.
inline constexpr float kReuseBits = 3;

class Conditions {
 public:
  Conditions(Workspace& workspace, const Layout& layout) : workspace_(workspace), layout_(layout) {}

  void add_mask(const Node& mask);
  // Equality with each value; with `ordered`, thresholds too.
  void add_values(const Node& values, bool ordered);
  // Where a layer shows anything.
  void add_presence(const Node& layer);
  // Equality with another map, or with a colour.
  void add_equality(const Node& values, const Node& other);

  // Until the next call, tests on these nodes, and these tests, cost only what they add.
  void discount(std::span<const Node> paid, std::span<const Literal> used);
  // The few conjunctions that gain most, best first.
  std::vector<Conjunction> separate(const Separation& goal);
  // Others that differ in one literal and do as well on the examples, but differ on the tests.
  std::vector<Conjunction> alternatives(const Conjunction& known, const Separation& goal);

  Bits bits(std::span<const Literal> literals) const;
  // Null for no literals.
  Node mask(std::span<const Literal> literals);
  int size() const { return int(conditions_.size()); }

 private:
  // The node is made only if a rule comes to use it.
  struct Condition {
    const char* comparison;  // null where `subject` is the mask itself
    Node subject;
    Argument operand;
    bool inverted;  // the stored bits are the comparison's complement
  };

  void add(const char* comparison, const Node& subject, Argument operand, float bits_extra,
           Bits bits);
  float literal_cost(Literal literal) const;
  // For each condition, how many of these cells it holds for.
  void count_within(const Bits& cells, std::vector<int>& totals);
  Conjunction extended(Conjunction base, Literal literal, int covered, int spoiled) const;

  Workspace& workspace_;
  const Layout& layout_;
  std::vector<Condition> conditions_;
  std::vector<float> costs_;
  std::vector<std::pair<int, float>> full_costs_;  // of the conditions that are discounted
  std::vector<Bits> words_;  // [word][condition], so that one word is counted for all at once
  std::unordered_map<std::uint64_t, int> positions_;
};

}  // namespace arcfast::search
