#include "search/drawings/indices.hpp"

#include <bit>

namespace arcfast::search {

std::optional<Dependence> judge_index(const Changes& changes, const Node& values) {
  constexpr float kLeastExplained = 0.7f, kAllSpoiledBits = 6, kOrderForABit = 0.5f;
  const Bank& bank = changes.bank;
  int explained = 0, drawn = 0, spoiled = 0, varied = 0;
  bool low = true;
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const Measure measure(values->value(sample));
    const Grid &before = bank.root->grid(sample), &after = changes.targets[sample];
    const Cell background = Cell(bank.background->number(sample));
    // Wide numbers may share a slot, which only hides a dependence now and then.
    const auto slot = [&](Point p) { return measure[p] < 0 ? kNone : measure[p] % kNone; };
    low &= measure.bytes() != nullptr;
    std::array<std::uint16_t, 256> colors{};  // a bit for each
    changes.store.meter().spend(60 + 4 * changes.cells(sample).size());
    for (Point p : changes.cells(sample))
      if (after[p] != background) colors[slot(p)] |= 1 << after[p];
    colors[kNone] = 0;
    std::uint16_t shown = 0;
    for (Point p : changes.cells(sample)) {
      if (after[p] == background) continue;
      ++drawn;
      if (!std::has_single_bit(colors[slot(p)])) continue;
      ++explained;
      shown |= colors[slot(p)];
    }
    if (explained < kLeastExplained * drawn) return {};
    varied += std::popcount(shown) > 1;
    changes.store.meter().spend(after.size());
    for_each_point(bounds(after), [&](Point p) {
      spoiled += before[p] == background && after[p] == background && colors[slot(p)];
    });
  }
  // A condition can spare some cells, but not twice as many as are drawn.
  if (explained == 0 || spoiled > 2 * explained) return {};
  return Dependence{
      kOrderForABit * values->cost + kAllSpoiledBits * spoiled / (spoiled + explained),
      low && 2 * varied > changes.store.examples()};
}

}  // namespace arcfast::search
