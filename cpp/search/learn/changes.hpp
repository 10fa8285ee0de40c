// How outputs of the same sizes differ from a bank's grids.
#pragma once

#include "search/bank/bank.hpp"

namespace arcfast::search {

// How a layer compares with what changes in one example, or in several.
struct Overlap {
  int exact = 0;             // changed cells that it gives the right colour
  int touched = 0;           // changed cells that it covers
  int blank = 0, inked = 0;  // unchanged cells that it would spoil

  void operator+=(Overlap other) {
    exact += other.exact;
    touched += other.touched;
    blank += other.blank;
    inked += other.inked;
  }
  // Ink counts for little, since the simplest of conditions spares it.
  float spoiled() const { return blank + kInkWeight * inked; }
  // A cell in the wrong colour is nearly as good, since the layer can serve as a stencil.
  float useful() const { return std::max<float>(exact, kWrongColorWeight * touched); }

  static constexpr float kInkWeight = 0.25f, kWrongColorWeight = 0.8f;
};

class Changes {
 public:
  // Only the cells of each example's `relevant` mask count, or all if there are no masks.
  Changes(Bank& bank, std::span<const Grid> targets, std::span<const Grid> relevant);

  Overlap compare(int sample, const Grid& layer) const;
  // The bits that a layer is guessed to save by explaining so many cells.
  float bits_saved(float useful_cells) const;
  bool changes(int sample, Point p) const { return test(changed, bank.layout.bit(sample, p)); }
  // The cells of one example that change.
  std::span<const Point> cells(int sample) const { return cells_[sample]; }
  // Whether a cell of the object changes or, with a margin, one in its grown box.
  bool near_change(int sample, const Object& object, int margin) const;

  Bank& bank;
  Store& store;
  const std::span<const Grid> targets;
  const Plane plane;  // of the targets
  const Bits relevant, changed;
  const Bits blank;  // background before the change
  const int total;   // of changed cells

 private:
  std::vector<Grid> states_;
  std::vector<std::vector<Point>> cells_;
};

}  // namespace arcfast::search
