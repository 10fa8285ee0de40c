#include "search/learn/anchors.hpp"

#include <cmath>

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

float anchor_bits(const Changes& changes, const Node& things) {
  constexpr float kAbsentBits = 100, kAllChangeBits = 2, kAllTouchedBits = 1.5f, kEmptyBits = 2,
                  kBitsForTwiceTheObjects = 0.5f;
  int objects = 0, changed = 0, touched = 0, empty = 0;
  for (int sample = 0; sample < changes.store.examples(); ++sample)
    for (Member thing : things->objects(sample)) {
      const bool itself = changes.near_change(sample, *thing, 0);
      ++objects;
      changed += itself;
      touched += itself || changes.near_change(sample, *thing, 1);
      empty += 2 * thing->ink_cells < std::ssize(thing->cells) ||
               thing->color == changes.bank.background->number(sample);
    }
  if (objects == 0) return kAbsentBits;
  const float alike = kAllChangeBits * (changed == objects || changed == 0) +
                      kAllTouchedBits * (touched == objects || touched == 0);
  return things->cost - alike + kEmptyBits * empty / objects +
         kBitsForTwiceTheObjects * std::log2(float(objects));
}

float heading_bits(const Changes& changes, const Node& aimed) {
  constexpr float kAllLeadBits = -2, kNoneLeadBits = 4;
  return std::lerp(kNoneLeadBits, kAllLeadBits, changes.share_leading_to_change(aimed));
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
