#include "search/canvases/pictures.hpp"

namespace arcfast::search {
namespace {

// Whether the output shows the picture's ink at a place where the input does not.
bool is_copied(const Grid& picture, Cell background, const Grid& input, const Grid& output) {
  std::vector<Point> ink;
  for_each_point(bounds(picture), [&](Point p) {
    if (picture[p] != background) ink.push_back(p);
  });
  const auto shows = [&](const Grid& grid, Point at) {
    return std::ranges::all_of(ink, [&](Point p) { return grid[at + p] == picture[p]; });
  };
  constexpr std::size_t kLeastInk = 3;  // anything smaller is found by chance
  if (ink.size() < kLeastInk) return false;
  for (Point at; at.row + picture.height() <= output.height(); ++at.row)
    for (at.col = 0; at.col + picture.width() <= output.width(); ++at.col)
      if (shows(output, at) && !(input.same_shape(output) && shows(input, at))) return true;
  return false;
}

// Whether the cells that change take just the colours of the picture.
bool has_outputs_colors(const Grid& picture, Cell background, const Grid& input,
                        const Grid& output) {
  if (!input.same_shape(output)) return false;
  const Tally given(picture);
  Tally drawn;
  for (int i = 0; i < output.size(); ++i)
    if (output[i] != input[i]) drawn.add(output[i]);
  return given.colors().size() > 2 && for_all(kColors, [&](int color) {
           return color == background || (given[color] > 0) == (drawn[color] > 0);
         });
}

}  // namespace

float Pictures::evidence_bits(const Node& cutout) {
  constexpr float kOneColorBits = 4, kShownBits = -10;
  if (const float* known = evidence_.find(cutout->hash())) return *known;
  const auto always = [&](auto holds) {
    return for_all(grids_.store.examples(), [&](int i) {
      grids_.store.meter().spend(200 + 2 * grids_.targets[i].size());
      return holds(cutout->grid(i), grids_.background->number(i), grids_.root->grid(i),
                   grids_.targets[i]);
    });
  };
  const float bits = Tally(cutout->grid(0)).colors().size() == 1       ? kOneColorBits
                     : always(is_copied) || always(has_outputs_colors) ? kShownBits
                                                                       : 0;
  return evidence_.insert(cutout->hash(), bits).first;
}

std::vector<Node> Pictures::likeliest(int count) {
  constexpr float kWholeGridBits = 20;
  constexpr int kExaminedForEach = 20;
  const auto plain_bits = [&](const Node& cutout) {
    return cutout->cost + kWholeGridBits * cutout->grid(0).size() / grids_.root->grid(0).size();
  };
  Pool likely;
  for (const Node& cutout : grids_.cutouts.lowest(kExaminedForEach * count, plain_bits))
    likely.add(cutout);
  return likely.lowest(
      count, [&](const Node& cutout) { return plain_bits(cutout) + evidence_bits(cutout); });
}

}  // namespace arcfast::search
