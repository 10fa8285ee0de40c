// Objects: the parts of a segmented grid, and selections of them.
#pragma once

#include "ops/common/geometry.hpp"

namespace arcfast {

struct Object {
  std::span<const Point> cells;  // in row-major order
  Box box;
  int index;  // in its scene
  // "Ink" is the cells that are not background, or all of them where every one is.
  Tally ink;
  int ink_cells;
  Cell color, minor_color;       // the commonest ink, and the rarest other ink or kNone
  std::uint64_t shape, pattern;  // hashes of the ink, without and with its colours
};

struct Scene {
  Grid grid;
  Cell background;
  Raster<int> owners;  // each cell's object, or -1
  std::vector<Point> cells;
  std::vector<Object> objects;

  int owner(Point p) const { return owners.contains(p) ? owners[p] : -1; }
  bool is_ink(const Object& object, Point p) const {
    return grid[p] != background || object.color == background;
  }
};

// A bit for each of kSteps.
using Headings = std::uint8_t;

struct Member {
  const Object* object;
  Headings headings = 0;

  const Object* operator->() const { return object; }
  const Object& operator*() const { return *object; }
};

struct ObjectSet {
  std::shared_ptr<const Scene> scene;
  std::vector<Member> members;

  const Grid& grid() const { return scene->grid; }
  Cell background() const { return scene->background; }
  auto begin() const { return members.begin(); }
  auto end() const { return members.end(); }
  int size() const { return int(members.size()); }
  // Other members of the same scene.
  Objects with(std::vector<Member> others) const {
    return std::make_shared<ObjectSet>(ObjectSet{scene, std::move(others)});
  }
};

// One-colour components numbered from 0, with -1 on the background.
Raster<int> components(const Grid& grid, int connectivity, Cell background);
// One object for each number in `labels` that is not negative, in order of first appearance.
Objects group_cells(const Grid& grid, Cell background, Raster<int> labels);

// The object's ink as a layer the size of its box.
Grid sprite(const Scene& scene, const Object& object);
// The same for a shape at any turn and scale.
std::uint64_t outline(const Scene& scene, const Object& object);
enum class Fit { Centered, Corner, Stretched, Tiled, Inside };
// Draws an image at a box, or sized to it or to its interior.
void draw_fitted(Grid& layer, const Grid& image, Box box, Fit fit);
// A mask the size of the object's box: the cells that it cuts off from the outside.
Grid holes(const Scene& scene, const Object& object);
int count_holes(const Scene& scene, const Object& object);

// In a stamp, these stand for the colours of the object under it.
inline constexpr Cell kOwnColor = 10, kMinorColor = 11;
inline Cell stamped_color(Cell code, const Object& object) {
  return code < kColors        ? code
         : code == kOwnColor   ? object.color
         : code == kMinorColor ? object.minor_color
                               : kNone;
}

// A map the size of the grid with one value on all the cells of each object.
inline Grid per_object(const ObjectSet& things, auto value_of) {
  Grid result = empty_layer(things.grid());
  for (Member thing : things) {
    const Cell value = value_of(*thing);
    for (Point p : thing->cells) result[p] = value;
  }
  return result;
}

// The same with a number, of any size.
inline Value measure_each(const ObjectSet& things, auto number_of) {
  return tabulate(size_of(things.grid()), [&](auto put) {
    for (const Member& thing : things) {
      const int number = number_of(thing);
      for (Point p : thing->cells) put(p, number);
    }
  });
}

inline void for_each_heading(Member thing, auto visit) {
  for (int i = 0; i < 8; ++i)
    if (thing.headings >> i & 1) visit(kSteps[i]);
}
// Calls `act(layer, object, step)` for each heading of each object.
inline Grid along_headings(const ObjectSet& things, auto act) {
  Grid layer = empty_layer(things.grid());
  for (Member thing : things)
    for_each_heading(thing, [&](Point step) { act(layer, *thing, step); });
  return layer;
}

// The cells of the object that lie furthest along a heading.
inline void for_each_tip(const Object& object, Point step, auto visit) {
  const auto reach = [&](Point p) { return p.row * step.row + p.col * step.col; };
  const int furthest = reach(std::ranges::max(object.cells, {}, reach));
  for (Point p : object.cells)
    if (reach(p) == furthest) visit(p);
}

inline Headings heading_of(Point vector) {
  const auto found = std::ranges::find(kSteps, sign(vector));
  return found == kSteps.end() ? 0 : 1 << (found - kSteps.begin());
}

// Draws the object's ink with each cell sent to `place(cell)`.
inline void draw_ink(Grid& layer, const Scene& scene, const Object& object, auto place) {
  for (Point p : object.cells)
    if (scene.is_ink(object, p)) plot(layer, place(p), scene.grid[p]);
}

// From one box to the nearest cells of another; zero along an axis on which they overlap.
inline Point gap(Box from, Box to) {
  return {std::max(0, to.top - from.bottom) - std::max(0, from.top - to.bottom),
          std::max(0, to.left - from.right) - std::max(0, from.left - to.right)};
}

enum class Relation {
  Nearest,
  SameShape,
  SameColor,
  InLine,
  SameSize,
  Inside,
  Around,
  SameOutline,
  SameRow,
  SameColumn,
  SameHoles,
  SameRank,
  Next,
  Previous,
  Touching,
  OtherColor,
  Furthest,
  SameMarks,
  FillsHole,
  Wired,
  ByColor,
  ByShape
};
Parameter relation_choice();
// For each of `things`, the nearest of `others` in that relation to it, or null.
std::vector<const Object*> partners(const ObjectSet& things, const ObjectSet& others,
                                    Relation relation);

// Where one box may come to lie beside another, along one axis.
enum class Level {
  Keep,
  Near,
  Start,
  Center,
  End,
  Before,
  After,
  InsideStart,
  InsideEnd,
  Far,
  Within
};
inline constexpr int kLevels = int(Level::Within) + 1;
// The move that brings `box` there.
Point offset_to(Box box, Box other, Level rows, Level columns);

inline Parameter object_set(const char* name = "things") { return {name, Type::Objects}; }

}  // namespace arcfast
