#include "core/narrowing.hpp"

#include <bit>
#include <climits>
#include <memory>

#include "core/copying.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace arcfast {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Word>
Word word_at(const char* address) {
  Word word;
  simd::load(word, address);
  return word;
}

// Each function below returns the union of the bits that it read.

// Reads each cell with the gap after it as one `Word`, so that the loop packs whole vectors. The
// last block overlaps the one before, since a loop's remainder costs more than its body.
template <class Word, int block>
Word narrow_blocks(const char* __restrict from, std::ptrdiff_t count, Cell* __restrict to) {
  assert(count >= block);
  Word bits = 0;
  const auto run = [&](std::ptrdiff_t begin, std::ptrdiff_t length) {
#pragma GCC unroll 1
    for (std::ptrdiff_t i = 0; i < length; ++i) {
      const Word word = word_at<Word>(from + (begin + i) * sizeof(Word));
      bits |= word;
      to[begin + i] = Cell(word);
    }
  };
  run(0, count & -block);
  run(count - block, block);
  return bits;
}

#ifdef __x86_64__

// From this many cells, aligning a row's loads saves more than its one extra block costs.
constexpr std::ptrdiff_t kLongRow = 256;

// The compiler masks every step to truncate. Saturating is as good, since a cell that saturates
// shows in the bits, and takes half the time. It leaves pairs of cells to be put back in order.
template <>
[[ARCFAST_AVX2]] std::uint64_t narrow_blocks<std::uint64_t, 32>(const char* from,
                                                                std::ptrdiff_t count, Cell* to) {
  assert(count >= 16);
  constexpr simd::Bytes32 kOrder = {0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15,
                                    0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15};
  __m256i bits = {};
  // In a long row, blocks overlap at both ends, so that no load between spans two cache lines.
  const std::ptrdiff_t skew =
      count < kLongRow ? 0 : reinterpret_cast<std::uintptr_t>(from) % 32 / 8;
  for (std::ptrdiff_t next = -skew; next < count; next += 32) {
    // Each half moves back by itself, so a row needs only 16 cells.
    const std::ptrdiff_t low = std::clamp<std::ptrdiff_t>(next, 0, count - 16);
    const std::ptrdiff_t high = std::min(next + 16, count - 16);
    __m256i v[8];
    for (int i = 0; i < 8; ++i)
      v[i] = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from + 8 * (i < 4 ? low : high)) +
                                i % 4);
    bits |= (v[0] | v[1]) | (v[2] | v[3]) | (v[4] | v[5]) | (v[6] | v[7]);
    for (int i = 0; i < 4; ++i) v[i] = _mm256_packus_epi32(v[2 * i], v[2 * i + 1]);
    const __m256i pairs =
        _mm256_packus_epi16(_mm256_packus_epi32(v[0], v[1]), _mm256_packus_epi32(v[2], v[3]));
    const __m256i cells =
        _mm256_shuffle_epi8(_mm256_permute4x64_epi64(pairs, 0xd8), __m256i(kOrder));
    _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(to + high),
                         reinterpret_cast<__m128i*>(to + low), cells);
  }
  return bits[0] | bits[1] | bits[2] | bits[3];
}

template <>
[[ARCFAST_AVX2]] std::uint32_t narrow_blocks<std::uint32_t, 32>(const char* from,
                                                                std::ptrdiff_t count, Cell* to) {
  assert(count >= 32);
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  __m256i bits = {};
  const std::ptrdiff_t skew =
      count < kLongRow ? 0 : reinterpret_cast<std::uintptr_t>(from) % 32 / 4;
  for (std::ptrdiff_t next = -skew; next < count; next += 32) {
    const std::ptrdiff_t at = std::clamp<std::ptrdiff_t>(next, 0, count - 32);
    __m256i v[4];
    for (int i = 0; i < 4; ++i)
      v[i] = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from + 4 * at) + i);
    bits |= (v[0] | v[1]) | (v[2] | v[3]);
    const __m256i cells =
        _mm256_packus_epi16(_mm256_packus_epi32(v[0], v[1]), _mm256_packus_epi32(v[2], v[3]));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + at),
                        _mm256_permutevar8x32_epi32(cells, order));
  }
  const std::uint64_t pairs = bits[0] | bits[1] | bits[2] | bits[3];
  return pairs | pairs >> 32;
}

#endif

template <class T>
T narrow_each(const char* __restrict from, std::ptrdiff_t step, std::ptrdiff_t count,
              Cell* __restrict to) {
  T bits = 0;
#pragma GCC unroll 4
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const T cell = word_at<T>(from + i * step);
    bits |= cell;
    to[i] = Cell(cell);
  }
  return bits;
}

