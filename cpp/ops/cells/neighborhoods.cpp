// What each cell sees around it.
#include <climits>

#include "ops/common/parameters.hpp"
#include "ops/common/sweeps.hpp"

namespace arcfast {
namespace {

enum class Neighborhood { Square, Cross };

std::span<const Point> steps_of(Neighborhood neighborhood) {
  return neighborhood == Neighborhood::Square ? kSteps : kStraightSteps;
}

// Fills each cell from the next one along `step`, and from what that one was given.
Grid sweep(const Grid& grid, Point step, auto value_from) {
  Grid result = empty_layer(grid);
  for_each_pair(grid, step,
                [from = grid.begin(), to = result.begin(), value_from](int i, int next) {
                  to[i] = value_from(from[next], to[next]);
                });
  return result;
}

Grid neighbor(const Grid& grid, int direction) {
  return sweep(grid, kSteps[direction], [](Cell next, Cell) { return next; });
}

Grid first_seen(const Grid& grid, int direction, Cell background) {
  return sweep(grid, kSteps[direction],
               [&](Cell next, Cell beyond) { return next == background ? beyond : next; });
}

Grid last_seen(const Grid& grid, int direction, Cell background) {
  return sweep(grid, kSteps[direction], [&](Cell next, Cell beyond) {
    return beyond == kNone && next != background ? next : beyond;
  });
}

Value steps_to(const Grid& where, int direction) {
  std::vector<int> steps(where.size(), -1);
  for_each_pair(where, kSteps[direction], [&](int i, int next) {
    steps[i] = where[next] ? 1 : steps[next] < 0 ? -1 : steps[next] + 1;
  });
  return tabulate_cells(size_of(where),
                        [&](Point p) { return steps[p.row * where.width() + p.col]; });
}

// For each cell, how many of its neighbours at these steps pass `counts(own, neighbour)`.
Grid count_neighbors(const Grid& grid, std::span<const Point> steps, auto counts) {
  Grid totals(grid.height(), grid.width(), 0);
  for (Point step : steps)
    for_each_pair(grid, step, [from = grid.begin(), to = totals.begin(), counts](int i, int next) {
      to[i] += counts(from[i], from[next]);
    });
  return totals;
}

enum class Around { Square, Cross, Corners, Sight };

Grid count_around(const Grid& where, Around around) {
  if (around != Around::Sight)
    return count_neighbors(where,
                           around == Around::Square  ? std::span<const Point>(kSteps)
                           : around == Around::Cross ? kStraightSteps
                                                     : kDiagonalSteps,
                           [](Cell, Cell next) { return next != 0; });
  Grid counts(where.height(), where.width(), 0);
  for (Point step : kStraightSteps) {
    const Grid seen =
        sweep(where, step, [](Cell next, Cell beyond) { return next ? Cell{0} : beyond; });
    for (int i = 0; i < counts.size(); ++i) counts[i] += seen[i] == 0;
  }
  return counts;
}

Grid count_alike(const Grid& grid, Neighborhood neighborhood) {
  return count_neighbors(grid, steps_of(neighborhood), std::equal_to{});
}

Grid majority(const Grid& grid, Neighborhood neighborhood) {
  const auto steps = steps_of(neighborhood);
  return generate(grid, [&](Point p) {
    Tally tally;
    tally.add(grid[p]);
    for (Point step : steps) tally.add(cell_or_none(grid, p + step));
    return tally.commonest();
  });
}

// Breadth-first from the sources: calls `reach(cell, from, first_time)` for each shortest way in.
// The distances have a wall around them, which spares the test for the grid's edge.
class Distances {
 public:
  Distances(const Grid& sources, const Grid* passable, Neighborhood neighborhood, auto reach)
      : width_(sources.width() + 2), distances_((sources.height() + 2) * width_, kWall) {
    assert(!passable || passable->same_shape(sources));
    std::vector<int> queue(sources.size());
    int count = 0;
    for_each_point(bounds(sources), [&](Point p) {
      distances_[index(p)] = sources[p] ? 0 : !passable || (*passable)[p] ? kOpen : kWall;
      if (sources[p]) queue[count++] = index(p);
    });
    const auto steps = steps_of(neighborhood);
    for (int i = 0; i < count; ++i) {
      const int from = queue[i], further = distances_[from] + 1;
      for (Point step : steps) {
        const int to = from + step.row * width_ + step.col;
        const bool first_time = distances_[to] == kOpen;
        if (first_time) {
          distances_[to] = further;
          queue[count++] = to;
        }
        if (distances_[to] == further) reach(to, from, first_time);
      }
    }
  }
  Distances(const Grid& sources, const Grid* passable, Neighborhood neighborhood)
      : Distances(sources, passable, neighborhood, [](int, int, bool) {}) {}

