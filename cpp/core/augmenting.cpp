#include "core/augmenting.hpp"

#include "core/copying.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace arcfast {
namespace {

using arcfast::zip, simd::Bytes16, simd::Bytes32;

constexpr int kTileSide = 16;  // byte shuffles stay within 16 lanes
constexpr Bytes16 kIndex16 = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// The steps that differ by instruction set. `load_tile_row` puts `from` in the first 16 lanes, and
// the row `kTileSide` steps further in any others.

void number_lanes(Bytes16& lanes) { lanes = kIndex16; }
void repeat(Bytes16& lanes, Cell value) { lanes = Bytes16{} + value; }
void load_row(Bytes16& row, const Cell* from) { simd::load(row, from); }
void load_tile_row(Bytes16& row, const Cell* from, std::ptrdiff_t) { load_row(row, from); }
void store_row(const Bytes16& row, Cell* to) { std::memcpy(to, &row, sizeof row); }

// `changes` has the bits to flip in each value below 16, so that larger values are left alone.
void look_up(const Bytes16& changes, Bytes16& cells) {
#ifdef __aarch64__
  cells ^= Bytes16(vqtbl1q_u8(uint8x16_t(changes), uint8x16_t(cells)));
#else
  const Bytes16 given = cells;
  for (Cell value = 0; value < kLongestPalette; ++value)
    cells ^= Bytes16(given == value) & changes[value];
#endif
}

void reverse(Bytes16& cells) {
  const auto halves = simd::Words16(cells);
  cells = Bytes16(simd::Words16{__builtin_bswap64(halves[1]), __builtin_bswap64(halves[0])});
}

#ifdef __x86_64__

[[ARCFAST_AVX2]] void number_lanes(Bytes32& lanes) {
  lanes = Bytes32(_mm256_set_m128i(__m128i(kIndex16 + 16), __m128i(kIndex16)));
}
[[ARCFAST_AVX2]] void repeat(Bytes32& lanes, Cell value) {
  lanes = Bytes32(_mm256_set1_epi8(value));
}
[[ARCFAST_AVX2]] void load_row(Bytes32& row, const Cell* from) {
  row = Bytes32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
}
[[ARCFAST_AVX2]] void load_tile_row(Bytes32& row, const Cell* from, std::ptrdiff_t step) {
  row = Bytes32(_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(from + kTileSide * step),
                                    reinterpret_cast<const __m128i*>(from)));
}
[[ARCFAST_AVX2]] void store_row(const Bytes32& row, Cell* to) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), __m256i(row));
}
[[ARCFAST_AVX2]] void look_up(const Bytes16& changes, Bytes32& cells) {
  // A shuffle gives 0 where the top bit is set, and this sum sets it from 16 up.
  const __m256i index = _mm256_adds_epu8(__m256i(cells), _mm256_set1_epi8(128 - kLongestPalette));
  cells ^= Bytes32(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(__m128i(changes)), index));
}
[[ARCFAST_AVX2]] void reverse(Bytes32& cells) {
  // A shuffle reverses each half, and the permutation swaps the halves.
  const __m256i backwards = _mm256_broadcastsi128_si256(__m128i(15 - kIndex16));
  cells = Bytes32(_mm256_permute4x64_epi64(_mm256_shuffle_epi8(__m256i(cells), backwards), 0x4e));
}
template <int lane>
[[ARCFAST_AVX2]] void zip(const Bytes32& a, const Bytes32& b, Bytes32& zipped) {
  zipped = Bytes32(lane ? _mm256_unpackhi_epi8(__m256i(a), __m256i(b))
                        : _mm256_unpacklo_epi8(__m256i(a), __m256i(b)));
}

#endif

// Writes the cells through the palette, and in reverse order if asked. A grid that is shorter than
// a vector overwrites up to a vector on either side.
template <class Bytes>
[[gnu::always_inline]] inline void recolor(const Grid& grid, const Bytes16& changes, bool reversed,
                                           Cell* to) {
  constexpr int kLanes = sizeof(Bytes);
  const Cell* from = grid.begin();
  const int size = grid.size();
  if (size > 0 && size < kLanes) {
    copy_cells(from, size, to);
    from = to;
  }
  const auto convert = [&](std::ptrdiff_t first) __attribute__((always_inline)) {
    Bytes cells;
    load_row(cells, from + first);
    look_up(changes, cells);
    if (reversed) reverse(cells);
    store_row(cells, to + (reversed ? size - kLanes - first : first));
  };
  // The last vector overlaps the one before.
  const std::ptrdiff_t last = std::max(size - kLanes, 0);
#pragma GCC unroll 2
  for (std::ptrdiff_t first = 0; first < last; first += kLanes) convert(first);
  convert(last);
}

// Zips each row of the upper half with the row that lies half a tile below it.
template <class Bytes>
[[gnu::always_inline]] inline void interleave(const Bytes (&from)[kTileSide],
                                              Bytes (&to)[kTileSide]) {
#pragma GCC unroll 8
  for (int i = 0; i < kTileSide / 2; ++i) {
    zip<0>(from[i], from[i + kTileSide / 2], to[2 * i]);
    zip<8>(from[i], from[i + kTileSide / 2], to[2 * i + 1]);
  }
}

