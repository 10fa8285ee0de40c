// The layers that a goal may be painted with: figures, rays, moves, copies, repairs and shifts.
#pragma once

#include "search/learn/trials.hpp"

namespace arcfast::search {

class Drawings final : Enumerator::Client {
 public:
  Drawings(const Changes& changes, Components components);

  // `pictures` are small grids that may be placed on objects, the likeliest first.
  void grow(Breadth breadth, std::span<const Node> pictures);
  bool exhausted() const { return enumerator_.exhausted() && trials_.exhausted(); }

  Pool overlays;
  Sketches sketches;

 private:
  std::span<const Node> pool(Sort sort) const override;
  void derive(const Derivation& derivation) override;
  Fate fate_of(const Node& subject) override { return changes_.fate_of(subject); }
  void add_whole_grid(Breadth breadth);
  void add_anchors(Breadth breadth);
  void add_counts();
  void add_pairing(const Derivation& derivation);
  bool helps(int sample, const Value& layer) const;

  const Changes& changes_;
  Bank& bank_;
  Store& store_;
  Components components_;
  Enumerator enumerator_;
  Trials trials_;
  std::vector<Node> anchors_, pictures_, counts_;
  HashMap<float> anchor_bits_;  // beyond the selection's cost
  std::array<Seen, kSorts> seen_;
};

}  // namespace arcfast::search
