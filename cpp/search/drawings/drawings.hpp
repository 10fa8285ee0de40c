// The layers that a goal may be painted with: figures, rays, moves, copies, repairs and shifts.
#pragma once

#include "ops/objects/frames.hpp"
#include "search/drawings/clues.hpp"
#include "search/drawings/refinements.hpp"
#include "search/drawings/trials.hpp"

namespace arcfast::search {

class Drawings final : Enumerator::Client {
 public:
  Drawings(const Changes& changes, Components components);

  // `pictures` are small grids that may be placed on objects, the likeliest first.
  void add_subjects(Breadth breadth, std::span<const Node> pictures);
  // Draws until it has done this share of the level's work.
  void draw(Breadth breadth, double share);
  bool exhausted() const { return enumerator_.exhausted() && trials_.exhausted(); }

  Pool overlays;
  BestDrawings best;

 private:
  std::span<const Node> pool(Sort sort) const override;
  void derive(const Derivation& derivation) override;
  ClueValues clue_values(const Node& subject) override;
  // The total, which is noted for the fit.
  float weigh(const Node& subject, Evidence evidence);
  void add_whole_grid(Breadth breadth);
  void add_anchors(Breadth breadth);
  float order_of(const Node& things);
  void add_anchor(const Node& things);
  void learn_constants();
  void add_counts();
  void add_indices(Breadth breadth);
  void add_facing(const Node& aimed, float order);
  void add_surround(const Node& things, Pivot pivot);
  void add_pairing(const Derivation& derivation);
  bool helps(int sample, const Value& layer) const;

  const Changes& changes_;
  Bank& bank_;
  Store& store_;
  Components components_;
  Clues clues_{changes_};
  Enumerator enumerator_;
  Trials trials_;
  Refiner refiner_{store_, best};
  std::vector<Node> anchors_, pictures_, counts_;
  HashMap<float> anchor_orders_;
  std::vector<Node> unlearned_;  // the anchors whose stamps and offsets have not been looked for
  std::array<Seen, kSorts> seen_;
};

}  // namespace arcfast::search
