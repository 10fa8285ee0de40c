// Finding the symmetries of a grid, and restoring cells from them.
#include <cmath>

#include "ops/common/parameters.hpp"
#include "ops/common/shifts.hpp"

namespace arcfast {
namespace {

// What a mismatch takes from a score, in which a match of one of two equally common colours adds 1.
constexpr int kClashCost = 2;

// A turn and then a shift.
struct Motion {
  Turn turn;
  Point shift;
  float evidence = 0;  // in bits: how unlikely it is that so many cells agree by chance

  Point operator()(Point p) const { return turned(p, turn) + shift; }
  Point back(Point p) const { return turned(p - shift, inverse(turn)); }
};

// The cells that the motion keeps within `box`.
Box domain(Box box, const Motion& motion) {
  Box moved = box_at(motion.back(corner(box)));
  moved.include(motion.back({box.bottom, box.right}));
  return overlap(box, moved);
}

// Each motion of one turn that leaves the box overlapping itself. Mirrors do not glide.
void for_each_motion(Box box, Turn turn, auto visit) {
  for_each_point(overlapping_shifts(box, turn), [&](Point shift) {
    const Motion motion{turn, shift};
    const bool rotation = turn == Turn::Left || turn == Turn::Right;
    if (turn == Turn::None ? shift > Point{} : rotation || motion(shift) == Point{}) visit(motion);
  });
}

// How surprising each colour is, in bits: agreement on a rare colour says more.
std::array<float, kColors> surprises(const Grid& layer) {
  const Tally tally(layer);
  const auto known = float(layer.size() - std::ranges::count(layer, kNone));
  constexpr float kLeastSurprise = 0.01f;  // so that a grid of one colour has symmetries too
  std::array<float, kColors> bits{};
  for (Cell color : tally.colors()) bits[color] = std::log2(known / tally[color]) + kLeastSurprise;
  return bits;
}

// The motions under which known cells agree, bar a share `tolerance` of them; strongest first.
std::vector<Motion> symmetries(const Grid& layer, std::span<const Turn> turns, float tolerance) {
  constexpr float kLeastEvidence = 4;    // bits, or one chance in 16
  constexpr std::size_t kMostKept = 64;  // each one kept is tried on every cell
  // A motion is dropped early once it has more clashes than twice the pairs so far, and this many
  // more, would allow. The slack keeps a damaged corner from ruling out a true symmetry.
  constexpr int kSlackPairs = 60;
  require_searchable(layer);
  const auto bits = surprises(layer);
  std::vector<Motion> found;
  for (Turn turn : turns)
    for_each_motion(bounds(layer), turn, [&](Motion motion) {
      const Box area = domain(bounds(layer), motion);
      const Point across = turned({0, 1}, turn);
      int clashes = 0, pairs = 0;
      for (int row = area.top; row <= area.bottom; ++row) {
        const Point first = motion({row, area.left});
        for (int i = 0; i < area.width(); ++i) {
          const Point p{row, area.left + i}, q = first + across * i;
          if (layer[p] == kNone || layer[q] == kNone || p == q) continue;
          ++pairs;
          if (layer[p] == layer[q]) {
            motion.evidence += bits[layer[p]];
            continue;
          }
          motion.evidence -= kClashCost;
          if (++clashes > tolerance * std::min(area.area(), 2 * pairs + kSlackPairs)) return;
        }
      }
      if (motion.evidence >= kLeastEvidence && clashes <= tolerance * pairs)
        found.push_back(motion);
    });
  std::ranges::stable_sort(found, std::greater{}, &Motion::evidence);
  found.resize(std::min(found.size(), kMostKept));
  return found;
}

enum class Family { Any, Shifts, Mirrors, RoughMirrors };

std::span<const Turn> turns_of(Family family) {
  static constexpr std::array kAll{Turn::None,      Turn::LeftRight,     Turn::UpDown,
                                   Turn::Transpose, Turn::AntiTranspose, Turn::Half,
                                   Turn::Left};
  return family == Family::Any      ? std::span<const Turn>(kAll)
         : family == Family::Shifts ? std::span(kAll).first(1)
                                    : std::span(kAll).subspan(1);
}

// Fills what it can from the strongest motion that reaches anything, and says whether it did.
bool fill_once(Grid& layer, std::vector<Point>& missing, std::span<const Motion> motions) {
  for (const Motion& motion : motions) {
    const auto filled = std::erase_if(missing, [&](Point p) {
      layer[p] = cell_or_none(layer, motion(p));
      if (layer[p] == kNone) layer[p] = cell_or_none(layer, motion.back(p));
      return layer[p] != kNone;
    });
    if (filled > 0) return true;
  }
  return false;
}

// The known cell whose surroundings, at any turn, best match those of `p`.
std::pair<int, Cell> best_match(const Grid& layer, Point p) {
  // Surroundings of 7 by 7 cells, of which two may differ.
  constexpr int kRadius = 3, kMostClashes = 2;
  assert(layer[p] == kNone);
  std::vector<std::pair<Point, Cell>> context;
  for_each_point(grown(box_at({}), kRadius), [&](Point offset) {
    if (const Cell color = cell_or_none(layer, p + offset); color != kNone)
      context.emplace_back(offset, color);
  });
  // In a frame, every cell's surroundings lie at the same offsets, so all are compared at once.
  const Point margin{kRadius, kRadius};
  const Grid framed = generate(layer.height() + 2 * kRadius + 1, layer.width() + 2 * kRadius,
                               [&](Point q) { return cell_or_none(layer, q - margin); });
  const Cell* centers = framed.row(kRadius) + kRadius;
  const int count = layer.height() * framed.width();
  std::pair best{0, kNone};
  for (int turn = 0; turn < kTurns; ++turn) {
    std::vector<Cell> agreeing(count), known(count);
    for (auto [offset, color] : context) {
      const Point step = turned(offset, Turn(turn));
      const Cell* there = centers + step.row * framed.width() + step.col;
      Cell *agreements = agreeing.data(), *comparisons = known.data();
      for (int i = 0; i < count; ++i) {
        const Cell seen = there[i];
        agreements[i] += seen == color;
        comparisons[i] += seen != kNone;
      }
    }
    for (int i = 0; i < count; ++i) {
      const int clashes = known[i] - agreeing[i], score = agreeing[i] - kClashCost * clashes;
      if (clashes <= kMostClashes && score > best.first && centers[i] != kNone)
        best = {score, centers[i]};
    }
  }
  return best;
}

std::optional<Grid> repair(const Grid& damaged, Family family) {
  // Cells that no symmetry reaches are guessed, each by a pass over the grid, if they are few.
  constexpr std::size_t kMostGuessed = 24;
  constexpr float kRoughTolerance = 0.2f;  // the share of pairs that may differ
  Grid layer = damaged;
  const auto motions =
      symmetries(layer, turns_of(family), family == Family::RoughMirrors ? kRoughTolerance : 0);
  if (motions.empty()) return {};
  std::vector<Point> missing;
  for_each_point(bounds(layer), [&](Point p) {
    if (layer[p] == kNone) missing.push_back(p);
  });
  while (!missing.empty()) {
    if (fill_once(layer, missing, motions)) continue;
    if (missing.size() > kMostGuessed) break;
    const auto next = std::ranges::max_element(missing, {}, [&](Point p) {
      return std::ranges::count_if(
          kSteps, [&](Point step) { return cell_or_none(layer, p + step) != kNone; });
    });
    layer[*next] = best_match(layer, *next).second;
    missing.erase(next);
  }
  const Cell commonest = Tally(layer).commonest();
  return map_cells(layer, [&](Cell color) { return color == kNone ? commonest : color; });
}

std::optional<Grid> denoise(const Grid& grid, bool mirrors) {
  // The share of pairs that may differ: about what noise on a fifth of the cells spoils.
  constexpr float kTolerance = 0.35f;
  auto motions = symmetries(grid, turns_of(mirrors ? Family::Mirrors : Family::Shifts), kTolerance);
  if (motions.empty()) return {};
  // Only those with at least half the evidence of the best one vote.
  std::erase_if(motions, [floor = motions[0].evidence / 2](const Motion& motion) {
    return motion.evidence < floor;
  });
  return generate(grid, [&](Point p) {
    Tally votes;
    votes.add(grid[p]);
    for (const Motion& motion : motions) {
      votes.add(cell_or_none(grid, motion(p)));
      votes.add(cell_or_none(grid, motion.back(p)));
    }
    return votes.commonest();
  });
}

}  // namespace

Section symmetry_operations() {
  return {
      {"repair",
       call<repair>,
       {{"layer", Type::Layer},
        choice("by", {{"any", 0, "Shifts, mirrors and rotations."},
                      {"shifts", 1.3, "Shifts only."},
                      {"mirrors", 2.1, "Mirrors and rotations only."},
                      {"rough_mirrors", 2.6,
                       "Like `mirrors`, but up to a fifth of the cells may disagree."}})},
       Type::Picture,
       3,
       "The layer with its see-through cells filled from the symmetries of the rest; None if it "
       "has no symmetry. At most 64 by 64.",
       {.uses = {{Sort::Intact, Sort::Repair, {kSubject, kEach}}}, .work = 800}},
      {"denoise",
       call<denoise>,
       {picture(),
        choice("by", {{"shifts", 0, "Shifts only."}, {"mirrors", 1.3, "Mirrors and rotations."}})},
       Type::Picture,
       6,
       "The grid with each cell in the commonest colour of its images under the grid's approximate "
       "symmetries; None if it has none. At most 64 by 64.",
       {.uses = {{Sort::Root, Sort::Repair, {kSubject, kEach}}}, .work = 1600}},
  };
}

}  // namespace arcfast
