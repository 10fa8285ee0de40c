// What can be said of each object, written on its cells.
#include <functional>
#include <map>
#include <unordered_map>

#include "core/hash.hpp"
#include "ops/objects.hpp"

namespace arcfast {
namespace {

enum class Property {
  Size,
  Colors,
  Holes,
  Solid,
  SameShape,
  SameColor,
  SamePattern,
  AtEdge,
  Height,
  Width,
  Area,
  Symmetry,
  Marks,
  Shape,
  Aspect,
  Top,
  Left,
  Bottom,
  Right,
  Thickness,
  Length,
  Neighbors,
  Contents,
  Odd,
  SameOutline,
  SameSize,
  Corners,
  Enclosed,
  Covered,
  Bearing
};

// 1 if it is its own left-right mirror image, plus 2 if its own up-down one.
int symmetry(const Scene& scene, const Object& object) {
  const Grid image = sprite(scene, object);
  return (image == turned(image, Turn::LeftRight)) + 2 * (image == turned(image, Turn::UpDown));
}

void for_each_neighbor(const Scene& scene, const Object& object, std::span<const Point> steps,
                       auto visit) {
  for (Point p : object.cells)
    for (Point step : steps)
      if (scene.grid.contains(p + step) && scene.owners[p + step] != object.index) visit(p + step);
}

int count_neighbors(const Scene& scene, const Object& object) {
  std::vector<int> found;
  for_each_neighbor(scene, object, kStraightSteps, [&](Point p) {
    if (scene.owners[p] >= 0 && !std::ranges::count(found, scene.owners[p]))
      found.push_back(scene.owners[p]);
  });
  return int(found.size());
}

// The ink in the object's box that is not of its own colour.
Tally contents(const Scene& scene, const Object& object) {
  Tally tally;
  for_each_point(object.box, [&](Point p) {
    if (scene.grid[p] != scene.background && scene.grid[p] != object.color)
      tally.add(scene.grid[p]);
  });
  return tally;
}

int count_corners(const Scene& scene, const Object& object) {
  int corners = 0;
  for (Point p : object.cells)
    for (Point way : std::span(kSteps).last(4))
      corners += scene.owner(p + Point{way.row, 0}) != object.index &&
                 scene.owner(p + Point{0, way.col}) != object.index;
  return corners;
}

// Clockwise from the top, seen from the middle of all the objects: 32 to a quarter turn.
Grid bearings(const ObjectSet& things) {
  std::optional<Box> all;
  for (Member thing : things) all = joined(all.value_or(thing->box), thing->box);
  return per_object(things, [&](const Object& object) {
    Point way = double_center(object.box) - double_center(*all);
    if (way == Point{}) return 0;
    int quarters = 0;
    for (; way.row >= 0 || way.col < 0; ++quarters) way = turned(way, Turn::Left);
    return 32 * quarters + 32 * way.col / (way.col - way.row);
  });
}

// How deep each object lies in a pile. One lies on another where it interrupts that one's rim more
// than the other way round.
Grid depths(const ObjectSet& things) {
  constexpr int kDeepest = 9;
  std::map<std::pair<int, int>, int> interruptions;
  for (Member thing : things)
    for_each_point(thing->box, [&](Point p) {
      if (const int over = things.scene->owners[p];
          over >= 0 && over != thing->index && depth_in(thing->box, p) == 0)
        ++interruptions[{thing->index, over}];
    });
  std::vector<int> depth(things.scene->objects.size());
  for (int round = 0; round < kDeepest; ++round) {
    const std::vector<int> before = depth;
    for (auto [pair, cells] : interruptions)
      if (const auto reverse = interruptions.find({pair.second, pair.first});
          reverse == interruptions.end() || reverse->second < cells)
        depth[pair.first] = std::max(depth[pair.first], before[pair.second] + 1);
    if (depth == before) break;
  }
  return per_object(things, [&](const Object& object) { return depth[object.index]; });
}

Grid count_alike(const ObjectSet& things, auto key) {
  std::unordered_map<std::uint64_t, int> counts;
  std::vector<const int*> totals;
  for (Member thing : things) totals.push_back(&++counts[std::invoke(key, *thing)]);
  return per_object(things,
                    [next = totals.begin()](const Object&) mutable { return capped(**next++); });
}

int property_of(const Scene& scene, const Object& object, Property property) {
  const Box box = object.box;
  switch (property) {
    case Property::Size:
      return object.ink_cells;
    case Property::Colors:
      return int(object.ink.colors().size());
    case Property::Holes:
      return count_holes(scene, object);
    case Property::Solid:
      return object.ink_cells == box.area();
    case Property::AtEdge:
      return !encloses(grown(bounds(scene.grid), -1), box);
    case Property::Height:
      return box.height();
    case Property::Width:
      return box.width();
    case Property::Area:
      return box.area();
    case Property::Symmetry:
      return symmetry(scene, object);
    case Property::Marks:
      return object.ink_cells - object.ink[object.color];
    case Property::Shape:
      return int(object.shape % kNone);
    case Property::Aspect:
      return 1 + sign(box.width() - box.height());
    case Property::Top:
      return box.top;
    case Property::Left:
      return box.left;
    case Property::Bottom:
      return scene.grid.height() - 1 - box.bottom;
    case Property::Right:
      return scene.grid.width() - 1 - box.right;
    case Property::Thickness:
      return std::min(box.height(), box.width());
    case Property::Length:
      return std::max(box.height(), box.width());
    case Property::Neighbors:
      return count_neighbors(scene, object);
    case Property::Corners:
      return count_corners(scene, object);
    case Property::Enclosed:
      return std::ranges::count_if(
          scene.objects, [&](const Object& other) { return encloses(grown(other.box, -1), box); });
    case Property::Odd:
      return object.ink_cells % 2;
    default: {
      const Tally inside = contents(scene, object);
      int total = 0;
      for (Cell color : inside.colors()) total += inside[color];
      return total;
    }
  }
}

Grid measure(const ObjectSet& things, Property property) {
  if (property == Property::SameShape) return count_alike(things, &Object::shape);
  if (property == Property::SameColor) return count_alike(things, &Object::color);
  if (property == Property::SamePattern) return count_alike(things, &Object::pattern);
  if (property == Property::SameSize) return count_alike(things, &Object::ink_cells);
  if (property == Property::SameOutline)
    return count_alike(things,
                       [&](const Object& object) { return outline(*things.scene, object); });
  if (property == Property::Covered) return depths(things);
  if (property == Property::Bearing) return bearings(things);
  return per_object(things, [&](const Object& object) {
    return capped(property_of(*things.scene, object, property));
  });
}

Grid count_within(const ObjectSet& things, const Grid& where) {
  require_same_shape(things.grid(), where);
  return per_object(things, [&](const Object& object) {
    int count = 0;
    for_each_point(object.box, [&](Point p) {
      count += where[p] && (things.scene->owners[p] == object.index || object.minor_color == kNone);
    });
    return capped(count);
  });
}

Grid least(const ObjectSet& things, const Grid& values) {
  require_same_shape(things.grid(), values);
  return per_object(things, [&](const Object& object) {
    return values[std::ranges::min(object.cells, {}, [&](Point p) { return values[p]; })];
  });
}

enum class Shade { Main, Minor, Touching, Contents, Center, Swapped, Corner, Reversed };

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
      case Shade::Touching: {
        Tally around;
        for_each_neighbor(scene, object, kSteps, [&](Point p) { around.add(scene.grid[p]); });
        return around.commonest(scene.background);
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

enum class Place {
  Depth,
  Row,
  Column,
  RowFromEnd,
  ColumnFromEnd,
  VerticalHalf,
  HorizontalHalf,
  Ninth,
  Rising,
  Falling
};

int place_in(Box box, Point p, Place place) {
  const Point side = sign(p * 2 - double_center(box));
  const auto third = [](int at, int first, int last) {
    return at == first ? 0 : at == last ? 2 : 1;
  };
  switch (place) {
    case Place::Depth:
      return depth_in(box, p);
    case Place::Row:
      return p.row - box.top;
    case Place::Column:
      return p.col - box.left;
    case Place::RowFromEnd:
      return box.bottom - p.row;
    case Place::ColumnFromEnd:
      return box.right - p.col;
    case Place::VerticalHalf:
      return 1 + side.row;
    case Place::HorizontalHalf:
      return 1 + side.col;
    case Place::Rising:
      return p.row - box.top + p.col - box.left;
    case Place::Falling:
      return p.row - box.top + box.right - p.col;
    default:
      return 3 * third(p.row, box.top, box.bottom) + third(p.col, box.left, box.right);
  }
}

Grid place_in_object(const ObjectSet& things, Place place) {
  Grid result = empty_layer(things.grid());
  for (Member thing : things)
    for (Point p : thing->cells) result[p] = capped(place_in(thing->box, p, place));
  return result;
}

Grid place_in_grid(const Grid& grid, Place place) {
  return generate(grid, [&](Point p) { return capped(place_in(bounds(grid), p, place)); });
}

enum class Beside { VerticalSide, HorizontalSide, Rows, Columns, Sector };

Grid place_beside(const Grid& where, Beside place) {
  const auto box = box_around(where);
  if (!box) return empty_layer(where);
  return generate(where, [&](Point p) {
    const Point away = gap(*box, box_at(p)), side = sign(away) + Point{1, 1};
    return capped(std::array{side.row, side.col, std::abs(away.row), std::abs(away.col),
                             3 * side.row + side.col}[int(place)]);
  });
}

}  // namespace

Section property_operations() {
  const Parameter place =
      choice("place", {"depth", "row", "column", "row_from_end", "column_from_end", "vertical_half",
                       "horizontal_half", "ninth", "rising", "falling"});
  return {
      {"measure",
       call<measure>,
       {object_set(),
        choice("property",
               {"size",         "colors",    "holes",   "solid",     "same_shape", "same_color",
                "same_pattern", "at_edge",   "height",  "width",     "area",       "symmetry",
                "marks",        "shape",     "aspect",  "top",       "left",       "bottom",
                "right",        "thickness", "length",  "neighbors", "contents",   "odd",
                "same_outline", "same_size", "corners", "enclosed",  "covered",    "bearing"})},
       Type::Measure,
       1.5,
       "A property of each object, on its cells."},
      {"count_within",
       call<count_within>,
       {object_set(), {"where", Type::Mask}},
       Type::Measure,
       2,
       "How many cells of the mask each object has; a one-colour object counts its whole box."},
      {"shade",
       call<shade>,
       {object_set(), choice("source", {"main", "minor", "touching", "contents", "center",
                                        "swapped", "corner", "reversed"})},
       Type::Layer,
       2,
       "Each object painted with a colour read from it or from around it."},
      {"place_in_object",
       call<place_in_object>,
       {object_set(), place},
       Type::Measure,
       3,
       "Where each cell lies in its object's box."},
      {"place_in_grid",
       call<place_in_grid>,
       {picture(), place},
       Type::Measure,
       3.5,
       "Where each cell lies in the grid."},
      {"place_beside",
       call<place_beside>,
       {{"where", Type::Mask},
        choice("place", {"vertical_side", "horizontal_side", "rows", "columns", "sector"})},
       Type::Measure,
       3,
       "Where each cell lies from the box around the mask; sides are 0 before it, 1 level and 2 "
       "after."},
      {"least",
       call<least>,
       {object_set(), {"values", Type::Measure}},
       Type::Measure,
       1,
       "The lowest value on each object."},
  };
}

}  // namespace arcfast
