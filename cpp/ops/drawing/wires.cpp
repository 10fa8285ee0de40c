// Objects that are lines with bends, followed from one end to the other.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

// From the first of the cells with the fewest neighbours, always to the first new cell of kSteps.
// At a fork, the other branches are left out.
std::vector<Point> follow(const Scene& scene, const Object& wire) {
  const auto neighbors = [&](Point p) { return count_own_neighbors(scene, wire, p); };
  std::vector<Point> path{std::ranges::min(wire.cells, {}, neighbors)};
  Grid passed(wire.box.height(), wire.box.width(), 0);
  for (;;) {
    const Point p = path.back();
    passed[p - corner(wire.box)] = 1;
    const auto step = std::ranges::find_if(kSteps, [&](Point way) {
      return scene.owner(p + way) == wire.index && !passed[p + way - corner(wire.box)];
    });
    if (step == kSteps.end()) return path;
    path.push_back(p + *step);
  }
}

enum class End { First, Last, Nearer };

Value steps_along(const ObjectSet& wires, End end) {
  return tabulate(size_of(wires.grid()), [&](auto put) {
    for (Member wire : wires) {
      const std::vector<Point> path = follow(*wires.scene, *wire);
      const int last = int(path.size()) - 1;
      for (int i = 0; i <= last; ++i)
        put(path[i], end == End::First ? i : end == End::Last ? last - i : std::min(i, last - i));
    }
  });
}

enum class Shift { Reversed, Back, Forward };

Grid shift_along(const ObjectSet& wires, Shift how) {
  Grid layer = empty_layer(wires.grid());
  for (Member wire : wires) {
    const std::vector<Point> path = follow(*wires.scene, *wire);
    const int count = int(path.size());
    for (int i = 0; i < count; ++i) {
      const int source = how == Shift::Reversed ? count - 1 - i
                         : how == Shift::Back   ? i + 1
                                                : i + count - 1;
      layer[path[i]] = wires.grid()[path[source % count]];
    }
  }
  return layer;
}

}  // namespace

Section wire_operations() {
  const Parameter wires = object_set("wires");
  return {
      {"steps_along",
       call<steps_along>,
       {wires, choice("end", {{"first", 1, "The end that comes first in reading order."},
                              {"last", 2, "The other end."},
                              {"nearer", 2.6, "Whichever end is nearer."}})},
       Type::Measure,
       3,
       "How far each cell lies along its object from one end. At a fork, only one branch is "
       "followed.",
       {.uses = {{Sort::Whole, Sort::Quantity, {kSubject, kEach}}}, .work = 8}},
      {"shift_along",
       call<shift_along>,
       {wires, choice("how", {{"reversed", 1, "In the opposite order."},
                              {"back", 2,
                               "One cell towards the first end, whose colour goes to the last."},
                              {"forward", 2.6, "One cell the other way."}})},
       Type::Layer,
       4,
       "Each object's colours, moved along the cells that `steps_along` follows.",
       {.uses = {{Sort::Legend, Sort::Drawing, {kSubject, kEach}}}, .work = 8}},
  };
}

}  // namespace arcfast
