// What rules may paint with: colours, layers, stencils, and tables from a measure to colours.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// A colour or a layer, perhaps only where a stencil shows something.
struct Brush {
  Node paint, stencil;
  float cost;
  Bits right, wrong;  // the examples' cells that it would get right, and wrong

  bool is_color() const { return paint->type == Type::Color; }
  // The step that it has to pay for.
  const Node& drawn() const { return stencil ? stencil : paint; }
};

class Brushes {
 public:
  explicit Brushes(const Changes& wanted) : changes(wanted), memory_(wanted.store.meter()) {}

  // Takes the colours, layers and measures that the bank has gained.
  void catch_up();
  void add_layer(const Node& layer);
  // A layer in its own colours, and as a stencil for the colour that suits it.
  void add_drawing(const Node& layer);

  int size() const { return int(brushes_.size()); }
  const Brush& operator[](int index) const { return brushes_[index]; }
  // A guess at the bits that rules for so many wrong cells will take.
  float bits_left(int wrong_cells) const;

  const Changes& changes;

 private:
  // Gives its position, or -1 if it mends nothing.
  int add(const Node& paint, const Node& stencil, const Bits& shown, Bits right);
  void add_layer(const Node& layer, const Plane& plane);
  void add_tables(const Node& values, const Plane& plane);

  std::vector<Brush> brushes_;
  std::vector<int> colors_;         // the positions of the plain colours
  std::vector<int> changed_cells_;  // by their bits
  HashMap<int> positions_;
  Seen seen_;
  MemoryCharge memory_;
};

}  // namespace arcfast::search
