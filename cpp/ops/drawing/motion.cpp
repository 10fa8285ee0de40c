// Moves and copies objects along their headings.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

void draw_moved(Grid& layer, const ObjectSet& things, const Object& object, Point by) {
  const Box box = object.box, whole = bounds(layer);
  if (box.top + by.row > whole.bottom || box.bottom + by.row < 0 ||
      box.left + by.col > whole.right || box.right + by.col < 0)
    return;
  draw_ink(layer, *things.scene, object, [&](Point p) { return p + by; });
}

Point stride(Box box, Point step, int spacing) {
  return {step.row * (box.height() + spacing), step.col * (box.width() + spacing)};
}

Grid advance(const ObjectSet& things, int steps) {
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    draw_moved(layer, things, object, step * steps);
  });
}

Grid advance_by(const ObjectSet& things, Measure steps) {
  require_same_shape(things.grid(), steps);
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    if (const int n = steps[object.cells[0]]; n >= 0 && n <= steps_across(layer, step))
      draw_moved(layer, things, object, step * n);
  });
}

Grid smear(const ObjectSet& things, Measure steps) {
  require_same_shape(things.grid(), steps);
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    for (int i = std::min(steps[object.cells[0]], steps_across(layer, step)); i > 0; --i)
      draw_moved(layer, things, object, step * i);
  });
}

Grid repeat(const ObjectSet& things, int spacing, bool once) {
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    const Point by = stride(object.box, step, spacing);
    if (sign(by) != step) return;
    for (int i = 1; i <= (once ? 1 : steps_across(layer, by)); ++i)
      draw_moved(layer, things, object, by * i);
  });
}

Grid unfold(const ObjectSet& things, int spacing) {
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    const Point center = double_center(object.box), by = stride(object.box, step, spacing);
    draw_ink(layer, *things.scene, object, [&](Point p) {
      return Point{step.row ? center.row - p.row : p.row, step.col ? center.col - p.col : p.col} +
             by;
    });
  });
}

enum class Until { Contact, Edge, Overlap, Beyond, Short };

Grid slide(const ObjectSet& things, Until until) {
  const Grid& grid = things.grid();
  Grid solid = ink_mask(grid, things.background());
  std::vector<std::pair<const Object*, Point>> movers;
  for (Member thing : things)
    for_each_heading(thing, [&](Point step) {
      movers.emplace_back(&*thing, step);
      for (Point p : thing->cells) solid[p] = 0;
    });
  // Those in front go first, so that the rest pile up behind them.
  std::ranges::stable_sort(movers, std::greater{}, [](const auto& mover) {
    const Point center = double_center(mover.first->box);
    return center.row * mover.second.row + center.col * mover.second.col;
  });

  Grid layer = empty_layer(grid);
  for (const auto& mover : movers) {
    const Object& object = *mover.first;
    const Point step = mover.second;
    Point by;
    const auto collides = [&](Point offset) {
      return std::ranges::any_of(object.cells, [&](Point p) { return solid[p + offset]; });
    };
    const auto go_while = [&](auto allowed) {
      const Point far{object.box.bottom, object.box.right};
      while (grid.contains(corner(object.box) + by + step) && grid.contains(far + by + step) &&
             allowed())
        by = by + step;
    };
    if (until == Until::Edge)
      go_while([] { return true; });
    else
      go_while([&] {
        return !collides(until == Until::Contact || until == Until::Short ? by + step : by);
      });
    if (until == Until::Short && by != Point{}) by = by - step;
    if (until == Until::Beyond) go_while([&] { return collides(by); });
    draw_moved(layer, things, object, by);
    if (until == Until::Contact || until == Until::Short)
      for (Point p : object.cells) solid[p + by] = 1;
  }
  return layer;
}

Grid vacate(const ObjectSet& things, const Grid& layer, bool only_aimed) {
  require_same_shape(things.grid(), layer);
  Grid result = layer;
  for (Member thing : things)
    for (Point p : thing->cells)
      if (result[p] == kNone && (thing.headings || !only_aimed)) result[p] = things.background();
  return result;
}

}  // namespace

Section motion_operations() {
  return {
      {"advance",
       call<advance>,
       {object_set(), integer("steps", 1, 4)},
       Type::Layer,
       2,
       "The objects moved a number of steps along their headings.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach}}}, .work = 3}},
      {"advance_by",
       call<advance_by>,
       {object_set(), {"steps", Type::Measure}},
       Type::Layer,
       3,
       "The objects moved along their headings, each by the value at its first cell.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, lengths()}}}}},
      {"smear",
       call<smear>,
       {object_set(), {"steps", Type::Measure}},
       Type::Layer,
       3,
       "The trail of each object along its headings, as long as the value at its first cell.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, lengths()}}}, .work = 4}},
      {"repeat",
       call<repeat>,
       {object_set(), integer("spacing", -1, 1),
        choice("times", {{"forever", 0, "Up to the grid's edge."}, {"once", 1.3, "One copy."}})},
       Type::Layer,
       3,
       "Copies of each object, in a row along its headings.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach, kEach}}}, .work = 6}},
      {"unfold",
       call<unfold>,
       {object_set(), integer("spacing", -1, 1)},
       Type::Layer,
       3,
       "The mirror image of each object, beside it along its headings.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach}}}, .work = 2}},
      {"slide",
       call<slide>,
       {object_set(),
        choice("until", {{"contact", 0, "Until it would run into ink."},
                         {"edge", 1.3, "Until it reaches the grid's edge, passing over ink."},
                         {"overlap", 2.1, "Until it first lies on ink."},
                         {"beyond", 2.6, "Until it has passed through the first ink."},
                         {"short", 3, "Until it is one step short of `contact`."}})},
       Type::Layer,
       2.5,
       "The objects slid along their headings, the foremost first.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach}}}, .work = 9}},
      {"vacate",
       call<vacate>,
       {object_set(),
        {"layer", Type::Layer},
        defaulting(choice("which", {{"all", 0, "Every object."},
                                    {"aimed", 1.3, "Only those with a heading."}}),
                   0)},
       Type::Layer,
       1.5,
       "The layer, with background on the objects' cells wherever it is see-through. This turns a "
       "copy into a move.",
       {.uses =
            {{Sort::Grains, Sort::Repair, {kSubject, made_by("slide", {kSubject, "contact"})}}}}},
  };
}

}  // namespace arcfast
