// Chooses the grids, cut from an input, that are worth drawing onto a canvas.
#pragma once

#include "search/canvases/grids.hpp"

namespace arcfast::search {

class Pictures {
 public:
  explicit Pictures(const Grids& grids) : grids_(grids) {}

  // Small and cheap ones first, and those of which the outputs show a copy.
  std::vector<Node> likeliest(int count);

 private:
  float evidence_bits(const Node& cutout);

  const Grids& grids_;
  HashMap<float> evidence_;
};

}  // namespace arcfast::search
