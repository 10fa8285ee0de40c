// Pieces that go where they fit: into holes and notches, or against each other.
#include <cmath>

#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Turning { Exact, Rotated, Turned };

// A piece in one turn.
struct Pose {
  Grid image;
  std::vector<Point> ink;
};

// The distinct ones, in the order of `Turn`.
std::vector<Pose> poses_of(const Scene& scene, const Object& piece, Turning turning) {
  const Grid image = sprite(scene, piece);
  std::vector<Pose> poses;
  for (int i = 0; i < (turning == Turning::Exact ? 1 : kTurns); ++i) {
    const Turn turn = Turn(i);
    const bool rotation =
        turn == Turn::None || turn == Turn::Half || turn == Turn::Left || turn == Turn::Right;
    if (turning == Turning::Rotated && !rotation) continue;
    Pose pose{turned(image, turn), {}};
    if (std::ranges::count(poses, pose.image, &Pose::image)) continue;
    for_each_point(bounds(pose.image), [&](Point p) {
      if (pose.image[p] != kNone) pose.ink.push_back(p);
    });
    poses.push_back(std::move(pose));
  }
  return poses;
}

int perimeter(const Pose& pose) {
  assert(!pose.ink.empty());
  int sides = 0;
  for (Point p : pose.ink)
    for (Point step : kStraightSteps) sides += cell_or_none(pose.image, p + step) == kNone;
  return sides;
}

struct Placement {
  const Pose* pose = nullptr;
  Point at;
  int contact = 0;  // sides against a wall, or marks that meet their like
};

// Below any total of contacts, even summed over every cell of the largest piece.
constexpr int kBlocked = -(1 << 16);

// `touch` holds the walls beside each open cell. Of equal placements it gives the first.
Placement best_placement(std::span<const Pose> poses, const Raster<int>& touch) {
  Placement best;
  std::vector<int> totals;
  for (const Pose& pose : poses) {
    const int rows = touch.height() - pose.image.height(),
              columns = touch.width() - pose.image.width();
    if (rows < 0 || columns < 0) continue;
    totals.assign(rows * touch.width() + columns + 1, 0);
    for (Point p : pose.ink)
      std::transform(totals.begin(), totals.end(), touch.row(p.row) + p.col, totals.begin(),
                     std::plus{});
    for (int row = 0; row <= rows; ++row)
      for (int col = 0; col <= columns; ++col)
        if (const int contact = totals[row * touch.width() + col]; contact > best.contact)
          best = {&pose, {row, col}, contact};
  }
  return best;
}

// Each piece that is placed may send all the others looking again.
constexpr int kMostDocked = 100;

Grid dock(const ObjectSet& pieces, const Grid& where, Turning turning) {
  require_same_shape(pieces.grid(), where);
  if (pieces.size() > kMostDocked) throw std::invalid_argument("at most 100 pieces can be docked");
  const Grid lifted = per_object(pieces, [](const Object&) { return 0; });
  Raster<int> touch(where.height(), where.width(), kBlocked);
  for_each_point(bounds(where), [&](Point p) {
    if (!where[p] || lifted[p] != kNone) return;
    touch[p] = 0;
    for (Point step : kStraightSteps)
      touch[p] += where.contains(p + step) && !where[p + step] && lifted[p + step] == kNone;
  });

  struct Waiting {
    std::vector<Pose> poses;
    int sides;
    Placement placement;
  };
  std::vector<Waiting> waiting;
  for (Member piece : pieces) {
    Waiting& added = waiting.emplace_back(Waiting{poses_of(*pieces.scene, *piece, turning), 0, {}});
    added.sides = perimeter(added.poses[0]);
    added.placement = best_placement(added.poses, touch);
  }
  Grid layer = empty_layer(where);
  while (!waiting.empty()) {
    // The piece with the largest share of its outline against walls, and of equals the larger.
    const auto next = std::ranges::max_element(waiting, [](const Waiting& a, const Waiting& b) {
      return std::pair{a.placement.contact * b.sides, a.sides} <
             std::pair{b.placement.contact * a.sides, b.sides};
    });
    const Placement placement = next->placement;
    // With no more than a quarter of its outline against walls, it only brushes one.
    if (4 * placement.contact <= next->sides) break;
    paste(layer, placement.pose->image, placement.at);
    for (Point p : placement.pose->ink) touch[placement.at + p] = kBlocked;
    waiting.erase(next);
    for (Waiting& other : waiting)
      if (other.placement.pose && std::ranges::any_of(other.placement.pose->ink, [&](Point p) {
            return touch[other.placement.at + p] < 0;
          }))
        other.placement = best_placement(other.poses, touch);
  }
  return layer;
}

