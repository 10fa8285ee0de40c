#include "search/rules/rules.hpp"

#include <cmath>

namespace arcfast::search {
namespace {

constexpr int kMostRules = 8, kMostStacksKept = 8;
constexpr float kRuleBits = 3;

class RuleLearner {
 public:
  explicit RuleLearner(const Brushes& brushes)
      : brushes_(brushes),
        changes_(brushes.changes),
        store_(changes_.store),
        layout_(changes_.bank.layout),
        conditions_(changes_.bank.conditions) {}

  std::vector<Painting> learn(int width, int tried) {
    // A stack within this of a finished one cannot be finished in fewer bits.
    constexpr float kShortestRuleBits = 5;
    std::vector<Stack> beam{{{},
                             changes_.changed,
                             Bits(changes_.changed.size()),
                             0,
                             0,
                             brushes_.bits_left(changes_.total)}},
        complete, partial;
    float best_complete = std::numeric_limits<float>::infinity();
    for (int depth = 0; depth < kMostRules && !beam.empty(); ++depth) {
      std::vector<Stack> longer;
      for (const Stack& stack : beam) {
        discount_for(stack);
        for (int brush : promising_brushes(stack, tried)) extend(stack, brush, width, longer);
      }
      std::ranges::stable_sort(longer, {}, &Stack::estimate);
      beam.clear();
      for (Stack& stack : longer) {
        if (count(stack.wrong) == 0) {
          best_complete = std::min(best_complete, stack.estimate);
          complete.push_back(std::move(stack));
        } else if (std::ssize(beam) < width &&
                   stack.cost + stack.doubt + kShortestRuleBits < best_complete &&
                   !std::ranges::count(beam, stack.wrong, &Stack::wrong)) {
          beam.push_back(std::move(stack));
        }
      }
      partial.insert(partial.end(), beam.begin(), beam.end());
    }

    discount_for({});
    std::vector<Painting> paintings;
    for (auto* stacks : {&complete, &partial}) {
      keep_lowest(*stacks, kMostStacksKept, &Stack::estimate);
      for (const Stack& stack : *stacks) paintings.push_back(paint(stack));
    }
    if (!complete.empty()) add_variants(complete[0], paintings);
    std::erase_if(paintings, [](const Painting& painting) { return !painting.node; });
    return paintings;
  }

 private:
  struct Rule {
    int brush;
    Conjunction condition;
    std::shared_ptr<const Separation> problem;
  };
  struct Stack {
    std::vector<Rule> rules;  // the lowest first
    Bits wrong, painted;
    float cost = 0, doubt = 0;
    float estimate = 0;  // of both, once it is finished
  };

  // A further rule need not pay again for the steps that the stack has taken.
  void discount_for(const Stack& stack) {
    std::vector<Literal> used;
    paid_.clear();
    for (const Rule& rule : stack.rules) {
      paid_.push_back(brushes_[rule.brush].drawn());
      used.insert(used.end(), rule.condition.literals.begin(), rule.condition.literals.end());
    }
    conditions_.discount(paid_, used);
  }

  float price(const Brush& brush) const {
    return brush.cost - (std::ranges::count(paid_, brush.drawn())
                             ? std::max(0.0f, brush.drawn()->cost - kReuseBits)
                             : 0);
  }

  std::vector<int> promising_brushes(const Stack& stack, int count) const {
    // Sparing the ink takes only the simplest condition, so spoiling it counts for less.
    constexpr float kInkWeight = 0.2f;
    // A condition is guessed to take this, and as much again for each doubling of the cells
    // painted.
    constexpr float kConditionBits = 6;
    const Bits at_risk = layout_.everything() - stack.wrong - stack.painted,
               blank_at_risk = at_risk & changes_.blank;
    const int wrong_cells = search::count(stack.wrong);
    std::vector<std::pair<float, int>> plain, drawn;
    for (int i = 0; i < brushes_.size(); ++i) {
      const Brush& brush = brushes_[i];
      const int fixed = count_both(brush.right, stack.wrong);
      if (fixed == 0) continue;
      const float spoiled = kInkWeight * count_both(brush.wrong, at_risk) +
                            (1 - kInkWeight) * count_both(brush.wrong, blank_at_risk);
      const float condition_bits =
          spoiled == 0 ? 0 : kConditionBits * (1 + std::log2(1 + spoiled / fixed));
      (brush.is_color() && !brush.stencil ? plain : drawn)
          .emplace_back(brushes_.bits_left(wrong_cells - fixed) + price(brush) + condition_bits, i);
    }
    store_.meter().spend(brushes_.size() * (25 + stack.wrong.size() / 2));
    std::vector<int> result;
    // Plain colours always get some of the places: their conditions are hard to foresee.
    for (auto [group, places] : {std::pair{&plain, 2 + count / 3}, {&drawn, count}}) {
      const auto end = group->begin() + std::min<int>(places, group->size());
      std::ranges::partial_sort(*group, end);
      for (auto entry = group->begin(); entry != end; ++entry) result.push_back(entry->second);
    }
    return result;
  }

