#include "search/learn/changes.hpp"

#include <cmath>

#include "core/simd.hpp"

namespace arcfast::search {
namespace {

constexpr Cell kChanged = 0, kBlank = 1, kInked = 2, kIgnored = 3;

}  // namespace

Changes::Changes(Bank& facts, std::span<const Grid> outputs, std::span<const Grid> masks)
    : bank(facts),
      store(facts.store),
      targets(outputs),
      plane(bank.layout.plane(outputs)),
      relevant(masks.empty() ? bank.layout.other_than(plane, kNone)
                             : bank.layout.other_than(bank.layout.plane(masks), 0)),
      changed(bank.layout.everything() - bank.layout.equal(plane, bank.cells)),
      blank(bank.layout.equal(bank.layout.plane(*bank.ink), 0)),
      total(count(changed)) {
  for (int i = 0; i < store.examples(); ++i)
    states_.push_back(generate(targets[i], [&](Point p) {
      const int bit = bank.layout.bit(i, p);
      return !test(relevant, bit) ? kIgnored
             : test(changed, bit) ? kChanged
             : test(blank, bit)   ? kBlank
                                  : kInked;
    }));
  for (const Grid& states : states_) {
    std::vector<Point>& changing = cells_.emplace_back();
    for_each_point(bounds(states), [&](Point p) {
      if (states[p] == kChanged) changing.push_back(p);
    });
  }
  store.meter().spend(4 * bank.pass);
}

Overlap Changes::compare(int sample, const Grid& layer) const {
  assert(layer.same_shape(targets[sample]));
  store.meter().spend(20 + layer.size() / 12);
  return simd::widest([drawn = layer.begin(), target = targets[sample].begin(),
                       state = states_[sample].begin(), size = layer.size()]<class Bytes>() {
    // Byte-sized counters let the loop use whole vectors.
    constexpr int kChunk = 224;
    Overlap total;
    for (int first = 0; first < size; first += kChunk) {
      Cell exact = 0, touched = 0, on_blank = 0, on_ink = 0;
      for (int i = first, end = std::min(size, first + kChunk); i < end; ++i) {
        const bool shown = drawn[i] != kNone, right = drawn[i] == target[i];
        exact += right & (state[i] == kChanged);
        touched += shown & (state[i] == kChanged);
        on_blank += shown & !right & (state[i] == kBlank);
        on_ink += shown & !right & (state[i] == kInked);
      }
      total += {exact, touched, on_blank, on_ink};
    }
    return total;
  });
}

// The square root gives the first cells more than their share, since they may be all of one rule's.
float Changes::bits_saved(float useful_cells) const {
  constexpr float kBitsSavedByAll = 60;
  return kBitsSavedByAll * std::sqrt(useful_cells / total);
}

bool Changes::near_change(int sample, const Object& object, int margin) const {
  const Grid& states = states_[sample];
  store.meter().spend(10 + object.cells.size() / 2);
  if (margin == 0)
    return std::ranges::any_of(object.cells, [&](Point p) { return states[p] == kChanged; });
  const Box area = overlap(grown(object.box, margin), bounds(states));
  for (int row = area.top; row <= area.bottom; ++row)
    for (int col = area.left; col <= area.right; ++col)
      if (states(row, col) == kChanged) return true;
  return false;
}

}  // namespace arcfast::search
