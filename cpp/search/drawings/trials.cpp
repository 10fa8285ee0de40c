#include "search/drawings/trials.hpp"

#include "search/drawings/anchors.hpp"
#include "search/learn/selections.hpp"

namespace arcfast::search {

bool has_headings(int sample, const Value& value) {
  const ObjectSet& things = *std::get<Objects>(value);
  return sample > 0 || things.size() == 0 || std::ranges::any_of(things, &Member::headings);
}

Trials::Trials(const Changes& changes, BestDrawings& best_drawings)
    : changes_(changes),
      best_drawings_(best_drawings),
      environment_{changes.store},
      enumerator_(environment_, Stage::Drawings, changes.bank.pass, *this) {}

void Trials::grow(Breadth breadth) {
  constexpr int kMostObjects = 40;
  Bank& bank = changes_.bank;
  if (breadth.trials() == 0) return;
  for (const auto all = bank.pool(Sort::Whole); segmentations_ < std::ssize(all); ++segmentations_)
    if (most_objects(bank.store, all[segmentations_]) <= kMostObjects)
      enumerator_.add_ranked(Sort::Anchor, all[segmentations_], segmentations_);
  enumerator_.run(breadth.trials());

  const int followed = std::min<int>(breadth.partial_actions(), partial_actions_.size());
  keep_lowest(partial_actions_, 4 * followed,
              [](const PartialAction& partial) { return -partial.gain; });
  for (PartialAction& partial : std::span(partial_actions_).first(followed))
    for (const Node& chosen :
         learn_selections(bank, Node(partial.arguments[0]), partial.right, partial.wrong)) {
      partial.arguments[0] = chosen;
      best_drawings_.attempt(*partial.action, partial.arguments);
    }
  partial_actions_.erase(partial_actions_.begin(), partial_actions_.begin() + followed);
}

void Trials::derive(const Derivation& derivation) {
  const auto arguments = derivation.arguments;
  if (arguments[0] != derivation.subject.node ||
      !std::ranges::all_of(arguments.subspan(1), &NodeData::is_literal))
    return;
  if (derivation.gives() == Sort::Aimed) {
    if (const Node aimed = derivation.make(has_headings); seen_.admit(aimed))
      enumerator_.add(Sort::Aimed, aimed, derivation.order());
  } else if (derivation.gives() == Sort::Drawing) {
    if (PartialAction partial = try_on_each(derivation);
        count(partial.right) > 1 && count(partial.wrong) > 0)
      partial_actions_.push_back(std::move(partial));
  }
}

Trials::PartialAction Trials::try_on_each(const Derivation& derivation) const {
  Store& store = changes_.store;
  const BitLayout& layout = changes_.bank.layout;
  const Operation& action = derivation.operation();
  const Bits none(layout.example_words());
  PartialAction partial{
      &action, {derivation.arguments.begin(), derivation.arguments.end()}, none, none};
  std::array<const Value*, kMostParameters> values;
  float useful = 0, cost = partial.arguments[0]->cost + action.cost;
  for (std::size_t i = 1; i < partial.arguments.size(); ++i) {
    values[i] = &partial.arguments[i]->value(0);
    cost += literal_cost(*values[i], action.parameters[i]);
  }
  // An action that does nothing useful in half of the examples is given up.
  const int probabilities_of = std::max(2, store.examples() / 2);
  for (int sample = 0; sample < store.examples() && (sample < probabilities_of || useful > 0);
       ++sample) {
    const ObjectSet& all = partial.arguments[0]->objects(sample);
    const auto one = std::make_shared<ObjectSet>(ObjectSet{all.scene, {}});
    const Value subject = Objects{one};
    values[0] = &subject;
    for (Member thing : all) {
      one->members.assign(1, thing);
      const Overlap overlap = changes_.compare(sample, std::get<Grid>(action.call(values.data())));
      store.meter().spend(60 + all.grid().size() / 8 +
                          int(action.search.work * (6 + thing->cells.size())));
      if (overlap.blank > 0) {
        set(partial.wrong, layout.bit(sample, thing->cells[0]));
      } else if (overlap.touched > overlap.spoiled()) {
        set(partial.right, layout.bit(sample, thing->cells[0]));
        useful += overlap.useful();
      }
    }
  }
  partial.gain = changes_.bits_saved(useful) - cost;
  return partial;
}

}  // namespace arcfast::search
