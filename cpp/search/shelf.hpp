// Holds the whole grids made from an input, and knows which have the outputs' sizes.
#pragma once

#include "search/survey.hpp"

namespace arcfast::search {

class Shelf {
 public:
  Shelf(Survey& source, std::span<const Grid> outputs)
      : survey(source),
        workspace(source.workspace),
        root(source.root),
        background(source.background),
        targets(outputs) {}
  Shelf(const Shelf&) = delete;

  bool has_target_size(const Node& grid, Turn turn = Turn::None) const {
    return for_all(workspace.examples(), [&](int i) {
      return turned(size_of(grid->grid(i)), turn) == size_of(targets[i]);
    });
  }
  // Keeps a grid if it has the right size.
  void offer(const Node& grid) {
    if (grid && has_target_size(grid)) canvases.add(grid);
  }
  // The same, but abandons the grid at the first example with another size.
  void offer(const char* name, std::initializer_list<Argument> arguments) {
    offer(workspace.make(name, arguments, sized));
  }
  // Keeps a grid of any size, to build on.
  void add(const Node& grid) { parts.add(grid), offer(grid); }
  void add(const char* name, std::initializer_list<Argument> arguments) {
    add(workspace.make(name, arguments));
  }

  Survey& survey;
  Workspace& workspace;
  const Node root, background;
  const std::span<const Grid> targets;
  NodeSet parts, canvases;
  NodeSet lists;  // of colours, to be poured into the outputs' sizes
  const Screen sized = [this](int sample, const Value& value) {
    return sample >= std::ssize(targets) || std::get<Grid>(value).same_shape(targets[sample]);
  };
};

}  // namespace arcfast::search
