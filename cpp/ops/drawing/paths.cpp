// Lines from each object to its partner.
#include "ops/common/partners.hpp"

namespace arcfast {
namespace {

enum class Route { RowFirst, ColumnFirst, DiagonalFirst, StraightFirst, Clear, Direct };

void for_each_on_route(Point start, Point goal, Route route, auto visit) {
  const Point way = goal - start;
  const int steps = chebyshev(way);
  for (int i = 0; i < steps && route == Route::Direct; ++i) {
    const auto part = [&](int length) {
      return sign(length) * ((2 * i * std::abs(length) + steps) / (2 * steps));
    };
    visit(start + Point{part(way.row), part(way.col)});
  }
  for (Point p = start; p != goal && route != Route::Direct;) {
    visit(p);
    const Point left = goal - p;
    Point step = sign(left);
    const int excess = std::abs(left.row) - std::abs(left.col);
    if ((route == Route::RowFirst && step.col) || (route == Route::StraightFirst && excess < 0))
      step.row = 0;
    if ((route == Route::ColumnFirst && step.row) || (route == Route::StraightFirst && excess > 0))
      step.col = 0;
    p = p + step;
  }
}

Grid path_to(const ObjectSet& things, const ObjectSet& others, Relation relation, Route route) {
  const Grid& grid = things.grid();
  return with_partners(
      things, others, relation, [&](Grid& layer, Member thing, const Object& other) {
        const Point start = halved(double_center(thing->box)),
                    goal = halved(double_center(other.box));
        const auto obstacles = [&](Route way) {
          int count = 0;
          for_each_on_route(start, goal, way,
                            [&](Point p) { count += grid[p] != things.background(); });
          return count;
        };
        const Route taken = route != Route::Clear ? route
                            : obstacles(Route::ColumnFirst) < obstacles(Route::RowFirst)
                                ? Route::ColumnFirst
                                : Route::RowFirst;
        for_each_on_route(start, goal, taken, [&](Point p) {
          if (grid[p] == things.background()) layer[p] = thing->color;
        });
      });
}

}  // namespace

Section path_operations() {
  return {
      {"path_to",
       call<path_to>,
       pair_and({choice("route", {{"row_first", 0, "Along the row, then the column."},
                                  {"column_first", 1.3, "Along the column, then the row."},
                                  {"diagonal_first", 2.1, "Diagonally, then straight."},
                                  {"straight_first", 2.6, "Straight, then diagonally."},
                                  {"clear", 2.1, "Whichever of the first two crosses less ink."},
                                  {"direct", 2.6, "As nearly straight as cells allow."}})}),
       Type::Layer,
       5,
       "A line from each object's centre to its partner's.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 2}},
  };
}

}  // namespace arcfast
