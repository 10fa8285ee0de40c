// Giving objects headings, and moving or copying them along those.
#include <climits>

#include "ops/objects.hpp"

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
  Rising
};

constexpr Headings kVertical = 0b0011, kHorizontal = 0b1100;

// From the centre of the object's box to the mean of its cells that pass `counts`.
Point offset_of(const Object& object, auto counts) {
  std::int64_t row = 0, col = 0;
  for (Point p : object.cells) {
    const Point offset = p * 2 - double_center(object.box);
    if (counts(p)) row += offset.row, col += offset.col;
  }
  if (std::abs(row) > 2 * std::abs(col)) col = 0;
  if (std::abs(col) > 2 * std::abs(row)) row = 0;
  return {(row > 0) - (row < 0), (col > 0) - (col < 0)};
}

Point nearest_edge(Box grid, Box box) {
  const std::array room{box.top, grid.bottom - box.bottom, box.left, grid.right - box.right};
  // An object that lies along an edge touches the two at its ends as well.
  const bool wide = box.width() > box.height();
  int best = wide ? 0 : 2;
  for (int i = 0; i < 4; ++i)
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
      return 0xf0;
    case Aim::Horizontal:
      return kHorizontal;
    case Aim::Vertical:
      return kVertical;
    case Aim::All:
      return 0xff;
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
      return 0x30;
    case Aim::Rising:
      return 0xc0;
    default:
      return 1 << (int(aim) - int(Aim::Up));
  }
}

Objects aim(const ObjectSet& things, Aim heading) {
  std::vector<Member> aimed = things.members;
  for (Member& thing : aimed) thing.headings = headings(*things.scene, *thing, heading);
  return things.with(std::move(aimed));
}

// Calls `act(layer, object, step)` for each heading of each object.
Grid along_headings(const ObjectSet& things, auto act) {
  Grid layer = empty_layer(things.grid());
  for (Member thing : things)
    for_each_heading(thing, [&](Point step) { act(layer, *thing, step); });
  return layer;
}

void draw_moved(Grid& layer, const ObjectSet& things, const Object& object, Point by) {
  draw_ink(layer, *things.scene, object, [&](Point p) { return p + by; });
}

Point stride(Box box, Point step, int spacing) {
  return {step.row * (box.height() + spacing), step.col * (box.width() + spacing)};
}

Grid advance(const ObjectSet& things, int steps) {
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    draw_moved(layer, things, object, step * steps);
  });
}

Grid advance_by(const ObjectSet& things, const Grid& steps) {
  require_same_shape(things.grid(), steps);
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    if (const Cell n = steps[object.cells[0]]; n != kNone)
      draw_moved(layer, things, object, step * n);
  });
}

Grid smear(const ObjectSet& things, const Grid& steps) {
  require_same_shape(things.grid(), steps);
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    const Cell n = steps[object.cells[0]];
    for (int i = n == kNone ? 0 : std::min<int>(n, steps_across(layer, step)); i > 0; --i)
      draw_moved(layer, things, object, step * i);
  });
}

Grid repeat(const ObjectSet& things, int spacing, bool once) {
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    const Point by = stride(object.box, step, spacing);
    if (sign(by) != step) return;
    for (int i = 1; i <= (once ? 1 : steps_across(layer, by)); ++i)
      draw_moved(layer, things, object, by * i);
  });
}

Grid unfold(const ObjectSet& things, int spacing) {
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    const Point center = double_center(object.box), by = stride(object.box, step, spacing);
    draw_ink(layer, *things.scene, object, [&](Point p) {
      return Point{step.row ? center.row - p.row : p.row, step.col ? center.col - p.col : p.col} +
             by;
    });
  });
}

enum class Until { Contact, Edge, Overlap, Beyond };

