// Finds each object's partner in a second set.
#include <climits>

#include "ops/objects.hpp"

namespace arcfast {
namespace {

// What two objects must share to be related; the same for all where only position matters.
std::vector<std::uint64_t> keys(const ObjectSet& things, Relation relation) {
  std::vector<std::uint64_t> result;
  for (Member thing : things)
    result.push_back([&]() -> std::uint64_t {
      switch (relation) {
        case Relation::SameShape:
          return thing->shape;
        case Relation::SameSize:
          return thing->ink_cells;
        case Relation::SameOutline:
          return outline(*things.scene, *thing);
        case Relation::SameHoles:
          return count_holes(*things.scene, *thing);

        default:
          return 0;
      }
    }());
  return result;
}

bool related(const Object& thing, const Object& other, Relation relation) {
  const Point apart = gap(thing.box, other.box);
  switch (relation) {
    case Relation::SameColor:
      return other.ink[thing.color] > 0 || thing.ink[other.color] > 0;
    case Relation::InLine:
      return apart.row == 0 || apart.col == 0;
    case Relation::Inside:
      return encloses(thing.box, other.box);
    case Relation::Around:
      return encloses(other.box, thing.box);
    case Relation::SameRow:
      return apart.row == 0;
    case Relation::SameColumn:
      return apart.col == 0;
    default:
      return true;
  }
}

// The next after the last is the first.
std::vector<const Object*> by_rank(const ObjectSet& things, const ObjectSet& others,
                                   Relation relation) {
  const int count = others.size(), step = relation == Relation::Next       ? 1
                                          : relation == Relation::Previous ? count - 1
                                                                           : 0;
  std::vector<const Object*> found(things.size());
  for (int i = 0; i < std::min(things.size(), count); ++i)
    found[i] = others.members[(i + step) % count].object;
  return found;
}

}  // namespace

Parameter relation_choice() {
  return choice(
      "relation",
      {{"nearest", 0, "Any object."},
       {"same_shape", 1.3, "One of the same shape."},
       {"same_color", 2.1, "One that has its main colour, or whose main colour it has."},
       {"in_line", 2.6, "One that shares a row or a column with it."},
       {"same_size", 3, "One with as many cells of ink."},
       {"inside", 3.4, "One whose box lies in its box."},
       {"around", 3.6, "One whose box holds its box."},
       {"same_outline", 3.9, "One of the same shape, at any turn and scale."},
       {"same_row", 4.1, "One that shares a row with it."},
       {"same_column", 4.3, "One that shares a column with it."},
       {"same_holes", 4.5, "One with as many holes."},
       {"same_rank", 4.7, "The one at the same position in its set.", Tag::Rank},
       {"next", 4.8, "The one at the next position, the first coming after the last.", Tag::Rank},
       {"previous", 4.9, "The one at the position before.", Tag::Rank}});
}

std::vector<const Object*> partners(const ObjectSet& things, const ObjectSet& others,
                                    Relation relation) {
  require_same_shape(things.grid(), others.grid());
  if (relation >= Relation::SameRank) return by_rank(things, others, relation);
  const auto own_keys = keys(things, relation), other_keys = keys(others, relation);
  std::vector<const Object*> found(things.size());
  for (int i = 0; i < things.size(); ++i) {
    const Object& thing = *things.members[i];
    std::pair nearest{INT_MAX, INT_MAX};
    for (int j = 0; j < others.size(); ++j) {
      const Object& other = *others.members[j];
      if (own_keys[i] != other_keys[j] || !related(thing, other, relation)) continue;
      if (thing.box == other.box && thing.pattern == other.pattern) continue;
      const Point apart = gap(thing.box, other.box),
                  centers = double_center(thing.box) - double_center(other.box);
      const std::pair distance{std::abs(apart.row) + std::abs(apart.col),
                               std::abs(centers.row) + std::abs(centers.col)};
      if (distance < nearest) nearest = distance, found[i] = &other;
    }
  }
  return found;
}

}  // namespace arcfast
