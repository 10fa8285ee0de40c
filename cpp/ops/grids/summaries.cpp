// New grids put together from objects.
#include <numeric>
#include <set>

#include "ops/common/objects.hpp"

namespace arcfast {
namespace {

Point largest_size(const ObjectSet& things) {
  Point size;
  for (Member thing : things)
    size = {std::max(size.row, thing->box.height()), std::max(size.col, thing->box.width())};
  return size;
}

// Each object's row and column in a table whose lines join objects that overlap on that axis.
std::pair<std::vector<Point>, Point> table_places(const ObjectSet& things) {
  std::vector<Point> places(things.size());
  Point size;
  const auto number = [&](int Box::* first, int Box::* last, int Point::* axis) {
    std::vector<int> order(things.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int i) { return things.members[i]->box.*first; });
    int line_end = -1;
    for (int i : order) {
      const Box box = things.members[i]->box;
      if (box.*first > line_end) ++(size.*axis), line_end = box.*last;
      line_end = std::min(line_end, box.*last);
      places[i].*axis = size.*axis - 1;
    }
  };
  number(&Box::top, &Box::bottom, &Point::row);
  number(&Box::left, &Box::right, &Point::col);
  return {places, size};
}

std::optional<Grid> summarize(const ObjectSet& things, const Grid& layer) {
  require_same_shape(things.grid(), layer);
  if (things.size() == 0) return {};
  const auto [places, size] = table_places(things);
  Grid result(size.row, size.col, things.background());
  for (int i = 0; i < things.size(); ++i) {
    Tally tally;
    for (Point p : things.members[i]->cells) tally.add(layer[p]);
    if (tally.commonest() != kNone) result[places[i]] = tally.commonest();
  }
  return result;
}

void require_spacing(int spacing) {
  if (spacing < 0 || spacing > kMaxSide)
    throw std::invalid_argument("the spacing must be from 0 to 1024");
}

std::optional<Grid> pack(const ObjectSet& things, bool one_line, int spacing) {
  if (things.size() == 0) return {};
  require_spacing(spacing);
  auto [places, size] = table_places(things);
  if (one_line) {
    const bool wide = size.col >= size.row;
    for (Point& place : places) (wide ? place.row : place.col) = 0;
    (wide ? size.row : size.col) = 1;
  }
  const Point pitch = largest_size(things) + Point{spacing, spacing};
  Grid result(std::int64_t{size.row} * pitch.row - spacing,
              std::int64_t{size.col} * pitch.col - spacing, things.background());
  for (int i = 0; i < things.size(); ++i)
    paste(result, sprite(*things.scene, *things.members[i]),
          {places[i].row * pitch.row, places[i].col * pitch.col});
  return result;
}

// The side, corner or middle of its box at which its marks lie, or else most of its cells.
Point side_of(const Scene& scene, const Object& object) {
  Point sum;
  for (Point p : object.cells)
    if (object.minor_color == kNone || scene.grid[p] != object.color)
      sum = sum + p * 2 - double_center(object.box);
  return sign(sum);
}

std::optional<Grid> pack_by_side(const ObjectSet& things, int spacing) {
  constexpr int kSides = 9;
  require_spacing(spacing);
  if (things.size() < 2 || things.size() > kSides) return {};
  std::set<int> rows, columns;
  for (Member thing : things) {
    rows.insert(side_of(*things.scene, *thing).row);
    columns.insert(side_of(*things.scene, *thing).col);
  }
  const Point size = largest_size(things), pitch = size + Point{spacing, spacing};
  Grid result(std::ssize(rows) * pitch.row - spacing, std::ssize(columns) * pitch.col - spacing,
              things.background());
  for (Member thing : things) {
    const Point side = side_of(*things.scene, *thing), room = size - size_of(thing->box);
    const Point line{int(std::distance(rows.begin(), rows.find(side.row))),
                     int(std::distance(columns.begin(), columns.find(side.col)))};
    paste(result, sprite(*things.scene, *thing),
          {line.row * pitch.row + room.row * (side.row + 1) / 2,
           line.col * pitch.col + room.col * (side.col + 1) / 2});
  }
  return result;
}

enum class Resting { TopLeft, TopRight, BottomLeft, BottomRight, Center };

std::optional<Grid> pile_up(const ObjectSet& things, Resting at, bool solid) {
  if (things.size() < 2) return {};
  std::vector<Member> order = things.members;
  std::ranges::stable_sort(order, std::greater{}, [](Member thing) { return thing->box.area(); });
  Grid result(order[0]->box.height(), order[0]->box.width(), things.background());
  for (Member thing : order) {
    const Point size = size_of(thing->box), room = size_of(result) - size;
    const std::array places{Point{}, Point{0, room.col}, Point{room.row, 0}, room, halved(room)};
    paste(result, solid ? Grid(size.row, size.col, thing->color) : sprite(*things.scene, *thing),
          places[int(at)]);
  }
  return result;
}

// `level` is the halves of an object's spare room that come before it.
std::optional<Grid> line_up(const ObjectSet& things, bool column, int level, int spacing) {
  if (things.size() == 0) return {};
  require_spacing(spacing);
  const auto along = column ? &Point::row : &Point::col,
             across = column ? &Point::col : &Point::row;
  Point size = largest_size(things), at;
  size.*along = -spacing;
  for (Member thing : things) size.*along += size_of(thing->box).*along + spacing;
  Grid result(size.row, size.col, things.background());
  for (Member thing : things) {
    at.*across = level * (size.*across - size_of(thing->box).*across) / 2;
    paste(result, sprite(*things.scene, *thing), at);
    at.*along += size_of(thing->box).*along + spacing;
  }
  return result;
}

Objects sort_by(const ObjectSet& things, Measure values) {
  require_same_shape(things.grid(), values);
  std::vector<Member> sorted = things.members;
  // As unsigned, no value comes last.
  std::ranges::stable_sort(sorted, {},
                           [&](Member thing) { return unsigned(values[thing->cells[0]]); });
  return things.with(std::move(sorted));
}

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
    frame.include(corner(box) - pivot[i]), frame.include(Point{box.bottom, box.right} - pivot[i]);
  }
  const Point size{frame.height(), frame.width()};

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
  const Grid image =
      map_cells(picture, [&](Cell color) { return color == things.background() ? kNone : color; });
  Grid layer = empty_layer(things.grid());
  for (Member thing : things) draw_fitted(layer, image, thing->box, fit);
  return layer;
}

