// Figures whose lengths, gaps or sizes change from one part to the next.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"
#include "ops/drawing/strokes.hpp"

namespace arcfast {
namespace {

enum class Growth { Cone, Gaps, Stairs, StairsAcross, SpiralRight, SpiralLeft, Sizes };

// Calls `draw(start, step, length)` for legs of the lengths that `length(n)` gives, each along
// `way(n)`, until one starts so far away that no later one can reach the grid.
void for_each_leg(const Grid& grid, Point start, auto way, auto length, auto draw) {
  const int reach = grid.height() + grid.width();
  Point p = start;
  for (int leg = 0; chebyshev(p - start) <= reach; ++leg) {
    draw(p, way(leg), length(leg));
    p = p + way(leg) * length(leg);
  }
}

void draw_spiral(Strokes& strokes, const Object& object, Point step, Turn turn, int unit) {
  const Point side = turned(step, turn);
  const std::array ways{step, side, step * -1, side * -1};
  for_each_leg(
      strokes.layer(), halved(double_center(object.box)), [&](int leg) { return ways[leg % 4]; },
      [&](int leg) { return unit == 1 ? leg + 1 : unit * (leg / 2 + 1); },
      [&](Point from, Point way, int length) {
        strokes.draw(from + way, way, length, object.color);
      });
}

// Line by line, away from the object. A diagonal cone is all that lies beyond a corner of its box.
void draw_cone(Strokes& strokes, const Object& object, Point step, int unit) {
  const Box box = object.box;
  const Point front{step.row > 0 ? box.bottom : box.top, step.col > 0 ? box.right : box.left};
  const bool diagonal = step.row && step.col;
  const Point ahead = diagonal ? Point{step.row, 0} : step;
  const Point across = step.row ? Point{0, 1} : Point{1, 0};
  const int breadth = step.row ? box.width() : box.height();
  for (int n = 1; strokes.layer().contains(front + ahead * n); ++n) {
    const Point p = front + ahead * n;
    if (diagonal)
      strokes.draw(p + Point{0, step.col}, {0, step.col}, strokes.layer().width(), object.color);
    else
      strokes.draw(p - across * (n / unit), across, breadth + 2 * (n / unit), object.color);
  }
}

// A straight heading winds from side to side.
void draw_stairs(Grid& layer, const Object& object, Point step, bool across_first, int unit) {
  const Point side = turned(step, across_first ? Turn::Right : Turn::Left);
  std::array ways{step + side, step - side};
  if (step.row && step.col) {
    ways = {Point{step.row, 0}, Point{0, step.col}};
    if (across_first) std::swap(ways[0], ways[1]);
  }
  for_each_leg(
      layer, halved(double_center(object.box)), [&](int leg) { return ways[leg % 2]; },
      [&](int) { return unit; },
      [&](Point from, Point way, int length) {
        for (int i = 1; i <= length; ++i) plot(layer, from + way * i, object.color);
      });
}

void draw_spaced_copies(Grid& layer, const Scene& scene, const Object& object, Point step,
                        int unit) {
  const Box box = object.box;
  Point by;
  for (int gap = unit; chebyshev(by) < std::max(layer.height(), layer.width()); ++gap) {
    by = by + Point{step.row * (box.height() - 1 + gap), step.col * (box.width() - 1 + gap)};
    draw_ink(layer, scene, object, [&](Point p) { return p + by; });
  }
}

void draw_growing_copies(Grid& layer, const Scene& scene, const Object& object, Point step,
                         int unit) {
  // Where, along one axis, a copy of this length starts after one that runs from `first` to `last`.
  const auto next = [unit](int first, int last, int length, int way) {
    return way > 0   ? last + unit
           : way < 0 ? first - unit - length + 1
                     : (first + last - length + 1) >> 1;
  };
  const Grid image = sprite(scene, object);
  Box box = object.box;
  for (int scale = 2; scale <= std::max(layer.height(), layer.width()); ++scale) {
    const Point size = size_of(object.box) * scale;
    const Point at{next(box.top, box.bottom, size.row, step.row),
                   next(box.left, box.right, size.col, step.col)};
    box = {at.row, at.col, at.row + size.row - 1, at.col + size.col - 1};
    const Box shown = overlap(box, bounds(layer));
    if (shown.height() <= 0 || shown.width() <= 0) return;
    for_each_point(shown, [&](Point p) {
      if (const Cell color = image((p.row - at.row) / scale, (p.col - at.col) / scale);
          color != kNone)
        layer[p] = color;
    });
  }
}

// Cones and spirals each cover much of the grid. Drawn from the last object to the first, each
// skips what is covered already, and so takes time for its lines rather than for its cells.
Grid draw_wide_figures(const ObjectSet& things, Growth growth, int unit) {
  Strokes strokes(things.grid());
  for (int i = things.size() - 1; i >= 0; --i) {
    const Member thing = things.members[i];
    for_each_heading(thing, [&](Point step) {
      if (growth == Growth::Cone)
        draw_cone(strokes, *thing, step, unit);
      else
        draw_spiral(strokes, *thing, step, growth == Growth::SpiralLeft ? Turn::Left : Turn::Right,
                    unit);
    });
  }
  return std::move(strokes).finished();
}

Grid progress(const ObjectSet& things, Growth growth, int unit) {
  require_positive(unit);
  if (unit > kMaxSide) throw std::invalid_argument("the unit cannot exceed 1024");
  if (growth == Growth::Cone || growth == Growth::SpiralRight || growth == Growth::SpiralLeft)
    return draw_wide_figures(things, growth, unit);
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    if (growth == Growth::Gaps)
      draw_spaced_copies(layer, *things.scene, object, step, unit);
    else if (growth == Growth::Sizes)
      draw_growing_copies(layer, *things.scene, object, step, unit);
    else
      draw_stairs(layer, object, step, growth == Growth::StairsAcross, unit);
  });
}

