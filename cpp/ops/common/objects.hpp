// Objects: the parts of a segmented grid, and selections of them.
#pragma once

#include "ops/common/layers.hpp"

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

// A grid and all the objects that it was cut into.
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

// The directions in which an object points: a bit for each of kSteps.
using Headings = std::uint8_t;

// An object as one set holds it. Another set may give the same object other headings.
struct Member {
  const Object* object;
  Headings headings = 0;

  const Object* operator->() const { return object; }
  const Object& operator*() const { return *object; }
};

// Some of a scene's objects, in some order.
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
// A hash of the object's shape that is the same at any turn and scale.
std::uint64_t outline(const Scene& scene, const Object& object);

enum class Fit { Centered, Corner, Stretched, Tiled, Inside };
// Draws an image at a box, or sized to it or to its interior.
void draw_fitted(Grid& layer, const Grid& image, Box box, Fit fit);

// The cells that the mask cuts off from the grid's edge.
Grid holes_in(const Grid& ink);
// A mask the size of the object's box: the cells that it cuts off from the outside.
Grid holes(const Scene& scene, const Object& object);
int count_holes(const Scene& scene, const Object& object);
// The shape of all the object's holes together, as `Object::shape` would give it.
std::uint64_t shape_of_holes(const Scene& scene, const Object& object);

// The ink in the object's box that is not of its own colour.
Tally contents(const Scene& scene, const Object& object);
// The greatest height and the greatest width among the objects.
Point largest_size(const ObjectSet& things);

// How many of the object's cells share a side with `p`.
inline int count_own_neighbors(const Scene& scene, const Object& object, Point p) {
  return int(std::ranges::count(kStraightSteps, object.index,
                                [&](Point step) { return scene.owner(p + step); }));
}
// Visits the cells outside the object that lie one of these steps from it, some more than once.
void for_each_neighbor(const Scene& scene, const Object& object, std::span<const Point> steps,
                       auto visit) {
  for (Point p : object.cells)
    for (Point step : steps)
      if (scene.grid.contains(p + step) && scene.owners[p + step] != object.index) visit(p + step);
}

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
  assert(!object.cells.empty());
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

}  // namespace arcfast
