// The whole grids made from an input, and those of them that have the outputs' sizes.
#pragma once

#include "search/bank/bank.hpp"

namespace arcfast::search {

class Grids {
 public:
  Grids(Bank& facts, std::vector<Grid> outputs)
      : bank(facts),
        store(facts.store),
        root(facts.root),
        background(facts.background),
        targets(std::move(outputs)) {}
  Grids(const Grids&) = delete;

  bool has_target_size(const Node& grid, bool transposed = false) const {
    return for_all(store.examples(), [&](int i) {
      return turned(size_of(grid->grid(i)), transposed ? Turn::Transpose : Turn::None) ==
             size_of(targets[i]);
    });
  }
  // Keeps a grid if it has the right size.
  void offer(const Node& grid) {
    if (grid && has_target_size(grid)) canvases.add(grid);
  }
  // The same, but abandons the grid at the first example with another size.
  void offer(const Operation& row, std::initializer_list<Argument> arguments) {
    offer(store.make(row, arguments, sized));
  }
  // Keeps a grid of any size, to build on.
  void add(const Node& grid) {
    cutouts.add(grid);
    offer(grid);
  }

  Bank& bank;
  Store& store;
  const Node root, background;
  const std::vector<Grid> targets;
  Pool cutouts;   // of any size
  Pool canvases;  // of the targets' sizes
  Pool lists;     // of colours, to be poured into the outputs' sizes
  const Screen sized = [this](int sample, const Value& value) {
    return sample >= std::ssize(targets) || std::get<Grid>(value).same_shape(targets[sample]);
  };
};

}  // namespace arcfast::search
