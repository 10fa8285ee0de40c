// Climbs from the best drawings to better ones, by changing one choice or one set of objects.
//
// The grammar reaches a drawing only once all its parts are likely together. A drawing that is
// partly right has most of them already.
#pragma once

#include "search/drawings/best_drawings.hpp"

namespace arcfast::search {

class Refiner {
 public:
  Refiner(Store& store, BestDrawings& best_drawings)
      : store_(store), best_drawings_(best_drawings) {}

  // Goes on until it has done so much work in all. `anchors` has the likeliest first.
  void run(double work, std::span<const Node> anchors, std::span<const Node> pictures);

 private:
  void refine(const Node& layer, std::span<const Node> anchors, std::span<const Node> pictures);
  void attempt(const Node& layer, const Node& old, const Node& replacement);

  Store& store_;
  BestDrawings& best_drawings_;
  Seen tried_;
  std::int64_t work_ = 0;
};

}  // namespace arcfast::search
