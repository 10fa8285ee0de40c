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

// A palette has a bit for each colour, and this one if the grid holds any other value.
inline constexpr unsigned kOtherValues = 1 << kColors;

// Loaded from `kEdge.data() + n`, the last n of 32 lanes are set.
inline constexpr auto kEdge = [] {
  std::array<Cell, 64> lanes{};
  std::fill(lanes.begin() + 32, lanes.end(), 255);
  return lanes;
}();

template <class Bytes>
using Words = std::array<std::uint64_t, sizeof(Bytes) / 8>;

// Sets bit c - 1 in each lane that holds a colour c from 1 to 8.
inline void mark_middle_colors(const Bytes16& cells, Bytes16& marks) {
  for (Cell color = 1, bit = 1; color <= 8; ++color, bit *= 2)
    marks |= Bytes16(cells == color) & bit;
}
#ifdef __x86_64__
[[ARCFAST_AVX2]] inline void mark_middle_colors(const Bytes32& cells, Bytes32& marks) {
  constexpr Bytes32 kBits = {0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0,
                             0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0};
  marks |= Bytes32(_mm256_shuffle_epi8(__m256i(kBits), __m256i(cells)));
}
#endif

template <class Bytes>
[[gnu::always_inline]] inline unsigned palette_from(const Bytes& middle, bool zero, bool nine,
                                                    bool other) {
  std::uint64_t marks = 0;
  for (std::uint64_t word : std::bit_cast<Words<Bytes>>(middle)) marks |= word;
  marks |= marks >> 32, marks |= marks >> 16, marks |= marks >> 8;
  return zero | (marks & 255) << 1 | nine << 9 | other * kOtherValues;
}

// A byte has room for eight colours; 0 and 9 show in the least and the greatest cell.
template <class Bytes>
struct PaletteLanes {
  Bytes least = ~Bytes{}, greatest = {}, middle = {};

  [[gnu::always_inline]] void add(const Bytes& cells) {
    least = cells < least ? cells : least;
    greatest = cells > greatest ? cells : greatest;
    mark_middle_colors(cells, middle);
  }
  [[gnu::always_inline]] unsigned palette() const {
    return palette_from(middle, lane_bits(Bytes(least == 0)), lane_bits(Bytes(greatest == 9)),
                        lane_bits(Bytes(greatest > 9)));
  }
};

template <class Bytes>
[[gnu::always_inline]] inline int sum_lanes(const Bytes& lanes) {
  constexpr std::uint64_t kEven = 0x00ff00ff00ff00ff;
  std::uint64_t pairs = 0;
  for (std::uint64_t word : std::bit_cast<Words<Bytes>>(lanes))
    pairs += (word & kEven) + (word >> 8 & kEven);
  return pairs * 0x0001000100010001 >> 48;
}

struct Comparison {
  unsigned palette = 0;  // of the first grid
  int matches = 0;
};

template <class Bytes>
[[gnu::always_inline]] inline Comparison compare(const Cell* a, const Cell* b, int size) {
  constexpr int kLanes = sizeof(Bytes);
  Comparison result;
  if (size < kLanes) {
    for (int i = 0; i < size; ++i) {
      result.palette |= 1 << std::min<int>(a[i], kColors);
      result.matches += a[i] == b[i];
    }
    return result;
  }
  // The last vector overlaps the one before, so only its new lanes count.
  const int last = size - kLanes;
  PaletteLanes<Bytes> seen;
  Bytes x, y, fresh;
  load(x, a + last), load(y, b + last), load(fresh, &kEdge[32 - kLanes + (size - 1) % kLanes + 1]);
  seen.add(x);
  Bytes counts = Bytes(x == y) & fresh & 1;
  int i = 0;
  do {
    // Stops before a lane can overflow.
    for (const int stop = std::min(last, i + 254 * kLanes); i < stop; i += kLanes) {
      load(x, a + i), load(y, b + i);
      seen.add(x);
      counts -= Bytes(x == y);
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
      load(x, left + c), load(y, right + c);
      matches += std::popcount(lane_bits(Bytes(x == y)) & first_bits(width - c));
    }
    for (; c < width; ++c) matches += left[c] == right[c];
  }
  return matches;
}

#ifdef __x86_64__

// AVX-512 compares into bit masks and loads part of a vector, so its loops have no edge cases.
#define ARCFAST_AVX512 gnu::target("avx512f,avx512bw,avx2,bmi,bmi2,popcnt")

using Bytes64 = std::uint8_t __attribute__((vector_size(64)));

[[ARCFAST_AVX512]] inline Comparison compare_masked(const Cell* a, const Cell* b, int size) {
  const __m512i bits = _mm512_set4_epi32(0, 0x80, 0x40201008, 0x04020100);
  const __m512i zero = _mm512_setzero_si512(), nine = _mm512_set1_epi8(9);
  const int whole = size & ~63;
  const __mmask64 rest = _bzhi_u64(~0ull, size & 63);
  __m512i greatest = _mm512_maskz_loadu_epi8(rest, a + whole);
  __m512i least = _mm512_mask_mov_epi8(nine, rest, greatest);
  __m512i middle = _mm512_shuffle_epi8(bits, greatest);
  std::int64_t matches = std::popcount(
      _mm512_mask_cmpeq_epi8_mask(rest, greatest, _mm512_maskz_loadu_epi8(rest, b + whole)));
#pragma GCC unroll 2
  for (int i = 0; i < whole; i += 64) {
    __m512i x = _mm512_loadu_si512(a + i);
    asm("" : "+v"(x));  // or GCC loads it again for each use
    matches += std::popcount(_mm512_cmpeq_epi8_mask(x, _mm512_loadu_si512(b + i)));
    least = _mm512_min_epu8(least, x), greatest = _mm512_max_epu8(greatest, x);
    middle |= _mm512_shuffle_epi8(bits, x);
  }
  Bytes32 halves[2];
  load(halves, &middle);
  return {
      palette_from(halves[0] | halves[1], _mm512_cmpeq_epi8_mask(least, zero),
                   _mm512_cmpeq_epi8_mask(greatest, nine), _mm512_cmpgt_epu8_mask(greatest, nine)),
      int(matches)};
}

[[ARCFAST_AVX512]] inline int overlap_matches_masked(const Grid& a, const Grid& b) {
  const int height = std::min(a.height(), b.height()), width = std::min(a.width(), b.width());
  int matches = 0;
  for (int c = 0; c < width; c += 64) {
    const __mmask64 used = first_bits(width - c);
    for (int r = 0; r < height; ++r)
      matches += std::popcount(
          _mm512_mask_cmpeq_epi8_mask(used, _mm512_maskz_loadu_epi8(used, a.row(r) + c),
                                      _mm512_maskz_loadu_epi8(used, b.row(r) + c)));
  }
  return matches;
}

template <>
[[gnu::always_inline]] inline Comparison compare<Bytes64>(const Cell* a, const Cell* b, int size) {
  return compare_masked(a, b, size);
}
template <>
[[gnu::always_inline]] inline int overlap_matches<Bytes64>(const Grid& a, const Grid& b) {
  return overlap_matches_masked(a, b);
}

template <class Kernel>
[[ARCFAST_AVX512, gnu::flatten]] auto with_avx512(const Kernel& kernel) {
  return kernel.template operator()<Bytes64>();
}

#endif

// Like `widest`, for a kernel whose vector work is all in the loops above.
auto widest_comparison(const auto& kernel) {
#ifdef __x86_64__
  if (vector_bytes == 64) return with_avx512(kernel);
#endif
  return widest(kernel);
}

}  // namespace arcfast::simd
