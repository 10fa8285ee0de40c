// Completing an object by its own symmetry, and a line by its own period.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"
#include "ops/common/shifts.hpp"

namespace arcfast {
namespace {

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
    constexpr int kMatch = 1, kClash = -2;  // a centre needs two matches for each clash
    const auto place = [&](Point p) { return p.row * shifts_.width() + p.col; };
    scores_.resize(shifts_.area());
    for (Point p : ink) {
      const int origin = place(turned(p, turn) + corner(shifts_));
      for (Point q : ink) scores_[place(q) - origin] += image[q] == image[p] ? kMatch : kClash;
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
  assert(!turns.empty());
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
    const int offset = manhattan(center - middle);
    if (score > best.score || (score == best.score && offset < best_offset)) {
      best.score = score;
      best.center = center;
      best_offset = offset;
    }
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
      if (const Cell color = row[first + wrapped(c - first, period)]; color != background)
        layer(r, c) = color;
  }
  return layer;
}

Grid continue_lines(const Grid& grid, bool columns, Cell background) {
  const Turn turn = columns ? Turn::Transpose : Turn::None;
  return turned(continue_rows(turned(grid, turn), background), turn);
}

}  // namespace

Section completion_operations() {
  return {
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
       "Each object's mirror images or rotations, about the centre at which they agree with it "
       "best. At most 64 by 64.",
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
