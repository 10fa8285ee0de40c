#include "search/survey.hpp"

#include <map>
#include <set>

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostObjects = 150;

bool shows(const NodeData& grid, const NodeData& color, int sample) {
  return std::ranges::count(grid.grid(sample), Cell(color.number(sample))) > 0;
}

// Properties whose order matters as well as their value.
bool is_ordered(std::string_view property) {
  return property != "solid" && property != "at_edge" && property != "symmetry" &&
         property != "shape" && property != "aspect" && property != "odd";
}
bool is_position(std::string_view property) {
  return property == "top" || property == "left" || property == "bottom" || property == "right";
}

}  // namespace

std::vector<Node> backgrounds(Workspace& workspace, const Node& root) {
  const int samples = workspace.samples();
  Tally all;
  int cells = 0;
  for (int i = 0; i < samples; ++i) {
    for (Cell color : root->grid(i)) all.add(color);
    cells += root->grid(i).size();
  }
  const Node black = workspace.constant(Type::Color, 0),
             overall = workspace.constant(Type::Color, all.commonest());
  const auto everywhere = [&](const Node& color) {
    return for_all(samples, [&](int i) { return shows(*root, *color, i); });
  };
  NodeSet found;
  if (everywhere(black) && 4 * all[0] >= cells) found.add(black);
  if (everywhere(overall) && 3 * all[all.commonest()] >= cells) found.add(overall);
  found.add(Workspace::repriced(workspace.make("common_color", {root, 0}), 0));
  if (all[0] > 0) found.add(black);
  return {found.begin(), found.end()};
}

Survey::Survey(Workspace& space, const Node& start, const Node& background_color)
    : workspace(space),
      root(Workspace::repriced(start, 0)),
      background(background_color),
      ink(Workspace::repriced(space.negation(space.cells_colored(root, background)), 1.5f)),
      layout(*root, space.examples()),
      conditions(space, layout) {
  conditions.add_mask(ink);
  conditions.add_values(root, false);
  find_colors();
  for (int kind : workspace.choices("objects", 1))
    add_segmentation(workspace.make("objects", {root, kind, background}));
  look_around();
  describe_selections();
}

void Survey::find_colors() {
  colors.add(background);
  for (int color = 0; color < kColors; ++color) colors.add(workspace.constant(Type::Color, color));
  for (int position : {0, 1, -1, 2, -2, 3})
    colors.add(workspace.make("common_color", {root, position}));
  for (int place : workspace.choices("color_at", 1))
    colors.add(workspace.make("color_at", {root, place}));
  for (const Node& color : colors) {
    conditions.add_equality(root, color);
    if (for_all(workspace.samples(), [&](int i) {
          return shows(*root, *color, i) && color->number(i) != background->number(i);
        }))
      shared_colors.add(color);
  }
}

void Survey::add_measure(const Node& values, bool ordered) {
  if (measures.add(values)) conditions.add_values(values, ordered);
}

