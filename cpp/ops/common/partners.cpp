#include "ops/common/partners.hpp"

#include <climits>
#include <map>

namespace arcfast {
namespace {

// An object with what the relation compares, which is worked out once and not for every pair.
struct Keyed {
  const Scene& scene;
  const Object& object;
  std::uint64_t key;
};

// `wires` numbers the connected areas of ink; only Relation::Wired reads it.
std::uint64_t key_of(const Scene& scene, const Object& object, Relation relation,
                     const Raster<int>& wires) {
  switch (relation) {
    case Relation::SameShape:
      return object.shape;
    case Relation::SameSize:
      return object.ink_cells;
    case Relation::SameOutline:
      return outline(scene, object);
    case Relation::SameHoles:
      return count_holes(scene, object);
    case Relation::FillsHole:
      return shape_of_holes(scene, object);
    case Relation::Wired:
      return wires[object.cells[0]] + 1;  // 0 on the background
    default:
      return 0;
  }
}

bool touches(const Scene& scene, const Object& thing, const Scene& beside, const Object& other) {
  return chebyshev(gap(thing.box, other.box)) <= 1 &&
         std::ranges::any_of(thing.cells, [&](Point p) {
           return scene.is_ink(thing, p) && std::ranges::any_of(kSteps, [&](Point step) {
                    return beside.owner(p + step) == other.index;
                  });
         });
}

// Nearer first: by the gap between the boxes, then by their centres.
std::pair<int, int> distance_between(const Object& a, const Object& b) {
  return {steps_between(a.box, b.box), manhattan(double_center(a.box) - double_center(b.box))};
}

bool is_same(const Object& a, const Object& b) { return a.box == b.box && a.pattern == b.pattern; }

// A legend sets an object like the thing right beside the one that the thing stands for.
std::vector<const Object*> by_legend(const ObjectSet& things, const ObjectSet& others,
                                     Relation relation) {
  const auto sign_of = [relation](const Object& object) -> std::uint64_t {
    return relation == Relation::ByColor ? object.color : object.shape;
  };
  struct Entry {
    std::pair<int, int> distance{INT_MAX, INT_MAX};
    const Object* meaning = nullptr;
  };
  std::map<std::uint64_t, Entry> legend;
  for (Member thing : things) legend[sign_of(*thing)];
  for (const Object& sign : things.scene->objects) {
    const auto entry = legend.find(sign_of(sign));
    if (entry == legend.end()) continue;
    for (Member other : others)
      if (sign_of(*other) != entry->first &&
          distance_between(sign, *other) < entry->second.distance)
        entry->second = {distance_between(sign, *other), other.object};
  }
  std::vector<const Object*> found;
  for (Member thing : things) found.push_back(legend[sign_of(*thing)].meaning);
  return found;
}

bool related(const Keyed& a, const Keyed& b, Relation relation) {
  const Object &thing = a.object, &other = b.object;
  const Point apart = gap(thing.box, other.box);
  switch (relation) {
    case Relation::SameShape:
    case Relation::SameSize:
    case Relation::SameOutline:
    case Relation::SameHoles:
      return a.key == b.key;
    case Relation::FillsHole:
      return a.key == other.shape || b.key == thing.shape;
    case Relation::Wired:
      return a.key != 0 && a.key == b.key;
    case Relation::Touching:
      return touches(a.scene, thing, b.scene, other);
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
    case Relation::OtherColor:
      return thing.color != other.color;
    case Relation::SameMarks:
      return thing.minor_color != kNone && thing.minor_color == other.minor_color;
    default:
      assert(relation == Relation::Nearest || relation == Relation::Furthest);
      return true;
  }
}

std::vector<const Object*> by_distance(const ObjectSet& things, const ObjectSet& others,
                                       Relation relation) {
  const Raster<int> wires = relation == Relation::Wired
                                ? components(ink_mask(things.grid(), things.background()), 8, 0)
                                : Raster<int>();
  const auto keyed = [&](const ObjectSet& set, Member member) {
    return Keyed{*set.scene, *member, key_of(*set.scene, *member, relation, wires)};
  };
  std::vector<Keyed> candidates;
  candidates.reserve(others.size());
  for (Member other : others) candidates.push_back(keyed(others, other));
  std::vector<const Object*> found(things.size());
  for (int i = 0; i < things.size(); ++i) {
    const Keyed thing = keyed(things, things.members[i]);
    std::pair nearest{INT_MAX, INT_MAX};
    for (const Keyed& other : candidates) {
      if (!related(thing, other, relation) || is_same(thing.object, other.object)) continue;
      auto distance = distance_between(thing.object, other.object);
      if (relation == Relation::Furthest) distance = {-distance.first, -distance.second};
      if (distance >= nearest) continue;
      nearest = distance;
      found[i] = &other.object;
    }
  }
  return found;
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
       {"same_rank", 4.7, "The one at the same position in its set.", Tag::ByName},
       {"next", 4.8, "The one at the next position, the first coming after the last.", Tag::ByName},
       {"previous", 4.9, "The one at the position before.", Tag::ByName},
       {"touching", 3.6, "One that touches it, at a corner too."},
       {"other_color", 3.6, "One with another main colour."},
       {"furthest", 5, "Any object, but the furthest rather than the nearest."},
       {"same_marks", 4.3, "One with the same minor colour."},
       {"fills_hole", 4.5, "One with the shape of its holes, or whose holes have its shape."},
       {"wired", 4.7, "One that is joined to it by ink."},
       {"by_color", 4.1,
        "The one that stands nearest to any object of its colour, as in a legend."},
       {"by_shape", 4.7, "The one that stands nearest to any object of its shape."}});
}

std::vector<const Object*> partners(const ObjectSet& things, const ObjectSet& others,
                                    Relation relation) {
  require_same_shape(things.grid(), others.grid());
  switch (relation) {
    case Relation::SameRank:
    case Relation::Next:
    case Relation::Previous:
      return by_rank(things, others, relation);
    case Relation::ByColor:
    case Relation::ByShape:
      return by_legend(things, others, relation);
    default:
      return by_distance(things, others, relation);
  }
}

std::vector<Parameter> pair_and(std::vector<Parameter> more) {
  more.insert(more.begin(), {object_set(), object_set("others"), relation_choice()});
  return more;
}

}  // namespace arcfast