// Four rounds of interleaving transpose 16x16 bytes, in each half of the vectors.
template <class Bytes>
[[gnu::always_inline]] inline void transpose_tiles(Bytes (&rows)[kTileSide]) {
  Bytes others[kTileSide];
  interleave(rows, others);
  interleave(others, rows);
  interleave(rows, others);
  interleave(others, rows);
}

// Writes the rows at `from`, transposed if asked, to the frame, whose padding is already there.
// It works in strips one vector wide. A vector that runs past the grid carries the fill, and strips
// go from right to left, so what spills into the next row is overwritten. `near_limit` cuts the
// stores short, for a frame that has less than a vector of room after it.
template <class Bytes, bool near_limit>
[[gnu::always_inline]] inline void place(const Cell* from, std::ptrdiff_t step, bool transposed,
                                         Point shape, Frame frame) {
  constexpr int kLanes = sizeof(Bytes);
  Bytes fill, lanes, edge;
  repeat(fill, frame.fill);
  number_lanes(lanes);
  for (int left = (shape.col - 1) & -kLanes; left >= 0; left -= kLanes) {
    repeat(edge, std::min(shape.col - left, kLanes));
    const auto inside = lanes < edge;
    Cell* to = frame.cells + left;
    const auto put = [&](const Bytes& row) __attribute__((always_inline)) {
      const Bytes padded = inside ? row : fill;
      if (near_limit)
        std::memcpy(to, &padded, std::min<std::ptrdiff_t>(kLanes, frame.limit - to));
      else
        store_row(padded, to);
      to += frame.shape.col;
    };
    for (int r = 0; !transposed && r < shape.row; ++r) {
      Bytes row;
      load_row(row, from + r * step + left);
      put(row);
    }
    for (int top = 0; transposed && top < shape.row; top += kTileSide) {
      Bytes rows[kTileSide];
#pragma GCC unroll 16
      for (int i = 0; i < kTileSide; ++i)
        load_tile_row(rows[i], from + (left + i) * step + top, step);
      transpose_tiles(rows);
#pragma GCC unroll 16
      for (int i = 0; i < kTileSide; ++i) {
        if (top + i == shape.row) break;
        put(rows[i]);
      }
    }
  }
}

}  // namespace

void Augmenter::operator()(const Grid& grid, const Augmentation& change, const Frame& frame) {
  const int height = grid.height(), width = grid.width();
  const Point shape = change.shape(height, width);
  const std::ptrdiff_t area = frame.shape.row * frame.shape.col;
  assert(change.turn >= 0 && change.turn < kTurns && change.colors <= kLongestPalette);
  assert(shape.row <= frame.shape.row && shape.col <= frame.shape.col);
  assert(frame.limit - frame.cells >= area);
  if (grid.size() < area) std::memset(frame.cells, frame.fill, area);
  if (grid.empty()) return;

  // Tiles read up to a vector's worth of rows beyond the grid, in either direction.
  const std::size_t margin = sizeof(Bytes32) * (width + 1);
  if (recolored_.size() < grid.size() + 2 * margin) recolored_.resize(grid.size() + 2 * margin);
  Cell* const cells = recolored_.data() + margin;

  simd::widest([&]<class Bytes>() {
    Bytes16 palette;
    simd::load(palette, change.palette);
    const Bytes16 changes = (palette ^ kIndex16) & Bytes16(kIndex16 < Cell(change.colors));
    // Reversing all the cells mirrors both ways, and reading the rows upward mirrors them back.
    const bool reversed = change.turn & kMirrorsColumns;
    const bool upward = reversed != bool(change.turn & kMirrorsRows);
    recolor<Bytes>(grid, changes, reversed, cells);
    const Cell* const first = cells + (upward ? grid.size() - width : 0);
    const std::ptrdiff_t step = upward ? -width : width;
    const bool transposed = change.turn & kTransposes;
    if (frame.limit - frame.cells < area + std::ptrdiff_t{sizeof(Bytes)})
      place<Bytes, true>(first, step, transposed, shape, frame);
    else
      place<Bytes, false>(first, step, transposed, shape, frame);
  });
}

WideGrid augmented(const WideGrid& grid, const Augmentation& change, Point shape,
                   std::int64_t fill) {
  WideGrid result(shape.row, shape.col, fill);
  for (int r = 0; r < grid.height(); ++r)
    for (int c = 0; c < grid.width(); ++c) {
      const std::int64_t value = grid(change.turn & kMirrorsRows ? grid.height() - 1 - r : r,
                                      change.turn & kMirrorsColumns ? grid.width() - 1 - c : c);
      result[change.shape(r, c)] =
          value >= 0 && value < change.colors ? change.palette[value] : value;
    }
  return result;
}

}  // namespace arcfast
