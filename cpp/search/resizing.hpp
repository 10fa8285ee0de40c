// Explains the outputs' sizes, and brings grids to them.
#pragma once

#include "search/shelf.hpp"

namespace arcfast::search {

class Resizer {
 public:
  explicit Resizer(Shelf& shelf);

  // Empty grids, and those filled as far as some count.
  void add_blanks();
  // Enlarges, repeats, pads or cuts a grid.
  void fit(const Node& grid);

 private:
  NodeSet explain(int Point::* axis) const;
  // Whether `size(sample)` is each output's size, and a valid one for each test input.
  bool gives_targets(const std::function<Point(int)>& size) const;
  void repeat_evenly(const Node& grid);
  void repeat_by_count(const Node& grid);
  void repeat_by_cells(const Node& grid, const Node& other);
  void pad(const Node& grid);
  void take_corners(const Node& grid, const Node& height, const Node& width);

  Shelf& shelf_;
  Workspace& workspace_;
  std::vector<Node> sides_, numbers_, patterns_;
  std::vector<std::pair<Node, Node>> sizes_;
};

// For targets made of blocks of the grid's size, the turn that best gives each block.
Node fit_mosaic(const NodeData& grid, std::span<const Grid> targets);

}  // namespace arcfast::search
