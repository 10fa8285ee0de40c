// What can be said of each object, written on its cells.
#include <functional>
#include <map>

#include "core/hash.hpp"
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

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

int count_neighbors(const Scene& scene, const Object& object) {
  std::vector<int> found;
  for_each_neighbor(scene, object, kStraightSteps, [&](Point p) {
    if (scene.owners[p] >= 0 && !std::ranges::count(found, scene.owners[p]))
      found.push_back(scene.owners[p]);
  });
  return int(found.size());
}

int count_corners(const Scene& scene, const Object& object) {
  int corners = 0;
  for (Point p : object.cells)
    for (Point way : kDiagonalSteps)
      corners += scene.owner(p + Point{way.row, 0}) != object.index &&
                 scene.owner(p + Point{0, way.col}) != object.index;
  return corners;
}

// -1 if it is alone.
int clearance(const Scene& scene, const Object& object) {
  int least = -1;
  for (const Object& other : scene.objects) {
    const int steps = steps_between(object.box, other.box);
    if (&other != &object && (least < 0 || steps < least)) least = steps;
  }
  return least;
}

// Clockwise from the top, seen from the middle of all the objects. Within a quarter turn, the share
// of the way that is sideways stands in for the angle: it has the same order, and is exact.
Value bearings(const ObjectSet& things) {
  constexpr int kQuarterTurn = 32;  // so that a whole turn fits in a byte
  std::optional<Box> all;
  for (Member thing : things) all = joined(all.value_or(thing->box), thing->box);
  return measure_each(things, [&](Member thing) {
    Point way = double_center(thing->box) - double_center(*all);
    if (way == Point{}) return 0;
    int quarters = 0;
    for (; way.row >= 0 || way.col < 0; ++quarters) way = turned(way, Turn::Left);
    return kQuarterTurn * quarters + kQuarterTurn * way.col / (way.col - way.row);
  });
}

// How deep each object lies in a pile. One lies on another where it interrupts that one's rim more
// than the other way round.
Value depths(const ObjectSet& things) {
  constexpr int kDeepest = 9;  // ends the count where objects hide each other in a circle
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
      return int(std::ranges::count_if(
          object.cells, [&](Point p) { return count_own_neighbors(scene, object, p) == 1; }));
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
      assert(property == Property::Contents);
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

}  // namespace

Section property_operations() {
  return {
      {"measure",
       call<measure>,
       {object_set(),
        choice("property",
               {{"size", 0, "How many cells of ink it has."},
                {"colors", 1.3, "How many colours its ink has."},
                {"holes", 2.1, "How many areas it cuts off from the outside."},
                {"solid", 2.6, "1 if its ink fills its box, else 0.", Tag::Kind},
                {"same_shape", 3, "How many of the objects have its shape, itself included."},
                {"same_color", 3.4, "How many have its main colour."},
                {"same_pattern", 3.6, "How many have its shape and its colours."},
                {"at_edge", 3.9, "1 if it touches the grid's edge, else 0.", Tag::Kind},
                {"height", 4.1, "The height of its box."},
                {"width", 4.3, "The width of its box."},
                {"area", 4.5, "The area of its box."},
                {"symmetry", 4.7,
                 "1 if it is its own left-right mirror image, plus 2 if its own up-down one.",
                 Tag::Kind},
                {"marks", 4.8, "How many of its cells of ink are not of its main colour."},
                {"shape", 4.9, "A number that stands for its shape, the same in every grid.",
                 Tag::Kind},
                {"aspect", 5.1, "0 if tall, 1 if square, 2 if wide.", Tag::Kind},
                {"top", 5.2, "How many rows lie above it."},
                {"left", 5.3, "How many columns lie to its left."},
                {"bottom", 5.4, "How many rows lie below it."},
                {"right", 5.5, "How many columns lie to its right."},
                {"thickness", 5.6, "The shorter side of its box."},
                {"length", 5.7, "The longer side of its box."},
                {"neighbors", 5.8, "How many objects share a side with it."},
                {"contents", 5.9, "How many cells of ink in its box are not of its main colour."},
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
                 Tag::ByName},
                {"color", 5.5, "The number of its main colour.", Tag::ByName},
                {"outline", 5.6, "A number that stands for its shape at any turn and scale.",
                 Tag::Kind},
                {"hole_size", 6, "How many cells it cuts off from the outside.", Tag::Slow},
                {"ends", 6.2, "How many of its cells share a side with just one other.", Tag::Slow},
                {"clearance", 6, "The rows plus the columns from its box to the nearest other one.",
                 Tag::Slow},
                {"colors_touched", 6, "How many colours of ink share a side with it.", Tag::Slow},
                {"turns", 5.8, "How many of the eight turns leave it as it is.", Tag::Slow},
                {"inlays", 6, "How many objects' boxes lie in its box.", Tag::Slow}})},
       Type::Measure,
       1.5,
       "A number that describes each object, written on its cells.",
       {.uses = {{Sort::Segmentation, Sort::Amount, {kSubject, tagged(Tag::Plain)}},
                 {Sort::Segmentation, Sort::Property, {kSubject, tagged(Tag::Kind)}},
                 {Sort::Whole, Sort::Amount, {kSubject, tagged(Tag::Slow)}}},
        .work = 3}},
  };
}

}  // namespace arcfast
