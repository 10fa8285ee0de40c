#include "search/learn/selections.hpp"

#include "search/learn/separation.hpp"

namespace arcfast::search {

std::vector<Node> learn_selections(Bank& bank, const Node& things, const Bits& wanted,
                                   const Bits& forbidden) {
  // The dearest condition that is worth having. Its savings fall with the square of the share of
  // the objects that it covers.
  constexpr float kBitsSavedByAll = 45;
  constexpr int kMostVariants = 2;
  const int total = count(wanted);
  std::vector<Node> found;
  if (total == 0) return found;
  const Separation problem{
      .wanted = wanted,
      .forbidden = forbidden,
      .bits_saved = [total](int n) { return kBitsSavedByAll * n * n / total / total; },
      .depth = 2};
  for (const Conjunction& conjunction : separate(bank.conditions, problem, bank.store.meter())) {
    auto variants = alternatives(bank.conditions, conjunction, problem);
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
