// Smaller grids: crops, blocks, and summaries of objects.
#pragma once

#include "search/shelf.hpp"

namespace arcfast::search {

// Crops to colours, and drops repeated or empty lines.
void reduce(Shelf& shelf, const Node& grid);
// Equal blocks of the outputs' size, or as many as the outputs have cells.
void split_into_blocks(Shelf& shelf);
void cut_out_objects(Shelf& shelf, int breadth);
void arrange_objects(Shelf& shelf, int breadth);
// Where a patch has the outputs' size, the outputs may be what it hides.
void cut_out_repairs(Shelf& shelf);

}  // namespace arcfast::search