  // -1 for a cell that is not reached.
  int operator[](Point p) const { return std::max(distances_[index(p)], -1); }

 private:
  static constexpr int kOpen = -1, kWall = -2;

  int index(Point p) const { return (p.row + 1) * width_ + p.col + 1; }

  int width_;
  std::vector<int> distances_;
};

Value distance_through(const Grid& where, const Grid& passable, Neighborhood neighborhood) {
  require_same_shape(where, passable);
  const Distances distances(where, &passable, neighborhood);
  return tabulate_cells(size_of(where), [&](Point p) { return distances[p]; });
}

Value distance(const Grid& where, Neighborhood neighborhood) {
  const Distances distances(where, nullptr, neighborhood);
  return tabulate_cells(size_of(where), [&](Point p) { return distances[p]; });
}

Grid shortest_paths(const Grid& start, const Grid& goal, const Grid& passable,
                    Neighborhood neighborhood) {
  require_same_shape(start, goal);
  require_same_shape(start, passable);
  const Distances out(start, &passable, neighborhood), back(goal, &passable, neighborhood);
  const auto length = [&](Point p) {
    return out[p] > 0 && back[p] > 0 ? out[p] + back[p] : INT_MAX;
  };
  int shortest = INT_MAX - 1;
  for_each_point(bounds(start), [&](Point p) { shortest = std::min(shortest, length(p)); });
  return generate(start, [&](Point p) { return length(p) == shortest; });
}

Grid nearest_color(const Grid& grid, const Grid& where, Neighborhood neighborhood) {
  require_same_shape(grid, where);
  const int width = grid.width() + 2;
  std::vector<Cell> colors((grid.height() + 2) * width, kNone);
  const auto color_at = [&](Point p) -> Cell& { return colors[(p.row + 1) * width + p.col + 1]; };
  for_each_point(bounds(grid), [&](Point p) { color_at(p) = where[p] ? grid[p] : kNone; });
  Distances(where, nullptr, neighborhood, [&](int to, int from, bool first_time) {
    colors[to] = first_time || colors[to] == colors[from] ? colors[from] : kNone;
  });
  return generate(grid, color_at);
}

enum class Line { Row, Column, Falling, Rising };

Grid line_color(const Grid& grid, Line line, Cell background) {
  const auto index = [&](Point p) {
    return line == Line::Row      ? p.row
           : line == Line::Column ? p.col
                                  : p.row + (line == Line::Rising ? p.col : grid.width() - p.col);
  };
  std::vector<Tally> lines(grid.height() + grid.width());
  for_each_point(bounds(grid), [&](Point p) { lines[index(p)].add(grid[p]); });
  std::vector<Cell> colors;
  for (const Tally& tally : lines) colors.push_back(tally.commonest(background));
  return generate(grid, [&](Point p) { return colors[index(p)]; });
}

Grid matches(const Grid& grid, const Grid& pattern, Cell background, bool as_it_is) {
  const Point center = halved(double_center(bounds(pattern)));
  std::vector<std::pair<Point, Cell>> wanted;
  for_each_point(bounds(pattern), [&](Point p) {
    if (pattern[p] != kNone) wanted.emplace_back(p - center, pattern[p]);
  });
  return generate(grid, [&](Point p) {
    const auto agrees = [&](Turn turn) {
      return std::ranges::all_of(wanted, [&](const auto& cell) {
        return is_matched(cell.second, cell_or_none(grid, p + turned(cell.first, turn)),
                          background);
      });
    };
    for (int turn = 0; turn < (as_it_is ? 1 : kTurns); ++turn)
      if (agrees(Turn(turn))) return true;
    return false;
  });
}

}  // namespace

Section neighborhood_operations() {
  const Parameter where{"where", Type::Mask},
      steps = choice("steps", {{"square", 0, "To any of the eight cells around."},
                               {"cross", 1.3, "To the four that share a side."}});
  return {
      {"neighbor",
       call<neighbor>,
       {picture(), direction_choice()},
       Type::Layer,
       4,
       "For each cell, the colour one step away in a direction.",
       {.uses = {{Sort::Root, Sort::Layer, {kSubject, kEach}}}}},
      {"first_seen",
       call<first_seen>,
       {picture(), direction_choice(), background_color()},
       Type::Layer,
       4,
       "For each cell, the nearest ink in a direction.",
       {.uses = {{Sort::Root, Sort::Layer, {kSubject, kEach, Sort::Background}}}, .work = 3}},
      {"last_seen",
       call<last_seen>,
       {picture(), direction_choice(), background_color()},
       Type::Layer,
       5,
       "For each cell, the furthest ink in a direction.",
       {.uses = {{Sort::Root, Sort::Layer, {kSubject, tagged(Tag::Plain), Sort::Background}}},
        .work = 3}},
      {"steps_to",
       call<steps_to>,
       {where, direction_choice()},
       Type::Measure,
       4,
       "For each cell, the number of steps to the mask in a direction.",
       {.uses = {{Sort::Region, Sort::Label, {kSubject, tagged(Tag::Plain)}}}, .work = 7}},
      {"count_around",
       call<count_around>,
       {where, choice("around", {{"square", 0, "The eight cells around."},
                                 {"cross", 1.3, "The four that share a side."},
                                 {"corners", 2.1, "The four diagonal ones."},
                                 {"sight", 2.6, "The four straight lines from the cell."}})},
       Type::Measure,
       3,
       "For each cell, how many of its neighbours are in the mask; for `sight`, how many straight "
       "lines from it meet the mask.",
       {.uses = {{Sort::Region, Sort::Quantity, {kSubject, kEach}}}, .work = 8}},
      {"count_alike",
       call<count_alike>,
       {picture(), steps},
       Type::Measure,
       4.5,
       "For each cell, how many of its neighbours have its colour.",
       {.uses = {{Sort::Root, Sort::Quantity, {kSubject, kEach}}}, .work = 8}},
      {"majority",
       call<majority>,
       {picture(), steps},
       Type::Picture,
       5,
       "For each cell, the commonest colour among it and its neighbours.",
       {.uses = {{Sort::Root, Sort::Layer, {kSubject, kEach}}}, .work = 49}},
      {"distance",
       call<distance>,
       {where, steps},
       Type::Measure,
       4,
       "For each cell, the fewest steps to the mask.",
       {.uses = {{Sort::Region, Sort::Quantity, {kSubject, kEach}},
                 {Sort::Root, Sort::Quantity, {made_by("middle", {kSubject, kEach}), kEach}}},
        .work = 27}},
      {"distance_through",
       call<distance_through>,
       {where, {"passable", Type::Mask}, steps},
       Type::Measure,
       4,
       "For each cell, the fewest steps to the mask over passable cells.",
       {.uses = {{Sort::Region, Sort::Label, {kSubject, outside(Sort::Ink), kEach}}}, .work = 12}},
      {"shortest_paths",
       call<shortest_paths>,
       {{"start", Type::Mask}, {"goal", Type::Mask}, {"passable", Type::Mask}, steps},
       Type::Mask,
       4,
       "The passable cells on any shortest path between two masks that crosses at least one cell.",
       {.uses = {{Sort::ColorCells,
                  Sort::Mask,
                  {kSubject, from(Sort::ColorCells, 3), outside(Sort::Ink), kEach}}},
        .work = 17}},
      {"nearest_color",
       call<nearest_color>,
       {picture(), where, steps},
       Type::Layer,
       4,
       "For each cell, the colour of the nearest cell of the mask, or nothing where two colours "
       "tie.",
       {.uses = {{Sort::Root, Sort::Layer, {kSubject, Sort::Ink, kEach}},
                 {Sort::ColorCells,
                  Sort::Layer,
                  {Sort::Root, made_by("both", {Sort::Ink, outside(kSubject)}), "cross"}}},
        .work = 19}},
      {"line_color",
       call<line_color>,
       {picture(),
        choice("line", {{"row", 0, "Its row."},
                        {"column", 1.3, "Its column."},
                        {"falling", 2.1, "Its diagonal from the top left."},
                        {"rising", 2.6, "Its diagonal from the bottom left."}}),
        background_color()},
       Type::Layer,
       4,
       "For each cell, the commonest ink on its line.",
       {.uses = {{Sort::Root, Sort::Layer, {kSubject, kEach, Sort::Background}}}, .work = 16}},
      {"matches",
       call<matches>,
       {picture(),
        {.name = "pattern", .type = Type::Measure, .cell_bits = 5.5},
        background_color(),
        defaulting(choice("match",
                          {{"turned", 0, "In any of the eight turns."}, {"exact", 2, "As it is."}}),
                   0)},
       Type::Mask,
       3,
       "The cells around which the grid shows the pattern. In the pattern, 10 stands for any ink, "
       "11 for no ink and -1 for anything.",
       {.work = 83}},
  };
}

}  // namespace arcfast
