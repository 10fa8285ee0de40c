#include "search/bank/drawings.hpp"

#include "core/hash.hpp"
#include "search/grammar/prior.hpp"
#include "search/learn/anchors.hpp"
#include "search/learn/offsets.hpp"
#include "search/learn/overlays.hpp"
#include "search/learn/stamps.hpp"

namespace arcfast::search {

namespace {

// Most drawings start at their objects, so those with no change beside them come later.
float untouched_bits(const Changes& changes, const Node& things) {
  constexpr float kUntouchedBits = 3;
  return kUntouchedBits * (1 - changes.share_touched(things));
}

}  // namespace

Drawings::Drawings(const Changes& changes, Components components)
    : sketches(changes),
      changes_(changes),
      bank_(changes.bank),
      store_(changes.store),
      components_(components),
      enumerator_(bank_.workshop, Stage::Drawings, bank_.pass, *this),
      trials_(changes, sketches) {}

std::span<const Node> Drawings::pool(Sort sort) const {
  return sort == Sort::Anchor    ? anchors_
         : sort == Sort::Picture ? pictures_
         : sort == Sort::Count   ? counts_
                                 : bank_.pool(sort);
}

void Drawings::grow(Breadth breadth, std::span<const Node> pictures) {
  for (const Node& picture : pictures) {
    if (!seen_[int(Sort::Picture)].admit(picture)) continue;
    if (components_.whole_grid)
      enumerator_.add_ranked(Sort::Picture, picture, int(pictures_.size()));
    pictures_.push_back(picture);
  }
  if (components_.whole_grid) add_whole_grid(breadth);
  const bool from_objects = components_.drawings && !bank_.segmentations.empty();
  if (from_objects) {
    add_anchors(breadth);
    add_counts();
  }
  enumerator_.run(breadth.drawings());
  if (from_objects) trials_.grow(breadth);
}

void Drawings::add_whole_grid(Breadth breadth) {
  if (breadth.level > 0) return;
  enumerator_.add_ranked(Sort::Root, bank_.root, 0);
  for (int position = 0; const Node& mask : bank_.pool(Sort::ColorCells))
    enumerator_.add_ranked(Sort::ColorCells, mask, position++);
  // Few goals have a colour that looks like damage, and those often need a repair.
  constexpr float kIntactBits = 1;
  for (const Node& layer : learn_intact(changes_))
    enumerator_.add(Sort::Intact, layer, kIntactBits);
  for (const Node& layer : learn_shifts(changes_)) overlays.add(layer);
  for (const Node& layer : learn_fixed_outputs(changes_)) overlays.add(layer);
}

void Drawings::add_anchors(Breadth breadth) {
  if (breadth.level == 0) add_occasional_colors(bank_);
  for (const Node& things : first_of(bank_.pool(Sort::Segmentation), breadth.segmentations()))
    learn_anchors(changes_, things);

  const auto bits = [&](const Node& things) {
    const auto [extra, added] = anchor_bits_.insert(things->hash());
    if (added) extra = anchor_bits(changes_, things) - things->cost;
    return things->cost + extra;
  };
  // An anchor further down than this allows would not get its turn at this level.
  constexpr double kPassesForAnAnchor = 45;
  const int reached =
      int(std::min<double>(breadth.drawings() / kPassesForAnAnchor, bank_.selections.size()));
  int position = -1;
  for (const Node& things : bank_.selections.lowest(reached, bits)) {
    ++position;
    if (!seen_[int(Sort::Anchor)].admit(things)) continue;
    anchors_.push_back(things);
    enumerator_.add(Sort::Anchor, things,
                    sort_bits(Stage::Drawings, Sort::Anchor) + rank_bits(position) +
                        untouched_bits(changes_, things));
    for (Sort sort : {Sort::Model, Sort::Figure, Sort::Row, Sort::Legend})
      if (is_of_sort(changes_, things, sort)) enumerator_.add_ranked(sort, things, position);
    if (is_of_sort(changes_, things, Sort::Row))
      enumerator_.add_ranked(Sort::Slots, things, position);
    sketches.attempt("stamp"_op, std::array{things, learn_stamp(changes_, things)});
    for (Point offset : learn_offsets(changes_, things))
      sketches.attempt("shift"_op, std::array{things, store_.constant(Type::Int, offset.row),
                                              store_.constant(Type::Int, offset.col)});
  }
}

// The plainest numbers, and the cells of a colour that never has many: they may be a tally.
void Drawings::add_counts() {
  constexpr int kEachKind = 3, kLargestTally = 9;
  const auto add = [&](const Node& number) {
    if (seen_[int(Sort::Count)].admit(number)) counts_.push_back(number);
  };
  for (const Node& mask : first_of(bank_.pool(Sort::ColorCells), kEachKind)) {
    const Node marks = store_.make("select"_op, {bank_.segmentations[0].things, mask});
    const Node number = store_.make("count"_op, {marks, "cells"});
    if (for_all(store_.samples(), [&](int i) { return number->number(i) <= kLargestTally; }) &&
        !for_all(store_.examples(), [&](int i) { return number->number(i) == number->number(0); }))
      add(number);
  }
  for (const Node& number : bank_.numbers.cheapest(kEachKind)) add(number);
}

void Drawings::derive(const Derivation& derivation) {
  const Sort sort = derivation.gives();
  switch (sort) {
    case Sort::Drawing:
      return sketches.attempt(derivation);
    case Sort::Pairing:
      return add_pairing(derivation);
    case Sort::Overlay:
      overlays.add(derivation.make());
      return;
    case Sort::Repair:
      overlays.add(
          derivation.make([this](int sample, const Value& layer) { return helps(sample, layer); }));
      return;
    default:
      assert(sort == Sort::Aimed || sort == Sort::Grains || sort == Sort::Slots);
      const Node things = derivation.make(sort == Sort::Slots ? Screen{} : has_headings);
      if (seen_[int(sort)].admit(things))
        enumerator_.add(
            sort, things,
            derivation.order() + (sort == Sort::Slots ? 0 : heading_bits(changes_, things)));
  }
}

// A relation that pairs the objects as an earlier one did is skipped.
void Drawings::add_pairing(const Derivation& derivation) {
  constexpr int kMostPairs = 900;
  // Most pairings are dropped here, so one that is left is likelier than the prior says.
  constexpr float kHasPartnersBits = -5;
  const Node &things = derivation.arguments[0], &others = derivation.arguments[1];
  const Node& relation = derivation.arguments[2];
  if (!components_.pairs ||
      most_objects(store_, things) * most_objects(store_, others) > kMostPairs)
    return;
  std::uint64_t hash = things->hash();
  for (int sample = 0; sample < store_.samples(); ++sample) {
    const ObjectSet &own = things->objects(sample), &theirs = others->objects(sample);
    store_.meter().spend(80 + 6 * own.size() * theirs.size() +
                         ((*things->values)[sample].bulk + (*others->values)[sample].bulk) / 8);
    const auto found = partners(own, theirs, Relation(relation->number(sample)));
    if (sample == 0 && own.size() > 0 && std::ranges::count(found, nullptr) == own.size()) return;
    for (const Object* partner : found)
      hash = mix(hash,
                 partner ? partner->pattern + partner->box.top * kMaxSide + partner->box.left : 0);
  }
  const float cost = things->cost + others->cost +
                     literal_cost(relation->value(0), derivation.operation().parameters[2]);
  if (seen_[int(Sort::Pairing)].admit(hash, cost))
    enumerator_.add(Sort::Pairing, derivation.make(),
                    derivation.order() + kHasPartnersBits +
                        (things == derivation.subject.node ? 0 : untouched_bits(changes_, things)));
}

// Whether the layer mends a third of the cells that change in the first example.
bool Drawings::helps(int sample, const Value& layer) const {
  return sample > 0 || 3 * changes_.compare(0, std::get<Grid>(layer)).exact >=
                           count(bank_.layout.part(changes_.changed, 0));
}

}  // namespace arcfast::search
