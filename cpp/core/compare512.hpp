// The loops of compare.hpp for AVX-512, which compares into bit masks and loads part of a vector.
#pragma once

#include "core/compare.hpp"

namespace arcfast::simd {

#ifdef __x86_64__

#define ARCFAST_AVX512 gnu::target("avx512f,avx512bw,avx2,bmi,bmi2,popcnt")

using Bytes64 = std::uint8_t __attribute__((vector_size(64)));
using Words64 = std::uint64_t __attribute__((vector_size(64)));

// A comparison whose eight lanes are still to be joined.
struct Scan {
  Words64 palettes;  // four to a lane
  Words64 matches;
};

// A byte counts the matches of up to 255 vectors.
inline constexpr int kLongestScan = 255 * 64;

// a | b | c, in one instruction.
[[ARCFAST_AVX512]] inline __m512i either(__m512i a, __m512i b, __m512i c) {
  return _mm512_ternarylogic_epi64(a, b, c, 0xfe);
}

// Loads 64 cells, and counts those that equal the others.
template <bool prefetch>
[[ARCFAST_AVX512]] inline __m512i load_counting(const Cell* cells, const Cell* others,
                                                __m512i& counts) {
  if (prefetch) __builtin_prefetch(cells + kPrefetchBytes<Bytes64>);
  __m512i x = _mm512_loadu_si512(cells);
  asm("" : "+v"(x));  // or GCC loads it again for each use
  const __mmask64 equal = _mm512_cmpeq_epi8_mask(x, _mm512_loadu_si512(others));
  counts = _mm512_mask_add_epi8(counts, equal, counts, _mm512_set1_epi8(1));
  return x;
}

template <bool prefetch>
[[ARCFAST_AVX512]] inline Scan scan(const Cell* a, const Cell* b, int size) {
  assert(size <= kLongestScan);
  // Two tables give each cell its bit of a palette; values past 15 show in the cells themselves.
  const __m512i low_bits = _mm512_set4_epi32(0, 0, 0x80402010, 0x08040201);
  const __m512i high_bits = _mm512_set4_epi32(0x04040404, 0x04040201, 0, 0);
  const int whole = size & ~63;
  const __mmask64 rest = _bzhi_u64(~0ull, size & 63);
  if (prefetch) __builtin_prefetch(a + whole + kPrefetchBytes<Bytes64>);
  __m512i cells = _mm512_maskz_loadu_epi8(rest, a + whole);
  __m512i low = _mm512_maskz_shuffle_epi8(rest, low_bits, cells);
  __m512i high = _mm512_shuffle_epi8(high_bits, cells);
  const __mmask64 equal =
      _mm512_mask_cmpeq_epi8_mask(rest, cells, _mm512_maskz_loadu_epi8(rest, b + whole));
  __m512i counts = _mm512_maskz_set1_epi8(equal, 1), more_counts = {};
  for (int i = 0; i < whole; i += 128) {
    const __m512i x = load_counting<prefetch>(a + i, b + i, counts);
    const __m512i y =
        i + 64 < whole ? load_counting<prefetch>(a + i + 64, b + i + 64, more_counts) : x;
    cells = either(cells, x, y);
    low = either(low, _mm512_shuffle_epi8(low_bits, x), _mm512_shuffle_epi8(low_bits, y));
    high = either(high, _mm512_shuffle_epi8(high_bits, x), _mm512_shuffle_epi8(high_bits, y));
  }
  high |= cells & _mm512_set1_epi8(-16);
  return {Words64(_mm512_unpacklo_epi8(low, high) | _mm512_unpackhi_epi8(low, high)),
          Words64(_mm512_sad_epu8(_mm512_add_epi8(counts, more_counts), __m512i{}))};
}

// The first four lanes stand for `a`, and the others for `b`.
[[ARCFAST_AVX512]] inline Scan joined(const Scan& a, const Scan& b) {
  const __m512i even = _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0), odd = even + 1;
  const __m512i p = __m512i(a.palettes), q = __m512i(b.palettes), m = __m512i(a.matches),
                n = __m512i(b.matches);
  return {Words64(_mm512_permutex2var_epi64(p, even, q) | _mm512_permutex2var_epi64(p, odd, q)),
          Words64(_mm512_permutex2var_epi64(m, even, n) + _mm512_permutex2var_epi64(m, odd, n))};
}

// Makes a Comparison of each lane.
static_assert(sizeof(Comparison) == sizeof(std::uint64_t));
[[ARCFAST_AVX512]] inline void finish(const Scan& lanes, Comparison* results) {
  Words64 palettes = lanes.palettes | lanes.palettes >> 32;
  palettes = (palettes | palettes >> 16) & 0xffff;
  palettes = palettes < kOtherValues ? palettes : kOtherValues;
  const Words64 packed = palettes | lanes.matches << 32;
  std::memcpy(static_cast<void*>(results), &packed, sizeof packed);
}

[[ARCFAST_AVX512]] inline Comparison compare_masked(const Cell* a, const Cell* b, int size) {
  std::uint64_t palettes = 0, matches = 0;
  for (int i = 0; i < size; i += kLongestScan) {
    const Scan part = scan<false>(a + i, b + i, std::min(size - i, kLongestScan));
    for (int lane = 0; lane < 8; ++lane) {
      palettes |= part.palettes[lane];
      matches += part.matches[lane];
    }
  }
  palettes |= palettes >> 32;
  return {std::min<unsigned>((palettes | palettes >> 16) & 0xffff, kOtherValues), int(matches)};
}

// Joining the lanes of eight grids together takes a third of the work of doing so for each.
[[ARCFAST_AVX512]] inline void compare_each_masked(const Cell* grids, int count, const Cell* b,
                                                   int size, Comparison* results) {
  int n = 0;
  for (; n + 8 <= count && size <= kLongestScan; n += 8) {
    Scan scans[8];
    for (Scan& each : scans) {
      each = scan<true>(grids, b, size);
      grids += size;
    }
    finish(joined(joined(joined(scans[0], scans[1]), joined(scans[2], scans[3])),
                  joined(joined(scans[4], scans[5]), joined(scans[6], scans[7]))),
           results + n);
  }
  for (; n < count; ++n, grids += size) results[n] = compare_masked(grids, b, size);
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
[[gnu::always_inline]] inline void compare_each<Bytes64>(const Cell* grids, int count,
                                                         const Cell* b, int size,
                                                         Comparison* results) {
  compare_each_masked(grids, count, b, size, results);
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
