// New grids in which objects are set out in a table, a line or a pile.
#include <numeric>
#include <set>

#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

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
      if (box.*first > line_end) {
        ++(size.*axis);
        line_end = box.*last;
      }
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
  constexpr int kSides = 9;  // four sides, four corners and the middle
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

enum class Alignment { TopLeft, TopRight, BottomLeft, BottomRight, Center };

std::optional<Grid> pile_up(const ObjectSet& things, Alignment at, bool solid) {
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

std::optional<Grid> spread_over(const ObjectSet& things, const Grid& picture) {
  const auto [places, size] = table_places(things);
  if (size != size_of(picture)) return {};
  return per_object(things, [&picture, next = places.begin()](const Object&) mutable {
    return picture[*next++];
  });
}

}  // namespace

Section packing_operations() {
  const Source keys = one_of(
      {"size", "left", "same_shape", "same_color", "area", "marks", "holes", "covered", "color"});
  const Parameter spacing = defaulting(integer("spacing", 0, 1), 0);
  return {
      {"summarize",
       call<summarize>,
       {object_set(), {"layer", Type::Layer}},
       Type::Picture,
       3,
       "A small grid with a cell for each object, arranged as they are, in the layer's commonest "
       "colour on that object; None without objects.",
       {.uses = {{Sort::Selection, Sort::Cutout, {kSubject, made_by("shade", {kSubject, "main"})}},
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
       "The objects cut out and set next to each other, arranged as they are; in a line, those "
       "that are level overlap. None without objects.",
       {.uses = {{Sort::Selection, Sort::Cutout, {kSubject, kEach}},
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
        choice("position", {{"top_left", 1, "With their top left corners together."},
                            {"top_right", 2.6, "With their top right corners together."},
                            {"bottom_left", 2.1, "With their bottom left corners together."},
                            {"bottom_right", 2.6, "With their bottom right corners together."},
                            {"center", 2.1, "With the centres together."}}),
        defaulting(
            choice("style", {{"ink", 0, "As it is."}, {"box", 1, "As its box, in its colour."}}),
            0)},
       Type::Picture,
       4,
       "The objects cut out and piled up, with the largest box at the bottom; None for fewer than "
       "two.",
       {.uses = {{Sort::Selection, Sort::Canvas, {kSubject, kEach, kEach}}}, .work = 4}},
      {"line_up",
       call<line_up>,
       {object_set(),
        choice("line", {{"row", 0, "From left to right."}, {"column", 1.3, "From top to bottom."}}),
        defaulting(choice("level", {{"start", 0, "Their tops, or left sides, are level."},
                                    {"center", 1.3, "Their centres are level."},
                                    {"end", 2.1, "Their bottoms, or right sides, are level."}}),
                   0),
        spacing},
       Type::Picture,
       4,
       "The objects cut out and set one after another, in their order; None without objects.",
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
  };
}

}  // namespace arcfast