enum class Extent { Forward, Backward, Both, Once };

using Sides = std::array<int, 4>;
Sides sides_of(Box box) { return {box.top, box.left, box.bottom, box.right}; }

// Each side of the box goes on as it has, and with three terms or more so does its speed.
void extend_series(Grid& layer, const Scene& scene, std::span<const Member> terms, int most) {
  const int count = int(terms.size());
  assert(count >= 2);
  Sides sides = sides_of(terms[count - 1]->box), speed, acceleration{};
  for (int i = 0; i < 4; ++i) {
    const int before = sides_of(terms[count - 2]->box)[i];
    speed[i] = sides[i] - before;
    if (count > 2) acceleration[i] = speed[i] - (before - sides_of(terms[count - 3]->box)[i]);
  }
  const Object& last = *terms.back();
  const Grid image = sprite(scene, last);
  // A frame stays one cell thick at any size.
  const bool frame =
      std::ranges::all_of(last.cells, [&](Point p) { return depth_in(last.box, p) == 0; }) &&
      std::min(last.box.height(), last.box.width()) > 2 &&
      std::ssize(last.cells) == last.box.area() - grown(last.box, -1).area();
  int period = 1;  // of the colours
  while (!std::equal(terms.begin() + period, terms.end(), terms.begin(),
                     [](Member a, Member b) { return a->color == b->color; }))
    ++period;
  for (int term = count; term < count + most; ++term) {
    for (int i = 0; i < 4; ++i) {
      speed[i] += acceleration[i];
      sides[i] += speed[i];
    }
    const Box box{sides[0], sides[1], sides[2], sides[3]}, shown = overlap(box, bounds(layer));
    if (shown.height() <= 0 || shown.width() <= 0 || std::max(box.height(), box.width()) > kMaxSide)
      return;
    for_each_point(shown, [&](Point p) {
      const Cell own = frame ? (depth_in(box, p) == 0 ? last.color : kNone)
                             : image((p.row - box.top) * image.height() / box.height(),
                                     (p.col - box.left) * image.width() / box.width());
      if (own != kNone) layer[p] = own == last.color ? terms[term % period]->color : own;
    });
  }
}

Grid continue_series(const ObjectSet& things, Extent extent) {
  Grid layer = empty_layer(things.grid());
  if (things.size() < 2) return layer;
  std::vector<Member> terms = things.members;
  const int most = extent == Extent::Once ? 1 : std::max(layer.height(), layer.width());
  if (extent != Extent::Backward) extend_series(layer, *things.scene, terms, most);
  std::ranges::reverse(terms);
  if (extent == Extent::Backward || extent == Extent::Both)
    extend_series(layer, *things.scene, terms, most);
  return layer;
}

}  // namespace

Section progression_operations() {
  return {
      {"progress",
       call<progress>,
       {object_set(),
        choice("growth",
               {{"cone", 0, "A beam that widens by a cell on each side for every `unit` steps."},
                {"gaps", 1.3, "Copies, the first `unit` cells on, and each gap one wider."},
                {"stairs", 2.1,
                 "Steps of `unit` cells, up or down first; a straight heading zigzags, to its left "
                 "first."},
                {"stairs_across", 2.6, "Like `stairs`, but sideways first, or to its right."},
                {"spiral_right", 3,
                 "A clockwise spiral whose sides grow by `unit` at every second turn; with 1, at "
                 "every turn."},
                {"spiral_left", 3, "Like `spiral_right`, but counter-clockwise."},
                {"sizes", 3.4, "Copies at twice, three times... the size, each `unit` cells on."}}),
        defaulting(integer("unit", 1, 2), 1)},
       Type::Layer,
       4,
       "A figure that grows from each object along its headings.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach, kEach}}}, .work = 36}},
      {"continue_series",
       call<continue_series>,
       {object_set(), choice("extent", {{"forward", 0, "After the last, up to the grid's edge."},
                                        {"backward", 1.3, "Before the first."},
                                        {"both", 1.3, "Both ways."},
                                        {"once", 2.1, "One more after the last."}})},
       Type::Layer,
       4,
       "More objects that continue the changes of place, size and colour from each object to the "
       "next.",
       {.uses = {{Sort::Model, Sort::Drawing, {ordered_by({"left", "area"}, false), kEach}}},
        .work = 6}},
  };
}

}  // namespace arcfast
