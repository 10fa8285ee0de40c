// Reads from the outputs which areas of the input they may be cut from, or may summarise.
#pragma once

#include "search/canvases/grids.hpp"

namespace arcfast::search {

// Equal blocks of the outputs' size, or as many as the outputs have cells.
void split_into_blocks(Grids& grids);
// Objects whose boxes are the outputs suggest a selection to learn.
void learn_crops(Grids& grids, const Node& things);
// One cell for each object, coloured by a table that is fitted to the outputs.
void learn_summaries(Grids& grids, const Segmentation& segmentation, Seen& tried);
// The few cheapest masks whose boxes have the outputs' sizes.
std::vector<Node> find_patches(Grids& grids, std::span<const Node> selections);

}  // namespace arcfast::search
