// Takes each object as a sample: tries an action on one at a time, then learns which ones it is
// for.
#pragma once

#include "search/drawings/best_drawings.hpp"

namespace arcfast::search {

class Trials final : Enumerator::Client {
 public:
  Trials(const Changes& changes, BestDrawings& best_drawings);

  void grow(Breadth breadth);
  bool exhausted() const { return enumerator_.exhausted() && partial_actions_.empty(); }

 private:
  // An action that is right for some objects of a set and wrong for others.
  struct PartialAction {
    const Operation* action;
    std::vector<Node> arguments;  // the objects, then constants
    Bits right, wrong;            // the objects' first cells
    float gain = 0;
  };

  std::span<const Node> pool(Sort) const override { return {}; }
  void derive(const Derivation& derivation) override;
  PartialAction try_on_each(const Derivation& derivation) const;

  const Changes& changes_;
  BestDrawings& best_drawings_;
  Environment environment_;  // its own, since these tries say nothing of a production's usual work
  Enumerator enumerator_;
  Seen seen_;
  int segmentations_ = 0;  // of the bank's, those that it has looked at
  std::vector<PartialAction> partial_actions_;
};

// Abandons objects of which the first example has some, but none with a heading.
bool has_headings(int sample, const Value& things);

}  // namespace arcfast::search
