#include "search/bank/segmentation.hpp"

#include <bitset>

#include "core/hash.hpp"

namespace arcfast::search {

Segmentation::Segmentation(Store& store, const BitLayout& layout, const Node& all)
    : things(all), store_(store), first_bits_(store.samples()) {
  for (int sample = 0; sample < store.samples(); ++sample)
    for (Member thing : things->objects(sample))
      first_bits_[sample].push_back(layout.bit(sample, thing->cells[0]));
}

bool Segmentation::add(const Node& values) {
  (values->type == Type::Measure ? measures : shades).add(values);
  return seen_values_.admit(values);
}

std::optional<std::uint64_t> Segmentation::passing(const Plane& plane, Cell code,
                                                   bool equal) const {
  std::uint64_t hash = 0;
  for (const std::vector<int>& bits : first_bits_) {
    const std::uint64_t before = hash;
    for (int bit : bits)
      if ((plane.cells[bit] == code) == equal) hash = mix(hash, bit);
    store_.meter().spend(5 + 2 * bits.size());
    if (hash == before) return {};
  }
  return hash;
}

std::vector<Node> Segmentation::select_by(const Node& values, const Plane& plane) {
  constexpr int kHighestValue = 12;
  const bool colors = values->type != Type::Measure, ranks = values->operation == &"rank"_op;
  std::bitset<kNone + 1> tried;
  std::vector<Node> found;
  for (int bit : first_bits_[0]) {
    const Cell code = plane.cells[bit];
    if (tried[code] || !plane.is_exact(code)) continue;
    tried[code] = true;
    const int number = plane.number(code);
    for (bool equal : {true, false}) {
      // Of ranks, people pick the first, the second, or all but the first.
      if (number > (ranks ? equal : kHighestValue)) break;
      const auto hash = passing(plane, code, equal);
      const float cost = values->cost + (colors ? kColorBits : number_cost(number)) + !equal;
      if (!hash || !seen_selections_.admit(*hash, cost)) continue;
      const Node mask = store_.make(colors ? "is_color"_op : "equals"_op, {values, number});
      found.push_back(store_.make("select"_op, {things, equal ? mask : store_.negation(mask)}));
    }
  }
  return found;
}

}  // namespace arcfast::search