  // A rule that does nothing in some examples may be an accident of the others.
  float doubt_of(const Bits& fixed) const {
    constexpr float kServesNoneBits = 9, kServesOneBits = 4;
    int served = 0;
    for (int sample = 0; sample < layout_.examples(); ++sample)
      served += count(layout_.of_sample(fixed, sample)) > 0;
    return kServesNoneBits * (layout_.examples() - served) / layout_.examples() +
           kServesOneBits * (served == 1);
  }

  void extend(const Stack& stack, int index, int width, std::vector<Stack>& longer) {
    // A rule may make the estimate worse by this much and still be followed up.
    constexpr float kSlackBits = 6;
    const Brush& brush = brushes_[index];
    const int wrong_cells = count(stack.wrong);
    // Underneath, a rule cannot spoil what is painted, but cannot mend it either. It goes there
    // unless that loses a tenth of what it mends.
    const Bits fixable = brush.right & stack.wrong;
    const bool underneath = 10 * count_both(fixable, stack.painted) <= count(fixable);
    const Bits hidden = underneath ? stack.painted : Bits(stack.painted.size());
    const auto problem = std::make_shared<Separation>(Separation{
        .wanted = fixable - hidden,
        .forbidden = brush.wrong - stack.wrong - hidden,
        .bits_saved = [this, wrong_cells, most = brushes_.bits_left(wrong_cells) - price(brush)](
                          int n) { return most - brushes_.bits_left(wrong_cells - n); },
        .width = 1 + width,
        .forgiving = stack.doubt < kSpoiledCellBits});

    for (Conjunction& condition : separate(conditions_, *problem, store_.meter())) {
      store_.meter().spend(500);
      const Bits cells = conditions_.bits(condition.literals) - hidden;
      const Bits fixed = cells & problem->wanted;
      const float cost = stack.cost + kRuleBits + price(brush) + condition.cost,
                  doubt = stack.doubt + condition.spoiled * kSpoiledCellBits + doubt_of(fixed),
                  estimate = cost + doubt + brushes_.bits_left(wrong_cells - count(fixed));
      if (estimate >= stack.estimate + kSlackBits) continue;
      Stack& next = longer.emplace_back(Stack{stack.rules, stack.wrong - fixed,
                                              stack.painted | ((brush.right | brush.wrong) & cells),
                                              cost, doubt, estimate});
      next.rules.insert(underneath ? next.rules.begin() : next.rules.end(),
                        {index, std::move(condition), problem});
    }
  }

  Painting paint(const Stack& stack) {
    const Node& root = changes_.bank.root;
    Node canvas = root;
    int spoiled = 0;
    for (const Rule& rule : stack.rules) {
      const Brush& brush = brushes_[rule.brush];
      Node where = conditions_.mask(rule.condition.literals);
      if (brush.stencil || (!where && brush.is_color())) {
        const Node shown = store_.make("above"_op, {brush.stencil ? brush.stencil : root, -1});
        where = where ? store_.make("both"_op, {shown, where}) : shown;
      }
      canvas = where ? store_.make(brush.is_color() ? "fill"_op : "paint"_op,
                                   {canvas, where, brush.paint})
                     : store_.make("cover"_op, {canvas, brush.paint});
      spoiled += rule.condition.spoiled;
    }
    return {canvas, stack.doubt - spoiled * kSpoiledCellBits, count(stack.wrong) + spoiled};
  }

  // The examples often allow several conditions or brushes, which may disagree on the tests.
  void add_variants(const Stack& stack, std::vector<Painting>& paintings) {
    constexpr int kMostOtherBrushes = 5;
    for (std::size_t i = 0; i < stack.rules.size(); ++i) {
      const Rule& rule = stack.rules[i];
      Stack variant = stack;
      for (Conjunction& condition : alternatives(conditions_, rule.condition, *rule.problem)) {
        variant.rules[i].condition = std::move(condition);
        paintings.push_back(paint(variant));
      }
      variant.rules[i] = rule;
      const Bits cells = conditions_.bits(rule.condition.literals);
      const Bits covered = cells & rule.problem->wanted,
                 spared = cells - brushes_[rule.brush].wrong;
      std::vector<int> others;
      for (int j = 0; j < brushes_.size(); ++j)
        if (j != rule.brush && count_both(brushes_[j].right, covered) == rule.condition.covered &&
            count_both(brushes_[j].wrong, spared) == 0)
          others.push_back(j);
      keep_lowest(others, kMostOtherBrushes, [&](int j) { return brushes_[j].cost; });
      for (int j : others) {
        variant.rules[i].brush = j;
        paintings.push_back(paint(variant));
      }
    }
  }

  const Brushes& brushes_;
  const Changes& changes_;
  Store& store_;
  const BitLayout& layout_;
  Conditions& conditions_;
  std::vector<Node> paid_;
};

}  // namespace

std::vector<Painting> learn_rules(const Brushes& brushes, int width, int tried) {
  assert(brushes.changes.total > 0);
  return RuleLearner(brushes).learn(width, tried);
}

}  // namespace arcfast::search