Grid slide(const ObjectSet& things, Until until) {
  const Grid& grid = things.grid();
  Grid solid = map_cells(grid, [&](Cell color) { return color != things.background(); });
  std::vector<std::pair<const Object*, Point>> movers;
  for (Member thing : things)
    for_each_heading(thing, [&](Point step) {
      movers.emplace_back(&*thing, step);
      for (Point p : thing->cells) solid[p] = 0;
    });
  // Those in front go first, so that the rest pile up behind them.
  std::ranges::stable_sort(movers, std::greater{}, [](const auto& mover) {
    const Point center = double_center(mover.first->box);
    return center.row * mover.second.row + center.col * mover.second.col;
  });

  Grid layer = empty_layer(grid);
  for (const auto& mover : movers) {
    const Object& object = *mover.first;
    const Point step = mover.second;
    Point by;
    const auto collides = [&](Point offset) {
      return std::ranges::any_of(object.cells, [&](Point p) { return solid[p + offset]; });
    };
    const auto go_while = [&](auto allowed) {
      const Point far{object.box.bottom, object.box.right};
      while (grid.contains(corner(object.box) + by + step) && grid.contains(far + by + step) &&
             allowed())
        by = by + step;
    };
    if (until == Until::Edge)
      go_while([] { return true; });
    else
      go_while([&] { return !collides(until == Until::Contact ? by + step : by); });
    if (until == Until::Beyond) go_while([&] { return collides(by); });
    draw_moved(layer, things, object, by);
    if (until == Until::Contact)
      for (Point p : object.cells) solid[p + by] = 1;
  }
  return layer;
}

enum class Stop {
  Edge,
  Obstacle,
  Reached,
  Struck,
  Last,
  Bounce,
  TurnLeft,
  TurnRight,
  Dotted,
  Pattern,
  Once
};
enum class Origin { Tip, Front, Center, Marker };

// The new direction of a diagonal ray that cannot go on from `p`.
Point rebound(Point p, Point step, auto free) {
  const bool row_blocked = !free(p + Point{step.row, 0}),
             col_blocked = !free(p + Point{0, step.col});
  if (row_blocked == col_blocked) return {};
  return row_blocked ? Point{-step.row, step.col} : Point{step.row, -step.col};
}

void cast(Grid& layer, const Scene& scene, const Object& object, Point start, Point step,
          Stop stop) {
  const Grid& grid = scene.grid;
  const Cell color = grid[start] == scene.background ? object.color : grid[start];
  const auto free = [&](Point p) {
    return grid.contains(p) && (grid[p] == scene.background || scene.owners[p] == object.index);
  };
  const auto line = [&](Point end, auto color_at) {
    int n = 1;
    for (Point p = start + step; grid.contains(p) && p != end; p = p + step, ++n)
      if (const Cell drawn = color_at(n); drawn != kNone && scene.owners[p] != object.index)
        layer[p] = drawn;
  };
  if (stop == Stop::Edge) return line(start, [&](int) { return color; });
  if (stop == Stop::Once) return line(start + step * 2, [&](int) { return color; });
  if (stop == Stop::Dotted) return line(start, [&](int n) { return n % 2 ? kNone : color; });
  if (stop == Stop::Pattern) {
    int length = 1;
    while (object.box.contains(start - step * length)) ++length;
    return line(start,
                [&](int n) { return grid[start - step * ((length - n % length) % length)]; });
  }

  Point p = start;
  if (stop <= Stop::Last) {
    while (free(p + step)) p = p + step;
    if (stop == Stop::Struck)
      plot(layer, p + step, color);
    else if (stop == Stop::Last)
      layer[p] = color;
    else if (stop == Stop::Obstacle || grid.contains(p + step))
      line(p + step, [&](int) { return color; });
    return;
  }
  if (!free(p + step)) return;
  for (int turns = 0; turns < 2 * (grid.height() + grid.width()); ++turns) {
    while (free(p + step)) layer[p = p + step] = color;
    if (stop == Stop::Bounce)
      step = step.row && step.col ? rebound(p, step, free) : Point{};
    else
      step = grid.contains(p + step)
                 ? turned(step, stop == Stop::TurnLeft ? Turn::Left : Turn::Right)
                 : Point{};
    if (step == Point{}) return;
  }
}

