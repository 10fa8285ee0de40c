// Explains the outputs' sizes, and brings grids to them.
#pragma once

#include "search/canvases/grids.hpp"

namespace arcfast::search {

class Resizer {
 public:
  explicit Resizer(Grids& grids) : grids_(grids), store_(grids.store) {}

  // Enlarges, repeats, pads or cuts the `count` cheapest cutouts. With `blanks`, it also adds empty
  // grids, and those filled as far as some count.
  void grow(int count, bool blanks);

 private:
  void find_sizes();
  Pool explain(int Point::* axis) const;
  // Whether `size(sample)` is each output's size, and a valid one for each test input.
  bool gives_targets(const std::function<Point(int)>& size) const;
  // Whether these have not been tried together before.
  bool is_new(std::initializer_list<Node> nodes);
  void add_blanks(const Node& height, const Node& width);
  void fit(const Node& grid);
  void repeat_evenly(const Node& grid);
  void repeat_by_count(const Node& grid);
  void repeat_by_cells(const Node& grid, const Node& other);
  void pad(const Node& grid);
  void take_corners(const Node& grid, const Node& height, const Node& width);

  Grids& grids_;
  Store& store_;
  std::vector<Node> sides_, numbers_, patterns_;
  std::vector<std::pair<Node, Node>> sizes_;
  Seen tried_;
};

// For targets made of blocks of the grid's size, the turn that best gives each block.
Node fit_mosaic(Store& store, const NodeData& grid, std::span<const Grid> targets);

}  // namespace arcfast::search
