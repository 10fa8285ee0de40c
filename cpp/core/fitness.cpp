#include "core/fitness.hpp"

#include <span>
#include <vector>

#include "core/compare512.hpp"

namespace arcfast {
namespace {

using simd::compare, simd::widest_comparison;

// How many grids go through each step together. Their counts stay in the first-level cache.
constexpr int kGroupSize = 128;

template <class T>
double dimension_score(const Raster<T>& a, const Raster<T>& b) {
  const auto ratio = [](int m, int n) { return double(std::min(m, n)) / std::max(m, n); };
  return ratio(a.height(), b.height()) * ratio(a.width(), b.width());
}

template <class T>
std::vector<T> distinct_values(std::span<const T> cells) {
  std::vector<T> values(cells.begin(), cells.end());
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

// For grids that hold more than the ten colours.
template <class T>
[[gnu::noinline]] double general_color_score(std::span<const T> a, std::span<const T> b) {
  const std::vector<T> first = distinct_values(a), second = distinct_values(b);
  const auto shared = std::ranges::count_if(
      first, [&](T value) { return std::ranges::binary_search(second, value); });
  return double(shared) / (first.size() + second.size() - shared);
}

double color_score(std::span<const Cell> a, unsigned in_a, std::span<const Cell> b, unsigned in_b) {
  if ((in_a | in_b) & simd::kOtherValues) [[unlikely]]
    return general_color_score(a, b);
  return double(std::popcount(in_a & in_b)) / std::popcount(in_a | in_b);
}

template <class Bytes>
[[gnu::always_inline]] inline unsigned palette_of(const Grid& grid) {
  return compare<Bytes>(grid.begin(), grid.begin(), grid.size()).palette;
}

// One cell is right or wrong in both colour and pixel.
void score_single_cells(const Cell* __restrict cells, std::size_t count, Cell wanted,
                        Scores scores) {
  static constexpr FitnessParts kRight{1, 1, 1}, kWrong{1, 0, 0};
  if (scores.in_parts) {
    for (std::size_t i = 0; i < count; ++i) scores.set(i, cells[i] == wanted ? kRight : kWrong);
    return;
  }
  widest_comparison([=]<class>() {
    // As bits, since the compiler would branch to choose between doubles.
    const auto wrong = std::bit_cast<std::uint64_t>(kWrong.total());
    const auto change = std::bit_cast<std::uint64_t>(kRight.total()) ^ wrong;
    double* __restrict totals = scores.values;
    for (std::size_t i = 0; i < count; ++i)
      totals[i] = std::bit_cast<double>(wrong ^ (change & -std::uint64_t{cells[i] == wanted}));
  });
}

void require_cells(const auto& target) {
  if (target.empty()) throw std::invalid_argument("the target has no cells");
}

}  // namespace

Scorer::Scorer(const Grid& target) : target_(target) {
  require_cells(target);
  palette_ = widest_comparison([&]<class Bytes>() { return palette_of<Bytes>(target); });
}

FitnessParts Scorer::operator()(const Grid& predicted) const {
  return widest_comparison([&]<class Bytes>() -> FitnessParts {
    if (predicted.same_shape(target_)) {
      const auto [palette, matches] =
          compare<Bytes>(predicted.begin(), target_.begin(), target_.size());
      return {1, color_score(predicted, palette, target_, palette_),
              double(matches) / target_.size()};
    }
    return {dimension_score(predicted, target_),
            color_score(predicted, palette_of<Bytes>(predicted), target_, palette_),
            double(simd::overlap_matches<Bytes>(predicted, target_)) / target_.size()};
  });
}

void Scorer::score_stack(const Cell* cells, std::size_t count, Scores scores) const {
  const std::size_t size = target_.size();
  if (size == 1) return score_single_cells(cells, count, target_[0], scores);
  for (std::size_t at = 0; at < count; at += kGroupSize)
    score_group(cells + at * size, std::min<std::size_t>(kGroupSize, count - at), scores.from(at));
}

void Scorer::score_group(const Cell* cells, int count, Scores scores) const {
  assert(count <= kGroupSize);
  widest_comparison([&]<class Bytes>() {
    const int size = target_.size();
    const Cell* target = target_.begin();
    // A load that spans two cache lines costs as much as two. Aligning a task's target (900 cells
    // at most) pays for its copy within a few grids.
    alignas(64) Cell aligned[1024];
    if (size <= std::ssize(aligned) && count > 8)
      target = static_cast<Cell*>(std::memcpy(aligned, target, size));
    simd::Comparison found[kGroupSize];
    simd::compare_each<Bytes>(cells, count, target, size, found);

    // In separate loops, the divisions are vectorised.
    int shared[kGroupSize], all[kGroupSize];
    unsigned seen = palette_;
    for (int i = 0; i < count; ++i) {
      shared[i] = std::popcount(found[i].palette & palette_);
      all[i] = std::popcount(found[i].palette | palette_);
      seen |= found[i].palette;
    }
    double color[kGroupSize];
    for (int i = 0; i < count; ++i) color[i] = double(shared[i]) / all[i];
    for (int i = 0; i < count && (seen & simd::kOtherValues); ++i)
      color[i] = color_score({cells + std::size_t(i) * size, std::size_t(size)}, found[i].palette,
                             target_, palette_);
    for (int i = 0; i < count; ++i) scores.set(i, {1, color[i], double(found[i].matches) / size});
  });
}

FitnessParts fitness_parts(const Grid& predicted, const Grid& target) {
  return Scorer(target)(predicted);
}

FitnessParts fitness_parts(const WideGrid& predicted, const WideGrid& target) {
  require_cells(target);
  int matches = 0;
  for (int r = 0; r < std::min(predicted.height(), target.height()); ++r)
    for (int c = 0; c < std::min(predicted.width(), target.width()); ++c)
      matches += predicted(r, c) == target(r, c);
  return {dimension_score(predicted, target), general_color_score<std::int64_t>(predicted, target),
          double(matches) / target.size()};
}

}  // namespace arcfast
