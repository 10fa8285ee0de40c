#include "search/rules/patterns.hpp"

#include <cmath>

#include "search/store/functions.hpp"

namespace arcfast::search {
namespace {

constexpr int kRadius = 3, kSide = 2 * kRadius + 1, kMostCells = 6, kPatternsPerColor = 2;
constexpr float kBitsSavedByAll = 50, kCellBits = 5;
constexpr Point kCenter{kRadius, kRadius};

struct PatternCell {
  Point offset;
  int code;  // an index into the learner's codes
};

struct Pattern {
  std::vector<PatternCell> cells;
  std::array<Bits, kTurns> matched;
  int covered = 0, spoiled = 0;
};

// What a pattern must cover and spare. For a step that is repeated, the cells come twice: as they
// lie at the end, then as they lie now, where the pattern must cover one of the `seeds`.
struct Constraints {
  Bits wanted, forbidden, seeds = {};
};

Bits followed_by(Bits first, const Bits& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<Grid> examples_of(const NodeData& grid, int examples) {
  std::vector<Grid> grids;
  for (int i = 0; i < examples; ++i) grids.push_back(grid.grid(i));
  return grids;
}

class PatternLearner {
 public:
  // The middle of a pattern is read in the bank's grids, and the rest in each of the `states`.
  PatternLearner(Bank& bank, std::span<const std::span<const Grid>> states, Cell drawn = kNone)
      : bank_(bank) {
    codes_ = {kAnyInk, kNoInk};
    for (const Node& color : bank.pool(Sort::SharedColor))
      if (color->is_literal()) codes_.push_back(Cell(color->number(0)));
    if (bank.background->is_literal()) codes_.push_back(Cell(bank.background->number(0)));
    if (drawn != kNone && !std::ranges::count(codes_, drawn)) codes_.push_back(drawn);
    sightings_.resize(codes_.size() * kSide * kSide);
    for (std::span<const Grid> state : states)
      for (int code = 0; code < std::ssize(codes_); ++code) add_sightings(code, state);
  }

  // The pattern that covers most of what is wanted and nothing forbidden, if there is one. It is
  // matched in the first so many turns.
  std::optional<Pattern> learn(const Constraints& constraints, int turns, int width) {
    turns_ = turns;
    Pattern start{{}, {}, count(constraints.wanted), count(constraints.forbidden)};
    const Bits cells = constraints.wanted | constraints.forbidden;
    std::fill_n(start.matched.begin(), turns,
                constraints.seeds.empty() ? cells : cells | constraints.seeds);
    std::optional<Pattern> best;
    std::vector<Pattern> beam{start};
    const auto bits_saved = [&](const Pattern& pattern) {
      return kBitsSavedByAll * pattern.covered / start.covered -
             kCellBits * std::ssize(pattern.cells);
    };
    while (!beam.empty() && std::ssize(beam[0].cells) < kMostCells) {
      std::vector<Pattern> longer;
      for (const Pattern& pattern : beam) extend(pattern, constraints, width, longer);
      for (const Pattern& pattern : longer)
        if (pattern.spoiled == 0 && (!best || bits_saved(pattern) > bits_saved(*best)))
          best = pattern;
      std::erase_if(longer, [&](const Pattern& pattern) {
        return pattern.spoiled == 0 ||
               bits_saved(pattern) - kCellBits <= (best ? bits_saved(*best) : 0);
      });
      keep_lowest(longer, width, [](const Pattern& pattern) {
        return -priority(pattern.covered, pattern.spoiled);
      });
      beam = std::move(longer);
    }
    return best && bits_saved(*best) > 0 ? best : std::nullopt;
  }

  Node mask(const Pattern& pattern, const Node& grid) const {
    Point reach;
    for (auto [offset, code] : pattern.cells)
      reach = {std::max(reach.row, std::abs(offset.row)),
               std::max(reach.col, std::abs(offset.col))};
    Grid codes(2 * reach.row + 1, 2 * reach.col + 1, kNone);
    for (auto [offset, code] : pattern.cells) codes[reach + offset] = codes_[code];
    return bank_.store.make("matches"_op, {grid, bank_.store.constant(Type::Measure, codes),
                                           bank_.background, turns_ == 1 ? "exact" : "turned"});
  }

 private:
  // Estimates the cells that the finished pattern will cover: those covered now, times its
  // precision. A bonus, which halves at 27 spoiled cells, favours patterns that are nearly
  // finished.
  static float priority(int covered, int spoiled) {
    return covered * (float(covered) / (covered + spoiled) + 3 / std::sqrt(9.0f + spoiled));
  }

  void add_sightings(int index, std::span<const Grid> state) {
    const Cell code = codes_[index];
    const BitLayout& layout = bank_.layout;
    bank_.store.meter().spend(kSide * kSide * bank_.pass / 4);
    std::vector<Grid> framed;  // where the code is matched, in the grid and around it
    for (int sample = 0; sample < layout.examples(); ++sample) {
      const Grid& grid = state[sample];
      const Cell background = Cell(bank_.background->number(sample));
      framed.push_back(generate(
          grid.height() + 2 * kRadius, grid.width() + 2 * kRadius,
          [&](Point p) { return is_matched(code, cell_or_none(grid, p - kCenter), background); }));
    }
    for_each_point({0, 0, kSide - 1, kSide - 1}, [&](Point at) {
      std::vector<Grid> seen;
      for (int sample = 0; const Grid& grid : framed) {
        const Cell background = Cell(bank_.background->number(sample));
        const Grid& own = bank_.root->grid(sample++);
        seen.push_back(
            at == kCenter
                ? map_cells(own, [&](Cell color) { return is_matched(code, color, background); })
                : window(grid,
                         {at.row, at.col, at.row + own.height() - 1, at.col + own.width() - 1}));
      }
      Bits& known = sightings_[(index * kSide + at.row) * kSide + at.col];
      known = followed_by(std::move(known), layout.equal(layout.plane(seen), 1));
    });
  }

  const Bits& sightings(PatternCell cell, int turn) const {
    const Point at = turned(cell.offset, Turn(turn)) + kCenter;
    return sightings_[(cell.code * kSide + at.row) * kSide + at.col];
  }

  // Adds the pattern with each of the best further cells.
  void extend(const Pattern& pattern, const Constraints& constraints, int width,
              std::vector<Pattern>& longer) const {
    struct Trial {
      PatternCell cell;
      int covered, spoiled;
      float loss;
    };
    std::vector<Trial> tried;
    const Bits &wanted = constraints.wanted, &forbidden = constraints.forbidden,
               &seeds = constraints.seeds;
    Bits cells(wanted.size());
    for_each_point(grown(box_at({}), kRadius), [&](Point offset) {
      // The first cell's turn is arbitrary, so an eighth of the square holds them all.
      if (turns_ > 1 && pattern.cells.empty() && !(0 <= offset.row && offset.row <= offset.col))
        return;
      if (std::ranges::count(pattern.cells, offset, &PatternCell::offset)) return;
      for (int code = 0; code < std::ssize(codes_); ++code) {
        std::ranges::fill(cells, 0);
        for (int turn = 0; turn < turns_; ++turn) {
          const Word *seen = sightings({offset, code}, turn).data(),
                     *matched = pattern.matched[turn].data();
          for (std::size_t i = 0; i < cells.size(); ++i) cells[i] |= matched[i] & seen[i];
        }
        const int covered = count_both(cells, wanted), spoiled = count_both(cells, forbidden);
        if (covered > 1 && spoiled < pattern.spoiled &&
            (seeds.empty() || count_both(cells, seeds) > 0))
          tried.push_back({{offset, code}, covered, spoiled, -priority(covered, spoiled)});
      }
    });
    bank_.store.meter().spend(kSide * kSide * codes_.size() *
                              (20 + (turns_ + 4) * (10 + cells.size()) / 6));
    keep_lowest(tried, width, &Trial::loss);
    for (const Trial& trial : tried) {
      Pattern& next = longer.emplace_back(Pattern{pattern.cells, {}, trial.covered, trial.spoiled});
      next.cells.push_back(trial.cell);
      for (int turn = 0; turn < turns_; ++turn)
        next.matched[turn] = pattern.matched[turn] & sightings(trial.cell, turn);
    }
  }

  Bank& bank_;
  int turns_ = kTurns;
  std::vector<Cell> codes_;
  std::vector<Bits> sightings_;  // for each code and offset, the cells that see it there
};

// The cells that should have the colour, if some change to it in every example.
std::optional<Bits> drawn_in(const Changes& changes, Cell color) {
  const BitLayout& layout = changes.bank.layout;
  Bits right = layout.equal(changes.plane, color) & changes.relevant;
  if (for_all(layout.examples(), [&](int i) {
        return count_both(layout.of_sample(right, i), layout.of_sample(changes.changed, i)) > 0;
      }))
    return right;
  return {};
}

// Adds a pattern at a time to the step, each of which must carry on from where the others stop.
Node grow(const Changes& changes, Cell color, const Bits& right, int turns, int width) {
  constexpr int kMostPatterns = 3;
  Bank& bank = changes.bank;
  Store& store = bank.store;
  const Bits none(right.size());
  Node step = bank.root, reached = bank.root;
  for (int i = 0; i < kMostPatterns; ++i) {
    const Bits missing = (right - bank.layout.equal(bank.layout.plane(*reached), color));
    if (count(missing) < 2) break;
    const std::vector<Grid> now = examples_of(*reached, store.examples());
    PatternLearner learner(bank, std::array{changes.targets, std::span(now)}, color);
    const auto pattern =
        learner.learn({followed_by(missing, none),
                       followed_by(changes.relevant - right, changes.relevant - right),
                       followed_by(none, missing)},
                      turns, width);
    if (!pattern) break;
    step = store.make("fill"_op, {step, learner.mask(*pattern, bank.root), color});
    const Node further = store.make(
        "until_stable"_op, {bank.root, function_node(store, program_after(*bank.root, *step))});
    if (!further) break;
    reached = further;
  }
  return reached;
}

}  // namespace

std::vector<Node> find_patterns(const Changes& changes, int width) {
  const std::vector<Grid> inputs = examples_of(*changes.bank.root, changes.store.examples());
  PatternLearner learner(changes.bank, std::array{std::span(inputs)});
  std::vector<Node> masks;
  const auto explain = [&](const Bits& all, const Bits& forbidden) {
    for (int turns : {kTurns, 1}) {
      Bits wanted = all;
      for (int i = 0; i < kPatternsPerColor && count(wanted) > 1; ++i) {
        const auto pattern = learner.learn({wanted, forbidden}, turns, width);
        if (!pattern) break;
        masks.push_back(learner.mask(*pattern, changes.bank.root));
        for (const Bits& matched : first_of(pattern->matched, turns)) wanted = wanted - matched;
      }
    }
  };
  const Bits changed = changes.changed & changes.relevant;
  explain(changed, changes.relevant - changed);
  for (Cell color = 0; color < kColors; ++color)
    if (const auto right = drawn_in(changes, color))
      explain(*right & changed, changes.relevant - *right);
  return masks;
}

std::vector<Node> learn_growth(const Changes& changes, int width) {
  std::vector<Node> grids;
  if (!program_after(*changes.bank.root, *changes.bank.ink)) return grids;
  for (Cell color = 0; color < kColors; ++color)
    if (const auto right = drawn_in(changes, color))
      for (int turns : {kTurns, 1}) grids.push_back(grow(changes, color, *right, turns, width));
  return grids;
}

}  // namespace arcfast::search
