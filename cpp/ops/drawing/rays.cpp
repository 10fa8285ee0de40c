// Lines that leave objects along their headings.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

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
  assert(step.row && step.col);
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
    int n = 0;
    for (Point p = start + step; grid.contains(p) && p != end; p = p + step)
      if (const Cell drawn = color_at(++n); drawn != kNone && scene.owners[p] != object.index)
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
  // A ray may circle for ever, so it gets one turn for each cell of the perimeter.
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
    const auto from = [&](Point p) { cast(layer, scene, object, p, step, stop); };
    if (origin == Origin::Center) return from(halved(double_center(object.box)));
    if (origin == Origin::Tip) return for_each_tip(object, step, from);
    for (Point p : object.cells)
      if (origin == Origin::Front ? scene.owner(p + step) != object.index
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

Section ray_operations() {
  return {
      {"rays",
       call<rays>,
       {object_set(),
        choice("stop",
               {{"edge", 0, "It runs over everything, to the grid's edge."},
                {"obstacle", 1.3, "It stops before ink."},
                {"reached", 2.1, "Like `obstacle`, but it is drawn only if it meets ink."},
                {"struck", 2.6, "Only the cell of ink that it meets is drawn."},
                {"last", 3, "Only its last free cell is drawn."},
                {"bounce", 3.4, "A diagonal ray rebounds from ink and edges."},
                {"turn_left", 3.6, "It turns left at ink."},
                {"turn_right", 3.9, "It turns right at ink."},
                {"dotted", 4.1, "Every second cell is drawn."},
                {"pattern", 4.3, "It repeats the colours that lie behind it in the object's box."},
                {"once", 4.5, "It is one cell long."}}),
        defaulting(choice("origin", {{"tip", 0, "The cells that lie furthest along the heading."},
                                     {"front", 1.3, "Every cell that faces the heading."},
                                     {"center", 2.1, "The centre of the box."},
                                     {"marker", 2.6, "The cells of the minor colour."}}),
                   0)},
       Type::Layer,
       2,
       "Lines from the objects along their headings, in the colour of the cell they leave.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach}},
                 {Sort::Aimed,
                  Sort::Drawing,
                  {kSubject, one_of({"edge", "obstacle", "reached"}),
                   one_of({"front", "center", "marker"})}}},
        .work = 7}},
      {"link",
       call<link>,
       {object_set(),
        choice("style",
               {{"same_color", 0, "Over background, between cells of one colour."},
                {"any", 1.3, "Over background, between any cells."},
                {"midpoint", 2.1, "Only the cell halfway."},
                {"halves", 2.6, "Each end draws up to the middle."},
                {"through", 3, "Over anything, between cells of one colour."},
                {"different", 3.4, "Over background, between cells of different colours."}})},
       Type::Layer,
       2,
       "Lines between cells of the objects that face each other along their headings.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach}}}, .work = 11}},
  };
}

}  // namespace arcfast
