#include "search/patterns.hpp"

#include <cmath>

namespace arcfast::search {
namespace {

constexpr int kRadius = 3, kSide = 2 * kRadius + 1, kMostCells = 6, kPatternsPerColor = 2;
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
  explicit PatternLearner(Survey& survey) : survey_(survey) {
    codes_ = {kAnyInk, kNoInk};
    for (const Node& color : survey.shared_colors)
      if (color->program->literal) codes_.push_back(Cell(color->number(0)));
    if (survey.background->program->literal) codes_.push_back(Cell(survey.background->number(0)));
    for (Cell code : codes_)
      for_each_point(grown(box_at({}), kRadius),
                     [&](Point offset) { sightings_.push_back(sight(code, offset)); });
  }

  // The pattern that covers most of `wanted` and none of `forbidden`, if there is one.
  std::optional<Pattern> learn(const Bits& wanted, const Bits& forbidden, int width) {
    Pattern start{{}, {}, count(wanted), count(forbidden)};
    start.matched.fill(wanted | forbidden);
    std::optional<Pattern> best;
    std::vector<Pattern> beam{start};
    const auto worth = [&](const Pattern& pattern) {
      return 50.0f * pattern.covered / start.covered - 5 * std::ssize(pattern.clues);
    };
    while (!beam.empty() && std::ssize(beam[0].clues) < kMostCells) {
      std::vector<Pattern> longer;
      for (const Pattern& pattern : beam) extend(pattern, wanted, forbidden, width, longer);
      for (const Pattern& pattern : longer)
        if (pattern.spoiled == 0 && (!best || worth(pattern) > worth(*best))) best = pattern;
      std::erase_if(longer, [&](const Pattern& pattern) {
        return pattern.spoiled == 0 || worth(pattern) - 5 <= (best ? worth(*best) : 0);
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
    return survey_.workspace.make(
        "matches", {survey_.root, Workspace::constant(Type::Measure, cells), survey_.background});
  }

 private:
  static float promise(int covered, int spoiled) {
    return covered * (float(covered) / (covered + spoiled) + 3 / std::sqrt(9.0f + spoiled));
  }

  Bits sight(Cell code, Point offset) const {
    survey_.workspace.meter().spend(100 * survey_.relevant.size());
    return survey_.layout.pack(survey_.layout.examples(), [&](int sample) {
      const Grid& grid = survey_.root->grid(sample);
      const Cell background = Cell(survey_.background->number(sample));
      return [seen = generate(grid, [&](Point p) {
                return is_matched(code, cell_or_none(grid, p + offset), background);
              })](int i) { return seen[i]; };
    });
  }

  const Bits& sightings(Clue clue, int turn) const {
    const Point at = turned(clue.offset, Turn(turn)) + kCenter;
    return sightings_[(clue.code * kSide + at.row) * kSide + at.col];
  }

  // Adds the pattern with each of the most promising further clues.
  void extend(const Pattern& pattern, const Bits& wanted, const Bits& forbidden, int width,
              std::vector<Pattern>& longer) const {
    std::vector<Pattern> tried;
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
          tried.push_back({{{offset, code}}, {}, covered, spoiled});
      }
    });
    survey_.workspace.meter().spend(kSide * kSide * codes_.size() * (80 + 3 * cells.size()));
    keep_lowest(tried, width,
                [](const Pattern& next) { return -promise(next.covered, next.spoiled); });
    for (Pattern& next : tried) {
      for (int turn = 0; turn < kTurns; ++turn)
        next.matched[turn] = pattern.matched[turn] & sightings(next.clues[0], turn);
      next.clues.insert(next.clues.begin(), pattern.clues.begin(), pattern.clues.end());
      longer.push_back(std::move(next));
    }
  }

  Survey& survey_;
  std::vector<Cell> codes_;
  std::vector<Bits> sightings_;  // for each code and offset, the cells that see it there
};

}  // namespace

std::vector<Node> find_patterns(Survey& survey, std::span<const Grid> targets, int width) {
  const Layout& layout = survey.layout;
  const auto where = [&](auto holds) {
    return layout.pack(layout.examples(), [&](int sample) {
      return [before = survey.root->grid(sample).begin(), after = targets[sample].begin(),
              holds](int i) { return holds(before[i], after[i]); };
    }) & survey.relevant;
  };
  PatternLearner learner(survey);
  std::vector<Node> masks;
  const auto explain = [&](Bits wanted, const Bits& forbidden) {
    for (int i = 0; i < kPatternsPerColor && count(wanted) > 1; ++i) {
      const auto pattern = learner.learn(wanted, forbidden, width);
      if (!pattern) return;
      masks.push_back(learner.mask(*pattern));
      for (const Bits& matched : pattern->matched) wanted = wanted - matched;
    }
  };
  const Bits changed = where(std::not_equal_to{});
  explain(changed, where(std::equal_to{}));
  for (Cell color = 0; color < kColors; ++color) {
    const Bits right = where([color](Cell, Cell after) { return after == color; });
    if (for_all(layout.examples(), [&](int i) {
          return count_both(layout.part(right, i), layout.part(changed, i)) > 0;
        }))
      explain(right & changed, survey.relevant - right);
  }
  return masks;
}

}  // namespace arcfast::search
