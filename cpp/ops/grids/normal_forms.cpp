// Bringing a grid to a standard turn or to standard colours, and back.
#include "ops/common/layers.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Cue { Wide, Stripes, Weight, Corner };

// The turn that brings the marked cells to a standard position.
Turn upright_turn(const Grid& where, Cue cue) {
  // How much more the mask runs along the rows than down, and where its weight lies.
  std::int64_t wider = where.width() - where.height(), down = 0, right = 0;
  if (cue != Cue::Wide) wider = 0;
  for_each_point(bounds(where), [&](Point p) {
    if (!where[p]) return;
    const Point offset = p * 2 - double_center(bounds(where));
    down += offset.row * where.width();
    right += offset.col * where.height();
    if (cue == Cue::Stripes)
      wider +=
          (cell_or_none(where, p + kSteps[3]) == 1) - (cell_or_none(where, p + kSteps[1]) == 1);
  });
  if (cue == Cue::Corner) return Turn((right > 0) + 2 * (down > 0));
  if (cue != Cue::Weight) return wider < 0 ? Turn::Transpose : Turn::None;
  if (std::abs(down) >= std::abs(right)) return down < 0 ? Turn::UpDown : Turn::None;
  return right < 0 ? Turn::Left : Turn::Transpose;
}
Grid upright(const Grid& grid, const Grid& where, Cue cue) {
  return turned(grid, upright_turn(where, cue));
}
Grid turn_back(const Grid& grid, const Grid& where, Cue cue) {
  return turned(grid, inverse(upright_turn(where, cue)));
}

// All ten colours: those of `like` by frequency or first appearance, then the rest.
std::vector<Cell> color_order(const Grid& like, bool by_appearance) {
  const Tally tally(like);
  std::vector<Cell> order = tally.by_frequency();
  if (by_appearance && !order.empty()) {
    order.resize(1);
    for (Cell color : tally.colors())
      if (color != order[0]) order.push_back(color);
  }
  for (Cell color = 0; color < kColors; ++color)
    if (tally[color] == 0) order.push_back(color);
  assert(order.size() == kColors);
  return order;
}
Grid number_colors(const Grid& grid, const Grid& like, bool by_appearance) {
  const auto order = color_order(like, by_appearance);
  return map_cells(grid,
                   [&](Cell color) { return std::ranges::find(order, color) - order.begin(); });
}
Grid restore_colors(const Grid& grid, const Grid& like, bool by_appearance) {
  const auto order = color_order(like, by_appearance);
  return map_cells(grid, [&](Cell position) { return order[position]; });
}

}  // namespace

Section normal_form_operations() {
  const Parameter where{"where", Type::Mask};
  const Parameter cue =
      choice("cue", {{"wide", 0, "The grid becomes at least as wide as it is tall."},
                     {"stripes", 1.3, "The mask's lines come to lie along the rows."},
                     {"weight", 2.1, "The mask comes to lie at the bottom."},
                     {"corner", 2.6, "The mask comes to lie at the top left."}});
  const Parameter order =
      choice("order", {{"frequency", 0, "From the commonest to the rarest."},
                       {"appearance", 1.3, "As they are met in reading order."}});
  return {
      {"upright",
       call<upright>,
       {picture(), where, cue},
       Type::Picture,
       5,
       "The grid mirrored or rotated so that the mask comes to a standard position.",
       {.uses = {{Sort::ColorCells,
                  Sort::Cutout,
                  {Sort::Root, kSubject, one_of({"weight", "corner"})}}},
        .work = 2}},
      {"turn_back",
       call<turn_back>,
       {picture(), where, cue},
       Type::Picture,
       0.5,
       "Undoes `upright` with the same mask and cue."},
      {"number_colors",
       call<number_colors>,
       {picture(), picture("like"), order},
       Type::Picture,
       5,
       "The grid with its colours renamed 0, 1, ... by their order in `like`, whose commonest "
       "colour comes first.",
       {.work = 6}},
      {"restore_colors",
       call<restore_colors>,
       {picture(), picture("like"), order},
       Type::Picture,
       0.5,
       "Undoes `number_colors` with the same `like` and order.",
       {.work = 3}},
  };
}

}  // namespace arcfast
