// What each cell sees around it.
#include <climits>

#include "ops/geometry.hpp"

namespace arcfast {
namespace {

Grid neighbor(const Grid& grid, int direction) {
  return generate(grid, [&](Point p) { return cell_or_none(grid, p + kSteps[direction]); });
}

// Fills each cell from the next one along `step`, which is always visited before it.
Grid sweep(const Grid& grid, Point step, auto value_from) {
  Grid result = empty_layer(grid);
  for_each_point(bounds(grid), [&](Point index) {
    const Point p{step.row > 0 ? grid.height() - 1 - index.row : index.row,
                  step.col > 0 ? grid.width() - 1 - index.col : index.col};
    if (grid.contains(p + step)) result[p] = value_from(grid[p + step], result[p + step]);
  });
  return result;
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

Grid steps_to(const Grid& where, int direction) {
  return sweep(where, kSteps[direction], [](Cell next, Cell beyond) {
    return next ? Cell{1} : beyond == kNone ? kNone : capped(beyond + 1);
  });
}

enum class Around { Square, Cross, Corners, Sight };

Grid count_around(const Grid& where, Around around) {
  Grid counts(where.height(), where.width(), 0);
  for (int i = around == Around::Corners ? 4 : 0;
       i < (around == Around::Cross || around == Around::Sight ? 4 : 8); ++i) {
    const Grid hits = around == Around::Sight ? steps_to(where, i) : neighbor(where, i);
    for (int k = 0; k < counts.size(); ++k) counts[k] += hits[k] != 0 && hits[k] != kNone;
  }
  return counts;
}

Grid count_alike(const Grid& grid, int neighborhood) {
  const auto steps = std::span(kSteps).first(neighborhood == 0 ? 8 : 4);
  return generate(grid, [&](Point p) {
    return std::ranges::count_if(
        steps, [&](Point step) { return cell_or_none(grid, p + step) == grid[p]; });
  });
}

Grid majority(const Grid& grid, int neighborhood) {
  const auto steps = std::span(kSteps).first(neighborhood == 0 ? 8 : 4);
  return generate(grid, [&](Point p) {
    Tally tally;
    tally.add(grid[p]);
    for (Point step : steps) tally.add(cell_or_none(grid, p + step));
    return tally.commonest();
  });
}

// Breadth-first from the sources: calls `reach(cell, from, first_time)` for each shortest way in.
Raster<int> spread_from(const Grid& sources, int neighborhood, auto passable, auto reach) {
  Raster<int> distances(sources.height(), sources.width(), -1);
  std::vector<Point> queue;
  for_each_point(bounds(sources), [&](Point p) {
    if (sources[p]) distances[p] = 0, queue.push_back(p);
  });
  for (std::size_t i = 0; i < queue.size(); ++i)
    for (Point step : std::span(kSteps).first(neighborhood == 0 ? 8 : 4)) {
      const Point from = queue[i], p = from + step;
      if (!sources.contains(p) || !passable(p)) continue;
      const bool first_time = distances[p] < 0;
      if (first_time) distances[p] = distances[from] + 1, queue.push_back(p);
      if (distances[p] == distances[from] + 1) reach(p, from, first_time);
    }
  return distances;
}

Grid distance_through(const Grid& where, const Grid& passable, int neighborhood) {
  require_same_shape(where, passable);
  const auto distances = spread_from(
      where, neighborhood, [&](Point p) { return passable[p]; }, [](Point, Point, bool) {});
  return generate(where, [&](Point p) { return distances[p] < 0 ? kNone : capped(distances[p]); });
}

Grid distance(const Grid& where, int neighborhood) {
  return distance_through(where, Grid(where.height(), where.width(), 1), neighborhood);
}

Grid shortest_paths(const Grid& start, const Grid& goal, const Grid& passable, int neighborhood) {
  require_same_shape(start, goal), require_same_shape(start, passable);
  const auto from = [&](const Grid& sources) {
    return spread_from(
        sources, neighborhood, [&](Point p) { return passable[p]; }, [](Point, Point, bool) {});
  };
  const Raster<int> out = from(start), back = from(goal);
  const auto length = [&](Point p) {
    return out[p] > 0 && back[p] > 0 ? out[p] + back[p] : INT_MAX;
  };
  int shortest = INT_MAX - 1;
  for_each_point(bounds(start), [&](Point p) { shortest = std::min(shortest, length(p)); });
  return generate(start, [&](Point p) { return length(p) == shortest; });
}

Grid nearest_color(const Grid& grid, const Grid& where, int neighborhood) {
  require_same_shape(grid, where);
  Grid colors = generate(grid, [&](Point p) { return where[p] ? grid[p] : kNone; });
  spread_from(
      where, neighborhood, [](Point) { return true; },
      [&](Point p, Point from, bool first_time) {
        colors[p] = first_time || colors[p] == colors[from] ? colors[from] : kNone;
      });
  return colors;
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
  return generate(grid, [&](Point p) { return lines[index(p)].commonest(background); });
}

Grid matches(const Grid& grid, const Grid& pattern, Cell background) {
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
    for (int turn = 0; turn < kTurns; ++turn)
      if (agrees(Turn(turn))) return true;
    return false;
  });
}

}  // namespace

