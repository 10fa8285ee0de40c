#include "search/bank/bank.hpp"

#include "search/grammar/prior.hpp"

namespace arcfast::search {
namespace {

// Nearly every rule tells ink from background, so it costs less than its three steps.
constexpr float kInkBits = 1.5f;
// Dearer segmentations give rows, runs and the like, of which less is asked.
constexpr float kDearestWholeObjects = 6;
constexpr float kBeforeAllElse = -100;
constexpr int kMostSharedColors = 10;

bool shows(const NodeData& grid, const NodeData& color, int sample) {
  const Grid& cells = grid.grid(sample);
  return std::ranges::find(cells, Cell(color.number(sample))) != cells.end();
}

int work_of_a_pass(const Store& store, const NodeData& grid) {
  constexpr int kWorkForASample = 100;
  int work = 0;
  for (int i = 0; i < store.samples(); ++i) work += kWorkForASample + grid.grid(i).size();
  return work;
}

// More objects than this are noise or texture, and slow to compare.
bool has_few_enough(const ObjectSet& things) {
  constexpr int kMostObjects = 150, kLeastCellsEach = 6;
  return things.size() <= std::max(kMostObjects, things.grid().size() / kLeastCellsEach);
}

}  // namespace

std::vector<Node> backgrounds(Store& store, const Node& root) {
  Tally all;
  int cells = 0;
  for (int i = 0; i < store.samples(); ++i) {
    for (Cell color : root->grid(i)) all.add(color);
    cells += root->grid(i).size();
  }
  const Node black = store.constant(Type::Color, 0),
             overall = store.constant(Type::Color, all.commonest());
  const auto everywhere = [&](const Node& color) {
    return for_all(store.samples(), [&](int i) { return shows(*root, *color, i); });
  };
  // Black is the background if it has a quarter of the cells; another colour needs a third.
  Pool found;
  if (everywhere(black) && 4 * all[0] >= cells) found.add(black);
  if (everywhere(overall) && 3 * all[all.commonest()] >= cells) found.add(overall);
  found.add(repriced(store.make("common_color"_op, {root, 0}), 0));
  if (all[0] > 0) found.add(black);
  return {found.begin(), found.end()};
}

Bank::Bank(Environment& shared, const Node& start, const Node& background_color)
    : environment(shared),
      store(shared.store),
      root(repriced(start, 0)),
      background(background_color),
      ink(repriced(store.negation(store.cells_colored(root, background)), kInkBits)),
      layout(*root, store.examples(), store.samples()),
      cells(layout.plane(*root)),
      pass(work_of_a_pass(store, *root)),
      conditions(store, layout),
      enumerator_(shared, Stage::Facts, pass, *this) {
  pools_[int(Sort::Root)] = {root};
  pools_[int(Sort::Background)] = {background};
  pools_[int(Sort::Ink)] = {ink};
  conditions.add_mask(ink);
  enumerator_.add(Sort::Palette, root, kBeforeAllElse);
  enumerator_.add(Sort::Root, root, 0);
  enumerator_.add_ranked(Sort::Region, ink, 0);
  add_color(background, false);
  for (int color = 0; color < kColors; ++color) add_color(store.constant(Type::Color, color), true);
}

void Bank::grow(Breadth breadth) {
  if (breadth.level <= level_) return;
  level_ = breadth.level;
  // Recipes that waited for a pool get their turn in the second half.
  for (double share : {0.5, 1.0}) enumerator_.run(share * breadth.facts());
}

void Bank::derive(const Derivation& derivation) {
  const Sort sort = derivation.gives();
  const Screen some_objects = [](int, const Value& value) {
    return std::get<Objects>(value)->size() > 0;
  };
  const Node node = derivation.make(sort == Sort::Selection ? some_objects : Screen{});
  if (!node) return;
  switch (sort) {
    case Sort::Color:
      return add_color(node, derivation.subject.sort == Sort::Palette);
    case Sort::Segmentation:
      return add_segmentation(node, derivation.order());
    case Sort::Selection:
      return add_selection(node);
    case Sort::Property:
    case Sort::Amount:
    case Sort::Shade:
      return add_property(node, derivation);
    case Sort::Mask:
      return conditions.add_mask(node);
    case Sort::Presence:
      return conditions.add_presence(node);
    case Sort::Number:
      numbers.add(node);
      return;
    default:
      assert(sort == Sort::Label || sort == Sort::Quantity || sort == Sort::Layer);
      if (layout.fits(*node) && seen_values_.admit(node))
        add_values(node, layout.plane(*node), sort == Sort::Quantity);
  }
}

void Bank::add_color(const Node& color, bool may_be_shared) {
  if (!colors.add(color)) return;
  conditions.add_equality(root, cells, color, layout.plane(*color));
  auto& shared = pools_[int(Sort::SharedColor)];
  const int position = int(shared.size());
  if (!may_be_shared || position == kMostSharedColors || !for_all(store.samples(), [&](int i) {
        return color->number(i) != background->number(i) && shows(*root, *color, i);
      }))
    return;
  shared.push_back(color);
  const Node mask = pools_[int(Sort::ColorCells)].emplace_back(store.cells_colored(root, color));
  enumerator_.add_ranked(Sort::Region, mask, 1 + position);
  enumerator_.add_ranked(Sort::ColorCells, mask, position);
}

void Bank::add_values(const Node& values, const Plane& plane, bool ordered) {
  store.meter().spend(pass / 8);
  conditions.add_values(values, plane, ordered);
  if (values->type == Type::Measure) {
    measures.add(values);
  } else {
    layers.add(values);
    conditions.add_equality(values, plane, root, cells);
  }
}

void Bank::add_conditions_on(const Node& layer) {
  const Plane plane = layout.plane(*layer);
  conditions.add_values(layer, plane, false);
  conditions.add_equality(layer, plane, root, cells);
  conditions.add_equality(layer, plane, background, layout.plane(*background));
}

void Bank::add_segmentation(const Node& things) {
  // The outputs suggested it, so it is as likely as the grammar's first.
  add_segmentation(things, sort_bits(Stage::Facts, Sort::Segmentation) + rank_bits(0));
}

void Bank::add_segmentation(const Node& things, float order) {
  if (!things ||
      !for_all(store.samples(), [&](int i) { return has_few_enough(things->objects(i)); }) ||
      !seen_segmentations_.admit(things))
    return;
  const int family = int(segmentations.size());
  segmentations.emplace_back(store, layout, things);
  const auto add_as = [&](Sort sort, float bits) {
    pools_[int(sort)].push_back(things);
    enumerator_.add(sort, things, order + bits, family);
  };
  add_as(Sort::Segmentation, 0);
  if (things->cost < kDearestWholeObjects)
    add_as(Sort::Whole,
           sort_bits(Stage::Facts, Sort::Whole) - sort_bits(Stage::Facts, Sort::Segmentation));
  add_selection(things);
}

void Bank::add_property(const Node& values, const Derivation& derivation) {
  Segmentation& segmentation = segmentations[derivation.subject.family];
  if (!segmentation.add(values)) return;
  const Plane plane = layout.plane(*values);
  const bool ordered = derivation.gives() == Sort::Amount;
  if (seen_values_.admit(values)) add_values(values, plane, ordered);
  if (ordered) enumerator_.add(Sort::Amount, values, derivation.order(), derivation.subject.family);
  for (const Node& things : segmentation.select_by(values, plane)) add_selection(things);
}

void Bank::add_selection(const Node& things) {
  // A short selection is a likely one.
  constexpr float kOrderForABit = 0.8f;
  const float order = kOrderForABit * things->cost;
  selections.add(things);
  if (!seen_selections_.admit(things)) return;
  enumerator_.add(Sort::Selection, things, order + sort_bits(Stage::Facts, Sort::Selection));
  if (for_all(store.samples(), [&](int i) { return things->objects(i).size() == 1; }))
    enumerator_.add(Sort::Single, things, order + sort_bits(Stage::Facts, Sort::Single));
}

std::pair<Bits, Bits> Bank::partition(const Node& things,
                                      const std::function<bool(int, const Object&)>& passes) const {
  Bits passing(layout.example_words()), failing = passing;
  for (int sample = 0; sample < store.examples(); ++sample)
    for (Member thing : things->objects(sample))
      set(passes(sample, *thing) ? passing : failing, layout.bit(sample, thing->cells[0]));
  return {passing, failing};
}

std::span<const Node> Bank::summaries() {
  constexpr int kMeasuresEach = 30, kLayers = 10, kMostSummaries = 60;
  if (std::exchange(summarized_level_, level_) == level_) return summaries_;
  Pool found = numbers;
  for (const Segmentation& segmentation : segmentations)
    for (const Node& values : segmentation.measures.cheapest(kMeasuresEach))
      found.add(store.make("largest"_op, {values}));
  for (const Node& layer : layers.cheapest(kLayers)) found.add(store.make("largest"_op, {layer}));
  return summaries_ = found.cheapest(kMostSummaries);
}

void Bank::inherit(Bank& source) {
  constexpr int kMostColors = 40, kMostNumbers = 12;
  for (const Node& color : source.colors.cheapest(kMostColors)) add_color(color, false);
  for (const Node& number : source.summaries())
    if (inherited_.admit(number))
      if (const Node values = store.make("everywhere"_op, {root, number});
          seen_values_.admit(values))
        add_values(values, layout.plane(*values), true);
  for (const Node& number : source.numbers.cheapest(kMostNumbers)) {
    if (!inherited_.admit(number->key)) continue;
    numbers.add(number);
    for (const char* place : {"row", "column", "row_from_end"})
      conditions.add_mask(
          store.make("below"_op, {store.make("place_in_grid"_op, {root, place}), number}));
  }
}

}  // namespace arcfast::search
