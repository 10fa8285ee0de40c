// Finding part of an object elsewhere in the grid, and drawing the rest of it there.
#include <map>

#include "ops/common/lines.hpp"
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Match { Exact, Turned, Scaled, Recolored, Any };

struct Ink {
  Point at;
  Cell color;
};

// One way in which a model may appear.
struct Variant {
  std::vector<Ink> ink;
  Grid image;
  int turn;  // breaks ties in favour of the model as it stands
};

std::vector<Variant> variants(const ObjectSet& models, bool turns, int largest_scale) {
  std::vector<Variant> result;
  for (Member model : models) {
    if (model->ink_cells < 2) continue;
    const Grid image = sprite(*models.scene, *model);
    for (int scale = 1; scale <= largest_scale; ++scale)
      for (int turn = 0; turn < (turns ? kTurns : 1); ++turn) {
        if (scale * std::max(image.height(), image.width()) >
            std::max(models.grid().height(), models.grid().width()))
          break;
        const Grid small = turned(image, Turn(turn));
        Variant variant{{},
                        generate(small.height() * scale, small.width() * scale,
                                 [&](Point p) { return small(p.row / scale, p.col / scale); }),
                        turn};
        if (std::ranges::count(result, variant.image, &Variant::image)) continue;
        for_each_point(bounds(variant.image), [&](Point p) {
          if (variant.image[p] != kNone) variant.ink.push_back({p, variant.image[p]});
        });
        result.push_back(std::move(variant));
      }
  }
  return result;
}

struct Placement {
  const Variant* variant;
  Point at;
  std::array<Cell, kColors> colors;  // what each of the model's colours has become
  int matched = 0, outside = 0;
};

// A clue is a patch of one colour that is not part of a model. This checks that every cell under
// the ink is background or the colour that belongs there.
std::optional<Placement> place(const Variant& variant, Point at, const Grid& clues, bool recolor) {
  Placement placement{&variant, at, {}};
  placement.colors.fill(kNone);
  for (auto [offset, color] : variant.ink) {
    placement.outside += !clues.contains(at + offset);
    const Cell seen = cell_or_none(clues, at + offset);
    if (seen == kNone) continue;
    Cell& known = placement.colors[color];
    if (recolor ? known != seen && std::ranges::count(placement.colors, seen) + (known != kNone)
                : seen != color)
      return {};
    known = seen;
    ++placement.matched;
  }
  // A clue is explained whole, or not at all.
  for (auto [offset, color] : variant.ink) {
    const Cell seen = cell_or_none(clues, at + offset);
    if (seen == kNone) continue;
    for (Point step : kStraightSteps)
      if (cell_or_none(clues, at + offset + step) == seen &&
          cell_or_none(variant.image, offset + step) == kNone)
        return {};
  }
  return placement;
}

std::optional<Grid> complete_like(const ObjectSet& models, Match match) {
  const Grid& grid = models.grid();

  Grid clues = without_background(grid, models.background());
  for (Member model : models)
    for (Point p : model->cells) clues[p] = kNone;
  constexpr int kLargestScale = 4;
  const bool recolor = match >= Match::Recolored;
  const auto all = variants(models, match == Match::Turned || match == Match::Any,
                            match == Match::Scaled || match == Match::Any ? kLargestScale : 1);

  std::vector<Point> marks;
  for_each_point(bounds(grid), [&](Point p) {
    // A whole clue is matched, so its first cell is enough to find it.
    if (clues[p] != kNone && cell_or_none(clues, p + kSteps[0]) != clues[p] &&
        cell_or_none(clues, p + kSteps[2]) != clues[p])
      marks.push_back(p);
  });
  // Each cell of each variant may be tried on each clue. More than this means a grid of noise.
  constexpr std::size_t kMostTrials = 20'000;
  std::size_t trials = 0;
  for (const Variant& variant : all) trials += variant.ink.size() * marks.size();
  if (trials > kMostTrials) return {};
  std::vector<Placement> placements;
  for (const Variant& variant : all) {
    const Point reach{variant.image.height(), variant.image.width()};
    Grid tried(grid.height() + reach.row, grid.width() + reach.col, 0);
    for (auto [offset, color] : variant.ink)
      for (Point mark : marks)
        if ((recolor || clues[mark] == color) && !std::exchange(tried[mark - offset + reach], 1))
          if (auto placement = place(variant, mark - offset, clues, recolor))
            placements.push_back(*placement);
  }
  std::ranges::stable_sort(placements, {}, [](const Placement& p) {
    return std::tuple{-p.matched, p.outside > 0, p.variant->ink.size(), p.variant->turn};
  });

  Grid layer = empty_layer(grid);
  for (const Placement& placement : placements) {
    const auto taken = [&](Ink ink) {
      const Point p = placement.at + ink.at;
      return cell_or_none(clues, p) != kNone && layer[p] != kNone;
    };
    // An exact copy that shows at most half as much as the best one is taken for chance.
    if (2 * placement.matched <= placements[0].matched && match == Match::Exact) break;
    if (std::ranges::any_of(placement.variant->ink, taken)) continue;
    for (auto [offset, color] : placement.variant->ink)
      plot(layer, placement.at + offset,
           placement.colors[color] == kNone ? color : placement.colors[color]);
  }
  return layer;
}

