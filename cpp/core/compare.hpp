// The inner loops of fitness: one pass counts two grids' equal cells and finds the first's colours.
#pragma once

#include <array>
#include <bit>

#include "core/grid.hpp"
#include "core/simd.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace arcfast::simd {

// A palette has a bit for each colour. This one says that the grid holds some other value, and
// that the rest are not to be trusted.
inline constexpr unsigned kOtherValues = 1 << kColors;

// Loaded from `kEdge.data() + n`, the last n of 32 lanes are set.
inline constexpr auto kEdge = [] {
  std::array<Cell, 64> lanes{};
  std::fill(lanes.begin() + 32, lanes.end(), 255);
  return lanes;
}();

// Sets bit c - 1 in each lane that holds a colour c from 1 to 8.
inline void mark_middle_colors(const Bytes16& cells, Bytes16& marks) {
#ifdef __aarch64__
  marks |= Bytes16(vqtbl1q_u8(uint8x16_t{0, 1, 2, 4, 8, 16, 32, 64, 128}, uint8x16_t(cells)));
#else
  for (Cell color = 1, bit = 1; color <= 8; ++color, bit *= 2)
    marks |= Bytes16(cells == color) & bit;
#endif
}
#ifdef __x86_64__
[[ARCFAST_AVX2]] inline void mark_middle_colors(const Bytes32& cells, Bytes32& marks) {
  constexpr Bytes32 kBits = {0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0,
                             0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0};
  marks |= Bytes32(_mm256_shuffle_epi8(__m256i(kBits), __m256i(cells)));
}
#endif

// A byte has room for eight colours; 0 and 9 show in the least and the greatest cell.
template <class Bytes>
struct PaletteLanes {
  Bytes least = ~Bytes{}, greatest = {}, middle = {};

  // Two at a time halves the chains of dependent steps.
  [[gnu::always_inline]] void add(const Bytes& x, const Bytes& y) {
    const Bytes lower = x < y ? x : y, higher = x > y ? x : y;
    least = lower < least ? lower : least;
    greatest = higher > greatest ? higher : greatest;
    Bytes marks = {};
    mark_middle_colors(x, marks);
    mark_middle_colors(y, marks);
    middle |= marks;
  }
  [[gnu::always_inline]] unsigned palette() const {
    std::uint64_t marks = fold_words(Words<Bytes>(middle), std::bit_or{});
    marks |= marks >> 32;
    marks |= marks >> 16;
    marks |= marks >> 8;
    const bool zero = lane_bits(Bytes(least == 0)), nine = lane_bits(Bytes(greatest == 9)),
               other = lane_bits(Bytes(greatest > 9));
    return zero | (marks & 255) << 1 | nine << 9 | other * kOtherValues;
  }
};

// About the bytes that a loop reads while one load from main memory arrives. The AVX-512 loop is
// the fastest, so it looks furthest ahead.
template <class Bytes>
inline constexpr int kPrefetchBytes = sizeof(Bytes) == 64 ? 4096 : 1536;

struct Comparison {
  unsigned palette = 0;  // of the first grid
  int matches = 0;
};

template <class Bytes, bool prefetch = false>
[[gnu::always_inline]] inline Comparison compare(const Cell* a, const Cell* b, int size) {
  constexpr std::ptrdiff_t kLanes = sizeof(Bytes);
  // A lane counts to 255, and may start at 2. This is the largest even number that is safe.
  constexpr int kVectorsAtOnce = 252;
  Comparison result;
  if (size < kLanes) {
    for (int i = 0; i < size; ++i) {
      result.palette |= 1 << std::min<int>(a[i], kColors);
      result.matches += a[i] == b[i];
    }
    return result;
  }
  // The last vector overlaps the one before, so only its new lanes count.
  const std::ptrdiff_t last = size - kLanes, whole = (size - 1) / kLanes;
  PaletteLanes<Bytes> seen;
  Bytes x, y, other, next, fresh;
  load(x, a + last);
  load(other, b + last);
  load(fresh, &kEdge[32 - kLanes + size - whole * kLanes]);
  Bytes counts = Bytes(x == other) & fresh & 1;
  std::ptrdiff_t i = 0;
  y = x;
  if (whole % 2) {  // the loop below takes vectors in pairs
    load(y, a);
    load(other, b);
    counts -= Bytes(y == other);  // a true lane is -1
    i = kLanes;
  }
  seen.add(x, y);
  do {
    for (const auto stop = std::min(last, i + kVectorsAtOnce * kLanes); i < stop; i += 2 * kLanes) {
      if (prefetch) __builtin_prefetch(a + i + kPrefetchBytes<Bytes>);
      load(x, a + i);
      load(y, a + i + kLanes);
      load(other, b + i);
      load(next, b + i + kLanes);
      seen.add(x, y);
      counts -= Bytes(x == other) + Bytes(y == next);
    }
    result.matches += sum_lanes(counts);
    counts = Bytes{};
  } while (i < last);
  result.palette = seen.palette();
  return result;
}

// Equal cells in the overlap of the top-left corners.
template <class Bytes>
[[gnu::always_inline]] inline int overlap_matches(const Grid& a, const Grid& b) {
  constexpr int kLanes = sizeof(Bytes);
  const int height = std::min(a.height(), b.height()), width = std::min(a.width(), b.width());
  int matches = 0;
  for (int r = 0; r < height; ++r) {
    const Cell *left = a.row(r), *right = b.row(r);
    // A vector may reach into the rows below, but not past either grid.
    const int room = std::min(a.end() - left, b.end() - right) - kLanes;
    int c = 0;
    for (Bytes x, y; c < width && c <= room; c += kLanes) {
      load(x, left + c);
      load(y, right + c);
      matches += std::popcount(lane_bits(Bytes(x == y)) & first_bits(width - c));
    }
    for (; c < width; ++c) matches += left[c] == right[c];
  }
  return matches;
}

// For `count` grids, one after another in memory.
template <class Bytes>
[[gnu::always_inline]] inline void compare_each(const Cell* grids, int count, const Cell* b,
                                                int size, Comparison* results) {
  for (int n = 0; n < count; ++n, grids += size) results[n] = compare<Bytes, true>(grids, b, size);
}

}  // namespace arcfast::simd
