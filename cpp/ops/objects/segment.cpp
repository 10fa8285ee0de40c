// Ways to cut a grid into objects.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"
#include "ops/common/sweeps.hpp"

namespace arcfast {
namespace {

enum class Kind {
  Connected,
  Multicolor,
  Adjacent,
  Colors,
  Cells,
  Regions,
  Panels,
  AdjacentMulticolor,
  Nearby,
  Rectangles,
  Patches,
  Rows,
  Columns,
  RowRuns,
  ColumnRuns,
  Filled,
  NearbyColor,
  Frames,
  Chunks,
  Fields
};

Raster<int> label_by(const Grid& grid, auto label_at) {
  auto labels = Raster<int>::unfilled(grid.height(), grid.width());
  for_each_point(bounds(grid), [&](Point p) { labels[p] = label_at(p); });
  return labels;
}

// Cells with at most one cell between them touch once each is widened to 2 by 2.
Raster<int> nearby_groups(const Grid& ink) {
  Grid widened(ink.height(), ink.width(), 0);
  for_each_point(bounds(ink), [&](Point p) {
    if (ink[p])
      for_each_point({p.row, p.col, p.row + 1, p.col + 1}, [&](Point q) { plot(widened, q, 1); });
  });
  const Raster<int> groups = components(widened, 8, 0);
  return label_by(ink, [&](Point p) { return ink[p] ? groups[p] : -1; });
}

Raster<int> runs(const Grid& grid, Point step) {
  auto labels = Raster<int>::unfilled(grid.height(), grid.width());
  int count = 0;
  for_each_point(bounds(grid), [&](Point p) {
    labels[p] = cell_or_none(grid, p - step) == grid[p] ? labels[p - step] : count++;
  });
  return labels;
}

// The largest one-colour box with both sides at least 2, among cells that are not kNone.
std::optional<Box> largest_rectangle(const Grid& grid) {
  std::optional<Box> best;
  std::vector<int> heights(grid.width());
  for_each_point(bounds(grid), [&](Point p) {
    heights[p.col] = cell_or_none(grid, p + kSteps[0]) == grid[p] ? heights[p.col] + 1 : 1;
    if (grid[p] == kNone) return;
    int height = heights[p.col];
    for (int left = p.col - 1; left >= 0 && grid(p.row, left) == grid[p]; --left) {
      height = std::min(height, heights[left]);
      if (height < 2 || (best && height * (p.col + 1) <= best->area())) break;
      const Box box{p.row - height + 1, left, p.row, p.col};
      if (!best || box.area() > best->area()) best = box;
    }
  });
  return best;
}

Raster<int> rectangles(Grid rest) {
  constexpr int kMostRectangles = 32;  // each takes a pass over the whole grid
  Raster<int> labels(rest.height(), rest.width(), -1);
  for (int i = 0; i < kMostRectangles; ++i) {
    const auto box = largest_rectangle(rest);
    if (!box) break;
    for_each_point(*box, [&](Point p) {
      labels[p] = i;
      rest[p] = kNone;
    });
  }
  return labels;
}

// The areas between the full lines of one colour. Equal panels, then a colour other than the
// background, then more panels decide which colour that is.
Value panels(const Grid& grid, Cell background) {
  Value best;
  std::tuple best_score{false, false, 1};
  const Tally tally(grid);
  for (Cell color : tally.colors()) {
    std::vector<int> in_row(grid.height()), in_column(grid.width());
    for_each_point(bounds(grid), [&](Point p) {
      if (grid[p] != color) return;
      ++in_row[p.row];
      ++in_column[p.col];
    });
    if (!std::ranges::count(in_row, grid.width()) && !std::ranges::count(in_column, grid.height()))
      continue;
    const Grid open = generate(grid, [&](Point p) {
      return in_row[p.row] < grid.width() && in_column[p.col] < grid.height();
    });
    Objects found = group_cells(grid, background, components(open, 4, 0));
    const bool equal = std::ranges::all_of(*found, [&](Member panel) {
      return panel->cells.size() == found->members[0]->cells.size();
    });
    const std::tuple score{equal, color != background, found->size()};
    if (found->size() > 1 && score > best_score) {
      best = std::move(found);
      best_score = score;
    }
  }
  return best;
}

Raster<int> nearby_of_one_color(const Grid& grid, Cell background) {
  Raster<int> labels(grid.height(), grid.width(), -1);
  const Tally tally(grid);
  for (Cell color : tally.colors()) {
    if (color == background) continue;
    const Raster<int> groups =
        nearby_groups(map_cells(grid, [color](Cell cell) { return cell == color; }));
    for (int i = 0; i < grid.size(); ++i)
      if (groups[i] >= 0) labels[i] = groups[i] * kColors + color;
  }
  return labels;
}

// Ink, with all the background that it cuts off from the grid's edge.
Raster<int> filled(const Grid& ink) {
  Grid solid = holes_in(ink);
  std::transform(ink.begin(), ink.end(), solid.begin(), solid.begin(), std::bit_or{});
  return components(solid, 8, 0);
}

// From the top left on, the largest box at each corner that is not part of an earlier one.
Raster<int> frames(const Grid& grid, Cell background) {
  const auto run_lengths = [&](Point step) {
    Raster<int> lengths(grid.height(), grid.width(), 1);
    for_each_pair(grid, step, [&](int cell, int next) {
      if (grid[cell] == grid[next]) lengths[cell] += lengths[next];
    });
    return lengths;
  };
  const Raster<int> right = run_lengths({0, 1}), down = run_lengths({1, 0});
  Raster<int> labels(grid.height(), grid.width(), -1);
  int count = 0;
  for_each_point(bounds(grid), [&](Point p) {
    if (grid[p] == background || labels[p] >= 0) return;
    Point best;
    for (int height = down[p]; height > 2; --height)
      for (int width = std::min(right[p], right(p.row + height - 1, p.col));
           width > 2 && height * width > best.row * best.col; --width)
        if (down(p.row, p.col + width - 1) >= height) best = {height, width};
    if (best == Point{}) return;
    for_each_point({p.row, p.col, p.row + best.row - 1, p.col + best.col - 1}, [&](Point q) {
      if (labels[q] < 0) labels[q] = count;
    });
    ++count;
  });
  return labels;
}

// The cells that are not in any 2 by 2 block of one colour become `other`.
Grid thick_parts(const Grid& grid, Cell other) {
  Grid result(grid.height(), grid.width(), other);
  for_each_point({0, 0, grid.height() - 2, grid.width() - 2}, [&](Point p) {
    const Cell color = grid[p];
    if (grid(p.row, p.col + 1) == color && grid(p.row + 1, p.col) == color &&
        grid(p.row + 1, p.col + 1) == color)
      for_each_point({p.row, p.col, p.row + 1, p.col + 1}, [&](Point q) { result[q] = color; });
  });
  return result;
}

// Each thick area takes the thin cells that are nearest to it.
Raster<int> fields(const Grid& grid) {
  Raster<int> labels = components(thick_parts(grid, kColors), 4, kColors);
  std::vector<Point> reached;
  for_each_point(bounds(grid), [&](Point p) {
    if (labels[p] >= 0) reached.push_back(p);
  });
  // First along their own colours, so that the fringe of an area stays with it.
  for (bool any_color : {false, true})
    for (std::size_t i = 0; i < reached.size(); ++i)
      for (Point step : kStraightSteps)
        if (const Point p = reached[i], q = p + step;
            grid.contains(q) && labels[q] < 0 && (any_color || grid[q] == grid[p])) {
          labels[q] = labels[p];
          reached.push_back(q);
        }
  return labels;
}

Value objects(const Grid& grid, Kind kind, Cell background) {
  const auto group = [&](Raster<int> labels) {
    return group_cells(grid, background, std::move(labels));
  };
  const auto group_by = [&](auto label_at) { return group(label_by(grid, label_at)); };
  const Grid ink = ink_mask(grid, background);
  switch (kind) {
    case Kind::Connected:
      return group(components(grid, 8, background));
    case Kind::Multicolor:
      return group(components(ink, 8, 0));
    case Kind::Adjacent:
      return group(components(grid, 4, background));
    case Kind::Colors:
      return group_by([&](Point p) { return ink[p] ? grid[p] : -1; });
    case Kind::Cells:
      return group_by([&](Point p) { return ink[p] ? p.row * grid.width() + p.col : -1; });
    case Kind::Regions:
      return group(components(ink, 4, 1));
    case Kind::Panels:
      return panels(grid, background);
    case Kind::AdjacentMulticolor:
      return group(components(ink, 4, 0));
    case Kind::Nearby:
      return group(nearby_groups(ink));
    case Kind::Rectangles:
      return group(rectangles(grid));
    case Kind::Patches:
      return group(components(grid, 4, kNone));
    case Kind::Rows:
      return group_by([](Point p) { return p.row; });
    case Kind::Columns:
      return group_by([](Point p) { return p.col; });
    case Kind::Filled:
      return group(filled(ink));
    case Kind::NearbyColor:
      return group(nearby_of_one_color(grid, background));
    case Kind::Frames:
      return group(frames(grid, background));
    case Kind::Chunks:
      return group(components(thick_parts(grid, background), 4, background));
    case Kind::Fields:
      return group(fields(grid));
    case Kind::RowRuns:
      return group(runs(grid, {0, 1}));
    default:
      assert(kind == Kind::ColumnRuns);
      return group(runs(grid, {1, 0}));
  }
}

// Each line's part of `count` equal ones, or -1 on the dividers that the length leaves room for.
std::optional<std::vector<int>> equal_parts(int length, int count, int dividers) {
  const int side = (length - dividers) / count;
  if (side < 1 || side * count + dividers != length) return {};
  const int margin = dividers > count, stride = side + (dividers > 0);
  std::vector<int> parts(length, -1);
  for (int i = margin; i < length; ++i)
    if ((i - margin) % stride < side) parts[i] = (i - margin) / stride;
  return parts;
}

Value blocks(const Grid& grid, int rows, int columns, Cell background) {
  require_positive(rows);
  require_positive(columns);
  const auto split = [](int length, int count) {
    auto parts = equal_parts(length, count, 0);
    if (!parts) parts = equal_parts(length, count, count - 1);
    return parts ? parts : equal_parts(length, count, count + 1);
  };
  const auto down = split(grid.height(), rows), across = split(grid.width(), columns);
  if (!down || !across) return Nothing{};
  return group_cells(grid, background, label_by(grid, [&](Point p) {
                       const int row = (*down)[p.row], column = (*across)[p.col];
                       return row < 0 || column < 0 ? -1 : row * columns + column;
                     }));
}

Objects unite(const ObjectSet& things) {
  Raster<int> labels(things.grid().height(), things.grid().width(), -1);
  for (Member thing : things)
    for (Point p : thing->cells) labels[p] = 0;
  return group_cells(things.grid(), things.background(), std::move(labels));
}

Objects clusters(const Grid& grid, const Grid& where, Cell background) {
  require_same_shape(grid, where);
  return group_cells(grid, background, components(where, 8, 0));
}

}  // namespace

Section segment_operations() {
  return {
      {"objects",
       call<objects>,
       {picture(),
        defaulting(
            choice(
                "kind",
                {{"connected", 0, "Cells of one colour that touch, at a corner too."},
                 {"multicolor", 1.3, "Cells of any colours that touch, at a corner too."},
                 {"adjacent", 2.1, "Cells of one colour that share a side."},
                 {"colors", 2.6, "All the cells of each colour."},
                 {"cells", 3, "Each cell by itself."},
                 {"regions", 3.4, "Areas of background whose cells share a side."},
                 {"panels", 3.6, "The areas between full lines of one colour."},
                 {"adjacent_multicolor", 3.9, "Cells of any colours that share a side."},
                 {"nearby", 4.1, "Cells of any colours with at most one cell between them."},
                 {"rectangles", 4.3,
                  "Up to 32 one-colour boxes of at least 2 by 2, the largest taken first."},
                 {"patches", 4.5, "Like `adjacent`, with the background as one more colour."},
                 {"rows", 4.7, "Each row."},
                 {"columns", 4.8, "Each column."},
                 {"row_runs", 4.9, "Stretches of one colour in a row, the background too."},
                 {"column_runs", 5.1, "Stretches of one colour in a column, the background too."},
                 {"filled", 4.1, "Like `multicolor`, with all that each one encloses."},
                 {"nearby_color", 4.3, "Cells of one colour with at most one cell between them."},
                 {"frames", 4.3,
                  "Boxes of at least 3 by 3 whose rim has one colour, with what they hold."},
                 {"chunks", 4.3,
                  "Like `adjacent`, without the cells that are in no 2 by 2 block of their "
                  "colour."},
                 {"fields", 4.4,
                  "Like `chunks`, the background too, each with the thin parts that lie "
                  "nearest."}}),
            0),
        background_color()},
       Type::Objects,
       1.5,
       "The grid cut into objects of one kind, in reading order; None if `panels` finds none.",
       {.uses = {{Sort::Root, Sort::Segmentation, {kSubject, kEach, Sort::Background}}},
        .work = 49}},
      {"blocks",
       call<blocks>,
       {picture(), integer("rows", 1, 4), integer("columns", 1, 4), background_color()},
       Type::Objects,
       1,
       "The grid cut into equal blocks, without any one-cell dividers that its size implies; None "
       "if it does not divide evenly.",
       {.work = 42}},
      {"clusters",
       call<clusters>,
       {picture(), {"where", Type::Mask}, background_color()},
       Type::Objects,
       4,
       "The parts of a mask whose cells touch, at a corner too, as objects of the grid.",
       {.work = 8}},
      {"unite",
       call<unite>,
       {object_set()},
       Type::Objects,
       3,
       "All the objects joined into one object.",
       {.work = 12}},
  };
}

}  // namespace arcfast
