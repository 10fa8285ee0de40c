// What holds of every example's output, and so is expected of a prediction.
#pragma once

#include <bitset>

#include "search/fitted.hpp"
#include "search/store/store.hpp"

namespace arcfast::search {

// What can be said of an output beside its input. Each list is in the order of its table in
// regularities.cpp.
struct PairSummary {
  using Motifs = std::bitset<1024>;

  std::vector<int> traits;
  std::vector<float> sizes;                // as logarithms
  std::vector<Motifs> motifs;              // small arrangements of cells that the output shows
  std::array<int, kColors> before, after;  // the cells of each colour
};

class Regularities {
 public:
  Regularities(Store& store, std::span<const Grid> targets);

  // Adds the evidence against a prediction for one sample.
  void weigh(int sample, const Grid& prediction, Evidence& evidence) const;

 private:
  void weigh_colors(const PairSummary& given, Evidence& evidence) const;

  Store& store_;
  std::vector<PairSummary> examples_;
};

// The bits that an output takes, given its input and no program.
float plain_bits(const Grid& input, const Grid& output);

}  // namespace arcfast::search
