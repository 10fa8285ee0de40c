#include "search/learn/patterns.hpp"

#include <cmath>

namespace arcfast::search {
namespace {

constexpr int kRadius = 3, kSide = 2 * kRadius + 1, kMostCells = 6, kPatternsPerColor = 2;
constexpr float kWorthOfAll = 50, kClueBits = 5;
constexpr Point kCenter{kRadius, kRadius};

// One cell of a pattern.
struct Clue {
  Point offset;
  int code;  // an index into the learner's codes
};

struct Pattern {
  std::vector<Clue> clues;
  std::array<Bits, kTurns> matched;
  int covered = 0, spoiled = 0;
};

class PatternLearner {
 public:
  explicit PatternLearner(Bank& bank) : bank_(bank) {
    codes_ = {kAnyInk, kNoInk};
    for (const Node& color : bank.pool(Sort::SharedColor))
      if (color->is_literal()) codes_.push_back(Cell(color->number(0)));
    if (bank.background->is_literal()) codes_.push_back(Cell(bank.background->number(0)));
    for (Cell code : codes_) add_sightings(code);
  }

  // The pattern that covers most of `wanted` and none of `forbidden`, if there is one.
  std::optional<Pattern> learn(const Bits& wanted, const Bits& forbidden, int width) {
    Pattern start{{}, {}, count(wanted), count(forbidden)};
    start.matched.fill(wanted | forbidden);
    std::optional<Pattern> best;
    std::vector<Pattern> beam{start};
    const auto worth = [&](const Pattern& pattern) {
      return kWorthOfAll * pattern.covered / start.covered - kClueBits * std::ssize(pattern.clues);
    };
    while (!beam.empty() && std::ssize(beam[0].clues) < kMostCells) {
      std::vector<Pattern> longer;
      for (const Pattern& pattern : beam) extend(pattern, wanted, forbidden, width, longer);
      for (const Pattern& pattern : longer)
        if (pattern.spoiled == 0 && (!best || worth(pattern) > worth(*best))) best = pattern;
      std::erase_if(longer, [&](const Pattern& pattern) {
        return pattern.spoiled == 0 || worth(pattern) - kClueBits <= (best ? worth(*best) : 0);
      });
      keep_lowest(longer, width, [](const Pattern& pattern) {
        return -promise(pattern.covered, pattern.spoiled);
      });
      beam = std::move(longer);
    }
    return best && worth(*best) > 0 ? best : std::nullopt;
  }

  Node mask(const Pattern& pattern) const {
    Point reach;
    for (auto [offset, code] : pattern.clues)
      reach = {std::max(reach.row, std::abs(offset.row)),
               std::max(reach.col, std::abs(offset.col))};
    Grid cells(2 * reach.row + 1, 2 * reach.col + 1, kNone);
    for (auto [offset, code] : pattern.clues) cells[reach + offset] = codes_[code];
    return bank_.store.make(
        "matches"_op, {bank_.root, bank_.store.constant(Type::Measure, cells), bank_.background});
  }

 private:
  // The cells covered, weighted by their share of those matched, and more where few are spoiled.
  static float promise(int covered, int spoiled) {
    return covered * (float(covered) / (covered + spoiled) + 3 / std::sqrt(9.0f + spoiled));
  }

  void add_sightings(Cell code) {
    const Layout& layout = bank_.layout;
    bank_.store.meter().spend(kSide * kSide * bank_.pass / 4);
    std::vector<Grid> framed;  // where the code is matched, in the grid and around it
    for (int sample = 0; sample < layout.examples(); ++sample) {
      const Grid& grid = bank_.root->grid(sample);
      const Cell background = Cell(bank_.background->number(sample));
      framed.push_back(generate(
          grid.height() + 2 * kRadius, grid.width() + 2 * kRadius,
          [&](Point p) { return is_matched(code, cell_or_none(grid, p - kCenter), background); }));
    }
    for_each_point({0, 0, kSide - 1, kSide - 1}, [&](Point at) {
      std::vector<Grid> seen;
      for (const Grid& grid : framed)
        seen.push_back(window(
            grid, {at.row, at.col, at.row + grid.height() - kSide, at.col + grid.width() - kSide}));
      sightings_.push_back(layout.equal(layout.plane(seen), 1));
    });
  }

  const Bits& sightings(Clue clue, int turn) const {
    const Point at = turned(clue.offset, Turn(turn)) + kCenter;
    return sightings_[(clue.code * kSide + at.row) * kSide + at.col];
  }

  // Adds the pattern with each of the most promising further clues.
  void extend(const Pattern& pattern, const Bits& wanted, const Bits& forbidden, int width,
              std::vector<Pattern>& longer) const {
    struct Trial {
      Clue clue;
      int covered, spoiled;
      float loss;
    };
    std::vector<Trial> tried;
    Bits cells(wanted.size());
    for_each_point(grown(box_at({}), kRadius), [&](Point offset) {
      // The first clue's turn is arbitrary, so an eighth of the square holds them all.
      if (pattern.clues.empty() && !(0 <= offset.row && offset.row <= offset.col)) return;
      if (std::ranges::count(pattern.clues, offset, &Clue::offset)) return;
      for (int code = 0; code < std::ssize(codes_); ++code) {
        std::ranges::fill(cells, 0);
        for (int turn = 0; turn < kTurns; ++turn) {
          const Word *seen = sightings({offset, code}, turn).data(),
                     *matched = pattern.matched[turn].data();
          for (std::size_t i = 0; i < cells.size(); ++i) cells[i] |= matched[i] & seen[i];
        }
        const int covered = count_both(cells, wanted), spoiled = count_both(cells, forbidden);
        if (covered > 1 && spoiled < pattern.spoiled)
          tried.push_back({{offset, code}, covered, spoiled, -promise(covered, spoiled)});
      }
    });
    bank_.store.meter().spend(kSide * kSide * codes_.size() * (40 + 2 * cells.size()));
    keep_lowest(tried, width, &Trial::loss);
    for (const Trial& trial : tried) {
      Pattern& next = longer.emplace_back(Pattern{pattern.clues, {}, trial.covered, trial.spoiled});
      next.clues.push_back(trial.clue);
      for (int turn = 0; turn < kTurns; ++turn)
        next.matched[turn] = pattern.matched[turn] & sightings(trial.clue, turn);
    }
  }

  Bank& bank_;
  std::vector<Cell> codes_;
  std::vector<Bits> sightings_;  // for each code and offset, the cells that see it there
};

}  // namespace

std::vector<Node> find_patterns(const Changes& changes, int width) {
  const Layout& layout = changes.bank.layout;
  PatternLearner learner(changes.bank);
  std::vector<Node> masks;
  const auto explain = [&](Bits wanted, const Bits& forbidden) {
    for (int i = 0; i < kPatternsPerColor && count(wanted) > 1; ++i) {
      const auto pattern = learner.learn(wanted, forbidden, width);
      if (!pattern) return;
      masks.push_back(learner.mask(*pattern));
      for (const Bits& matched : pattern->matched) wanted = wanted - matched;
    }
  };
  const Bits changed = changes.changed & changes.relevant;
  explain(changed, changes.relevant - changed);
  for (Cell color = 0; color < kColors; ++color) {
    const Bits right = layout.equal(changes.plane, color) & changes.relevant;
    if (for_all(layout.examples(), [&](int i) {
          return count_both(layout.part(right, i), layout.part(changed, i)) > 0;
        }))
      explain(right & changed, changes.relevant - right);
  }
  return masks;
}

}  // namespace arcfast::search