enum class Joint { Rectangle, Overlap, Beside };

// Pieces laid out from the largest, which keeps its turn.
class Assembly {
 public:
  Assembly(const ObjectSet& pieces, Turning turning) {
    std::vector<Member> order = pieces.members;
    std::ranges::stable_sort(order, std::greater{}, [](Member piece) { return piece->ink_cells; });
    Tally colors;
    for (Member piece : order) {
      poses_.push_back(poses_of(*pieces.scene, *piece, poses_.empty() ? Turning::Exact : turning));
      for (Cell color : piece->ink.colors()) colors.add(color, piece->ink[color]);
      cells_ += piece->ink_cells;
    }
    body_ = colors.commonest();
    laid_.resize(order.size());
  }

  // Nothing if the pieces cannot all be joined.
  std::optional<Grid> join(Joint joint) {
    if (!(joint == Joint::Rectangle ? tile() : chain(joint))) return {};
    std::optional<Box> box;
    for (const Placement& placement : laid_)
      for (Point p : placement.pose->ink)
        box = joined(box.value_or(box_at(placement.at + p)), box_at(placement.at + p));
    Grid result(box->height(), box->width(), kNone);
    for (const Placement& placement : laid_)
      paste(result, placement.pose->image, placement.at - corner(*box));
    return result;
  }

 private:
  // Tries the squarest rectangle first, and of two alike the wider.
  bool tile() {
    for (int short_side = int(std::sqrt(cells_)); short_side > 0; --short_side) {
      if (cells_ % short_side) continue;
      for (bool wide : {true, false}) {
        const int long_side = cells_ / short_side;
        if (long_side > kMaxSide) return false;
        Grid taken(wide ? short_side : long_side, wide ? long_side : short_side, 0);
        if (fill_from(taken, 0)) return true;
      }
    }
    return false;
  }

