// Figures drawn on, in and around objects.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Figure {
  Box,
  Halo,
  Holes,
  Interior,
  Frame,
  Rim,
  Cross,
  Center,
  RowBand,
  ColumnBand,
  Corners,
  OuterCorners,
  Hull,
  Rings,
  Scaled
};

// The cells that have the object on both sides, along a row or a column.
void draw_hull(const Object& object, auto mark) {
  const Box box = object.box;
  std::vector<std::optional<Box>> lines(box.height() + box.width());
  for (Point p : object.cells)
    for (int line : {p.row - box.top, box.height() + p.col - box.left}) {
      if (!lines[line]) lines[line] = box_at(p);
      lines[line]->include(p);
    }
  for (const auto& line : lines)
    if (line) for_each_point(*line, mark);
}

void draw_figure(Grid& layer, const Scene& scene, const Object& object, Figure figure) {
  const Box box = object.box, whole = bounds(layer);
  const Point center = double_center(box);
  const auto mark = [&](Point p) { plot(layer, p, object.color); };
  const auto mark_if = [&](Box area, auto wanted) {
    for_each_point(overlap(area, whole), [&](Point p) {
      if (wanted(p)) mark(p);
    });
  };
  const auto around = [&](std::span<const Point> steps) {
    for (Point p : object.cells)
      for (Point step : steps)
        if (scene.owner(p + step) != object.index) mark(p + step);
  };
  const auto corners = [&](Box area) {
    for (int row : {area.top, area.bottom})
      for (int col : {area.left, area.right}) mark({row, col});
  };
  switch (figure) {
    case Figure::Box:
      return for_each_point(box, mark);
    case Figure::Halo:
      return around(kSteps);
    case Figure::Holes: {
      const Grid enclosed = holes(scene, object);
      return mark_if(box, [&](Point p) { return enclosed[p - corner(box)]; });
    }
    case Figure::Interior:
      return for_each_point(grown(box, -1), mark);
    case Figure::Frame:
      return mark_if(grown(box, 1), [&](Point p) { return !box.contains(p); });
    case Figure::Rim:
      return mark_if(box, [&](Point p) { return depth_in(box, p) == 0; });
    case Figure::Cross:
      return around(kStraightSteps);
    case Figure::Center:
      return for_each_point(
          {center.row / 2, center.col / 2, (center.row + 1) / 2, (center.col + 1) / 2}, mark);
    case Figure::RowBand:
      return for_each_point({box.top, 0, box.bottom, whole.right}, mark);
    case Figure::ColumnBand:
      return for_each_point({0, box.left, whole.bottom, box.right}, mark);
    case Figure::Corners:
      return corners(box);
    case Figure::OuterCorners:
      return corners(grown(box, 1));
    case Figure::Hull:
      return draw_hull(object, mark);
    case Figure::Rings:
      return mark_if(whole, [&](Point p) { return depth_in(box, p) % 2 == 0; });
    case Figure::Scaled:
      for (Point cell : {Point{0, 0}, {0, 1}, {1, 0}, {1, 1}})
        draw_ink(layer, scene, object,
                 [&](Point p) { return p * 2 + cell - halved(center + Point{1, 1}); });
  }
}

Grid draw_in_order(const Scene& scene, std::span<const Member> order, Figure figure) {
  Grid layer = empty_layer(scene.grid);
  for (Member thing : order) draw_figure(layer, scene, *thing, figure);
  return layer;
}

Grid draw(const ObjectSet& things, Figure figure) {
  // Large objects go first, so that small ones inside them stay visible.
  std::vector<Member> order = things.members;
  std::ranges::stable_sort(order, std::greater{}, [](Member thing) { return thing->box.area(); });
  return draw_in_order(*things.scene, order, figure);
}

Grid pile(const ObjectSet& things) {
  return draw_in_order(*things.scene, things.members, Figure::Box);
}

Grid grow(const ObjectSet& things, Measure margins) {
  require_same_shape(things.grid(), margins);
  Grid layer = empty_layer(things.grid());
  for (Member thing : things)
    if (const int margin = std::min(margins[thing->cells[0]], kMaxSide); margin >= 0)
      for_each_point(overlap(grown(thing->box, margin), bounds(layer)),
                     [&](Point p) { layer[p] = thing->color; });
  return layer;
}

Grid turn_each(const ObjectSet& things, Turn turn) {
  Grid layer = empty_layer(things.grid());
  for (Member thing : things) {
    const Point center = double_center(thing->box);
    for (Point p : thing->cells) plot(layer, turned_about(center, p, turn), things.grid()[p]);
  }
  return layer;
}

Grid stamp(const ObjectSet& things, const Grid& pattern) {
  Grid layer = empty_layer(things.grid());
  for (Member thing : things) {
    const Grid image = map_cells(pattern, [&](Cell code) { return stamped_color(code, *thing); });
    paste(layer, image, halved(double_center(thing->box) - double_center(bounds(image))));
  }
  return layer;
}

}  // namespace

Section figure_operations() {
  return {
      {"draw",
       call<draw>,
       {object_set(),
        choice("figure",
               {{"box", 0, "Its box, filled."},
                {"halo", 1.3, "The cells that touch it, at a corner too."},
                {"holes", 2.1, "The cells that it cuts off from the outside."},
                {"interior", 2.6, "Its box without the rim."},
                {"frame", 3, "The ring around its box."},
                {"rim", 3.4, "The outermost cells of its box."},
                {"cross", 3.6, "The cells that share a side with it."},
                {"center", 3.9, "The one to four cells in the middle of its box."},
                {"row_band", 4.1, "All the rows that it lies in."},
                {"column_band", 4.3, "All the columns that it lies in."},
                {"corners", 4.5, "The corners of its box."},
                {"outer_corners", 4.7, "The cells diagonally outside those corners."},
                {"hull", 4.8, "The cells that have it on both sides, in a row or a column."},
                {"rings", 4.9, "Every second ring in and around its box."},
                {"scaled", 5.1, "Itself at twice the size."}})},
       Type::Layer,
       2,
       "A figure for each object, in its colour.",
       {.uses = {{Sort::Anchor, Sort::Drawing, {kSubject, kEach}},
                 {Sort::Anchor, Sort::Drawing, {made_by("unite", {kSubject}), kEach}}},
        .work = 4}},
      {"pile",
       call<pile>,
       {object_set()},
       Type::Layer,
       2,
       "Each object's box in its colour, each on top of those before it.",
       {.uses = {{Sort::Row, Sort::Drawing, {ordered_by({"covered"}, true)}}}}},
      {"grow",
       call<grow>,
       {object_set(), {"margins", Type::Measure}},
       Type::Layer,
       3,
       "Each object's box in its colour, grown by the value at its first cell.",
       {.uses = {{Sort::Anchor, Sort::Drawing, {kSubject, lengths()}}}}},
      {"turn_each",
       call<turn_each>,
       {object_set(), turn_choice()},
       Type::Layer,
       3,
       "Each object mirrored or rotated about its centre.",
       {.uses = {{Sort::Anchor, Sort::Drawing, {apart_or_united(), tagged(Tag::Plain)}}}}},
      {"stamp",
       call<stamp>,
       {object_set(), {"pattern", Type::Measure}},
       Type::Layer,
       2,
       "A pattern centred on each object. In the pattern, 10 stands for the object's main colour "
       "and 11 for its minor colour.",
       {.work = 9}},
  };
}

}  // namespace arcfast