void Survey::add_layer(const Node& layer) {
  if (!layers.add(layer)) return;
  conditions.add_values(layer, false);
  conditions.add_equality(layer, root);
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
  for (int i = 0; i < std::ssize(properties); ++i)
    add(workspace.make("measure", {things, i}), is_ordered(properties[i]),
        !is_position(properties[i]));
  for (const Node& color : shared_colors.cheapest(4))
    add(workspace.make("count_within", {things, workspace.cells_colored(root, color)}), true, true);
  for (int source : workspace.choices("shade", 1))
    if (const Node layer = workspace.make("shade", {things, source}); found.shades.add(layer))
      add_layer(layer);
  for (int place : workspace.choices("place_in_object", 1)) {
    const Node values = workspace.make("place_in_object", {things, place});
    add_measure(values, place == 0);
    if (place < 5) add_measure(workspace.make("modulo", {values, 2}), false);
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

void Survey::look_at(const Node& mask) {
  for (int around : workspace.choices("count_around", 1))
    add_measure(workspace.make("count_around", {mask, around}), true);
  for (int steps = 0; steps < 2; ++steps) {
    const Node distance = workspace.make("distance", {mask, steps});
    add_measure(distance, true);
    add_measure(workspace.make("modulo", {distance, 2}), false);
    add_measure(workspace.make("distance_through", {mask, workspace.negation(ink), steps}), false);
  }
  for (int direction = 0; direction < 4; ++direction) {
    const Node steps = workspace.make("steps_to", {mask, direction});
    add_measure(steps, false);
    add_measure(workspace.make("modulo", {steps, 2}), false);
  }
}

void Survey::look_around() {
  std::array<Node, 8> seen;
  for (int direction = 0; direction < 8; ++direction) {
    add_layer(workspace.make("neighbor", {root, direction}));
    add_layer(seen[direction] = workspace.make("first_seen", {root, direction, background}));
    if (direction < 4) add_layer(workspace.make("last_seen", {root, direction, background}));
    if (direction % 2) conditions.add_equality(seen[direction], seen[direction - 1]);
  }
  for (int line = 0; line < 4; ++line)
    add_layer(workspace.make("line_color", {root, line, background}));
  for (int steps = 0; steps < 2; ++steps) {
    add_measure(workspace.make("count_alike", {root, steps}), true);
    add_layer(workspace.make("majority", {root, steps}));
    add_layer(workspace.make("nearest_color", {root, ink, steps}));
  }
  for (int place : workspace.choices("place_in_grid", 1)) {
    const Node values = workspace.make("place_in_grid", {root, place});
    add_measure(values, place < 5);
    for (int n = 2; n <= 4 && place < 5; ++n)
      add_measure(workspace.make("modulo", {values, n}), false);
  }
  for (int turn = 1; turn < kTurns; ++turn)
    if (const Node image = workspace.make("turn", {root, turn}); layout.fits(*image))
      add_layer(image);
  look_at(ink);
  for (const Node& color : shared_colors.cheapest(5)) {
    const Node mask = workspace.cells_colored(root, color);
    look_at(mask);
    add_layer(workspace.make("nearest_color",
                             {root, workspace.make("both", {ink, workspace.negation(mask)}), 1}));
  }
  const auto ends = shared_colors.cheapest(3);
  for (std::size_t i = 0; i < ends.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      for (int steps : workspace.choices("shortest_paths", 3))
        conditions.add_mask(workspace.make(
            "shortest_paths",
            {workspace.cells_colored(root, ends[i]), workspace.cells_colored(root, ends[j]),
             workspace.negation(ink), steps}));
}

void Survey::describe_selections() {
  for (const Node& things : selections.cheapest(120)) {
    for (int which : workspace.choices("color_of", 1))
      add_color(workspace.make("color_of", {things, which}));
    for (int what : workspace.choices("count", 1))
      numbers.add(workspace.make("count", {things, what}));
  }
}

void Survey::add_color(const Node& color) {
  if (colors.add(color)) conditions.add_equality(root, color);
}

void Survey::inherit(const Survey& source) {
  for (const Node& color : source.colors.cheapest(40)) add_color(color);
  NodeSet facts = source.numbers;
  for (const Segmentation& segmentation : source.segmentations)
    for (const Node& values : segmentation.measures.cheapest(30))
      facts.add(workspace.make("largest", {values}));
  for (const Node& layer : source.layers.cheapest(10))
    facts.add(workspace.make("largest", {layer}));
  for (const Node& fact : facts.cheapest(60))
    add_measure(workspace.make("everywhere", {root, fact}), true);
  for (const Node& number : source.numbers.cheapest(12)) {
    numbers.add(number);
    for (const char* place : {"row", "column", "row_from_end"})
      conditions.add_mask(
          workspace.make("below", {workspace.make("place_in_grid", {root, place}), number}));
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
