// Everything worth knowing about one starting grid, whatever the outputs are.
#pragma once

#include "search/conditions.hpp"

namespace arcfast::search {

struct Segmentation {
  Node things;
  NodeSet measures, shades;
};

class Survey {
 public:
  Survey(Workspace& workspace, const Node& root, const Node& background);
  Survey(const Survey&) = delete;

  // The objects for which a short condition holds of `wanted` ones and of no `forbidden` one.
  // Both are given by first cells.
  std::vector<Node> learn_selections(const Node& things, const Bits& wanted, const Bits& forbidden);
  int first_bit(int sample, const Object& object) const {
    return layout.first_bit(sample) + object.cells[0].row * root->grid(sample).width() +
           object.cells[0].col;
  }
  // The first cells of the examples' objects that pass a test, and of those that fail it.
  std::pair<Bits, Bits> partition(
      const Node& things, const std::function<bool(int sample, const Object&)>& passes) const;
  // What the grid that this one was made from still tells: its colours' roles and its counts.
  void inherit(const Survey& source);
  // Makes only these cells of each example relevant; no masks leave them all so.
  void narrow_to(std::span<const Grid> masks);
  // Adds a further way of cutting the grid up.
  void add_segmentation(const Node& things);

  Workspace& workspace;
  const Node root, background, ink;
  const Layout layout;
  Bits relevant;          // the examples' cells that will show in the answer
  NodeSet colors;         // literal colours, and roles such as "the rarest"
  NodeSet shared_colors;  // those that every sample shows, apart from the background
  std::vector<Segmentation> segmentations;
  NodeSet selections;
  NodeSet numbers;           // counts of objects, cells and colours
  NodeSet measures, layers;  // a value for each cell
  Conditions conditions;

 private:
  void find_colors();
  void find_selections(const Segmentation& segmentation);
  void look_around();
  void describe_selections();
  void compare_with_keys();
  void look_at(const Node& mask);
  void add_measure(const Node& values, bool ordered);
  void add_color(const Node& color);
  void add_layer(const Node& layer);

  NodeSet distinct_segmentations_;
};

// The objects as they are and in rising order of each property; with `both_ways`, in falling too.
NodeSet orderings(Workspace& workspace, const Node& things,
                  std::initializer_list<const char*> properties, bool both_ways);

// The likely background colours, the likeliest first.
std::vector<Node> backgrounds(Workspace& workspace, const Node& root);

}  // namespace arcfast::search
