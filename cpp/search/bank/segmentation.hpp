// One way of cutting a grid into objects, with their properties and the selections that those give.
#pragma once

#include "search/store/bits.hpp"
#include "search/store/pool.hpp"

namespace arcfast::search {

class Segmentation {
 public:
  Segmentation(Store& store, const BitLayout& layout, const Node& things);

  // Whether a measure or a shade of the objects says anything new.
  bool add(const Node& values);
  // The objects that have, or lack, each low value. Only new selections are made, and only those
  // that every sample has some of.
  std::vector<Node> select_by(const Node& values, const Plane& plane);

  const Node things;
  Pool measures, shades;

 private:
  // A hash of the objects that pass, or nothing if some sample has none.
  std::optional<std::uint64_t> passing(const Plane& plane, Cell code, bool equal) const;

  Store& store_;
  std::vector<std::vector<int>> first_bits_;  // of each sample's objects
  Seen seen_values_, seen_selections_;
};

}  // namespace arcfast::search