Grid fit_into(const ObjectSet& pieces, const Grid& where, bool turns) {
  require_same_shape(pieces.grid(), where);
  Grid layer = empty_layer(where);
  for (const Variant& variant : variants(pieces, turns, 1))
    for_each_point(
        {0, 0, where.height() - variant.image.height(), where.width() - variant.image.width()},
        [&](Point at) {
          if (std::ranges::all_of(variant.ink, [&](Ink ink) { return where[at + ink.at]; }))
            paste(layer, variant.image, at);
        });
  return layer;
}

Grid copy_around(const ObjectSet& models, bool turns) {
  const Grid& grid = models.grid();
  Grid layer = empty_layer(grid);
  for (Member model : models)
    for (int turn = 0; turn < (turns ? kTurns : 1) && model->ink_cells > 1; ++turn) {
      const Grid image = turned(window(grid, model->box), Turn(turn));
      std::vector<Ink> ink, sought;
      for_each_point(bounds(image), [&](Point p) {
        (image[p] == model->color ? ink : sought).push_back({p, image[p]});
      });
      if (sought.empty()) break;
      for_each_point({0, 0, grid.height() - image.height(), grid.width() - image.width()},
                     [&](Point at) {
                       if (std::ranges::all_of(
                               sought, [&](Ink cell) { return grid[at + cell.at] == cell.color; }))
                         for (Ink cell : ink) layer[at + cell.at] = cell.color;
                     });
    }
  return layer;
}

bool shows_in_any_turn(const Grid& whole, const Grid& part) {
  for (int turn = 0; turn < kTurns; ++turn) {
    const Grid image = turned(part, Turn(turn));
    for (Point at; at.row + image.height() <= whole.height(); ++at.row)
      for (at.col = 0; at.col + image.width() <= whole.width(); ++at.col) {
        int i = 0;
        while (i < image.size() &&
               (image[i] == kNone ||
                image[i] == whole[at + Point{i / image.width(), i % image.width()}]))
          ++i;
        if (i == image.size()) return true;
      }
  }
  return false;
}

Value wholes(const ObjectSet& things) {
  // Every pair is compared at every place, and a larger object would hold nearly any small one.
  constexpr int kMostObjects = 30, kLargestModel = 99;
  if (things.size() > kMostObjects) return Nothing{};
  const auto complexity = [](Member thing) {
    return std::pair{thing->ink.colors().size(), thing->ink_cells};
  };
  std::vector<Grid> images;
  for (Member thing : things) images.push_back(sprite(*things.scene, *thing));
  std::vector<Member> kept;
  for (int i = 0; i < things.size(); ++i) {
    const Grid reduced = deduplicated(images[i], images[i]);
    bool is_part = things.members[i]->ink_cells < 2;
    for (int j = 0; j < things.size() && !is_part; ++j)
      is_part = images[j].size() <= kLargestModel &&
                complexity(things.members[j]) > complexity(things.members[i]) &&
                shows_in_any_turn(images[j], reduced);
    if (!is_part) kept.push_back(things.members[i]);
  }
  return things.with(std::move(kept));
}

}  // namespace

Section template_operations() {
  return {
      {"complete_like",
       call<complete_like>,
       {object_set("models"),
        choice("match", {{"exact", 0, "As it is."},
                         {"turned", 1.3, "In any of the eight turns."},
                         {"scaled", 2.1, "Up to four times as large."},
                         {"recolored", 2.6, "In other colours."},
                         {"any", 3, "Turned, scaled and recoloured at once."}})},
       Type::Layer,
       4,
       "Whole copies of the models wherever the rest of the grid shows part of one; None if it is "
       "too cluttered.",
       {.uses = {{Sort::Model, Sort::Drawing, {kSubject, kEach}}}, .work = 470}},
      {"wholes",
       call<wholes>,
       {object_set()},
       Type::Objects,
       3,
       "The objects that are not part of another, ignoring single cells, turns and repeated lines. "
       "The other must have more colours or cells, in a box of under 100 cells. None for over 30 "
       "objects.",
       {.uses = {{Sort::Whole, Sort::Selection, {kSubject}}}, .work = 20}},
      {"copy_around",
       call<copy_around>,
       {object_set("models"), choice("match", {{"exact", 0, "As it is."},
                                               {"turned", 1.3, "In any of the eight turns."}})},
       Type::Layer,
       5,
       "Each model's cells of its main colour, copied to wherever the grid shows the rest of the "
       "model's box.",
       {.uses = {{Sort::Model, Sort::Drawing, {kSubject, kEach}}}, .work = 40}},
      {"fit_into",
       call<fit_into>,
       {object_set("pieces"),
        {"where", Type::Mask},
        choice("match",
               {{"exact", 0, "As it is."}, {"turned", 1.3, "In any of the eight turns."}})},
       Type::Layer,
       5,
       "A copy of a piece at every place where it lies wholly within the mask.",
       {.uses = {{Sort::Model, Sort::Drawing, {apart_or_united(), outside(Sort::Ink), kEach}},
                 {Sort::Model,
                  Sort::Drawing,
                  {kSubject,
                   made_by("above", {made_by("draw", {from(Sort::Anchor, 12), "holes"}), -1}),
                   kEach}}},
        .work = 20}},
  };
}

}  // namespace arcfast
