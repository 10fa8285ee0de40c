#include "search/rules.hpp"

#include <bit>
#include <cmath>

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostRules = 8;
constexpr float kRuleBits = 3;

bool is_color(const Node& paint) { return paint->type() == Type::Color; }

// If the table is one cycle at least twice over, leaves just that, and gives its length.
int fold_repeats(Table& table) {
  if (table.size() < 3) return 0;
  const int first = table.front().first, span = table.back().first - first + 1;
  std::vector<int> colors(span, kNone);
  for (auto [key, color] : table) colors[key - first] = color;
  int period = 1;
  while (!std::equal(colors.begin() + period, colors.end(), colors.begin())) ++period;
  if (2 * period > span) return 0;
  std::erase_if(table, [&](auto entry) { return entry.first >= first + period; });
  for (auto& [key, color] : table) key %= period;
  std::ranges::sort(table);
  return period;
}

}  // namespace

RuleLearner::RuleLearner(Survey& survey, std::span<const Grid> targets)
    : survey_(survey), targets_(targets) {
  const Layout& layout = survey.layout;
  changed_ = layout.pack(layout.examples(), [&](int sample) {
    return [a = survey.root->grid(sample).begin(), b = targets[sample].begin()](int i) {
      return a[i] != b[i];
    };
  });
  changes_ = count(changed_);
  blank_ = layout.where(*survey.ink, [](Cell cell) { return !cell; });
  for (Cell color = 0; color < kColors; ++color)
    by_color_.push_back(layout.pack(layout.examples(), [&](int sample) {
      return [cells = targets[sample].begin(), color](int i) { return cells[i] == color; };
    }));

  for (const Node& color : survey.colors) add_brush(color);
  colors_ = brushes_;
  for (const Node& layer : survey.layers) add_brush(layer), add_tables(layer);
  for (const Node& values : survey.measures) add_tables(values);
  add_tables(survey.root);
}

void RuleLearner::add_brush(const Node& paint, const Node& stencil) {
  if (!paint) return;
  const Layout& layout = survey_.layout;
  Bits shown = layout.everything(), right;
  if (const Node& outline = is_color(paint) ? stencil : paint)
    shown = layout.where(*outline, [](Cell cell) { return cell != kNone; });
  if (is_color(paint))
    for (int sample = 0; sample < layout.examples(); ++sample) {
      const auto part = layout.part(by_color_[paint->number(sample)], sample);
      right.insert(right.end(), part.begin(), part.end());
    }
  else
    right = layout.pack(layout.examples(), [&](int sample) {
      return [a = paint->grid(sample).begin(), b = targets_[sample].begin()](int i) {
        return a[i] == b[i];
      };
    });
  survey_.workspace.meter().spend(300 + 40 * shown.size());
  right = right & shown;
  if (count_both(right, changed_) == 0) return;

  const float cost =
      (paint->program->literal ? kColorBits : paint->cost) + (stencil ? stencil->cost + 1 : 0);
  Brush brush{paint, stencil, cost, right, (shown - right) & survey_.relevant};
  const auto [position, added] = positions_.try_emplace(
      hash_bytes(paint->hash, shown.data(), 8 * shown.size()), int(brushes_.size()));
  if (added)
    brushes_.push_back(std::move(brush));
  else if (cost < brushes_[position->second].cost)
    brushes_[position->second] = std::move(brush);
}

void RuleLearner::add_drawing(const Node& layer) {
  add_brush(layer);
  const Bits reached =
      survey_.layout.where(*layer, [](Cell cell) { return cell != kNone; }) & changed_;
  const Brush* best = nullptr;
  float best_score = 0;
  for (const Brush& color : colors_)
    if (const float score = count_both(color.right, reached) - 0.05f * color.cost;
        score > best_score)
      best = &color, best_score = score;
  if (best) add_brush(best->paint, layer);
}

void RuleLearner::add_tables(const Node& values) {
  constexpr std::size_t kMostEntries = 10;
  std::array<Cell, 256> colors, clashes{};
  colors.fill(kNone);
  const Layout& layout = survey_.layout;
  for (int sample = 0; sample < layout.examples(); ++sample) {
    const auto words = layout.part(changed_, sample);
    const Grid& keys = values->grid(sample);
    for (std::size_t w = 0; w < words.size(); ++w)
      for (Word word = words[w]; word; word &= word - 1) {
        const int i = int(64 * w) + std::countr_zero(word);
        Cell& color = colors[keys[i]];
        clashes[keys[i]] |= color != kNone && color != targets_[sample][i];
        color = targets_[sample][i];
      }
  }
  survey_.workspace.meter().spend(300 + 2 * changes_);
  Table table;
  for (int key = 0; key < kNone; ++key)
    if (colors[key] != kNone && !clashes[key]) table.emplace_back(key, colors[key]);
  const auto add_lookup = [&](const Node& keys) {
    add_brush(survey_.workspace.make("lookup", {keys, Workspace::constant(Type::Table, table)}));
  };
  if (table.size() >= 2 && table.size() <= kMostEntries) add_lookup(values);
  if (const int period = fold_repeats(table); period > 1)
    add_lookup(survey_.workspace.make("modulo", {values, period}));
}

