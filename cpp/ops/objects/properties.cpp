// What can be said of each object, written on its cells.
#include <functional>
#include <map>

#include "core/hash.hpp"
#include "ops/common/objects.hpp"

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
  Bearing,
  Color,
  Outline,
  HoleSize,
  Ends,
  Clearance,
  ColorsTouched,
  Turns,
  Inlays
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

// -1 if it is alone.
int clearance(const Scene& scene, const Object& object) {
  int least = -1;
  for (const Object& other : scene.objects) {
    const Point apart = gap(object.box, other.box);
    const int steps = std::abs(apart.row) + std::abs(apart.col);
    if (&other != &object && (least < 0 || steps < least)) least = steps;
  }
  return least;
}

// Clockwise from the top, seen from the middle of all the objects: 32 to a quarter turn.
Value bearings(const ObjectSet& things) {
  std::optional<Box> all;
  for (Member thing : things) all = joined(all.value_or(thing->box), thing->box);
  return measure_each(things, [&](Member thing) {
    Point way = double_center(thing->box) - double_center(*all);
    if (way == Point{}) return 0;
    int quarters = 0;
    for (; way.row >= 0 || way.col < 0; ++quarters) way = turned(way, Turn::Left);
    return 32 * quarters + 32 * way.col / (way.col - way.row);
  });
}

// How deep each object lies in a pile. One lies on another where it interrupts that one's rim more
// than the other way round.
Value depths(const ObjectSet& things) {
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
  return measure_each(things, [&](Member thing) { return depth[thing->index]; });
}

Value count_alike(const ObjectSet& things, auto key) {
  std::vector<std::uint64_t> keys;
  keys.reserve(things.size());
  for (Member thing : things) keys.push_back(std::invoke(key, *thing));
  std::vector<std::uint64_t> sorted = keys;
  std::ranges::sort(sorted);
  return measure_each(things, [&](const Member& thing) {
    const auto [first, end] =
        std::equal_range(sorted.begin(), sorted.end(), keys[&thing - things.members.data()]);
    return int(end - first);
  });
}

// Shapes are numbered below this. No two that fit in 4 by 4 get one number, and two others do about
// once in two billion times.
constexpr std::uint64_t kShapeNumbers = 255 * 8'000'000;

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
      return int(object.shape % kShapeNumbers);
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
    case Property::Color:
      return object.color;
    case Property::Outline:
      return int(outline(scene, object) % kShapeNumbers);
    case Property::HoleSize:
      return int(std::ranges::count(holes(scene, object), 1));
    case Property::Ends:
      return int(std::ranges::count_if(object.cells, [&](Point p) {
        return std::ranges::count(kStraightSteps, object.index,
                                  [&](Point step) { return scene.owner(p + step); }) == 1;
      }));
    case Property::Clearance:
      return clearance(scene, object);
    case Property::ColorsTouched: {
      Tally around;
      for_each_neighbor(scene, object, kStraightSteps, [&](Point p) { around.add(scene.grid[p]); });
      return int(around.colors().size()) - (around[scene.background] > 0);
    }
    case Property::Turns: {
      const Grid image = sprite(scene, object);
      int alike = 0;
      for (int turn = 0; turn < kTurns; ++turn) alike += image == turned(image, Turn(turn));
      return alike;
    }
    case Property::Inlays:
      return int(std::ranges::count_if(scene.objects, [&](const Object& other) {
        return &other != &object && encloses(object.box, other.box);
      }));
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

Value measure(const ObjectSet& things, Property property) {
  if (property == Property::SameShape) return count_alike(things, &Object::shape);
  if (property == Property::SameColor) return count_alike(things, &Object::color);
  if (property == Property::SamePattern) return count_alike(things, &Object::pattern);
  if (property == Property::SameSize) return count_alike(things, &Object::ink_cells);
  if (property == Property::SameOutline)
    return count_alike(things,
                       [&](const Object& object) { return outline(*things.scene, object); });
  if (property == Property::Covered) return depths(things);
  if (property == Property::Bearing) return bearings(things);
  return measure_each(things,
                      [&](Member thing) { return property_of(*things.scene, *thing, property); });
}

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

