// Choosing some of the objects of a set.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

Objects select(const ObjectSet& things, const Grid& where) {
  require_same_shape(things.grid(), where);
  std::vector<Member> kept;
  for (Member thing : things)
    if (std::ranges::any_of(thing->cells, [&](Point p) { return where[p]; })) kept.push_back(thing);
  return things.with(std::move(kept));
}

Objects rest(const ObjectSet& things) {
  std::vector<bool> taken(things.scene->objects.size());
  for (Member thing : things) taken[thing->index] = true;
  std::vector<Member> others;
  for (const Object& object : things.scene->objects)
    if (!taken[object.index]) others.push_back({&object});
  return things.with(std::move(others));
}

Value nth(const ObjectSet& things, int index) {
  if (index < 0) index += things.size();
  if (index < 0 || index >= things.size()) return Nothing{};
  return things.with({things.members[index]});
}

Grid cells_of(const ObjectSet& things) {
  return map_cells(per_object(things, [](const Object&) { return 1; }),
                   [](Cell v) { return v == 1; });
}

}  // namespace

Section selection_operations() {
  return {
      {"select",
       call<select>,
       {object_set(), {"where", Type::Mask}},
       Type::Objects,
       0.5,
       "The objects with at least one cell in the mask.",
       {.uses = {{Sort::Segmentation,
                  Sort::Selection,
                  {kSubject,
                   one_of({from(Sort::ColorCells, 10), outside(from(Sort::ColorCells, 10))})}}}}},
      {"rest",
       call<rest>,
       {object_set()},
       Type::Objects,
       1,
       "The other objects that were cut from the same grid.",
       {.work = 2}},
      {"nth",
       call<nth>,
       {object_set(), integer("index", -1, 3)},
       Type::Objects,
       4.5,
       "The object at a position, counted from the end if negative; None if there is none.",
       {.uses = {{Sort::Segmentation, Sort::Selection, {kSubject, one_of({0, -1, 1, -2})}}}}},
      {"cells_of",
       call<cells_of>,
       {object_set()},
       Type::Mask,
       0.5,
       "The mask of the objects' cells."},
  };
}

}  // namespace arcfast
