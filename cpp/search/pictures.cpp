#include "search/pictures.hpp"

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
  if (ink.size() < 3) return false;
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

std::vector<Node> choose_pictures(const Shelf& shelf, int count) {
  const auto plain_bits = [&](const Node& part) {
    return part->cost + 20.0f * part->grid(0).size() / shelf.root->grid(0).size();
  };
  NodeSet likely;
  for (const Node& part : shelf.parts.lowest(20 * count, plain_bits)) likely.add(part);
  return likely.lowest(count, [&](const Node& part) {
    const auto always = [&](auto holds) {
      return for_all(shelf.workspace.examples(), [&](int i) {
        shelf.workspace.meter().spend(200 + 2 * shelf.targets[i].size());
        return holds(part->grid(i), shelf.background->number(i), shelf.root->grid(i),
                     shelf.targets[i]);
      });
    };
    const bool plain = Tally(part->grid(0)).colors().size() == 1;
    return plain_bits(part) + 4 * plain -
           10 * (!plain && (always(is_copied) || always(has_outputs_colors)));
  });
}

}  // namespace arcfast::search
