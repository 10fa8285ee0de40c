// Takes each object or panel as a sample of its own, so that the whole search can be its rule.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// Objects whose boxes, grown by the margin, hold what changes.
struct Parts {
  Node things = {};
  int margin = 0;
  float undone = 0;  // the share of the changes that lie elsewhere
  float bits = 0;    // against these being the parts that matter
};

// Of the bank's segmentations and its `examined` cheapest selections, the likeliest first.
std::vector<Parts> find_parts(const Changes& changes, int examined);

// A task of its own. Its inputs are those of its examples, then some from the test inputs.
struct PartSamples {
  std::vector<Grid> inputs, targets;
};
// Nothing if equal parts fare differently, or too few are free of each other.
std::optional<PartSamples> sample_parts(Store& store, const Parts& parts,
                                        std::span<const Grid> targets);

}  // namespace arcfast::search
