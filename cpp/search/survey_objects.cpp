// The survey of objects: ways to cut the grid up, their properties, and selections of them.
#include <map>
#include <set>

#include "core/hash.hpp"
#include "search/survey.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostObjects = 150;
constexpr float kDearestWholeObjects = 6;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}
// Properties whose order matters as well as their value.
bool is_ordered(std::string_view property) {
  return !is_among(property, {"solid", "at_edge", "symmetry", "shape", "aspect", "odd"});
}
bool is_position(std::string_view property) {
  return is_among(property, {"top", "left", "bottom", "right"});
}

}  // namespace

NodeSet orderings(Workspace& workspace, const Node& things,
                  std::initializer_list<const char*> properties, bool both_ways) {
  NodeSet found;
  found.add(things);
  for (const char* property : properties) {
    const Node values = workspace.make("measure", {things, property});
    found.add(workspace.make("sort_by", {things, values}));
    if (both_ways)
      found.add(
          workspace.make("sort_by", {things, workspace.make("rank", {values, "descending"})}));
  }
  return found;
}

void Survey::add_segmentation(const Node& things) {
  if (!things || !for_all(workspace.samples(),
                          [&](int i) { return things->objects(i).size() <= kMostObjects; }))
    return;
  if (!distinct_segmentations_.add(things)) return;
  Segmentation& found = segmentations.emplace_back(Segmentation{things, {}, {}});
  const auto add = [&](const Node& values, bool ordered, bool both_ranks) {
    if (!found.measures.add(values)) return;
    add_measure(values, ordered);
    for (int order = !both_ranks; ordered && order < 2; ++order)
      if (const Node ranks = workspace.make("rank", {values, order}); found.measures.add(ranks))
        add_measure(ranks, false);
  };
  const auto& properties = workspace.find("measure").parameters[1].choices;
  // Rows, runs and the like are only parts of objects, so less is asked of them.
  const bool whole = things->cost < kDearestWholeObjects;
  for (int i = 0; i < std::ssize(properties); ++i)
    if (!is_among(properties[i], {"bearing"}) &&
        (whole ||
         !is_among(properties[i], {"same_outline", "same_size", "corners", "enclosed", "covered"})))
      add(workspace.make("measure", {things, i}), is_ordered(properties[i]),
          !is_position(properties[i]));
  for (const char* property : {"top", "left", "size"})
    if (whole)
      add(workspace.make("rank", {workspace.make("measure", {things, property}), "from_middle"}),
          false, false);
  for (const Node& color : shared_colors.cheapest(whole ? 3 : 0))
    add(workspace.make(
            "least",
            {things, workspace.make("distance", {workspace.cells_colored(root, color), "square"})}),
        true, true);
  for (const Node& color : shared_colors.cheapest(4))
    add(workspace.make("count_within", {things, workspace.cells_colored(root, color)}), true, true);
  for (int source : workspace.choices("shade", 1))
    if (const Node layer = workspace.make("shade", {things, source}); found.shades.add(layer))
      add_layer(layer);
  for (int place : workspace.choices("place_in_object", 1)) {
    const Node values = workspace.make("place_in_object", {things, place});
    if (place < 8) add_measure(values, place == 0);
    if (place < 5 || (place == 8 && whole))
      add_measure(workspace.make("modulo", {values, 2}), false);
  }
  find_selections(found);
}

void Survey::find_selections(const Segmentation& segmentation) {
  const Node& things = segmentation.things;
  const int samples = workspace.samples();
  selections.add(things);

  // Tests are compared on the objects' first cells, so that only a new selection is ever made.
  std::map<std::uint64_t, float> cheapest;
  const auto select = [&](const Node& mask) {
    selections.add(workspace.make("select", {things, mask}, [](int, const Value& value) {
      return std::get<Objects>(value)->size() > 0;
    }));
  };
  const auto try_values = [&](const Node& values, const char* comparison) {
    std::set<Cell> candidates;
    for (Member thing : things->objects(0)) candidates.insert(values->grid(0)[thing->cells[0]]);
    candidates.erase(kNone);
    const bool ranks = values->program->operation->name == std::string_view("rank");
    for (Cell value : candidates)
      for (bool equal : {true, false}) {
        if (value > (ranks ? equal : 12)) break;
        std::uint64_t hash = 0;
        const bool never_empty = for_all(samples, [&](int i) {
          const std::uint64_t before = hash;
          for (Member thing : things->objects(i))
            if ((values->grid(i)[thing->cells[0]] == value) == equal)
              hash = mix(hash, i * 1024 + thing->index + 1);
          workspace.meter().spend(10 + 3 * things->objects(i).size());
          return hash != before;
        });
        const float cost = values->cost + 0.3f * value + !equal;
        if (const auto [known, added] = cheapest.try_emplace(hash, cost);
            !never_empty || (!added && known->second <= cost))
          continue;
        cheapest[hash] = cost;
        const Node mask = workspace.make(comparison, {values, value});
        select(equal ? mask : workspace.negation(mask));
      }
  };
  for (const Node& color : shared_colors) {
    const Node mask = workspace.cells_colored(root, color);
    select(mask), select(workspace.negation(mask));
  }
  for (const Node& values : segmentation.measures) try_values(values, "equals");
  for (const Node& layer : segmentation.shades) try_values(layer, "is_color");
  for (int index : {0, -1, 1}) selections.add(workspace.make("nth", {things, index}));
}

std::vector<Node> Survey::learn_selections(const Node& things, const Bits& wanted,
                                           const Bits& forbidden) {
  const int total = count(wanted);
  std::vector<Node> found;
  if (total == 0) return found;
  const Separation goal{wanted, forbidden, [&](int n) { return 45.0f * n * n / total / total; }, 3,
                        2};
  for (const Conjunction& conjunction : conditions.separate(goal)) {
    auto variants = conditions.alternatives(conjunction, goal);
    keep_lowest(variants, 2, &Conjunction::cost);
    variants.push_back(conjunction);
    for (const Conjunction& variant : variants)
      if (const Node chosen =
              variant.literals.empty()
                  ? things
                  : workspace.make("select", {things, conditions.mask(variant.literals)}))
        found.push_back(chosen);
  }
  return found;
}

// Which objects are like one that stands out, and which lie in it or in line with it.
void Survey::compare_with_keys() {
  constexpr int kMostKeys = 10;
  int keys = 0;
  for (const Node& key : selections.cheapest(120)) {
    if (!for_all(workspace.samples(), [&](int i) { return key->objects(i).size() == 1; })) continue;
    if (++keys > kMostKeys) return;
    for (const Segmentation& segmentation : first_of(segmentations, 2))
      for (const char* relation : {"same_shape", "same_outline", "same_size", "in_line", "around"})
        conditions.add_presence(workspace.make("color_from", {segmentation.things, key, relation}));
  }
}

void Survey::describe_selections() {
  for (const Node& things : selections.cheapest(120)) {
    for (int which : workspace.choices("color_of", 1))
      add_color(workspace.make("color_of", {things, which}));
    for (int what : workspace.choices("count", 1))
      numbers.add(workspace.make("count", {things, what}));
  }
}

std::pair<Bits, Bits> Survey::partition(
    const Node& things, const std::function<bool(int, const Object&)>& passes) const {
  Bits passing(layout.words(workspace.examples())), failing = passing;
  for (int sample = 0; sample < workspace.examples(); ++sample)
    for (Member thing : things->objects(sample))
      set(passes(sample, *thing) ? passing : failing, first_bit(sample, *thing));
  return {passing, failing};
}

}  // namespace arcfast::search
