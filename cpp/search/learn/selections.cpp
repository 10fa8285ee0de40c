#include "search/learn/selections.hpp"

#include "search/learn/separation.hpp"

namespace arcfast::search {

std::vector<Node> learn_selections(Bank& bank, const Node& things, const Bits& wanted,
                                   const Bits& forbidden) {
  // The dearest condition that is worth having. One that misses objects is worth far less.
  constexpr float kWorthOfAll = 45;
  constexpr int kMostVariants = 2;
  const int total = count(wanted);
  std::vector<Node> found;
  if (total == 0) return found;
  const Separation goal{.wanted = wanted,
                        .forbidden = forbidden,
                        .worth = [total](int n) { return kWorthOfAll * n * n / total / total; },
                        .depth = 2};
  for (const Conjunction& conjunction : separate(bank.conditions, goal, bank.store.meter())) {
    auto variants = alternatives(bank.conditions, conjunction, goal);
    keep_lowest(variants, kMostVariants, &Conjunction::cost);
    variants.push_back(conjunction);
    for (const Conjunction& variant : variants)
      if (const Node chosen =
              variant.literals.empty()
                  ? things
                  : bank.store.make("select"_op, {things, bank.conditions.mask(variant.literals)}))
        found.push_back(chosen);
  }
  return found;
}

}  // namespace arcfast::search
