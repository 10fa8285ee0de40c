// The facts about one grid, whatever the outputs are. They grow a level at a time.
#pragma once

#include "search/bank/conditions.hpp"
#include "search/bank/segmentation.hpp"
#include "search/breadth.hpp"
#include "search/grammar/enumerator.hpp"

namespace arcfast::search {

class Bank final : public Enumerator::Client {
 public:
  Bank(Environment& environment, const Node& root, const Node& background);
  Bank(const Bank&) = delete;

  // Does nothing at a level that it has reached.
  void grow(Breadth breadth);
  bool exhausted() const { return enumerator_.exhausted(); }
  // Takes what the grid that this one was made from still tells: its colours' roles and its counts.
  void inherit(Bank& source);
  // Adds a way of cutting the grid up that the grammar does not give.
  void add_segmentation(const Node& things);
  // Tests a layer's colours, and where it agrees with the grid.
  void add_conditions_on(const Node& layer);
  // The first cells of the examples' objects that pass a test, and of those that fail it.
  std::pair<Bits, Bits> partition(
      const Node& things, const std::function<bool(int sample, const Object&)>& passes) const;
  std::span<const Node> pool(Sort sort) const override { return pools_[int(sort)]; }

  Environment& environment;
  Store& store;
  const Node root, background, ink;
  const BitLayout layout;
  const Plane cells;  // of the root
  const int pass;     // the work of reading every sample once
  Pool colors;        // literal colours, and roles such as "the rarest"
  Pool selections;
  Pool numbers;           // counts of objects, cells and colours
  Pool measures, layers;  // a value for each cell
  std::deque<Segmentation> segmentations;
  Conditions conditions;

 private:
  void derive(const Derivation& derivation) override;
  void add_color(const Node& color, bool may_be_shared);
  void add_segmentation(const Node& things, float order);
  void add_property(const Node& values, const Derivation& derivation);
  void add_selection(const Node& things);
  void add_values(const Node& values, const Plane& plane, bool ordered);
  // Numbers that each say something about the whole grid.
  std::span<const Node> summaries();

  Enumerator enumerator_;
  std::array<std::vector<Node>, kSorts> pools_;
  Seen seen_segmentations_, seen_values_, seen_selections_, inherited_;
  int level_ = -1, summarized_level_ = -1;
  std::vector<Node> summaries_;
};

// The likely background colours, the likeliest first.
std::vector<Node> backgrounds(Store& store, const Node& root);

}  // namespace arcfast::search
