// Sums up, for each object, the mask, colours or measure on it and around it.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

Value count_within(const ObjectSet& things, const Grid& where) {
  require_same_shape(things.grid(), where);
  return measure_each(things, [&](Member thing) {
    const Object& object = *thing;
    int count = 0;
    for_each_point(object.box, [&](Point p) {
      count += where[p] && (things.scene->owners[p] == object.index || object.minor_color == kNone);
    });
    return count;
  });
}

Value least(const ObjectSet& things, Measure values) {
  require_same_shape(things.grid(), values);
  return measure_each(things, [&](Member thing) {
    // As unsigned, no value is above every other.
    return values[std::ranges::min(thing->cells, {}, [&](Point p) { return unsigned(values[p]); })];
  });
}

enum class Shade {
  Main,
  Minor,
  Touching,
  Contents,
  Center,
  Swapped,
  Corner,
  Reversed,
  Around,
  First
};

// Sends the colours met from the outside in to the same colours from the inside out.
void reverse_colors(Grid& layer, const Scene& scene, const Object& object) {
  std::vector<Point> inward(object.cells.begin(), object.cells.end());
  std::ranges::stable_sort(inward, {}, [&](Point p) { return depth_in(object.box, p); });
  Tally met;
  for (Point p : inward) met.add(scene.grid[p]);
  const auto order = met.colors();
  for (Point p : inward)
    layer[p] = order.rbegin()[std::ranges::find(order, scene.grid[p]) - order.begin()];
}

Grid shade(const ObjectSet& things, Shade source) {
  const Scene& scene = *things.scene;
  Grid layer = per_object(things, [&](const Object& object) -> Cell {
    switch (source) {
      case Shade::Main:
        return object.color;
      case Shade::Contents:
        return contents(scene, object).commonest();
      case Shade::Center:
        return scene.grid[halved(double_center(object.box))];
      case Shade::Corner:
        return scene.grid[corner(object.box)];
      case Shade::First:
        return scene.grid[object.cells[0]];
      case Shade::Around:
      case Shade::Touching: {
        Tally around;
        for_each_neighbor(scene, object, kSteps, [&](Point p) { around.add(scene.grid[p]); });
        return around.commonest(source == Shade::Around ? kNone : scene.background);
      }
      default:
        return object.minor_color;
    }
  });
  for (Member thing : things) {
    if (source == Shade::Reversed) reverse_colors(layer, scene, *thing);
    if (source != Shade::Swapped) continue;
    for (Point p : thing->cells)
      if (scene.grid[p] != thing->color) layer[p] = scene.is_ink(*thing, p) ? thing->color : kNone;
  }
  return layer;
}

}  // namespace

Section aggregate_operations() {
  return {
      {"count_within",
       call<count_within>,
       {object_set(), {"where", Type::Mask}},
       Type::Measure,
       2,
       "How many of each object's cells are in the mask; an object of one colour counts its whole "
       "box.",
       {.uses = {{Sort::Segmentation, Sort::Amount, {kSubject, from(Sort::ColorCells, 6)}}},
        .work = 2}},
      {"shade",
       call<shade>,
       {object_set(),
        choice("source",
               {{"main", 0, "Its commonest colour."},
                {"minor", 1.3, "Its rarest other colour."},
                {"touching", 2.1, "The commonest colour next to it, other than the background."},
                {"contents", 2.6, "The commonest other ink in its box."},
                {"center", 3, "The colour at the centre of its box."},
                {"swapped", 3.4, "Its main and minor colours, exchanged."},
                {"corner", 3.6, "The colour at the top left of its box."},
                {"reversed", 3.9, "Its colours from the outside in, in the opposite order."},
                {"around", 3.6, "The commonest colour next to it."},
                {"first", 3.9, "The colour of its first cell."}})},
       Type::Layer,
       2,
       "Each object painted with a colour read from it or from around it.",
       {.uses = {{Sort::Segmentation, Sort::Shade, {kSubject, kEach}},
                 {Sort::Anchor, Sort::Drawing, {kSubject, "main"}}},
        .work = 2}},
      {"least",
       call<least>,
       {object_set(), {"values", Type::Measure}},
       Type::Measure,
       1,
       "The lowest of the values on each object, written on all its cells.",
       {.uses = {{Sort::Whole,
                  Sort::Amount,
                  {kSubject, made_by("distance", {from(Sort::ColorCells, 4), "square"})}}},
        .work = 2}},
  };
}

}  // namespace arcfast
