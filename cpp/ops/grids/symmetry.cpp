// Finding the symmetries of a grid, and restoring cells from them.
#include <cmath>

#include "ops/common/objects.hpp"

namespace arcfast {
namespace {

// Every shift of every turn is tried, so the work grows with the square of the area.
constexpr int kLargestSide = 64;

void require_searchable(const Grid& grid) {
  if (std::max(grid.height(), grid.width()) > kLargestSide)
    throw std::invalid_argument("symmetries are searched in grids of at most 64 by 64");
}

struct Motion {
  Turn turn;
  Point shift;
  float evidence = 0;

  Point operator()(Point p) const { return turned(p, turn) + shift; }
  Point back(Point p) const { return turned(p - shift, inverse(turn)); }
};

// The cells that the motion keeps within `box`.
Box domain(Box box, const Motion& motion) {
  Box moved = box_at(motion.back(corner(box)));
  moved.include(motion.back({box.bottom, box.right}));
  return overlap(box, moved);
}

// The shifts that, after a turn, leave the box overlapping itself.
Box overlapping_shifts(Box box, Turn turn) {
  Box image = box_at(turned(corner(box), turn));
  image.include(turned({box.bottom, box.right}, turn));
  return {box.top - image.bottom, box.left - image.right, box.bottom - image.top,
          box.right - image.left};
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
  std::array<float, kColors> bits{};
  for (Cell color : tally.colors()) bits[color] = std::log2(known / tally[color]) + 0.01f;
  return bits;
}

// The motions under which known cells agree, bar a share `tolerance` of them; strongest first.
std::vector<Motion> symmetries(const Grid& layer, std::span<const Turn> turns, float tolerance) {
  constexpr float kLeastEvidence = 4;
  constexpr std::size_t kMostKept = 64;
  require_searchable(layer);
  const auto bits = surprises(layer);
  std::vector<Motion> found;
  for (Turn turn : turns)
    for_each_motion(bounds(layer), turn, [&](Motion motion) {
      const Box area = domain(bounds(layer), motion);
      const Point across = turned({0, 1}, turn);
      int clashes = 0, pairs = 0;
      for (int row = area.top; row <= area.bottom; ++row) {
        Point p{row, area.left}, q = motion(p);
        for (; p.col <= area.right; ++p.col, q = q + across) {
          if (layer[p] == kNone || layer[q] == kNone || p == q) continue;
          ++pairs;
          if (layer[p] == layer[q])
            motion.evidence += bits[layer[p]];
          else if (motion.evidence -= 2;
                   ++clashes > tolerance * std::min(area.area(), 2 * pairs + 60))
            return;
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
  constexpr int kRadius = 3, kMostClashes = 2;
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
      const int clashes = known[i] - agreeing[i], score = agreeing[i] - 2 * clashes;
      if (clashes <= kMostClashes && score > best.first && centers[i] != kNone)
        best = {score, centers[i]};
    }
  }
  return best;
}

std::optional<Grid> repair(const Grid& damaged, Family family) {
  constexpr std::size_t kMostGuessed = 24;
  Grid layer = damaged;
  const auto motions =
      symmetries(layer, turns_of(family), family == Family::RoughMirrors ? 0.2f : 0);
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
  auto motions = symmetries(grid, turns_of(mirrors ? Family::Mirrors : Family::Shifts), 0.35f);
  if (motions.empty()) return {};
  std::erase_if(motions, [floor = motions[0].evidence / 2](const Motion& motion) {
    return motion.evidence < floor;
  });
  return generate(grid, [&](Point p) {
    Tally votes;
    votes.add(grid[p]);
    for (const Motion& motion : motions)
      votes.add(cell_or_none(grid, motion(p))), votes.add(cell_or_none(grid, motion.back(p)));
    return votes.commonest();
  });
}

enum class Group { Mirrors, LeftRight, UpDown, Rotations, All, Half, Best };

std::vector<Turn> members(Group group) {
  switch (group) {
    case Group::LeftRight:
      return {Turn::LeftRight};
    case Group::UpDown:
      return {Turn::UpDown};
    case Group::Half:
      return {Turn::Half};
    case Group::Mirrors:
      return {Turn::LeftRight, Turn::UpDown, Turn::Half};
    case Group::Rotations:
      return {Turn::Left, Turn::Right, Turn::Half};
    default:
      return {Turn::LeftRight, Turn::UpDown, Turn::Half,         Turn::Transpose,
              Turn::Left,      Turn::Right,  Turn::AntiTranspose};
  }
}

struct Completion {
  int score = 0;
  Point center;  // doubled
  std::vector<Turn> turns;
};

// For each shift that may follow a turn, how well it lays the ink on ink of the same colour.
class Agreement {
 public:
  Agreement(const Grid& image, std::span<const Point> ink, Turn turn)
      : turn_(turn), shifts_(overlapping_shifts(bounds(image), turn)) {
    const auto place = [&](Point p) { return p.row * shifts_.width() + p.col; };
    scores_.resize(shifts_.area());
    for (Point p : ink) {
      const int origin = place(turned(p, turn) + corner(shifts_));
      for (Point q : ink) scores_[place(q) - origin] += image[q] == image[p] ? 1 : -2;
    }
  }

  int about(Point center) const {
    const Point shift = turned_about(center, {}, turn_), at = shift - corner(shifts_);
    return shifts_.contains(shift) ? scores_[at.row * shifts_.width() + at.col] : 0;
  }

 private:
  Turn turn_;
  Box shifts_;
  std::vector<int> scores_;
};

// The centre about which the turns send most of the object's ink onto ink of the same colour.
Completion best_center(const Grid& image, std::vector<Turn> turns) {
  std::vector<Point> ink;
  for_each_point(bounds(image), [&](Point p) {
    if (image[p] != kNone) ink.push_back(p);
  });
  std::vector<Agreement> agreements;
  for (Turn turn : turns) agreements.emplace_back(image, ink, turn);
  const bool swaps_axes = std::ranges::max(turns) >= Turn::Transpose;
  const Point middle = double_center(bounds(image));
  Completion best{-1, middle, turns};
  int best_offset = 0;
  Box centers{0, 0, 2 * middle.row, 2 * middle.col};
  if (turns == std::vector{Turn::LeftRight}) centers.top = centers.bottom = middle.row;
  if (turns == std::vector{Turn::UpDown}) centers.left = centers.right = middle.col;
  for_each_point(centers, [&](Point center) {
    if (swaps_axes && (center.row + center.col) % 2) return;
    int score = 0;
    for (const Agreement& agreement : agreements) score += agreement.about(center);
    const int offset = std::abs(center.row - middle.row) + std::abs(center.col - middle.col);
    if (score > best.score || (score == best.score && offset < best_offset))
      best.score = score, best.center = center, best_offset = offset;
  });
  return best;
}

Grid complete_symmetry(const ObjectSet& things, Group group) {
  require_searchable(things.grid());
  Grid layer = empty_layer(things.grid());
  for (Member thing : things) {
    const Grid image = sprite(*things.scene, *thing);
    Completion best;
    if (group != Group::Best)
      best = best_center(image, members(group));
    else
      for (Turn turn : {Turn::LeftRight, Turn::UpDown, Turn::Transpose, Turn::AntiTranspose})
        if (Completion found = best_center(image, {turn}); found.score > best.score) best = found;
    const Point center = best.center + corner(thing->box) * 2;
    for (Turn turn : best.turns)
      draw_ink(layer, *things.scene, *thing,
               [&](Point p) { return turned_about(center, p, turn); });
  }
  return layer;
}

// Repeats the stretch between a line's first and last ink along the whole line.
Grid continue_rows(const Grid& grid, Cell background) {
  Grid layer = empty_layer(grid);
  for (int r = 0; r < grid.height(); ++r) {
    const Cell* row = grid.row(r);
    int first = 0, end = grid.width();
    while (first < end && row[first] == background) ++first;
    while (first < end && row[end - 1] == background) --end;
    if (end - first < 2) continue;
    int period = 1;
    while (!std::equal(row + first + period, row + end, row + first)) ++period;
    for (int c = 0; c < grid.width(); ++c)
      if (const Cell color = row[first + ((c - first) % period + period) % period];
          color != background)
        layer(r, c) = color;
  }
  return layer;
}

Grid continue_lines(const Grid& grid, bool columns, Cell background) {
  const Turn turn = columns ? Turn::Transpose : Turn::None;
  return turned(continue_rows(turned(grid, turn), background), turn);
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
                       "The same, where up to a fifth of the cells may disagree."}})},
       Type::Picture,
       3,
       "Fills a layer's gaps from the symmetries of the rest; None without any. At most 64 by 64.",
       {.uses = {{Sort::Intact, Sort::Repair, {kSubject, kEach}}}, .work = 800}},
      {"denoise",
       call<denoise>,
       {picture(),
        choice("by", {{"shifts", 0, "Repeats."}, {"mirrors", 1.3, "Mirrors and rotations."}})},
       Type::Picture,
       6,
       "Each cell outvoted by its images under near symmetries; None without any. At most 64 by "
       "64.",
       {.uses = {{Sort::Root, Sort::Repair, {kSubject, kEach}}}, .work = 1600}},
      {"complete_symmetry",
       call<complete_symmetry>,
       {object_set(),
        choice("group",
               {{"mirrors", 0, "Both mirror images and the half turn."},
                {"left_right", 1.3, "The left-right mirror image."},
                {"up_down", 2.1, "The up-down mirror image."},
                {"rotations", 2.6, "The three rotations."},
                {"all", 3, "Every mirror image and rotation."},
                {"half", 3.4, "The half turn."},
                {"best", 3.6, "The one mirror image, straight or diagonal, that agrees best."}})},
       Type::Layer,
       4,
       "Each object's images about the centre that suits it best. At most 64 by 64.",
       {.uses = {{Sort::Figure, Sort::Drawing, {apart_or_united(), kEach}}}, .work = 86}},
      {"continue_lines",
       call<continue_lines>,
       {picture(), choice("lines", {{"rows", 0, "Each row."}, {"columns", 1.3, "Each column."}}),
        background_color()},
       Type::Layer,
       6,
       "The pattern of each row or column, repeated along all of it.",
       {.uses = {{Sort::Root, Sort::Overlay, {kSubject, kEach, Sort::Background}}}, .work = 15}},
  };
}

}  // namespace arcfast