Section property_operations() {
  return {
      {"measure",
       call<measure>,
       {object_set(),
        choice("property",
               {{"size", 0, "Its cells of ink."},
                {"colors", 1.3, "How many colours its ink has."},
                {"holes", 2.1, "How many areas it cuts off from the outside."},
                {"solid", 2.6, "1 if its ink fills its box, else 0.", Tag::Kind},
                {"same_shape", 3, "How many of the objects have its shape, itself included."},
                {"same_color", 3.4, "How many have its main colour."},
                {"same_pattern", 3.6, "How many have its shape and its colours."},
                {"at_edge", 3.9, "1 if it touches the grid's edge, else 0.", Tag::Kind},
                {"height", 4.1, "The rows of its box."},
                {"width", 4.3, "The columns of its box."},
                {"area", 4.5, "The cells of its box."},
                {"symmetry", 4.7,
                 "1 if it is its own left-right mirror image, plus 2 if its own up-down one.",
                 Tag::Kind},
                {"marks", 4.8, "Its cells of ink that are not of its main colour."},
                {"shape", 4.9, "A number that stands for its shape, the same in every grid.",
                 Tag::Kind},
                {"aspect", 5.1, "0 if tall, 1 if square, 2 if wide.", Tag::Kind},
                {"top", 5.2, "The rows above it."},
                {"left", 5.3, "The columns to its left."},
                {"bottom", 5.4, "The rows below it."},
                {"right", 5.5, "The columns to its right."},
                {"thickness", 5.6, "The shorter side of its box."},
                {"length", 5.7, "The longer side of its box."},
                {"neighbors", 5.8, "How many objects share a side with it."},
                {"contents", 5.9, "The cells of ink in its box that are not of its main colour."},
                {"odd", 6, "1 if its size is odd, else 0.", Tag::Kind},
                {"same_outline", 6, "How many have its shape, at any turn and scale.", Tag::Slow},
                {"same_size", 6.1, "How many have its size.", Tag::Slow},
                {"corners", 6.2, "How many outward corners it has.", Tag::Slow},
                {"enclosed", 6.2, "How many objects' boxes lie all around its box.", Tag::Slow},
                {"covered", 6.3,
                 "How deep it lies in a pile of boxes that hide each other, up to 9.", Tag::Slow},
                {"bearing", 6.4,
                 "Its direction from the middle of all the objects: clockwise from the top, 32 to "
                 "a quarter turn.",
                 Tag::Angle},
                {"color", 5.5, "The number of its main colour.", Tag::Angle},
                {"outline", 5.6, "A number that stands for its shape at any turn and scale.",
                 Tag::Kind},
                {"hole_size", 6, "The cells that it cuts off from the outside.", Tag::Slow},
                {"ends", 6.2, "Its cells that share a side with just one other.", Tag::Slow},
                {"clearance", 6, "The rows plus the columns from its box to the nearest other one.",
                 Tag::Slow},
                {"colors_touched", 6, "How many colours of ink share a side with it.", Tag::Slow},
                {"turns", 5.8, "How many of the eight turns leave it as it is.", Tag::Slow},
                {"inlays", 6, "How many objects' boxes lie in its box.", Tag::Slow}})},
       Type::Measure,
       1.5,
       "A property of each object, on its cells.",
       {.uses = {{Sort::Segmentation, Sort::Amount, {kSubject, tagged(Tag::Plain)}},
                 {Sort::Segmentation, Sort::Property, {kSubject, tagged(Tag::Kind)}},
                 {Sort::Whole, Sort::Amount, {kSubject, tagged(Tag::Slow)}}},
        .work = 3}},
      {"count_within",
       call<count_within>,
       {object_set(), {"where", Type::Mask}},
       Type::Measure,
       2,
       "How many cells of the mask each object has; a one-colour object counts its whole box.",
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
       "The lowest value on each object.",
       {.uses = {{Sort::Whole,
                  Sort::Amount,
                  {kSubject, made_by("distance", {from(Sort::ColorCells, 4), "square"})}}},
        .work = 2}},
  };
}

}  // namespace arcfast
