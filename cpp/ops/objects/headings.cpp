// Gives objects the headings that moves and rays follow.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Aim {
  Straight,
  Diagonal,
  Horizontal,
  Vertical,
  Up,
  Down,
  Left,
  Right,
  UpLeft,
  DownRight,
  UpRight,
  DownLeft,
  All,
  Marker,
  FromMarker,
  Light,
  Heavy,
  Lengthwise,
  Crosswise,
  Inward,
  Outward,
  Opening,
  Falling,
  Rising,
  Axis,
  Pointed,
  Free,
  FromContact
};

constexpr Headings kVertical = 0b11, kHorizontal = 0b11 << 2, kFalling = 0b11 << 4,
                   kRising = 0b11 << 6;

// From the centre of the object's box to the mean of its cells that pass `counts`.
Point offset_of(const Object& object, auto counts) {
  std::int64_t row = 0, col = 0;
  for (Point p : object.cells) {
    const Point offset = p * 2 - double_center(object.box);
    if (!counts(p)) continue;
    row += offset.row;
    col += offset.col;
  }
  // Twice as far along one axis as along the other counts as straight.
  if (std::abs(row) > 2 * std::abs(col)) col = 0;
  if (std::abs(col) > 2 * std::abs(row)) row = 0;
  return {(row > 0) - (row < 0), (col > 0) - (col < 0)};
}

Point nearest_edge(Box grid, Box box) {
  const std::array room{box.top, grid.bottom - box.bottom, box.left, grid.right - box.right};
  // An object that lies along an edge touches the two at its ends as well.
  const bool wide = box.width() > box.height();
  int best = wide ? 0 : 2;
  for (int i : wide ? std::array{0, 1, 2, 3} : std::array{2, 3, 0, 1})
    if (room[i] < room[best]) best = i;
  return kSteps[best];
}

// The sides of the box that the object leaves most open.
Headings openings(const Object& object) {
  const Box box = object.box;
  std::array missing{box.width(), box.width(), box.height(), box.height()};
  for (Point p : object.cells)
    for (int i = 0; i < 4; ++i) missing[i] -= !box.contains(p + kSteps[i]);
  Headings result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (missing[i] > 0 && missing[i] == std::ranges::max(missing)) << i;
  return result;
}

// Both ways along the line, straight or diagonal, on which the object's cells lie closest together.
Headings axis_of(const Object& object) {
  std::array<int, 4> widths;
  for (int i = 0; i < 4; ++i) {
    const Point step = kSteps[2 * i];
    const auto aside = [&](Point p) { return p.row * step.col - p.col * step.row; };
    const auto [low, high] = std::ranges::minmax(object.cells, {}, aside);
    widths[i] = aside(high) - aside(low);
  }
  const auto narrowest = std::ranges::min_element(widths);
  return std::ranges::count(widths, *narrowest) > 1 ? 0 : 0b11 << 2 * (narrowest - widths.begin());
}

// The one straight heading with the highest score, or none if several have it.
Headings best_straight(auto score) {
  std::array<int, 4> scores;
  std::ranges::transform(kStraightSteps, scores.begin(), score);
  const auto best = std::ranges::max_element(scores);
  return std::ranges::count(scores, *best) > 1 ? 0 : 1 << (best - scores.begin());
}

int count_tips(const Object& object, Point step) {
  int tips = 0;
  for_each_tip(object, step, [&](Point) { ++tips; });
  return tips;
}

// How far the object's tips could go before the first of them met ink or the edge.
int room_ahead(const Scene& scene, const Object& object, Point step) {
  int room = kMaxSide;
  for_each_tip(object, step, [&](Point p) {
    int run = 0;
    while (run < room && cell_or_none(scene.grid, p + step * (run + 1)) == scene.background) ++run;
    room = run;
  });
  return room;
}

int count_contacts(const Scene& scene, const Object& object, Point step) {
  return int(std::ranges::count_if(object.cells, [&](Point p) {
    return scene.owner(p + step) != object.index &&
           cell_or_none(scene.grid, p + step) != scene.background;
  }));
}

