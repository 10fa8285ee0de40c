#include "search/conditions.hpp"

#include <bit>
#include <cmath>

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

constexpr float kAndBits = 2, kNotBits = 1, kColorTestBits = 3.8f;

float integer_bits(int n) { return 1.5f + std::log2(1.0f + std::abs(n)); }

// Close to log2, and the same on every platform.
float rough_log(int n) {
  const auto bits = std::bit_cast<std::int32_t>(float(n));
  const float fraction = float(bits & 0x7fffff) / 0x800000;
  return float(bits) / 0x800000 - 127 + 0.34f * fraction * (1 - fraction);
}

// The best few by score; of those that cover the same numbers of cells, only the best.
class Shortlist {
 public:
  explicit Shortlist(int size) : size_(size) {}

  float floor() const { return std::ssize(entries_) < size_ ? -1e9f : entries_.back().first; }
  void offer(float score, Conjunction conjunction) {
    const auto twin = std::ranges::find_if(entries_, [&](const auto& entry) {
      return entry.second.covered == conjunction.covered &&
             entry.second.spoiled == conjunction.spoiled;
    });
    if (twin != entries_.end() && twin->first >= score) return;
    if (twin != entries_.end()) entries_.erase(twin);
    const auto place =
        std::ranges::find_if(entries_, [&](const auto& entry) { return entry.first < score; });
    entries_.emplace(place, score, std::move(conjunction));
    if (std::ssize(entries_) > size_) entries_.pop_back();
  }
  std::vector<Conjunction> take() {
    std::vector<Conjunction> result;
    for (auto& entry : entries_) result.push_back(std::move(entry.second));
    return result;
  }

 private:
  int size_;
  std::vector<std::pair<float, Conjunction>> entries_;
};

}  // namespace

void Conditions::add(const char* comparison, const Node& subject, Argument operand,
                     float bits_extra, Bits bits) {
  workspace_.meter().spend(200 + 25 * bits.size());
  const bool inverted = bits[0] & 1;
  if (inverted) bits = layout_.everything() - bits;
  if (count(std::span(bits).first(layout_.words(layout_.examples()))) == 0) return;

  const auto [position, added] =
      positions_.try_emplace(hash_bytes(0, bits.data(), 8 * bits.size()), size());
  const Condition condition{comparison, subject, std::move(operand), inverted};
  const float cost = subject->cost + bits_extra;
  if (added) {
    conditions_.push_back(condition), costs_.push_back(cost);
    words_.resize(bits.size());
    for (std::size_t i = 0; i < bits.size(); ++i) words_[i].push_back(bits[i]);
  } else if (cost < costs_[position->second]) {
    conditions_[position->second] = condition, costs_[position->second] = cost;
  }
}

void Conditions::add_mask(const Node& mask) {
  if (mask) add(nullptr, mask, 0, 0, layout_.where(*mask, [](Cell cell) { return cell; }));
}

void Conditions::add_presence(const Node& layer) {
  if (layer)
    add("above", layer, -1, 1, layout_.where(*layer, [](Cell cell) { return cell != kNone; }));
}

void Conditions::add_values(const Node& values, bool ordered) {
  constexpr int kMostValues = 12;
  if (!values) return;
  std::array<Cell, 256> seen{};
  for (int sample = 0; sample < layout_.examples(); ++sample)
    for (Cell cell : values->grid(sample)) seen[cell] = 1;
  if (seen[kNone]) add_presence(values);
  const bool colors = values->type() != Type::Measure;
  for (int value = 0, taken = 0; value < kNone && taken < kMostValues; ++value) {
    if (!seen[value]) continue;
    ++taken;
    const Cell wanted = Cell(value);
    add(colors ? "is_color" : "equals", values, value,
        colors ? kColorTestBits : integer_bits(value),
        layout_.where(*values, [wanted](Cell cell) { return cell == wanted; }));
    if (ordered)
      add("above", values, value, integer_bits(value) + 1,
          layout_.where(*values, [wanted](Cell cell) { return cell > wanted && cell != kNone; }));
  }
}

void Conditions::add_equality(const Node& values, const Node& other) {
  if (!values || !other) return;
  if (other->type() == Type::Color)
    return add("is_color", values, other,
               other->program->literal ? kColorTestBits : other->cost + 0.5f,
               layout_.pack(layout_.samples(), [&](int sample) {
                 return [cells = values->grid(sample).begin(),
                         color = Cell(other->number(sample))](int i) { return cells[i] == color; };
               }));
  add("same", values, other, other->cost + 2, layout_.pack(layout_.samples(), [&](int sample) {
    return [a = values->grid(sample).begin(), b = other->grid(sample).begin()](int i) {
      return a[i] == b[i];
    };
  }));
}

void Conditions::discount(std::span<const Node> paid, std::span<const Literal> used) {
  for (auto [index, cost] : std::exchange(full_costs_, {})) costs_[index] = cost;
  std::vector<const NodeData*> subjects;
  for (const Node& node : paid) subjects.push_back(node.get());
  for (Literal literal : used) subjects.push_back(conditions_[literal.condition].subject.get());
  for (int i = 0; i < size() && !subjects.empty(); ++i) {
    const NodeData* subject = conditions_[i].subject.get();
    if (subject->cost <= kReuseBits || !std::ranges::count(subjects, subject)) continue;
    full_costs_.emplace_back(i, costs_[i]);
    costs_[i] -= subject->cost - kReuseBits;
  }
}

float Conditions::literal_cost(Literal literal) const {
  return costs_[literal.condition] +
         (literal.negated != conditions_[literal.condition].inverted) * kNotBits;
}

