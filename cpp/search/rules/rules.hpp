// Learns a short stack of rules, each painting the cells that meet a condition.
#pragma once

#include "search/learn/separation.hpp"
#include "search/rules/brushes.hpp"

namespace arcfast::search {

struct Painting {
  Node node;
  float doubt;  // bits against it that its length does not show
  int wrong_cells;
};

// Stacks that fit, and the most promising ones that do not. A beam of `width` stacks grows a rule
// at a time, each with about `tried` brushes.
std::vector<Painting> learn_rules(const Brushes& brushes, int width, int tried);

}  // namespace arcfast::search
