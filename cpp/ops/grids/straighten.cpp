// Fills gaps so that straight edges run on through them.
#include <climits>

#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

// How much edge and corner the 2 by 2 square from `p` shows, with the grid's rim repeated beyond
// it; 0 if the square has a gap.
int roughness(const Grid& layer, Point p) {
  constexpr int kCorner = 3;  // a corner costs as much as this many cells of edge
  const auto cell = [&](int down, int right) {
    return layer(std::clamp(p.row + down, 0, layer.height() - 1),
                 std::clamp(p.col + right, 0, layer.width() - 1));
  };
  const Cell a = cell(0, 0), b = cell(0, 1), c = cell(1, 0), d = cell(1, 1);
  if (std::max({a, b, c, d}) == kNone) return 0;
  const bool straight = (a == b && c == d) || (a == c && b == d);
  return (a != b) + (c != d) + (a != c) + (b != d) + kCorner * !straight;
}

// Of all the squares that meet a box.
int roughness(const Grid& layer, Box box) {
  int total = 0;
  for_each_point({box.top - 1, box.left - 1, box.bottom, box.right},
                 [&](Point p) { total += roughness(layer, p); });
  return total;
}

// Gives each cell in turn the smoothest of its neighbours' colours.
void sweep(Grid& layer, std::span<const Point> cells, Cell fallback) {
  for (Point p : cells) {
    std::pair best{INT_MAX, fallback};
    for (Point step : kSteps) {
      if ((layer[p] = cell_or_none(layer, p + step)) == kNone) continue;
      if (const int rough = roughness(layer, box_at(p)); rough < best.first)
        best = {rough, layer[p]};
    }
    layer[p] = best.second;
  }
}

// A hidden corner is found only from the side that shows both its edges, so each gap is swept
// from all four.
std::optional<Grid> straighten(const Grid& damaged) {
  const Cell commonest = Tally(damaged).commonest();
  if (commonest == kNone) return {};
  const Grid missing = map_cells(damaged, [](Cell cell) { return cell == kNone; });
  const Objects gaps = group_cells(missing, 0, components(missing, 8, 0));
  Grid layer = damaged;
  for (Member gap : *gaps) {
    std::vector<Point> cells(gap->cells.begin(), gap->cells.end());
    const auto sweep_from = [&](Turn turn) {
      std::ranges::sort(cells, {}, [&](Point p) { return turned(p, turn); });
      for (Point p : cells) layer[p] = kNone;
      sweep(layer, cells, commonest);
      return roughness(layer, gap->box);
    };
    std::pair best{INT_MAX, Turn::None};
    if (cells.size() > 1)
      for (Turn turn : {Turn::None, Turn::LeftRight, Turn::UpDown, Turn::Half})
        best = std::min(best, {sweep_from(turn), turn});
    sweep_from(best.second);
  }
  return layer;
}

}  // namespace

Section straightening_operations() {
  return {
      {"straighten",
       call<straighten>,
       {{"layer", Type::Layer}},
       Type::Picture,
       3,
       "The layer with its see-through cells filled so as to make few corners and edges; None if "
       "it has no colour. At most 128 by 128.",
       {.uses = {{Sort::Intact, Sort::Repair, {kSubject}},
                 {Sort::Root,
                  Sort::Repair,
                  {made_by("only",
                           {kSubject,
                            made_by("above",
                                    {made_by("measure",
                                             {made_by("objects", {kSubject, "patches"}), "size"}),
                                     one_of({1, 2, 3})})})}}},
        .work = 600}},
  };
}

}  // namespace arcfast
