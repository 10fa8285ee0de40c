#include "search/drawings/drawings.hpp"

#include "core/hash.hpp"
#include "ops/common/partners.hpp"
#include "search/drawings/anchors.hpp"
#include "search/drawings/indices.hpp"
#include "search/drawings/moves.hpp"
#include "search/drawings/offsets.hpp"
#include "search/drawings/overlays.hpp"
#include "search/drawings/stamps.hpp"
#include "search/grammar/prior.hpp"

namespace arcfast::search {

Drawings::Drawings(const Changes& changes, Components components)
    : best(changes),
      changes_(changes),
      bank_(changes.bank),
      store_(changes.store),
      components_(components),
      enumerator_(bank_.environment, Stage::Drawings, bank_.pass, *this),
      trials_(changes, best) {}

std::span<const Node> Drawings::pool(Sort sort) const {
  return sort == Sort::Anchor    ? anchors_
         : sort == Sort::Picture ? pictures_
         : sort == Sort::Count   ? counts_
                                 : bank_.pool(sort);
}

ClueValues Drawings::clue_values(const Node& subject) {
  return subject->type == Type::Objects ? clues_.clue_values(subject) : ClueValues{};
}

float Drawings::weigh(const Node& subject, Evidence evidence) {
  const float bits = evidence.total();
  if (Environment& environment = bank_.environment; environment.subjects)
    environment.subjects->push_back(
        {environment.iteration, subject->hash(), std::move(evidence), clue_values(subject)});
  return bits;
}

void Drawings::add_subjects(Breadth breadth, std::span<const Node> pictures) {
  for (const Node& picture : pictures) {
    if (!seen_[int(Sort::Picture)].admit(picture)) continue;
    if (components_.whole_grid)
      enumerator_.add_ranked(Sort::Picture, picture, int(pictures_.size()));
    pictures_.push_back(picture);
  }
  if (components_.whole_grid) {
    add_whole_grid(breadth);
    add_indices(breadth);
  }
  if (!components_.drawings || bank_.segmentations.empty()) return;
  add_anchors(breadth);
  add_counts();
}

void Drawings::draw(Breadth breadth, double share) {
  enumerator_.run(share * breadth.drawings());
  if (anchors_.empty()) return;
  learn_constants();
  if (share == 1) trials_.grow(breadth);
  refiner_.run(share * breadth.refinements() * bank_.pass,
               first_of(anchors_, breadth.substitutes()),
               first_of(pictures_, breadth.kept_pictures()));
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

void Drawings::add_indices(Breadth breadth) {
  constexpr int kMeasuresForALayer = 3;
  for (const Pool* pool : {&bank_.measures, &bank_.layers})
    for (const Node& values :
         pool->cheapest(breadth.indices() / (pool == &bank_.layers ? kMeasuresForALayer : 1))) {
      if (!seen_[int(Sort::Index)].admit(values)) continue;
      const auto dependence = judge_index(changes_, values);
      if (!dependence) continue;
      enumerator_.add(Sort::Index, values,
                      sort_bits(Stage::Drawings, Sort::Index) + dependence->bits);
      if (dependence->ordinal && pool == &bank_.measures)
        enumerator_.add(Sort::Ordinal, values,
                        sort_bits(Stage::Drawings, Sort::Ordinal) + dependence->bits);
    }
}

void Drawings::add_surround(const Node& things, Pivot pivot) {
  best.attempt("surround"_op, std::array{things, learn_surround(changes_, things, pivot),
                                         store_.constant(Type::Choice, int(pivot))});
}

void Drawings::add_facing(const Node& aimed, float order) {
  // Most headings are used as they are read.
  constexpr float kFacingBits = 2;
  enumerator_.add(Sort::Facing, aimed, order + kFacingBits);
  if (clue_values(aimed)[int(Clue::Touched)] < 1) return;
  for (Pivot pivot : {Pivot::Box, Pivot::Tip}) add_surround(aimed, pivot);
}

void Drawings::add_anchors(Breadth breadth) {
  if (breadth.level == 0) add_occasional_colors(bank_);
  for (const Node& things : first_of(bank_.pool(Sort::Segmentation), breadth.segmentations()))
    learn_anchors(changes_, things);

  // An anchor further down than this allows would not get its turn at this level.
  constexpr double kPassesForAnAnchor = 45;
  const int reached =
      int(std::min<double>(breadth.drawings() / kPassesForAnAnchor, bank_.selections.size()));
  for (const Node& things :
       bank_.selections.lowest(reached, [this](const Node& each) { return order_of(each); })) {
    if (!seen_[int(Sort::Anchor)].admit(things)) continue;
    anchors_.push_back(things);
    add_anchor(things);
  }
}

float Drawings::order_of(const Node& things) {
  const auto [order, added] = anchor_orders_.insert(things->key);
  if (added) order = weigh(things, clues_.of_anchor(things));
  return order;
}

void Drawings::add_anchor(const Node& things) {
  const auto add_as = [&](Sort sort) {
    enumerator_.add(sort, things,
                    order_of(things) + sort_bits(Stage::Drawings, sort) -
                        sort_bits(Stage::Drawings, Sort::Anchor));
  };
  add_as(Sort::Anchor);
  for (Sort sort : {Sort::Model, Sort::Figure, Sort::Row, Sort::Legend}) {
    if (!is_of_sort(changes_, things, sort)) continue;
    add_as(sort);
    if (sort == Sort::Row) add_as(Sort::Slots);
  }
  unlearned_.push_back(things);
}

// The learners get their turn on an anchor as if they were one more production.
void Drawings::learn_constants() {
  constexpr float kLearningBits = 7;
  std::erase_if(unlearned_, [&](const Node& things) {
    if (order_of(things) + kLearningBits > enumerator_.frontier()) return false;
    add_surround(things, Pivot::Box);
    best.attempt("stamp"_op, std::array{things, learn_stamp(changes_, things)});
    for (Point offset : learn_offsets(changes_, things))
      best.attempt("shift"_op, std::array{things, store_.constant(Type::Int, offset.row),
                                          store_.constant(Type::Int, offset.col)});
    return true;
  });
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
      return best.attempt(derivation);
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
      if (!seen_[int(sort)].admit(things)) return;
      enumerator_.add(sort, things,
                      sort == Sort::Aimed
                          ? weigh(things, clues_.of_aimed(things, derivation.order()))
                          : derivation.order());
      if (sort == Sort::Aimed && derivation.subject.sort != Sort::Facing &&
          is_facing(store_, things))
        add_facing(things, derivation.order());
  }
}

// A relation that pairs the objects as an earlier one did is skipped.
void Drawings::add_pairing(const Derivation& derivation) {
  constexpr int kMostPairs = 900;
  const Node &things = derivation.arguments[0], &others = derivation.arguments[1];
  const Node& relation = derivation.arguments[2];
  if (!components_.pairs ||
      most_objects(store_, things) * most_objects(store_, others) > kMostPairs)
    return;
  std::uint64_t hash = things->hash();
  std::vector<std::vector<const Object*>> all;
  for (int sample = 0; sample < store_.samples(); ++sample) {
    const ObjectSet &own = things->objects(sample), &theirs = others->objects(sample);
    store_.meter().spend(80 + 6 * own.size() * theirs.size() +
                         ((*things->values)[sample].bulk + (*others->values)[sample].bulk) / 8);
    const auto& found = all.emplace_back(partners(own, theirs, Relation(relation->number(sample))));
    if (sample == 0 && own.size() > 0 && std::ranges::count(found, nullptr) == own.size()) return;
    for (const Object* partner : found)
      hash = mix(hash,
                 partner ? partner->pattern + partner->box.top * kMaxSide + partner->box.left : 0);
  }
  const float cost = things->cost + others->cost +
                     literal_cost(relation->value(0), derivation.operation().parameters[2]);
  if (!seen_[int(Sort::Pairing)].admit(hash, cost)) return;
  const Node pairing = derivation.make();
  enumerator_.add(Sort::Pairing, pairing,
                  weigh(pairing, clues_.of_pairing(things, others, all, derivation.order())));
  const auto chosen = [&](auto choice) { return store_.constant(Type::Choice, int(choice)); };
  for (Move move : learn_moves(changes_, things, others, all))
    best.attempt("move_to"_op, std::array{things, others, relation, chosen(move.rows),
                                          chosen(move.columns), chosen(move.partner_moves)});
}

// Whether the layer mends a third of the cells that change in the first example.
bool Drawings::helps(int sample, const Value& layer) const {
  return sample > 0 || 3 * changes_.compare(0, std::get<Grid>(layer)).exact >=
                           count(bank_.layout.of_sample(changes_.changed, 0));
}

}  // namespace arcfast::search