// A guess at the bits that the remaining rules will take: the last few cells are the dearest.
float RuleLearner::bits_left(int wrong_cells) const {
  if (wrong_cells == 0) return 0;
  const float share = float(wrong_cells) / changes_, whole = std::min(30 + 4.0f * changes_, 170.0f);
  return 12 + whole * (share + std::sqrt(share)) / 2;
}

// A further rule need not pay again for the steps that the stack has taken.
void RuleLearner::discount_for(const Stack& stack) {
  std::vector<Literal> used;
  paid_.clear();
  for (const Rule& rule : stack.rules) {
    const Brush& brush = brushes_[rule.brush];
    paid_.push_back(brush.stencil ? brush.stencil : brush.paint);
    used.insert(used.end(), rule.condition.literals.begin(), rule.condition.literals.end());
  }
  survey_.conditions.discount(paid_, used);
}

float RuleLearner::price(const Brush& brush) const {
  const Node& drawn = brush.stencil ? brush.stencil : brush.paint;
  return brush.cost -
         (std::ranges::count(paid_, drawn) ? std::max(0.0f, drawn->cost - kReuseBits) : 0);
}

std::vector<int> RuleLearner::promising_brushes(const Stack& stack, int count) const {
  const Bits at_risk = survey_.layout.everything() - stack.wrong - stack.painted,
             blank_at_risk = at_risk & blank_;
  const int wrong_cells = search::count(stack.wrong);
  std::vector<std::pair<float, int>> plain, drawn;
  for (int i = 0; i < std::ssize(brushes_); ++i) {
    const Brush& brush = brushes_[i];
    const int fixed = count_both(brush.right, stack.wrong);
    if (fixed == 0) continue;
    // Sparing the ink takes only the simplest condition, so spoiling it counts for less.
    const float spoiled =
        0.2f * count_both(brush.wrong, at_risk) + 0.8f * count_both(brush.wrong, blank_at_risk);
    const float condition_bits = spoiled == 0 ? 0 : 6 + 6 * std::log2(1 + spoiled / fixed);
    const float gain =
        bits_left(wrong_cells) - bits_left(wrong_cells - fixed) - price(brush) - condition_bits;
    (i < std::ssize(colors_) ? plain : drawn).emplace_back(-gain, i);
  }
  survey_.workspace.meter().spend(brushes_.size() * (40 + changed_.size()));
  keep_lowest(plain, 2 + count / 3, std::identity{}), keep_lowest(drawn, count, std::identity{});
  std::vector<int> result;
  for (const auto& group : {plain, drawn})
    for (auto [loss, brush] : group) result.push_back(brush);
  return result;
}

void RuleLearner::extend(const Stack& stack, int index, int width, std::vector<Stack>& longer) {
  const Brush& brush = brushes_[index];
  const Layout& layout = survey_.layout;
  const int wrong_cells = count(stack.wrong);
  // Underneath, a rule cannot spoil what is painted, but cannot mend it either.
  const Bits fixable = brush.right & stack.wrong;
  const bool underneath = 10 * count_both(fixable, stack.painted) <= count(fixable);
  const Bits hidden = underneath ? stack.painted : Bits(stack.painted.size());
  const Separation goal{fixable - hidden,
                        brush.wrong - stack.wrong - hidden,
                        [this, wrong_cells, cost = price(brush)](int n) {
                          return bits_left(wrong_cells) - bits_left(wrong_cells - n) - cost;
                        },
                        1 + width,
                        3,
                        stack.doubt < kSpoiledCellBits};

  for (Conjunction& condition : survey_.conditions.separate(goal)) {
    const Bits cells = survey_.conditions.bits(condition.literals) - hidden;
    const Bits fixed = cells & goal.wanted;
    Stack next = stack;
    next.wrong = (stack.wrong - fixed);
    next.painted = stack.painted | (cells & (brush.right | brush.wrong));
    next.cost += kRuleBits + price(brush) + condition.cost;
    next.doubt += condition.spoiled * kSpoiledCellBits;
    int examples_served = 0;
    for (int sample = 0; sample < layout.examples(); ++sample)
      examples_served += count(layout.part(fixed, sample)) > 0;
    next.doubt += 9.0f * (layout.examples() - examples_served) / layout.examples() +
                  (examples_served == 1) * 4;

    next.outlook = next.cost + next.doubt + bits_left(count(next.wrong));
    next.rules.insert(underneath ? next.rules.begin() : next.rules.end(),
                      {index, std::move(condition), goal});
    if (next.outlook < stack.outlook + 6) longer.push_back(std::move(next));
  }
}

