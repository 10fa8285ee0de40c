#include "search/bank/conditions.hpp"

#include <bit>

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

constexpr float kNotBits = 1, kPresenceBits = 0.5f;

}  // namespace

void Conditions::add(const Operation* comparison, const Node& subject, Argument operand,
                     float bits_extra, Bits bits) {
  assert(full_costs_.empty() && std::ssize(bits) == layout_.words());
  store_.meter().spend(70 + 5 * bits.size());
  // A condition and its complement are stored as one: that which leaves out the first cell.
  const bool inverted = bits[0] & 1;
  if (inverted) std::ranges::transform(bits, layout_.everything(), bits.begin(), std::bit_xor{});
  if (std::ranges::count(std::span(bits).first(layout_.example_words()), 0) ==
      layout_.example_words())
    return;

  const auto [position, added] =
      positions_.insert(hash_bytes(0, bits.data(), sizeof(Word) * bits.size()), size());
  const float cost = subject->cost + bits_extra + (comparison ? comparison->cost : 0);
  if (added) {
    if (position % kLanes == 0) blocks_.emplace_back(bits.size());
    for (std::size_t i = 0; i < bits.size(); ++i)
      blocks_.back()[i].words[position % kLanes] = bits[i];
    conditions_.push_back({comparison, subject, std::move(operand), inverted});
    costs_.push_back(cost);
    memory_.add(sizeof(Word) * bits.size() + 3 * sizeof(Condition));
  } else if (cost < costs_[position]) {
    conditions_[position] = {comparison, subject, std::move(operand), inverted};
    costs_[position] = cost;
  }
}

void Conditions::add_mask(const Node& mask) {
  if (mask) add(nullptr, mask, 0, 0, layout_.other_than(layout_.plane(*mask), 0));
}

void Conditions::add_presence(const Node& layer) {
  if (layer)
    add(&"above"_op, layer, -1, kPresenceBits, layout_.other_than(layout_.plane(*layer), kNone));
}

void Conditions::add_values(const Node& values, const Plane& plane, bool ordered) {
  constexpr int kMostValues = 12;
  constexpr float kThresholdBits = 1;
  Bits higher = layout_.other_than(plane, kNone);
  if (higher != layout_.everything()) add(&"above"_op, values, -1, kPresenceBits, higher);
  const bool colors = values->type != Type::Measure;
  // A threshold must pass over the values that only the test inputs show.
  const int words = ordered ? layout_.words() : layout_.example_words();
  Cell code = plane.lowest_from(0, words);
  for (int taken = 0; taken < kMostValues && plane.is_exact(code); ++taken) {
    const int number = plane.number(code);
    const float bits = colors ? kColorBits : number_cost(number);
    Bits cells = layout_.equal(plane, code);
    if (ordered) higher = std::move(higher) - cells;
    const bool shown = count(std::span(cells).first(layout_.example_words())) > 0;
    if (shown) add(colors ? &"is_color"_op : &"equals"_op, values, number, bits, std::move(cells));
    if (shown && ordered) add(&"above"_op, values, number, bits + kThresholdBits, higher);
    code = plane.lowest_from(code + 1, words);
  }
}

void Conditions::add_equality(const Node& values, const Plane& plane, const Node& other,
                              const Plane& others) {
  add(other->type == Type::Color ? &"is_color"_op : &"same"_op, values, other,
      other->is_literal() ? kColorBits : other->cost, layout_.equal(plane, others));
}

void Conditions::discount(std::span<const Node> paid, std::span<const Literal> used) {
  for (auto [index, cost] : std::exchange(full_costs_, {})) costs_[index] = cost;
  std::vector<const NodeData*> subjects;
  for (const Node& node : paid) subjects.push_back(node.get());
  for (Literal literal : used) subjects.push_back(conditions_[literal.condition].subject.get());
  std::erase_if(subjects, [](const NodeData* subject) { return subject->cost <= kReuseBits; });
  for (int i = 0; i < size() && !subjects.empty(); ++i) {
    const NodeData* subject = conditions_[i].subject.get();
    if (!std::ranges::count(subjects, subject)) continue;
    full_costs_.emplace_back(i, costs_[i]);
    costs_[i] -= subject->cost - kReuseBits;
  }
  if (!subjects.empty()) store_.meter().spend(2 * size());
}

float Conditions::cost(Literal literal) const {
  return costs_[literal.condition] +
         (literal.negated != conditions_[literal.condition].inverted) * kNotBits;
}

Bits Conditions::bits(std::span<const Literal> literals) const {
  Bits result = layout_.everything();
  for (auto [condition, negated] : literals) {
    const Lanes* block = blocks_[condition / kLanes].data();
    const Word flip = negated ? ~Word{0} : 0;
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] &= block[i].words[condition % kLanes] ^ flip;
  }
  return result;
}

Node Conditions::mask(std::span<const Literal> literals) const {
  Node result;
  for (auto [index, negated] : literals) {
    const Condition& condition = conditions_[index];
    Node test = condition.comparison
                    ? store_.make(*condition.comparison, {condition.subject, condition.operand})
                    : condition.subject;
    if (negated != condition.inverted) test = store_.negation(test);
    result = result ? store_.make("both"_op, {result, test}) : test;
  }
  return result;
}

void Conditions::count_within(const Bits& cells, std::vector<int>& totals) const {
  std::vector<int> occupied;
  occupied.reserve(cells.size());
  for (int i = 0; i < std::ssize(cells); ++i)
    if (cells[i]) occupied.push_back(i);
  totals.resize(blocks_.size() * kLanes);
  counting_bits([&, out = totals.data(), masks = cells.data()]() mutable {
    for (const std::vector<Lanes>& block : blocks_) {
      Word sums[kLanes] = {};
      for (int i : occupied)
#pragma GCC unroll 1
        for (int lane = 0; lane < kLanes; ++lane)
          sums[lane] += std::popcount(block[i].words[lane] & masks[i]);
      out = std::copy_n(sums, kLanes, out);
    }
  });
  store_.meter().spend(100 + (2 + occupied.size()) * size() / 10);
}

}  // namespace arcfast::search