Headings headings(const Scene& scene, const Object& object, Aim aim) {
  const auto marker = [&] {
    return offset_of(object, [&](Point p) { return scene.grid[p] == object.minor_color; });
  };
  const auto weight = [&] {
    return offset_of(object, [&](Point p) { return scene.is_ink(object, p); });
  };
  const int wider = object.box.width() - object.box.height();
  switch (aim) {
    case Aim::Straight:
      return kVertical | kHorizontal;
    case Aim::Diagonal:
      return kFalling | kRising;
    case Aim::Horizontal:
      return kHorizontal;
    case Aim::Vertical:
      return kVertical;
    case Aim::All:
      return kVertical | kHorizontal | kFalling | kRising;
    case Aim::Marker:
      return heading_of(marker());
    case Aim::FromMarker:
      return heading_of(marker() * -1);
    case Aim::Light:
      return heading_of(weight() * -1);
    case Aim::Heavy:
      return heading_of(weight());
    case Aim::Lengthwise:
      return wider > 0 ? kHorizontal : wider < 0 ? kVertical : 0;
    case Aim::Crosswise:
      return wider > 0 ? kVertical : wider < 0 ? kHorizontal : 0;
    case Aim::Inward:
      return heading_of(nearest_edge(bounds(scene.grid), object.box) * -1);
    case Aim::Outward:
      return heading_of(nearest_edge(bounds(scene.grid), object.box));
    case Aim::Opening:
      return openings(object);
    case Aim::Falling:
      return kFalling;
    case Aim::Rising:
      return kRising;
    case Aim::Axis:
      return axis_of(object);
    case Aim::Pointed:
      return best_straight(
          [&](Point step) { return count_tips(object, step * -1) - count_tips(object, step); });
    case Aim::Free:
      return best_straight([&](Point step) { return room_ahead(scene, object, step); });
    case Aim::FromContact:
      return best_straight([&](Point step) { return count_contacts(scene, object, step * -1); });
    default:
      assert(aim >= Aim::Up && aim <= Aim::DownLeft);
      return 1 << (int(aim) - int(Aim::Up));
  }
}

Objects aim(const ObjectSet& things, Aim heading) {
  std::vector<Member> aimed = things.members;
  for (Member& thing : aimed) thing.headings = headings(*things.scene, *thing, heading);
  return things.with(std::move(aimed));
}

}  // namespace

Section heading_operations() {
  return {
      {"aim",
       call<aim>,
       {object_set(),
        choice(
            "heading",
            {{"straight", 0, "Up, down, left and right."},
             {"diagonal", 1.3, "The four diagonals."},
             {"horizontal", 2.1, "Left and right."},
             {"vertical", 2.6, "Up and down."},
             {"up", 3, "Up."},
             {"down", 3.4, "Down."},
             {"left", 3.6, "Left."},
             {"right", 3.9, "Right."},
             {"up_left", 4.1, "Up and left."},
             {"down_right", 4.3, "Down and right."},
             {"up_right", 4.5, "Up and right."},
             {"down_left", 4.7, "Down and left."},
             {"all", 4.8, "All eight ways."},
             {"marker", 4.9, "From its centre to its minor colour."},
             {"from_marker", 5.1, "The opposite of `marker`."},
             {"light", 5.2, "Away from the side that has most of its ink."},
             {"heavy", 5.3, "To the side that has most of its ink."},
             {"lengthwise", 5.4, "Both ways along its longer side."},
             {"crosswise", 5.5, "Both ways along its shorter side."},
             {"inward", 5.6, "Away from the grid's nearest edge."},
             {"outward", 5.7, "To the grid's nearest edge."},
             {"opening", 5.8, "Through the sides of its box that it leaves most open."},
             {"falling", 5.9, "Both ways along the diagonal from the top left."},
             {"rising", 6, "Both ways along the diagonal from the bottom left."},
             {"axis", 5.4, "Both ways along the line, straight or diagonal, that it lies on."},
             {"pointed", 5.4, "From its blunt end to its pointed one."},
             {"free", 5.8, "The way in which it has most room."},
             {"from_contact", 5.6, "Away from the side on which it touches most ink or edge."}})},
       Type::Objects,
       0.5,
       "The objects with headings, which are fixed or read from each object, for moves and rays to "
       "follow.",
       {.uses = {{Sort::Anchor, Sort::Aimed, {kSubject, kEach}},
                 {Sort::ColorCells,
                  Sort::Grains,
                  {made_by("select", {segmented("cells"), kSubject}),
                   one_of({"down", "up", "left", "right"})}}},
        .work = 1}},
  };
}

}  // namespace arcfast