Section neighborhood_operations() {
  const Parameter where{"where", Type::Mask}, steps = choice("steps", {"square", "cross"});
  return {
      {"neighbor",
       call<neighbor>,
       {picture(), direction_choice()},
       Type::Layer,
       4,
       "The colour one step away."},
      {"first_seen",
       call<first_seen>,
       {picture(), direction_choice(), background_color()},
       Type::Layer,
       4,
       "The nearest colour other than the background in a direction."},
      {"last_seen",
       call<last_seen>,
       {picture(), direction_choice(), background_color()},
       Type::Layer,
       5,
       "The furthest colour other than the background in a direction."},
      {"steps_to",
       call<steps_to>,
       {where, direction_choice()},
       Type::Measure,
       4,
       "The steps to the mask in a direction."},
      {"count_around",
       call<count_around>,
       {where, choice("around", {"square", "cross", "corners", "sight"})},
       Type::Measure,
       3,
       "How many neighbours are in the mask; for sight, how many straight lines meet it."},
      {"count_alike",
       call<count_alike>,
       {picture(), steps},
       Type::Measure,
       4.5,
       "How many neighbours have the cell's colour."},
      {"majority",
       call<majority>,
       {picture(), steps},
       Type::Picture,
       5,
       "The commonest colour of each cell and its neighbours."},
      {"distance",
       call<distance>,
       {where, steps},
       Type::Measure,
       4,
       "The fewest steps to the mask."},
      {"distance_through",
       call<distance_through>,
       {where, {"passable", Type::Mask}, steps},
       Type::Measure,
       4,
       "The fewest steps to the mask over passable cells."},
      {"shortest_paths",
       call<shortest_paths>,
       {{"start", Type::Mask}, {"goal", Type::Mask}, {"passable", Type::Mask}, steps},
       Type::Mask,
       4,
       "The passable cells on any shortest path between two masks that crosses at least one cell."},
      {"nearest_color",
       call<nearest_color>,
       {picture(), where, steps},
       Type::Layer,
       4,
       "The colour of the nearest cell of the mask; nothing where two colours tie."},
      {"line_color",
       call<line_color>,
       {picture(), choice("line", {"row", "column", "falling", "rising"}), background_color()},
       Type::Layer,
       4,
       "The commonest colour other than the background on each cell's line."},
      {"matches",
       call<matches>,
       {picture(),
        {.name = "pattern", .type = Type::Measure, .cell_bits = 5.5},
        background_color()},
       Type::Mask,
       3,
       "The cells on which the pattern is centred, in any turn; 10 in it is any ink, 11 none and "
       "-1 anything."},
  };
}

}  // namespace arcfast