Painting RuleLearner::paint(const Stack& stack) {
  Workspace& workspace = survey_.workspace;
  Node canvas = survey_.root;
  int spoiled = 0;

  for (const Rule& rule : stack.rules) {
    const Brush& brush = brushes_[rule.brush];

    Node where = survey_.conditions.mask(rule.condition.literals);
    if (brush.stencil || (!where && is_color(brush.paint))) {
      const Node shown =
          workspace.make("above", {brush.stencil ? brush.stencil : survey_.root, -1});
      where = where ? workspace.make("both", {shown, where}) : shown;
    }
    canvas = where ? workspace.make(is_color(brush.paint) ? "fill" : "paint",
                                    {canvas, where, brush.paint})
                   : workspace.make("cover", {canvas, brush.paint});
    spoiled += rule.condition.spoiled;
  }
  return {canvas, stack.doubt - spoiled * kSpoiledCellBits, count(stack.wrong) + spoiled};
}

// The examples often allow several conditions or brushes, which may disagree on the tests.
void RuleLearner::add_variants(const Stack& stack, std::vector<Painting>& paintings) {
  for (std::size_t i = 0; i < stack.rules.size(); ++i) {
    const Rule& rule = stack.rules[i];
    Stack variant = stack;
    for (Conjunction& condition : survey_.conditions.alternatives(rule.condition, rule.goal)) {
      variant.rules[i].condition = std::move(condition);
      paintings.push_back(paint(variant));
    }
    variant.rules[i] = rule;
    const Bits cells = survey_.conditions.bits(rule.condition.literals);
    const Bits covered = cells & rule.goal.wanted, spared = cells - brushes_[rule.brush].wrong;
    std::vector<int> others;
    for (int j = 0; j < std::ssize(brushes_); ++j)
      if (j != rule.brush && count_both(brushes_[j].right, covered) == rule.condition.covered &&
          count_both(brushes_[j].wrong, spared) == 0)
        others.push_back(j);
    keep_lowest(others, 5, [&](int j) { return brushes_[j].cost; });
    for (int j : others) variant.rules[i].brush = j, paintings.push_back(paint(variant));
  }
}

std::vector<Painting> RuleLearner::learn(int width, int brushes) {
  if (changes_ == 0) return {};
  std::vector<Stack> beam{{{}, changed_, Bits(changed_.size()), 0, 0, bits_left(changes_)}},
      complete, partial;
  float best_complete = 1e9;
  for (int depth = 0; depth < kMostRules && !beam.empty(); ++depth) {
    std::vector<Stack> longer;
    for (const Stack& stack : beam) {
      discount_for(stack);
      for (int brush : promising_brushes(stack, brushes)) extend(stack, brush, width, longer);
    }
    std::ranges::stable_sort(longer, {}, &Stack::outlook);
    beam.clear();
    for (Stack& stack : longer) {
      if (count(stack.wrong) == 0) {
        best_complete = std::min(best_complete, stack.outlook);
        complete.push_back(std::move(stack));
      } else if (std::ssize(beam) < width && stack.cost + stack.doubt + 5 < best_complete &&
                 !std::ranges::count(beam, stack.wrong, &Stack::wrong)) {
        beam.push_back(std::move(stack));
      }
    }
    partial.insert(partial.end(), beam.begin(), beam.end());
  }

  discount_for({});
  keep_lowest(complete, 8, &Stack::outlook), keep_lowest(partial, 8, &Stack::outlook);
  std::vector<Painting> paintings;
  for (const auto& stacks : {complete, partial})
    for (const Stack& stack : stacks) paintings.push_back(paint(stack));
  if (!complete.empty()) add_variants(complete[0], paintings);
  std::erase_if(paintings, [](const Painting& painting) { return !painting.node; });
  return paintings;
}

}  // namespace arcfast::search
