// Keeps the drawings that land on the cells that change.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

class BestDrawings {
 public:
  explicit BestDrawings(const Changes& changes) : changes_(changes), store_(changes.store) {}

  // Makes a layer, giving up as soon as the examples so far speak against it. Where the objects
  // that it is drawn from vanish, also makes one that rubs them out.
  void attempt(const Derivation& derivation);
  void attempt(const Operation& row, std::span<const Node> arguments,
               const Recipe* recipe = nullptr);
  // The layer with the least loss plus `delay`, without its rubbing out. Null if all are infinite.
  Node most_promising(const std::function<float(const NodeData&)>& delay) const;
  // A drawing's loss is its bits, less those that it is guessed to save.
  float least_loss() const { return least_loss_; }
  // In order of their loss.
  std::vector<Node> lowest_loss(int count);

 private:
  struct Drawing {
    Node layer;
    Overlap overlap;
    float loss = 0;
  };

  // `make(screen)` gives the layer.
  Drawing screened(const Node& subject, auto make) const;
  void keep_with_moves(const Drawing& drawing);
  std::span<const char* const> ways_to_vacate(const Node& things);
  void keep(Drawing drawing);
  void trim(int count);

  const Changes& changes_;
  Store& store_;
  std::vector<Drawing> drawings_;
  HashMap<int> positions_, vacating_;
  float least_loss_ = 0;
  int most_ = 400;  // grows with what is asked for
};

}  // namespace arcfast::search
