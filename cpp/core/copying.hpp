// Ways to copy cells: as they are, reversed, repeated or transposed.
#pragma once

#include "core/grid.hpp"
#include "core/simd.hpp"

namespace arcfast {

// Rows are mostly too short to pay for a call to memcpy. Two copies of a fixed size, which may
// overlap in the middle, compile to a few moves.
template <class T>
void copy_cells(const T* from, int count, T* to) {
  assert(count >= 0);
  const std::size_t bytes = count * sizeof(T);
  const auto* source = reinterpret_cast<const char*>(from);
  auto* target = reinterpret_cast<char*>(to);
  const auto both_ends = [&](std::size_t chunk) {
    std::memcpy(target, source, chunk);
    std::memcpy(target + bytes - chunk, source + bytes - chunk, chunk);
  };
  if (bytes > 256) return void(std::memcpy(target, source, bytes));
  if (bytes > 128) return both_ends(128);
  if (bytes > 64) return both_ends(64);
  if (bytes >= 32) return both_ends(32);
  if (bytes >= 16) return both_ends(16);
  if (bytes >= 8) return both_ends(8);
  if (bytes >= 4) return both_ends(4);
  if (bytes >= 2) return both_ends(2);
  if (bytes == 1) *target = *source;
}

// Short rows of bytes go eight at a time. From 64 cells, the compiler's vector loop is faster.
template <class T>
void copy_reversed(const T* __restrict from, int count, T* __restrict to) {
  if (sizeof(T) > 1 || count < 8 || count >= 64)
    return void(std::reverse_copy(from, from + count, to));
  const auto eight = [&](int i) {
    std::uint64_t word;
    simd::load(word, from + count - 8 - i);
    word = __builtin_bswap64(word);
    std::memcpy(to + i, &word, 8);
  };
  for (int i = 0; i < count - 8; i += 8) eight(i);
  eight(count - 8);
}

template <class T>
void repeat_each(const T* __restrict from, int count, int times, T* __restrict to) {
  const auto repeat = [&](int n) {
    for (std::ptrdiff_t i = 0; i < count; ++i)
      for (int k = 0; k < n; ++k) to[i * n + k] = from[i];
  };
  // A constant lets the compiler turn the loop into shuffles.
  if (times == 2) return repeat(2);
  if (times == 3) return repeat(3);
  if (times == 4) return repeat(4);
  repeat(times);
}

// Interleaves the halves of two vectors that begin at `lane`.
template <int lane>
void zip(const simd::Bytes16& a, const simd::Bytes16& b, simd::Bytes16& zipped) {
  static_assert(lane == 0 || lane == 8);
#ifdef __x86_64__
  zipped = simd::Bytes16(lane ? _mm_unpackhi_epi8(__m128i(a), __m128i(b))
                              : _mm_unpacklo_epi8(__m128i(a), __m128i(b)));
#elif defined(__aarch64__)
  zipped = simd::Bytes16(lane ? vzip2q_u8(uint8x16_t(a), uint8x16_t(b))
                              : vzip1q_u8(uint8x16_t(a), uint8x16_t(b)));
#else
  zipped = simd::Bytes16{};  // setting one lane reads the others
  for (int i = 0; i < 16; ++i) zipped[i] = (i % 2 ? b : a)[lane + i / 2];
#endif
}

// Three rounds of interleaving transpose 8x8 bytes.
inline void transpose_block(const Cell* from, std::ptrdiff_t from_step, Cell* to,
                            std::ptrdiff_t to_step) {
  using Halves = std::uint64_t __attribute__((vector_size(16)));
  simd::Bytes16 rows[8], a[4], b[4];
  for (int i = 0; i < 8; ++i) {
    std::uint64_t row;
    simd::load(row, from + i * from_step);
    rows[i] = simd::Bytes16(Halves{row, 0});
  }
  for (int i = 0; i < 4; ++i) zip<0>(rows[i], rows[i + 4], a[i]);
  for (int i = 0; i < 2; ++i) {
    zip<0>(a[i], a[i + 2], b[2 * i]);
    zip<8>(a[i], a[i + 2], b[2 * i + 1]);
  }
  for (int i = 0; i < 2; ++i) {
    zip<0>(b[i], b[i + 2], a[2 * i]);
    zip<8>(b[i], b[i + 2], a[2 * i + 1]);
  }
  for (int i = 0; i < 8; ++i) {
    const std::uint64_t row = Halves(a[i / 2])[i % 2];
    std::memcpy(to + i * to_step, &row, 8);
  }
}

inline void transpose_block(const std::int64_t* __restrict from, std::ptrdiff_t from_step,
                            std::int64_t* __restrict to, std::ptrdiff_t to_step) {
  for (int c = 0; c < 4; ++c)
    for (int r = 0; r < 4; ++r) to[c * to_step + r] = from[r * from_step + c];
}

// The steps are from one row to the next, and may be negative. `size` is the source's.
template <class T>
void transpose(const T* from, std::ptrdiff_t from_step, Point size, T* to, std::ptrdiff_t to_step) {
  constexpr int kSide = sizeof(T) == 1 ? 8 : 4;
  if (size.row < kSide || size.col < kSide) {
    for (int c = 0; c < size.col; ++c)
      for (int r = 0; r < size.row; ++r) to[c * to_step + r] = from[r * from_step + c];
    return;
  }
  // The last blocks overlap the ones before.
  for (int left = 0; left < size.col; left += kSide)
    for (int top = 0; top < size.row; top += kSide) {
      const int r = std::min(top, size.row - kSide), c = std::min(left, size.col - kSide);
      transpose_block(from + r * from_step + c, from_step, to + c * to_step + r, to_step);
    }
}

}  // namespace arcfast