Grid rays(const ObjectSet& things, Stop stop, Origin origin) {
  const Scene& scene = *things.scene;
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    const auto reach = [&](Point p) { return p.row * step.row + p.col * step.col; };
    const auto from = [&](Point p) { cast(layer, scene, object, p, step, stop); };
    if (origin == Origin::Center) return from(halved(double_center(object.box)));
    int furthest = INT_MIN;
    for (Point p : object.cells) furthest = std::max(furthest, reach(p));
    for (Point p : object.cells)
      if (origin == Origin::Tip     ? reach(p) == furthest
          : origin == Origin::Front ? scene.owner(p + step) != object.index
                                    : scene.grid[p] == object.minor_color)
        from(p);
  });
}

enum class Link { SameColor, Any, Midpoint, Halves, Through, Different };

Grid link(const ObjectSet& things, Link style) {
  const Grid& grid = things.grid();
  const Grid present = per_object(things, [](const Object&) { return 0; });
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    for (Point start : object.cells) {
      const Cell color = grid[start];
      const auto passes = [&](Point p) {
        return style == Link::Through ? present[p] == kNone || grid[p] != color
                                      : grid[p] == things.background();
      };
      int length = 1;
      while (grid.contains(start + step * length) && passes(start + step * length)) ++length;
      const Point end = start + step * length;
      if (cell_or_none(present, end) == kNone) continue;
      if (style == Link::SameColor && grid[end] != color) continue;
      if (style == Link::Different && grid[end] == color) continue;
      for (int i = 1; i < length; ++i)
        if (style == Link::Midpoint ? 2 * i == length : style != Link::Halves || 2 * i < length)
          layer[start + step * i] = color;
    }
  });
}

}  // namespace

Section motion_operations() {
  return {
      {"aim",
       call<aim>,
       {object_set(),
        choice("heading",
               {"straight",  "diagonal", "horizontal",  "vertical",   "up",       "down",
                "left",      "right",    "up_left",     "down_right", "up_right", "down_left",
                "all",       "marker",   "from_marker", "light",      "heavy",    "lengthwise",
                "crosswise", "inward",   "outward",     "opening",    "falling",  "rising"})},
       Type::Objects,
       0.5,
       "The objects with headings, fixed or read from each one, for moves and rays to follow."},
      {"advance",
       call<advance>,
       {object_set(), integer("steps", 1, 4)},
       Type::Layer,
       2,
       "The objects moved along their headings."},
      {"advance_by",
       call<advance_by>,
       {object_set(), {"steps", Type::Measure}},
       Type::Layer,
       3,
       "The objects moved along their headings, each by the value at its first cell."},
      {"smear",
       call<smear>,
       {object_set(), {"steps", Type::Measure}},
       Type::Layer,
       3,
       "The trail of each object along its headings, as long as the value at its first cell."},
      {"repeat",
       call<repeat>,
       {object_set(), integer("spacing", -1, 1), choice("times", {"forever", "once"})},
       Type::Layer,
       3,
       "Copies of each object, in a row along its headings."},
      {"unfold",
       call<unfold>,
       {object_set(), integer("spacing", -1, 1)},
       Type::Layer,
       3,
       "The mirror image of each object, beside it along its headings."},
      {"slide",
       call<slide>,
       {object_set(), choice("until", {"contact", "edge", "overlap", "beyond"})},
       Type::Layer,
       2.5,
       "The objects slid along their headings, the foremost first."},
      {"rays",
       call<rays>,
       {object_set(),
        choice("stop", {"edge", "obstacle", "reached", "struck", "last", "bounce", "turn_left",
                        "turn_right", "dotted", "pattern", "once"}),
        defaulting(choice("origin", {"tip", "front", "center", "marker"}), std::int64_t{0})},
       Type::Layer,
       2,
       "Lines from the objects along their headings, in the colour of the cell they leave."},
      {"link",
       call<link>,
       {object_set(),
        choice("style", {"same_color", "any", "midpoint", "halves", "through", "different"})},
       Type::Layer,
       2,
       "Lines between cells of the objects that face each other along their headings."},
  };
}

}  // namespace arcfast
