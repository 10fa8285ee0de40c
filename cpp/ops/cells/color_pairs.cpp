// Recolouring by the pairs of colours that the grid itself shows.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

// The colours that the keys set side by side: in rows of two, in columns of two, or as main and
// minor.
std::vector<std::pair<Cell, Cell>> key_pairs(const ObjectSet& keys) {
  std::vector<std::pair<Cell, Cell>> pairs;
  for (Member key : keys) {
    const Box box = key->box;
    if (box.width() != 2 && box.height() != 2) {
      pairs.emplace_back(key->color, key->minor_color);
      continue;
    }
    const Point across = box.width() == 2 ? Point{0, 1} : Point{1, 0};
    for (Point p : key->cells)
      if (box.contains(p + across)) pairs.emplace_back(keys.grid()[p], keys.grid()[p + across]);
  }
  return pairs;
}

enum class Reading { Forward, Backward, Both };

Grid apply_key(const Grid& layer, const ObjectSet& keys, Reading reading) {
  std::array<Cell, 256> colors;
  colors.fill(kNone);
  for (auto [first, second] : key_pairs(keys)) {
    if (second == kNone || first == keys.background() || second == keys.background()) continue;
    if (reading != Reading::Backward) colors[first] = second;
    if (reading != Reading::Forward) colors[second] = first;
  }
  require_same_shape(layer, keys.grid());
  Grid result = map_cells(layer, [&](Cell color) { return colors[color]; });
  for (Member key : keys)
    for (Point p : key->cells) result[p] = kNone;
  return result;
}

}  // namespace

Section color_pair_operations() {
  return {
      {"apply_key",
       call<apply_key>,
       {{"layer", Type::Layer},
        object_set("keys"),
        choice("reading", {{"forward", 0, "The first colour of a pair becomes the second."},
                           {"backward", 1.3, "The second becomes the first."},
                           {"both", 2.1, "The two are exchanged."}})},
       Type::Layer,
       3,
       "The layer recoloured by the pairs of colours that the keys show: side by side, or as main "
       "and minor colour.",
       {.uses = {{Sort::Legend,
                  Sort::Drawing,
                  {one_of(
                       {Sort::Root, made_by("draw", {segmented(one_of({"connected", "colors"})),
                                                     one_of({"box", "halo", "holes", "frame"})})}),
                   kSubject, kEach}}}}},
  };
}

}  // namespace arcfast
