// Turns, recolours and pads a grid in one pass, for training data.
#pragma once

#include <vector>

#include "core/grid.hpp"

namespace arcfast {

// A turn is three bits, applied in this order. They number the turns as `dsl.turn` lists them.
inline constexpr int kMirrorsColumns = 1, kMirrorsRows = 2, kTransposes = 4;
inline constexpr int kTurns = 8;

inline constexpr int kLongestPalette = 16;  // what one byte shuffle can look up

struct Augmentation {
  int turn;
  // The new value for each of the first `colors` values. All `kLongestPalette` must be readable.
  const Cell* palette;
  int colors;

  Point shape(int height, int width) const {
    return turn & kTransposes ? Point{width, height} : Point{height, width};
  }
};

// Where a grid goes: into the top-left corner of `shape`, which it must fit, with `fill` around it.
struct Frame {
  Cell* cells;
  Point shape;
  Cell fill;
  // Bytes between the frame's end and this may be overwritten, which spares short stores.
  const Cell* limit;
};

// Keeps its working memory from one grid to the next, so each thread needs its own.
class Augmenter {
 public:
  void operator()(const Grid& grid, const Augmentation& change, const Frame& frame);

 private:
  std::vector<Cell> recolored_;
};

// The same for values beyond a byte, cell by cell.
WideGrid augmented(const WideGrid& grid, const Augmentation& change, Point shape,
                   std::int64_t fill);

}  // namespace arcfast
