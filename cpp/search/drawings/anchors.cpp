#include "search/drawings/anchors.hpp"

#include <bit>

#include "search/learn/selections.hpp"

namespace arcfast::search {
namespace {

// Whether searching for centres or copies of the objects is affordable.
bool is_small(const Store& store, const Node& things) {
  constexpr std::int64_t kMostCellPairs = 30'000;
  return for_all(store.samples(), [&](int i) {
    std::int64_t pairs = 0;
    for (Member thing : things->objects(i)) pairs += thing->ink_cells * thing->box.area();
    return pairs <= kMostCellPairs;
  });
}

bool mostly_changes(const Changes& changes, const Node& things) {
  int balance = 0;
  for (int sample = 0; sample < changes.store.examples(); ++sample)
    for (Member thing : things->objects(sample))
      balance += changes.near_change(sample, *thing, 0) ? 1 : -1;
  return balance >= 0;
}

}  // namespace

void learn_anchors(const Changes& changes, const Node& things) {
  Bank& bank = changes.bank;
  Bits before;
  for (int margin : {0, 1}) {
    const auto [near, far] = bank.partition(things, [&](int sample, const Object& object) {
      return changes.near_change(sample, object, margin);
    });
    if (near == std::exchange(before, near)) continue;
    for (const Node& chosen : learn_selections(bank, things, near, far))
      bank.selections.add(chosen);
    for (const Node& chosen : learn_selections(bank, things, far, near)) {
      bank.selections.add(chosen);
      // A rule cannot say "all but those that are this and that" by itself.
      if (margin == 0) bank.conditions.add_mask(bank.store.make("cells_of"_op, {chosen}));
    }
  }
}

void add_occasional_colors(Bank& bank) {
  constexpr float kMissingBits = 1;
  Store& store = bank.store;
  for (int color = 0; color < kColors; ++color) {
    const Node things = store.make(
        "select"_op, {bank.segmentations[0].things, store.cells_colored(bank.root, color)});
    int examples = 0, tests = 0;
    for (int i = 0; i < store.samples(); ++i)
      (i < store.examples() ? examples : tests) += things->objects(i).size() > 0;
    if (examples > 1 || (examples > 0 && tests > 0))
      bank.selections.add(
          repriced(things, things->cost + kMissingBits * (examples < store.examples())));
  }
}

bool is_facing(const Store& store, const Node& aimed) {
  Headings all = 0;
  for (int sample = 0; sample < store.samples(); ++sample)
    for (Member thing : aimed->objects(sample)) {
      if (!std::has_single_bit(thing.headings)) return false;
      all |= thing.headings;
    }
  return std::popcount(all) > 1;
}

int most_objects(const Store& store, const Node& things) {
  int most = 0;
  for (int i = 0; i < store.samples(); ++i) most = std::max(most, things->objects(i).size());
  return most;
}

bool is_of_sort(const Changes& changes, const Node& things, Sort sort) {
  constexpr int kMostModels = 6, kLongestRow = 12, kFigureMargin = 2;
  const Store& store = changes.store;
  const int most = most_objects(store, things);
  switch (sort) {
    case Sort::Model:
      return most <= kMostModels && is_small(store, things);
    case Sort::Figure:
      return is_small(store, things) && std::ranges::any_of(things->objects(0), [&](Member thing) {
               return (thing->ink_cells > 2 || most > 2) &&
                      changes.near_change(0, *thing, kFigureMargin);
             });
    case Sort::Row:
      return most >= 2 && most <= kLongestRow && mostly_changes(changes, things);
    default:
      assert(sort == Sort::Legend);
      return for_all(store.samples(), [&](int i) {
        return std::ranges::any_of(things->objects(i),
                                   [](Member key) { return key->minor_color != kNone; });
      });
  }
}

}  // namespace arcfast::search
