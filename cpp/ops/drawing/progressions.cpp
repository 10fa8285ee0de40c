// Figures whose lengths, gaps or sizes change from one part to the next.
#include "ops/common/objects.hpp"

namespace arcfast {
namespace {

enum class Growth { Cone, Gaps, Stairs, StairsAcross, SpiralRight, SpiralLeft, Sizes };

// Legs of the lengths that `length(n)` gives, each along `way(n)`, until one starts far outside.
void draw_legs(Grid& layer, Point p, Cell color, auto way, auto length) {
  const int reach = layer.height() + layer.width();
  const Point start = p;
  for (int leg = 0; std::max(std::abs(p.row - start.row), std::abs(p.col - start.col)) <= reach;
       ++leg)
    for (int i = length(leg); i > 0; --i) plot(layer, p = p + way(leg), color);
}

void draw_growth(Grid& layer, const Scene& scene, const Object& object, Point step, Growth growth,
                 int unit) {
  const Box box = object.box;
  const Point center = halved(double_center(box));
  const int reach = std::max(layer.height(), layer.width());
  const bool diagonal = step.row && step.col;
  switch (growth) {
    case Growth::Cone:
      return for_each_point(bounds(layer), [&](Point p) {
        const Point apart = gap(box, box_at(p));
        const int down = apart.row * step.row, across = apart.col * step.col;
        const int aside = std::abs(step.row ? apart.col : apart.row);
        if (diagonal ? down > 0 && across > 0 : down + across > 0 && aside * unit <= down + across)
          layer[p] = object.color;
      });
    case Growth::Gaps: {
      Point by;
      for (int gap = unit; std::max(std::abs(by.row), std::abs(by.col)) < reach; ++gap) {
        by = by + Point{step.row * (box.height() - 1 + gap), step.col * (box.width() - 1 + gap)};
        draw_ink(layer, scene, object, [&](Point p) { return p + by; });
      }
      return;
    }
    case Growth::Stairs:
    case Growth::StairsAcross: {
      // A straight heading winds from side to side.
      const Point side = turned(step, growth == Growth::Stairs ? Turn::Left : Turn::Right);
      return draw_legs(
          layer, center, object.color,
          [&](int leg) {
            if (!diagonal) return step + side * (leg % 2 ? -1 : 1);
            return (leg % 2 == 0) == (growth == Growth::Stairs) ? Point{step.row, 0}
                                                                : Point{0, step.col};
          },
          [&](int) { return unit; });
    }
    case Growth::SpiralRight:
    case Growth::SpiralLeft:
      return draw_legs(
          layer, center, object.color,
          [&, way = step](int leg) {
            Point turning = way;
            for (int i = 0; i < leg % 4; ++i)
              turning = turned(turning, growth == Growth::SpiralRight ? Turn::Right : Turn::Left);
            return turning;
          },
          [&](int leg) { return unit == 1 ? leg + 1 : unit * (leg / 2 + 1); });
    case Growth::Sizes: {
      const Grid image = sprite(scene, object);
      Box last = box;
      for (int scale = 2; scale <= reach; ++scale) {
        const Point size = size_of(box) * scale;
        const auto next = [unit](int first, int end, int length, int way) {
          return way > 0   ? end + unit
                 : way < 0 ? first - unit - length + 1
                           : (first + end - length + 1) >> 1;
        };
        const Point at{next(last.top, last.bottom, size.row, step.row),
                       next(last.left, last.right, size.col, step.col)};
        last = {at.row, at.col, at.row + size.row - 1, at.col + size.col - 1};
        const Box shown = overlap(last, bounds(layer));
        if (shown.height() <= 0 || shown.width() <= 0) return;
        for_each_point(shown, [&](Point p) {
          if (const Cell color = image((p.row - at.row) / scale, (p.col - at.col) / scale);
              color != kNone)
            layer[p] = color;
        });
      }
    }
  }
}

Grid progress(const ObjectSet& things, Growth growth, int unit) {
  require_positive(unit);
  if (unit > kMaxSide) throw std::invalid_argument("the unit cannot exceed 1024");
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    draw_growth(layer, *things.scene, object, step, growth, unit);
  });
}

enum class Extent { Forward, Backward, Both, Once };

using Sides = std::array<int, 4>;
Sides sides_of(Box box) { return {box.top, box.left, box.bottom, box.right}; }

// Each side of the box goes on as it has, and with three terms or more so does its speed.
void extend_series(Grid& layer, const Scene& scene, std::span<const Member> terms, int most) {
  const int count = int(terms.size());
  Sides sides = sides_of(terms[count - 1]->box), speed, push{};
  for (int i = 0; i < 4; ++i) {
    const int before = sides_of(terms[count - 2]->box)[i];
    speed[i] = sides[i] - before;
    if (count > 2) push[i] = speed[i] - (before - sides_of(terms[count - 3]->box)[i]);
  }
  const Object& last = *terms.back();
  const Grid image = sprite(scene, last);
  const bool frame =
      std::ranges::all_of(last.cells, [&](Point p) { return depth_in(last.box, p) == 0; }) &&
      std::min(last.box.height(), last.box.width()) > 2 &&
      std::ssize(last.cells) == last.box.area() - grown(last.box, -1).area();
  int period = 1;
  while (!std::equal(terms.begin() + period, terms.end(), terms.begin(),
                     [](Member a, Member b) { return a->color == b->color; }))
    ++period;
  for (int term = count; term < count + most; ++term) {
    for (int i = 0; i < 4; ++i) sides[i] += speed[i] += push[i];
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
                {"stairs_across", 2.6, "The same, sideways first, or to its right."},
                {"spiral_right", 3,
                 "Legs that grow by `unit` at every second turn; with 1, at every turn."},
                {"spiral_left", 3, "The same, turning left."},
                {"sizes", 3.4, "Copies at twice, three times... the size, each `unit` cells on."}}),
        defaulting(integer("unit", 1, 2), std::int64_t{1})},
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
       "More objects whose places, sizes and colours go on changing as these do, in their order.",
       {.uses = {{Sort::Model, Sort::Drawing, {ordered_by({"left", "area"}, false), kEach}}},
        .work = 6}},
  };
}

}  // namespace arcfast