std::optional<Grid> spread_over(const ObjectSet& things, const Grid& picture) {
  const auto [places, size] = table_places(things);
  if (size != size_of(picture)) return {};
  return per_object(things, [&picture, next = places.begin()](const Object&) mutable {
    return picture[*next++];
  });
}

enum class Length { One, Size, Count, Cells };

std::optional<Grid> bars(const ObjectSet& things, Length length) {
  if (things.size() == 0) return {};
  std::vector<std::pair<Cell, int>> rows;
  Tally objects;
  for (Member thing : things)
    if (length == Length::Count)
      objects.add(thing->color);
    else if (length == Length::Cells)
      rows.resize(std::min<int>(rows.size() + thing->ink_cells, kMaxSide + 1), {thing->color, 1});
    else
      rows.emplace_back(thing->color, length == Length::Size ? thing->ink_cells : 1);
  for (Cell color : objects.colors()) rows.emplace_back(color, objects[color]);
  const int longest = std::ranges::max(rows, {}, &std::pair<Cell, int>::second).second;
  return generate(int(rows.size()), longest, [&](Point p) {
    return p.col < rows[p.row].second ? rows[p.row].first : things.background();
  });
}

std::optional<Grid> nest(const ObjectSet& things) {
  if (things.size() == 0) return {};
  const int side = 2 * things.size() - 1;
  return generate(side, side, [&](Point p) {
    return things.members[depth_in({0, 0, side - 1, side - 1}, p)]->color;
  });
}

}  // namespace

