#include "core/fitness.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "core/simd.hpp"

namespace arcfast {
namespace {

using simd::lane_bits, simd::load;

// A palette has a bit for each colour, and this one if the grid holds any other value.
constexpr unsigned kOtherValues = 1 << kColors;

// Loaded from `kEdge.data() + n`, the last n of 32 lanes are set.
constexpr auto kEdge = [] {
  std::array<Cell, 64> lanes{};
  std::fill(lanes.begin() + 32, lanes.end(), 255);
  return lanes;
}();

template <class Bytes>
using Words = std::array<std::uint64_t, sizeof(Bytes) / 8>;

// Sets bit c - 1 in each lane that holds a colour c from 1 to 8.
inline void mark_middle_colors(const simd::Bytes16& cells, simd::Bytes16& marks) {
  for (Cell color = 1; color <= 8; ++color)
    marks |= simd::Bytes16(cells == color) & Cell(1 << (color - 1));
}
#ifdef __x86_64__
[[ARCFAST_AVX2]] inline void mark_middle_colors(const simd::Bytes32& cells, simd::Bytes32& marks) {
  using Chars = char __attribute__((vector_size(32)));
  constexpr simd::Bytes32 kBits = {0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0,
                                   0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0};
  marks |= simd::Bytes32(__builtin_ia32_pshufb256(Chars(kBits), Chars(cells)));
}
#endif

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
    std::uint64_t marks = 0;
    for (std::uint64_t word : std::bit_cast<Words<Bytes>>(middle)) marks |= word;
    marks |= marks >> 32, marks |= marks >> 16, marks |= marks >> 8;
    return (lane_bits(Bytes(least == 0)) != 0) | (marks & 255) << 1 |
           (lane_bits(Bytes(greatest == 9)) != 0) << 9 |
           (lane_bits(Bytes(greatest > 9)) != 0) * kOtherValues;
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

template <class Bytes>
[[gnu::always_inline]] inline unsigned palette_of(const Grid& grid) {
  return compare<Bytes>(grid.begin(), grid.begin(), grid.size()).palette;
}

template <class T>
int overlap_matches(const Raster<T>& a, const Raster<T>& b) {
  const int height = std::min(a.height(), b.height()), width = std::min(a.width(), b.width());
  int matches = 0;
  for (int r = 0; r < height; ++r)
    for (int c = 0; c < width; ++c) matches += a(r, c) == b(r, c);
  return matches;
}

template <class T>
double dimension_score(const Raster<T>& a, const Raster<T>& b) {
  if (a.same_shape(b)) return 1;
  const auto ratio = [](int m, int n) { return double(std::min(m, n)) / std::max(m, n); };
  return ratio(a.height(), b.height()) * ratio(a.width(), b.width());
}

template <class T>
std::vector<T> distinct_values(const Raster<T>& grid) {
  std::vector<T> values(grid.begin(), grid.end());
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

// For grids that hold more than the ten colours.
template <class T>
[[gnu::noinline]] double general_color_score(const Raster<T>& a, const Raster<T>& b) {
  const std::vector<T> first = distinct_values(a), second = distinct_values(b);
  const auto shared = std::ranges::count_if(
      first, [&](T value) { return std::ranges::binary_search(second, value); });
  return double(shared) / (first.size() + second.size() - shared);
}

template <class Bytes>
[[gnu::always_inline]] inline FitnessParts score(const Grid& predicted, const Grid& target,
                                                 unsigned wanted) {
  const auto [palette, matches] =
      predicted.same_shape(target)
          ? compare<Bytes>(predicted.begin(), target.begin(), target.size())
          : Comparison{palette_of<Bytes>(predicted), overlap_matches(predicted, target)};
  const double color = (palette | wanted) & kOtherValues ? general_color_score(predicted, target)
                                                         : double(std::popcount(palette & wanted)) /
                                                               std::popcount(palette | wanted);
  return {dimension_score(predicted, target), color, double(matches) / target.size()};
}

void require_cells(const auto& target) {
  if (target.empty()) throw std::invalid_argument("the target has no cells");
}

}  // namespace

Scorer::Scorer(const Grid& target) : target_(target) {
  require_cells(target);
  palette_ = simd::widest([&]<class Bytes>() { return palette_of<Bytes>(target); });
}

FitnessParts Scorer::operator()(const Grid& predicted) const {
  return simd::widest([&]<class Bytes>() { return score<Bytes>(predicted, target_, palette_); });
}

void Scorer::score_stack(const Grid& first, std::size_t count, FitnessParts* parts) const {
  simd::widest([&]<class Bytes>() {
    for (std::size_t i = 0; i < count; ++i) {
      const Cell* cells = first.begin() + i * first.size();
      parts[i] =
          score<Bytes>(Grid::borrow(cells, first.height(), first.width()), target_, palette_);
    }
  });
}

FitnessParts fitness_parts(const Grid& predicted, const Grid& target) {
  return Scorer(target)(predicted);
}

FitnessParts fitness_parts(const WideGrid& predicted, const WideGrid& target) {
  require_cells(target);
  return {dimension_score(predicted, target), general_color_score(predicted, target),
          double(overlap_matches(predicted, target)) / target.size()};
}

}  // namespace arcfast