  bool fill_from(Grid& taken, int first) {
    while (first < taken.size() && taken[first]) ++first;
    if (first == taken.size()) return true;
    const Point gap{first / taken.width(), first % taken.width()};
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      if (laid_[i].pose) continue;
      for (const Pose& pose : poses_[i]) {
        const Point at = gap - pose.ink[0];
        if (--tries_ < 0) return false;
        if (!std::ranges::all_of(pose.ink,
                                 [&](Point p) { return cell_or_none(taken, at + p) == 0; }))
          continue;
        for (Point p : pose.ink) taken[at + p] = 1;
        laid_[i] = {&pose, at};
        if (fill_from(taken, first)) return true;
        laid_[i] = {};
        for (Point p : pose.ink) taken[at + p] = 0;
      }
    }
    return false;
  }

  // Adds the piece that meets most marks of its own colours, until all are laid.
  bool chain(Joint joint) {
    lay(0, {&poses_[0][0], {}});
    const std::array<Point, 1> together{};
    const std::span<const Point> reach = joint == Joint::Overlap ? together : kStraightSteps;
    for (std::size_t count = 1; count < laid_.size(); ++count) {
      Placement best;
      std::size_t chosen = 0;
      for (std::size_t i = 0; i < laid_.size(); ++i)
        for (const Pose& pose : laid_[i].pose ? std::span<const Pose>{} : poses_[i])
          for (Point own : pose.ink)
            for (auto [mark, color] : marks_)
              for (Point step : color == pose.image[own] ? reach : reach.first(0)) {
                if (--tries_ < 0) return false;
                const Point at = mark + step - own;
                if (const int met = marks_met(pose, at, reach); met > best.contact) {
                  best = {&pose, at, met};
                  chosen = i;
                }
              }
      if (!best.pose) return false;
      lay(chosen, best);
    }
    return true;
  }

  Cell laid_at(Point p) const {
    for (const Placement& placement : laid_)
      if (const Cell color =
              placement.pose ? cell_or_none(placement.pose->image, p - placement.at) : kNone;
          color != kNone)
        return color;
    return kNone;
  }

  // 0 where the piece collides: with anything, or, where pieces may overlap, with another colour.
  int marks_met(const Pose& pose, Point at, std::span<const Point> reach) const {
    int met = 0;
    for (Point p : pose.ink) {
      const Cell color = pose.image[p], under = laid_at(at + p);
      if (under != kNone && (reach.size() > 1 || under != color)) return 0;
      if (color != body_)
        for (Point step : reach) met += laid_at(at + p + step) == color;
    }
    return met;
  }

  void lay(std::size_t piece, Placement placement) {
    assert(placement.pose && !laid_[piece].pose);
    laid_[piece] = placement;
    for (Point p : placement.pose->ink)
      if (placement.pose->image[p] != body_)
        marks_.emplace_back(placement.at + p, placement.pose->image[p]);
  }

  std::vector<std::vector<Pose>> poses_;
  std::vector<Placement> laid_;
  std::vector<std::pair<Point, Cell>> marks_;  // laid cells of any colour but the body's
  Cell body_;                                  // the pieces' commonest colour
  int cells_ = 0;
  int tries_ = 3000;  // placements left to try: enough for a puzzle that a person would set
};

std::optional<Grid> assemble(const ObjectSet& pieces, Joint joint, Turning turning) {
  constexpr int kMostPieces = 12;  // the ways to join them grow factorially
  if (pieces.size() < 2 || pieces.size() > kMostPieces) return {};
  const auto whole = Assembly(pieces, turning).join(joint);
  if (!whole) return {};
  return opaque(*whole, pieces.background());
}

}  // namespace

Section fitting_operations() {
  const Parameter pieces = object_set("pieces");
  const Parameter match =
      defaulting(choice("match", {{"exact", 0, "As it is."},
                                  {"rotated", 1.6, "In any of the four rotations."},
                                  {"turned", 2.1, "In any of the eight turns."}}),
                 0);
  const Parameter joint = choice(
      "joint", {{"rectangle", 0, "So that they fill a rectangle, the squarest that they can."},
                {"overlap", 1.3, "With marks of one colour on each other."},
                {"beside", 2.1, "With marks of one colour side by side."}});
  return {
      {"dock",
       call<dock>,
       {pieces, {"where", Type::Mask}, match},
       Type::Layer,
       3,
       "Each piece moved to the place in the mask where most of its outline meets the mask's "
       "border, the best fit first. At most 100 pieces.",
       {.uses = {{Sort::Model, Sort::Drawing, {kSubject, outside(Sort::Ink), kEach}},
                 {Sort::Model, Sort::Drawing, {kSubject, from(Sort::ColorCells, 3), kEach}}},
        .work = 30}},
      {"assemble",
       call<assemble>,
       {pieces, joint, match},
       Type::Picture,
       4,
       "From 2 to 12 pieces joined into one picture; None if they do not join. A mark is a cell "
       "that is not of their commonest colour.",
       {.uses = {{Sort::Selection, Sort::Canvas, {kSubject, kEach, kEach}}}, .work = 40}},
  };
}

}  // namespace arcfast
