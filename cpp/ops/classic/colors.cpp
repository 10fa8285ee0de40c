// Classic operations that repaint or count cells wherever they are.
#include <array>

#include "ops/classic/classic.hpp"

namespace arcfast::classic {
namespace {

template <class T>
Raster<T> recolor(const Raster<T>& grid, T from, T to) {
  return cellwise([=](T cell) { return cell == from ? to : cell; }, grid);
}

template <class T>
Raster<T> mask(const Raster<T>& grid, const Grid& kept, T fill) {
  if (!grid.same_shape(kept)) refuse("grid and mask_grid", "must have the same shape");
  return cellwise([=](T cell, Cell keep) { return keep ? cell : fill; }, grid, kept);
}

template <class T>
Raster<T> overlay(const Raster<T>& base, const Raster<T>& top, T transparent) {
  if (!base.same_shape(top)) refuse("base and top", "must have the same shape");
  return cellwise([=](T under, T over) { return over == transparent ? under : over; }, base, top);
}

// Counters as wide as the cells keep the loop in whole vectors.
template <class T>
int count_of(const Raster<T>& grid, T color) {
  // 224 is the most whole vectors of 32 cells that a byte can count.
  constexpr int kChunk = sizeof(T) == 1 ? 224 : kMaxSide * kMaxSide;
  int total = 0;
  for (int begin = 0; begin < grid.size(); begin += kChunk) {
    T count = 0;
    for (int i = begin, end = std::min(begin + kChunk, grid.size()); i < end; ++i)
      count += grid[i] == color;
    total += count;
  }
  return total;
}

// For a grid of the colours 0-9. Black is not counted, so it can pad the last vector.
template <class Bytes, class T>
[[gnu::always_inline]] inline std::array<int, kColors> count_colors(const Raster<T>& grid) {
  constexpr int kLanes = sizeof(Bytes), kChunk = 128 * kLanes;  // so no lane overflows
  std::array<int, kColors> counts{};
  for (int done = 0; done < grid.size(); done += kChunk) {
    const int size = std::min(kChunk, grid.size() - done);
    Cell cells[kChunk];
    std::memset(cells + (size - 1) / kLanes * kLanes, 0, kLanes);
    std::copy_n(grid.begin() + done, size, cells);
    Bytes lanes[kColors] = {}, x;
    for (int i = 0; i < size; i += kLanes) {
      simd::load(x, cells + i);
      for (Cell color = 1; color < kColors; ++color) lanes[color] -= Bytes(x == color);
    }
    for (int color = 1; color < kColors; ++color) counts[color] += simd::sum_lanes(lanes[color]);
  }
  return counts;
}

template <class T>
T get_color(const Raster<T>& grid) {
  T best = 0;
  std::ptrdiff_t best_count = 0;
  const auto consider = [&](T color, std::ptrdiff_t count) {
    if (color != 0 && count > best_count) {
      best = color;
      best_count = count;
    }
  };
  std::make_unsigned_t<T> greatest = 0;
  for (T cell : grid) greatest = std::max<decltype(greatest)>(greatest, cell);
  if (greatest < kColors) {
    const auto counts = simd::widest([&]<class Bytes>() { return count_colors<Bytes>(grid); });
    for (int color = 1; color < kColors; ++color) consider(color, counts[color]);
    return best;
  }
  Raster<T> sorted = grid;
  std::sort(sorted.begin(), sorted.end());
  for (T *run = sorted.begin(), *next; run != sorted.end(); run = next) {
    next = std::upper_bound(run, sorted.end(), *run);
    consider(*run, next - run);
  }
  return best;
}

template <class T>
int get_size(const Raster<T>& grid) {
  return grid.size() - count_of(grid, T{0});
}

// Rows are too short to vectorise one by one, so it takes bands of them, as flat runs of cells.
template <class T>
Centroid get_centroid(const Raster<T>& grid) {
  constexpr int kBand = 32;  // few enough rows for a float to tell them apart, and an int to sum
  std::int64_t count = 0, rows = 0, cols = 0;
  for (int top = 0; top < grid.height() && !grid.empty(); top += kBand) {
    const T* cells = grid.row(top);
    const float rows_per_cell = 1.0f / grid.width();
    int filled = 0, index_sum = 0, row_sum = 0;  // of the band's nonzero cells
    for (int i = 0, size = std::min(kBand, grid.height() - top) * grid.width(); i < size; ++i) {
      const int keep = -int(cells[i] != 0);
      filled -= keep;
      index_sum += i & keep;
      row_sum += int((i + 0.5f) * rows_per_cell) & keep;  // i / width, which would not vectorise
    }
    count += filled;
    rows += top * filled + row_sum;
    cols += index_sum - row_sum * grid.width();
  }
  return count ? Centroid{double(rows) / count, double(cols) / count} : Centroid{};
}

}  // namespace

Cell commonest_nonzero(const Grid& grid) {
  return simd::widest([&]<class>() { return get_color(grid); });
}
Wide commonest_nonzero(const WideGrid& grid) {
  return simd::widest([&]<class>() { return get_color(grid); });
}

Section color_operations() {
  const Parameter grid = any_grid(), object = any_grid("obj");
  return {
      row<recolor<Cell>, recolor<Wide>>("recolor",
                                        {grid, compared("from_color"), painted("to_color")},
                                        Type::Grid, 3, "With one colour replaced by another."),
      row<mask<Cell>, mask<Wide>>(
          "mask", {grid, {"mask_grid", Type::Mask}, zero_by_default(painted("fill"))}, Type::Grid,
          4, "With fill wherever mask_grid, of the same shape, is 0."),
      row<overlay<Cell>, overlay<Wide>>(
          "overlay", {any_grid("base"), any_grid("top"), zero_by_default(compared("transparent"))},
          Type::Grid, 3,
          "The cells of top, of the same shape, over base, bar the transparent ones."),
      row<get_color<Cell>, get_color<Wide>>(
          "get_color", {object}, Type::Color, 3,
          "The commonest nonzero colour of a grid, the smallest on ties; 0 if there is none."),
      row<get_size<Cell>, get_size<Wide>>("get_size", {object}, Type::Int, 5,
                                          "How many cells of a grid are not 0."),
      row<get_centroid<Cell>, get_centroid<Wide>>(
          "get_centroid", {object}, Type::Centroid, 0,
          "The mean (row, column) of a grid's nonzero cells; (0.0, 0.0) if there are none."),
  };
}

}  // namespace arcfast::classic