Bits Conditions::bits(std::span<const Literal> literals) const {
  Bits result = layout_.everything();
  for (auto [condition, negated] : literals)
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] &= negated ? ~words_[i][condition] : words_[i][condition];
  return result;
}

Node Conditions::mask(std::span<const Literal> literals) {
  Node result;
  for (auto [index, negated] : literals) {
    const Condition& condition = conditions_[index];
    Node test = condition.comparison
                    ? workspace_.make(condition.comparison, {condition.subject, condition.operand})
                    : condition.subject;
    if (negated != condition.inverted) test = workspace_.negation(test);
    result = result ? workspace_.make("both", {result, test}) : test;
  }
  return result;
}

void Conditions::count_within(const Bits& cells, std::vector<int>& totals) {
  totals.assign(size(), 0);
  if (totals.empty()) return;
  int passes = 12;
  for (std::size_t i = 0; i < cells.size(); ++i)
    if (cells[i]) count_each(words_[i], cells[i], totals.data()), ++passes;
  workspace_.meter().spend(passes * size() / 8);
}

Conjunction Conditions::extended(Conjunction base, Literal literal, int covered,
                                 int spoiled) const {
  base.cost += literal_cost(literal) + (base.literals.empty() ? 0 : kAndBits);
  base.literals.push_back(literal);
  base.covered = covered, base.spoiled = spoiled;
  return base;
}

std::vector<Conjunction> Conditions::separate(const Separation& goal) {
  const Conjunction start{{}, count(goal.wanted), count(goal.forbidden)};
  if (start.spoiled == 0) return {start};
  std::vector<float> worth(start.covered + 1);
  for (int n = 0; n <= start.covered; ++n) worth[n] = goal.worth(n);
  const float start_purity = rough_log(start.covered) - rough_log(start.covered + start.spoiled);

  Shortlist finished(2);
  if (goal.forgiving && start.spoiled == 1) finished.offer(worth.back() - kSpoiledCellBits, start);
  std::vector<Conjunction> frontier{start};
  std::vector<int> covers, spoils;
  for (int depth = 1; depth <= goal.depth && !frontier.empty(); ++depth) {
    Shortlist promising(goal.width);
    for (const Conjunction& base : frontier) {
      const Bits cells = bits(base.literals);
      count_within(goal.wanted & cells, covers), count_within(goal.forbidden & cells, spoils);
      const float spent = base.cost + (depth > 1) * kAndBits;
      float bar = std::max(finished.floor(), 0.0f);
      const auto consider = [&](Literal literal, int covered, int spoiled) {
        const float gain = worth[covered] - spent - costs_[literal.condition];
        if (10 * spoiled > 9 * base.spoiled) return;
        if (spoiled <= goal.forgiving && gain - spoiled * kSpoiledCellBits > bar) {
          Conjunction found = extended(base, literal, covered, spoiled);
          const float score = worth[covered] - found.cost - spoiled * kSpoiledCellBits;
          finished.offer(score, std::move(found));
          bar = std::max(finished.floor(), 0.0f);
        }
        if (spoiled == 0 || depth == goal.depth) return;
        // How far the share of wanted cells has come, from where it started towards all of them.
        const float progress =
            1 - (rough_log(covered) - rough_log(covered + spoiled)) / start_purity;
        const float promise = worth[covered] * (0.25f + 0.75f * progress) + gain - worth[covered];
        if (promise > promising.floor())
          promising.offer(promise, extended(base, literal, covered, spoiled));
      };
      for (int i = 0; i < size(); ++i) {
        const float needed = bar + spent + costs_[i];
        if (worth[covers[i]] > needed) consider({i, false}, covers[i], spoils[i]);
        if (worth[base.covered - covers[i]] > needed)
          consider({i, true}, base.covered - covers[i], base.spoiled - spoils[i]);
      }
    }
    frontier = promising.take();
    std::erase_if(frontier, [&](const Conjunction& base) {
      return worth[base.covered] - base.cost - 6 < finished.floor();
    });
  }
  return finished.take();
}

std::vector<Conjunction> Conditions::alternatives(const Conjunction& known,
                                                  const Separation& goal) {
  constexpr int kMostPerLiteral = 3;
  std::vector<Conjunction> result;
  std::vector<int> covers, spoils;
  const Bits covered = goal.wanted & bits(known.literals);
  for (std::size_t replaced = 0; replaced < known.literals.size(); ++replaced) {
    Conjunction rest;
    for (std::size_t i = 0; i < known.literals.size(); ++i)
      if (i != replaced) rest = extended(rest, known.literals[i], 0, 0);
    const Bits risked = goal.forbidden & bits(rest.literals);
    count_within(covered, covers), count_within(risked, spoils);
    const int risks = count(risked);

    std::vector<Conjunction> found;
    for (int i = 0; i < size(); ++i) {
      if (covers[i] == known.covered && spoils[i] <= known.spoiled)
        found.push_back(extended(rest, {i, false}, known.covered, spoils[i]));
      if (covers[i] == 0 && risks - spoils[i] <= known.spoiled)
        found.push_back(extended(rest, {i, true}, known.covered, risks - spoils[i]));
    }
    keep_lowest(found, 40, &Conjunction::cost);
    std::vector<Bits> seen{bits(known.literals)};
    for (Conjunction& other : found) {
      Bits cells = bits(other.literals);
      if (std::ranges::count(seen, cells) || std::ssize(seen) > kMostPerLiteral) continue;
      seen.push_back(std::move(cells)), result.push_back(std::move(other));
    }
  }
  return result;
}

}  // namespace arcfast::search
