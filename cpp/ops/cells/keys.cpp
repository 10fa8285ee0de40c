// Tables of colours that are read from the grid itself.
#include <map>

#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Vote { Commonest, Rarest };

Grid color_like(Measure values, const Grid& layer, Vote vote) {
  require_same_shape(layer, values);
  const auto winner = [vote](const Tally& tally) {
    return vote == Vote::Commonest ? tally.commonest() : tally.rarest();
  };
  if (const Grid* bytes = values.bytes()) {
    std::vector<Tally> tallies(largest(values) + 1);
    for (int i = 0; i < layer.size(); ++i)
      if (layer[i] != kNone && (*bytes)[i] != kNone) tallies[(*bytes)[i]].add(layer[i]);
    std::array<Cell, 256> colors;
    colors.fill(kNone);
    std::ranges::transform(tallies, colors.begin(), winner);
    return map_cells(*bytes, [&](Cell number) { return colors[number]; });
  }
  std::map<int, Tally> tallies;
  for_each_point(bounds(layer), [&](Point p) {
    if (layer[p] != kNone && values[p] >= 0) tallies[values[p]].add(layer[p]);
  });
  return generate(layer, [&](Point p) {
    const auto found = values[p] < 0 ? tallies.end() : tallies.find(values[p]);
    return found == tallies.end() ? kNone : winner(found->second);
  });
}

enum class Listing { Cells, Colors, CellsReversed, ColorsReversed };

std::vector<Cell> listed_colors(const ObjectSet& things, Listing listing) {
  std::vector<Cell> colors;
  const bool distinct = listing == Listing::Colors || listing == Listing::ColorsReversed;
  for (Member thing : things)
    for (Point p : thing->cells)
      if (things.scene->is_ink(*thing, p) &&
          !(distinct && std::ranges::count(colors, things.grid()[p])))
        colors.push_back(things.grid()[p]);
  if (listing >= Listing::CellsReversed) std::ranges::reverse(colors);
  return colors;
}

Grid color_by(Measure values, const ObjectSet& key, Listing listing, int first) {
  const std::vector<Cell> colors = listed_colors(key, listing);
  const int count = int(colors.size());
  const Point size = values.size();
  return generate(size.row, size.col, [&](Point p) {
    const int number = values[p];
    return number < 0 || count == 0 ? kNone : colors[wrapped(std::int64_t{number} - first, count)];
  });
}

Grid cycle_colors(const Grid& layer, const ObjectSet& key, int steps) {
  const std::vector<Cell> order = listed_colors(key, Listing::Colors);
  const int count = int(order.size());
  std::array<Cell, 256> colors;
  colors.fill(kNone);
  for (int i = 0; i < count; ++i) colors[order[i]] = order[wrapped(i + steps, count)];
  return map_cells(layer, [&](Cell color) { return colors[color]; });
}

}  // namespace

Section key_operations() {
  const Parameter values{"values", Type::Measure}, layer{"layer", Type::Layer};
  const auto shown = [](Source mask) { return made_by("only", {Sort::Root, std::move(mask)}); };
  const Source others = outside(from(Sort::ColorCells, 3));
  return {
      {"color_like",
       call<color_like>,
       {values, layer,
        defaulting(choice("vote", {{"commonest", 0, "The colour that most of those cells have."},
                                   {"rarest", 2, "The colour that fewest of those cells have."}}),
                   0)},
       Type::Layer,
       3,
       "Each cell in a colour that the layer has on the cells with the same value.",
       {.uses =
            {{Sort::Index, Sort::Drawing, {kSubject, shown(Sort::Ink), kEach}},
             {Sort::Index, Sort::Drawing, {kSubject, one_of({Sort::Root, shown(others)})}},
             {Sort::Index, Sort::Drawing, {kSubject, shown(made_by("both", {Sort::Ink, others}))}},
             {Sort::Index,
              Sort::Drawing,
              {kSubject, shown(made_by("cells_of", {from(Sort::Anchor, 6)}))}}},
        .work = 6}},
      {"color_by",
       call<color_by>,
       {values, object_set("key"),
        choice("listing", {{"cells", 0, "The colour of each cell of ink, object after object."},
                           {"colors", 1.3, "Like `cells`, with each colour only the first time."},
                           {"cells_reversed", 2.1, "Like `cells`, from the last to the first."},
                           {"colors_reversed", 2.6, "Like `colors`, from the last to the first."}}),
        defaulting(integer("first", 0, 2), 0)},
       Type::Layer,
       3,
       "Each value replaced by one of the key's colours: `first` by the first, the next value by "
       "the second, and so on round.",
       {.uses = {{Sort::Ordinal,
                  Sort::Drawing,
                  {kSubject, one_of({segmented("multicolor"), from(Sort::Anchor, 8)}), kEach,
                   kEach}}},
        .work = 10}},
      {"cycle_colors",
       call<cycle_colors>,
       {layer, object_set("key"), integer("steps", -1, 2)},
       Type::Layer,
       3,
       "The layer with each colour replaced by the one `steps` later among the key's colours, the "
       "first coming after the last.",
       {.uses = {{Sort::Legend, Sort::Drawing, {Sort::Root, kSubject, one_of({1, -1})}},
                 {Sort::Slots, Sort::Drawing, {Sort::Root, kSubject, one_of({1, -1})}}},
        .work = 2}},
  };
}

}  // namespace arcfast
