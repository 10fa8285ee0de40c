// Finds short conjunctions of conditions that cover some cells and spare others.
#pragma once

#include "search/bank/conditions.hpp"

namespace arcfast::search {

struct Conjunction {
  std::vector<Literal> literals;
  int covered = 0, spoiled = 0;
  float cost = 0;
};

struct Separation {
  Bits wanted, forbidden;
  // The bits saved by covering n wanted cells; it never falls as n grows.
  std::function<float(int)> bits_saved;
  int width = 3, depth = 3;
  bool forgiving = false;  // one forbidden cell may be covered, at a price
};

inline constexpr float kSpoiledCellBits = 14;

// The few conjunctions that gain most, best first.
std::vector<Conjunction> separate(const Conditions& conditions, const Separation& problem,
                                  Meter& meter);
// Others that differ in one literal and do as well on the examples, but differ on the tests.
std::vector<Conjunction> alternatives(const Conditions& conditions, const Conjunction& known,
                                      const Separation& problem);

}  // namespace arcfast::search