template <class T, class Word, int lanes>
T narrow_rows(const Strided& from, Cell* to) {
  // A row's last cell may have no gap after it, so it is read alone.
  constexpr int kAlone = sizeof(Word) > sizeof(T);
  const std::ptrdiff_t count = from.width - kAlone;
  T bits = 0;
  const auto each_row = [&](auto narrow_row) {
    const char* row = from.cells;
    for (std::ptrdiff_t r = from.height; r > 0; --r, row += from.row_step, to += count + kAlone) {
      bits |= T(narrow_row(row, count, to));
      bits |= narrow_each<T>(row + count * sizeof(Word), 0, kAlone, to + count);
    }
  };
  // Saturation would take the bytes of a gap for part of the cell.
  constexpr int kBlock = kAlone && sizeof(Word) >= 4 ? 16 : lanes;
  if (count >= (sizeof(Word) == 8 ? 16 : kBlock))
    each_row([](auto... row) { return narrow_blocks<Word, kBlock>(row...); });
  else if (count >= 16)
    each_row([](auto... row) { return narrow_blocks<Word, 16>(row...); });
  else if (count >= 8)
    each_row([](auto... row) { return narrow_blocks<Word, 8>(row...); });
  else
    each_row([](const char* row, auto... rest) {
      return narrow_each<Word>(row, sizeof(Word), rest...);
    });
  return bits;
}

template <class T>
T narrow_cells(const Strided& from, Cell* to) {
  const auto packed = [&]<class Word>(Word) {
    if constexpr (sizeof(Word) < sizeof(T))
      return T{};  // never called
    else
      return simd::widest(
          [&]<class Bytes>() { return narrow_rows<T, Word, sizeof(Bytes)>(from, to); });
  };
  const std::ptrdiff_t step = from.col_step;
  if (step >= std::ptrdiff_t{sizeof(T)}) {
    if (step == 8) return packed(std::uint64_t{});
    if (step == 4) return packed(std::uint32_t{});
    if (step == 2) return packed(std::uint16_t{});
    if (step == 1) return packed(std::uint8_t{});
  }
  T bits = 0;
  for (std::ptrdiff_t r = 0; r < from.height; ++r)
    bits |= narrow_each<T>(from.cells + r * from.row_step, step, from.width, to + r * from.width);
  return bits;
}

// Unsigned bytes need no check. This copies the layouts that NumPy's slices, flips and turns give,
// and returns false for any other.
bool copy_bytes(const Strided& from, Cell* to) {
  const auto* cells = reinterpret_cast<const Cell*>(from.cells);
  const int height = from.height, width = from.width;
  if (from.col_step == 1) {
    for (int r = 0; r < height; ++r) copy_cells(cells + r * from.row_step, width, to + r * width);
  } else if (from.col_step == -1) {
    for (int r = 0; r < height; ++r)
      copy_reversed(cells + r * from.row_step - (width - 1), width, to + r * width);
  } else if (from.row_step == 1) {
    transpose(cells, from.col_step, {width, height}, to, width);
  } else if (from.row_step == -1) {
    transpose(cells - (height - 1), from.col_step, {width, height}, to + (height - 1) * width,
              -width);
  } else {
    return false;
  }
  return true;
}

// Where columns are contiguous, they are narrowed as rows, and the bytes are then transposed.
bool narrow_columns(const Strided& from, Cell* to) {
  Strided columns = from;
  std::swap(columns.height, columns.width);
  std::swap(columns.row_step, columns.col_step);
  const auto bytes = std::make_unique_for_overwrite<Cell[]>(from.height * from.width);
  if (!narrow(columns, bytes.get())) return false;
  transpose(bytes.get(), from.height, {int(from.width), int(from.height)}, to, from.width);
  return true;
}

}  // namespace

bool narrow(const Strided& given, Cell* to) {
  if (given.height == 0 || given.width == 0) return true;
  assert(std::has_single_bit(unsigned(given.cell_bytes)) && given.cell_bytes <= 8);
  Strided from = given;
  if (from.width == 1) from.col_step = from.row_step;
  // Evenly spaced cells are read as one long row.
  if (from.row_step == from.width * from.col_step && from.height <= INT_MAX / from.width)
    from.width *= std::exchange(from.height, 1);
  constexpr int kLeastSide = 16;  // a smaller grid fills no vector
  if (from.cell_bytes > 1 && from.row_step == from.cell_bytes && from.col_step > from.row_step &&
      std::min(from.height, from.width) >= kLeastSide)
    return narrow_columns(from, to);
  switch (from.cell_bytes) {
    case 1:
      if (from.is_signed) return narrow_cells<std::uint8_t>(from, to) < 128;
      if (!copy_bytes(from, to)) narrow_cells<std::uint8_t>(from, to);
      return true;
    case 2:
      return narrow_cells<std::uint16_t>(from, to) < 256;
    case 4:
      return narrow_cells<std::uint32_t>(from, to) < 256;
    default:
      return narrow_cells<std::uint64_t>(from, to) < 256;
  }
}

}  // namespace arcfast