Section summary_operations() {
  const Source keys = one_of(
      {"size", "left", "same_shape", "same_color", "area", "marks", "holes", "covered", "color"});
  const Parameter spacing = defaulting(integer("spacing", 0, 1), std::int64_t{0});
  return {
      {"summarize",
       call<summarize>,
       {object_set(), {"layer", Type::Layer}},
       Type::Picture,
       3,
       "One cell for each object, placed as they are, in the layer's commonest colour on it.",
       {.uses = {{Sort::Selection, Sort::Part, {kSubject, made_by("shade", {kSubject, "main"})}},
                 {Sort::Selection,
                  Sort::Canvas,
                  {kSubject, one_of({Sort::Root, made_by("shade", {kSubject, "minor"})})}}},
        .work = 3}},
      {"spread_over",
       call<spread_over>,
       {object_set(), picture()},
       Type::Layer,
       4,
       "Undoes `summarize`: each object in the colour of its cell; None if the sizes differ.",
       {.uses = {{Sort::Picture, Sort::Overlay, {segmented("panels"), kSubject}}}}},
      {"pack",
       call<pack>,
       {object_set(),
        choice("layout", {{"table", 0, "In rows and columns."},
                          {"line", 1.3, "In one row or one column, whichever is longer."}}),
        spacing},
       Type::Picture,
       3,
       "The objects cut out and set next to each other as they lie; in a line, those level with "
       "each other overlap.",
       {.uses = {{Sort::Selection, Sort::Part, {kSubject, kEach}},
                 {Sort::Selection, Sort::Canvas, {kSubject, kEach, 1}}},
        .work = 8}},
      {"pack_by_side",
       call<pack_by_side>,
       {object_set(), spacing},
       Type::Picture,
       4,
       "From 2 to 9 objects in a table, each at the side or corner where its own marks, or most of "
       "its cells, lie; None for another number.",
       {.uses = {{Sort::Selection, Sort::Canvas, {kSubject, kEach}}}, .work = 4}},
      {"pile_up",
       call<pile_up>,
       {object_set(),
        choice("position", {{"top_left", 1, "With those corners together."},
                            {"top_right", 2.6, "With those corners together."},
                            {"bottom_left", 2.1, "With those corners together."},
                            {"bottom_right", 2.6, "With those corners together."},
                            {"center", 2.1, "With the centres together."}}),
        defaulting(
            choice("style", {{"ink", 0, "As it is."}, {"box", 1, "As its box, in its colour."}}),
            std::int64_t{0})},
       Type::Picture,
       4,
       "The objects laid on the one with the largest box, each on top of the larger; None for "
       "fewer than two.",
       {.uses = {{Sort::Selection, Sort::Canvas, {kSubject, kEach, kEach}}}, .work = 4}},
      {"line_up",
       call<line_up>,
       {object_set(),
        choice("line", {{"row", 0, "From left to right."}, {"column", 1.3, "From top to bottom."}}),
        defaulting(choice("level", {{"start", 0, "Their tops, or left sides, are level."},
                                    {"center", 1.3, "Their centres are level."},
                                    {"end", 2.1, "Their bottoms, or right sides, are level."}}),
                   std::int64_t{0}),
        spacing},
       Type::Picture,
       4,
       "The objects cut out and set one after another, in their order.",
       {.uses = {{Sort::Sequence, Sort::Canvas, {kSubject, kEach, kEach, kEach}}}, .work = 2}},
      {"sort_by",
       call<sort_by>,
       {object_set(), {"values", Type::Measure}},
       Type::Objects,
       1,
       "The objects in rising order of the value at their first cell.",
       {.uses =
            {{Sort::Selection, Sort::Sequence, {kSubject, made_by("measure", {kSubject, keys})}},
             {Sort::Selection,
              Sort::Sequence,
              {kSubject, made_by("rank", {made_by("measure", {kSubject, keys}), "descending"})}},
             {Sort::Row,
              Sort::Slots,
              {kSubject,
               made_by("measure", {kSubject, one_of({"left", "top", "bearing", "area"})})}}},
        .work = 1.3}},
      {"merge",
       call<merge>,
       {object_set(),
        choice("how", {{"first", 0, "Centred, the first on top."},
                       {"last", 1.3, "Centred, the last on top."},
                       {"majority", 2.1, "Each cell in the colour that most of them give it."},
                       {"odd", 2.6, "Only the cells that just one of them inks."},
                       {"shared", 3, "Only the cells that all of them ink."},
                       {"nested", 3.4, "Centred, the smallest on top."},
                       {"corners", 3.6, "With their top left corners together."},
                       {"marker", 3.9, "With the first cells of a colour that all have together."},
                       {"rarest", 4.1, "Centred, with the grid's rarest colour on top."}})},
       Type::Picture,
       3,
       "The objects cut out and laid on top of each other.",
       {.uses = {{Sort::Selection, Sort::Part, {kSubject, "first"}},
                 {Sort::Selection, Sort::Canvas, {kSubject, kEach}}},
        .work = 6}},
      {"place_on",
       call<place_on>,
       {object_set(), picture(),
        choice("fit", {{"centered", 0, "With the centres together."},
                       {"corner", 1.3, "With the top left corners together."},
                       {"stretched", 2.1, "Resampled to the object's box."},
                       {"tiled", 2.6, "Repeated over the object's box."},
                       {"inside", 3, "Resampled to the box without its rim."}})},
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
      {"bars",
       call<bars>,
       {object_set(),
        choice("length", {{"one", 0, "One cell."},
                          {"size", 1.3, "As many cells as it has."},
                          {"count", 2.1, "As many cells as there are objects of the colour."},
                          {"cells", 2.6, "One cell, in as many rows as it has cells."}})},
       Type::Picture,
       4,
       "A row for each object, in its colour; for count, one for each colour, a cell for each "
       "object.",
       {.uses = {{Sort::Sequence, Sort::Colors, {kSubject, one_of({"one", "cells"})}},
                 {Sort::Sequence, Sort::Sized, {kSubject, one_of({"one", "size", "count"})}}},
        .work = 2}},
      {"nest",
       call<nest>,
       {object_set()},
       Type::Picture,
       6,
       "Concentric squares in the objects' colours, the first outermost.",
       {.uses = {{Sort::Sequence, Sort::Canvas, {kSubject}}}, .work = 9}},
  };
}

}  // namespace arcfast
