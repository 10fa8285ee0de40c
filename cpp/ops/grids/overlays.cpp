// Objects laid on each other, and a grid laid on each object.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Merge { First, Last, Majority, Odd, Shared, Nested, Corners, Marker, Rarest };

// The first cell of each object in the first colour that all of them have; empty if there is none.
std::vector<Point> markers(const ObjectSet& things) {
  std::vector<Point> found;
  const auto colors = things.members[0]->ink.colors();
  const auto shared = std::ranges::find_if(colors, [&](Cell color) {
    return std::ranges::all_of(things, [&](Member thing) { return thing->ink[color] > 0; });
  });
  if (shared == colors.end()) return found;
  for (Member thing : things)
    found.push_back(
        *std::ranges::find(thing->cells, *shared, [&](Point p) { return things.grid()[p]; }));
  return found;
}

// The point of each object that is laid on those of the others.
std::vector<Point> pivots(const ObjectSet& things, Merge how) {
  if (how == Merge::Marker) return markers(things);
  const Point size = largest_size(things);
  std::vector<Point> found;
  for (Member thing : things) {
    const Point room = size - size_of(thing->box);
    found.push_back(corner(thing->box) - (how == Merge::Corners ? Point{} : halved(room)));
  }
  return found;
}

std::optional<Grid> merge(const ObjectSet& given, Merge how) {
  if (given.size() == 0) return {};
  ObjectSet things = given;
  if (how == Merge::Last) std::ranges::reverse(things.members);
  if (how == Merge::Nested)
    std::ranges::stable_sort(things.members, {}, [](Member thing) { return thing->box.area(); });
  const std::vector<Point> pivot = pivots(things, how);
  if (pivot.empty()) return {};
  Box frame;
  for (int i = 0; i < things.size(); ++i) {
    const Box box = things.members[i]->box;
    frame.include(corner(box) - pivot[i]);
    frame.include(Point{box.bottom, box.right} - pivot[i]);
  }
  const Point size{frame.height(), frame.width()};

  assert(std::ssize(pivot) == things.size());
  std::vector<Tally> stacks(size.row * size.col);
  const Tally overall = how == Merge::Rarest ? Tally(things.grid()) : Tally();
  for (int i = 0; i < things.size(); ++i)
    for (Point p : things.members[i]->cells) {
      const Point at = p - pivot[i] - corner(frame);
      if (things.grid()[p] != things.background())
        stacks[at.row * size.col + at.col].add(things.grid()[p]);
    }
  return opaque(generate(size.row, size.col,
                         [&](Point p) -> Cell {
                           const Tally& stack = stacks[p.row * size.col + p.col];
                           int depth = 0;
                           for (Cell color : stack.colors()) depth += stack[color];
                           if (depth == 0 || (how == Merge::Odd && depth > 1) ||
                               (how == Merge::Shared && depth < things.size()))
                             return kNone;
                           if (how == Merge::Majority)
                             return stack[stack.commonest()] >= things.size() - depth
                                        ? stack.commonest()
                                        : kNone;
                           if (how == Merge::Rarest)
                             return std::ranges::min(stack.colors(), {},
                                                     [&](Cell color) { return overall[color]; });
                           return stack.colors()[0];
                         }),
                things.background());
}

Grid place_on(const ObjectSet& things, const Grid& picture, Fit fit) {
  const Grid image = without_background(picture, things.background());
  Grid layer = empty_layer(things.grid());
  for (Member thing : things) draw_fitted(layer, image, thing->box, fit);
  return layer;
}

}  // namespace

Section overlay_operations() {
  return {
      {"merge",
       call<merge>,
       {object_set(),
        choice("how",
               {{"first", 0, "Centred, the first on top."},
                {"last", 1.3, "Centred, the last on top."},
                {"majority", 2.1, "Each cell in the colour that most of them give it."},
                {"odd", 2.6, "Only the cells where just one of them has ink."},
                {"shared", 3, "Only the cells where all of them have ink."},
                {"nested", 3.4, "Centred, the smallest on top."},
                {"corners", 3.6, "With their top left corners together."},
                {"marker", 3.9, "So that their first cells of a shared colour lie on each other."},
                {"rarest", 4.1, "Centred, with the grid's rarest colour on top."}})},
       Type::Picture,
       3,
       "The objects cut out and laid on top of each other; None without objects, or if `marker` "
       "finds no shared colour.",
       {.uses = {{Sort::Selection, Sort::Cutout, {kSubject, "first"}},
                 {Sort::Selection, Sort::Canvas, {kSubject, kEach}}},
        .work = 6}},
      {"place_on",
       call<place_on>,
       {object_set(), picture(),
        choice("fit", {{"centered", 0, "With the centres together."},
                       {"corner", 1.3, "With the top left corners together."},
                       {"stretched", 2.1, "Stretched to the object's box."},
                       {"tiled", 2.6, "Repeated over the object's box."},
                       {"inside", 3, "Stretched to the object's box without its rim."}})},
       Type::Layer,
       3,
       "A copy of the grid, without its background, on each object.",
       {.uses = {{Sort::Anchor, Sort::Drawing, {kSubject, from(Sort::Picture, 24), kEach}},
                 {Sort::Root,
                  Sort::Overlay,
                  {segmented("panels"),
                   made_by("merge", {segmented("panels"), one_of({"first", "majority"})}),
                   "corner"}},
                 {Sort::Anchor,
                  Sort::Drawing,
                  {kSubject, made_by("turn", {from(Sort::Picture, 6), tagged(Tag::Plain)}),
                   "centered"}}},
        .work = 2}},
  };
}

}  // namespace arcfast
