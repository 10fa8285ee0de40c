// Directions that are read from one object, and used in its own frame or for others.
#include "ops/objects/frames.hpp"

#include "ops/common/partners.hpp"

namespace arcfast {
namespace {

enum class Veer { Back, Sideways, Forks, Left, Right };

Objects veer(const ObjectSet& things, Veer how) {
  std::vector<Member> aimed = things.members;
  for (Member& thing : aimed) {
    Headings headings = 0;
    for_each_heading(thing, [&](Point step) {
      const Point left = turned(step, Turn::Left);
      const Headings each[]{heading_of(step * -1),
                            Headings(heading_of(left) | heading_of(left * -1)),
                            Headings(heading_of(step + left) | heading_of(step - left)),
                            heading_of(left), heading_of(left * -1)};
      headings |= each[int(how)];
    });
    thing.headings = headings;
  }
  return things.with(std::move(aimed));
}

Objects aim_like(const ObjectSet& things, const ObjectSet& pointers) {
  std::vector<Member> aimed = things.members;
  const auto found = partners(things, pointers, Relation::Nearest);
  for (int i = 0; i < things.size(); ++i)
    aimed[i].headings =
        found[i] ? std::ranges::find(pointers, found[i], &Member::object)->headings : 0;
  return things.with(std::move(aimed));
}

Grid surround(const ObjectSet& things, const Grid& pattern, Pivot pivot) {
  Grid layer = empty_layer(things.grid());
  const Point middle = halved(double_center(bounds(pattern)));
  for (Member thing : things)
    for_each_point(bounds(pattern), [&](Point p) {
      const Cell color = stamped_color(pattern[p], *thing);
      if (color == kNone) return;
      const Box cells =
          cells_at(pivot_of(thing, pivot), turned(p - middle, turn_of(thing.headings)));
      for_each_point(overlap(cells, bounds(layer)), [&](Point q) { layer[q] = color; });
    });
  return layer;
}

}  // namespace

Section frame_operations() {
  return {
      {"veer",
       call<veer>,
       {object_set(), choice("how", {{"back", 0, "The opposite way."},
                                     {"sideways", 0.6, "A quarter turn to both sides."},
                                     {"forks", 1.3, "An eighth of a turn to both sides."},
                                     {"left", 1.6, "A quarter turn to the left."},
                                     {"right", 1.6, "A quarter turn to the right."}})},
       Type::Objects,
       2,
       "The objects with their headings turned.",
       {.uses = {{Sort::Facing, Sort::Aimed, {kSubject, kEach}}}, .work = 0.5}},
      {"aim_like",
       call<aim_like>,
       {object_set(), object_set("pointers")},
       Type::Objects,
       2,
       "The objects, each with the headings of the nearest of the pointers.",
       {.uses = {{Sort::Facing,
                  Sort::Aimed,
                  {one_of({made_by("rest", {kSubject}), from(Sort::Anchor, 4)}), kSubject}}},
        .work = 1}},
      {"surround",
       call<surround>,
       {object_set(),
        {"pattern", Type::Measure},
        defaulting(
            choice("pivot", {{"box", 0, "The object's whole box."},
                             {"tip", 1.3,
                              "The middle of the side, or the corner, that faces its heading."}}),
            0)},
       Type::Layer,
       3,
       "A pattern as for `stamp`, drawn for a heading of up (or up and left) and rotated to each "
       "object's heading. Its middle row and column are stretched over the pivot.",
       {.work = 6}},
  };
}

}  // namespace arcfast
