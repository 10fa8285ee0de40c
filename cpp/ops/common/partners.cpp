// Finds each object's partner in a second set.
#include <climits>
#include <map>

#include "core/hash.hpp"
#include "ops/common/objects.hpp"

namespace arcfast {
namespace {

// The shape of all the object's holes together, as `Object::shape` would give it.
std::uint64_t shape_of_holes(const Scene& scene, const Object& object) {
  const Grid inside = holes(scene, object);
  const auto box = box_around(inside);
  std::uint64_t shape = 0;
  if (box)
    for_each_point(*box, [&](Point p) {
      if (inside[p]) shape = mix(shape, (p.row - box->top) * kMaxSide + p.col - box->left);
    });
  return shape;
}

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
        case Relation::FillsHole:
          return shape_of_holes(*things.scene, *thing);
        case Relation::SameMarks:
          return thing->minor_color;
        default:
          return 0;
      }
    }());
  return result;
}

bool touches(const Scene& scene, const Object& thing, const Scene& beside, const Object& other) {
  const Point apart = gap(thing.box, other.box);
  return std::max(std::abs(apart.row), std::abs(apart.col)) <= 1 &&
         std::ranges::any_of(thing.cells, [&](Point p) {
           return scene.is_ink(thing, p) && std::ranges::any_of(kSteps, [&](Point step) {
                    return beside.owner(p + step) == other.index;
                  });
         });
}

// Nearer first: by the gap between the boxes, then by their centres.
std::pair<int, int> distance_between(const Object& a, const Object& b) {
  const Point apart = gap(a.box, b.box), centers = double_center(a.box) - double_center(b.box);
  return {std::abs(apart.row) + std::abs(apart.col), std::abs(centers.row) + std::abs(centers.col)};
}

bool is_same(const Object& a, const Object& b) { return a.box == b.box && a.pattern == b.pattern; }

// A legend sets an object like the thing right beside the one that the thing stands for.
std::vector<const Object*> by_legend(const ObjectSet& things, const ObjectSet& others,
                                     Relation relation) {
  const auto key_of = [relation](const Object& object) -> std::uint64_t {
    return relation == Relation::ByColor ? object.color : object.shape;
  };
  struct Entry {
    std::pair<int, int> distance{INT_MAX, INT_MAX};
    const Object* meaning = nullptr;
  };
  std::map<std::uint64_t, Entry> legend;
  for (Member thing : things) legend[key_of(*thing)];
  for (const Object& sign : things.scene->objects) {
    const auto entry = legend.find(key_of(sign));
    if (entry == legend.end()) continue;
    for (Member other : others)
      if (key_of(*other) != entry->first && distance_between(sign, *other) < entry->second.distance)
        entry->second = {distance_between(sign, *other), other.object};
  }
  std::vector<const Object*> found;
  for (Member thing : things) found.push_back(legend[key_of(*thing)].meaning);
  return found;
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
    case Relation::OtherColor:
      return thing.color != other.color;
    case Relation::SameMarks:
      return thing.minor_color != kNone;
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

Point offset_to(Box box, Box other, Level rows, Level columns) {
  const auto along = [](int first, int last, int start, int end, Level level) {
    const int before = start - 1 - last, after = end + 1 - first;
    switch (level) {
      case Level::Keep:
        return 0;
      case Level::Near:
        return last < start ? before : first > end ? after : 0;
      case Level::Start:
        return start - first;
      case Level::Center:
        return (start + end - first - last) >> 1;
      case Level::End:
        return end - last;
      case Level::Before:
        return before;
      case Level::After:
        return after;
      case Level::InsideStart:
        return start + 1 - first;
      case Level::InsideEnd:
        return end - 1 - last;
      case Level::Far:
        return last < start ? after : first > end ? before : 0;
      default:
        return first < start ? start - first : last > end ? end - last : 0;
    }
  };
  return {along(box.top, box.bottom, other.top, other.bottom, rows),
          along(box.left, box.right, other.left, other.right, columns)};
}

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
       {"previous", 4.9, "The one at the position before.", Tag::Rank},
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
  if (relation >= Relation::SameRank && relation <= Relation::Previous)
    return by_rank(things, others, relation);
  if (relation >= Relation::ByColor) return by_legend(things, others, relation);
  const auto own_keys = keys(things, relation), other_keys = keys(others, relation);
  const Raster<int> wires =
      relation == Relation::Wired
          ? components(
                map_cells(things.grid(), [&](Cell color) { return color != things.background(); }),
                8, 0)
          : Raster<int>();
  std::vector<const Object*> found(things.size());
  for (int i = 0; i < things.size(); ++i) {
    const Object& thing = *things.members[i];
    std::pair nearest{INT_MAX, INT_MAX};
    for (int j = 0; j < others.size(); ++j) {
      const Object& other = *others.members[j];
      const bool keys_agree = relation == Relation::FillsHole
                                  ? own_keys[i] == other.shape || other_keys[j] == thing.shape
                                  : own_keys[i] == other_keys[j];
      if (!keys_agree || !related(thing, other, relation) || is_same(thing, other)) continue;
      if (relation == Relation::Touching && !touches(*things.scene, thing, *others.scene, other))
        continue;
      if (relation == Relation::Wired &&
          (wires[thing.cells[0]] < 0 || wires[thing.cells[0]] != wires[other.cells[0]]))
        continue;
      auto distance = distance_between(thing, other);
      if (relation == Relation::Furthest) distance = {-distance.first, -distance.second};
      if (distance >= nearest) continue;
      nearest = distance;
      found[i] = &other;
    }
  }
  return found;
}

}  // namespace arcfast
