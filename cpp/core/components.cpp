// Labels runs, not cells. Comparing the grid with shifted copies of itself, 64 cells at a time,
// shows where each run starts and where it first touches a run above; union-find joins those.
#include "core/components.hpp"

#include <bit>
#include <memory>

#include "core/simd.hpp"

namespace arcfast {
namespace {

using simd::first_bits;
using Bits = std::uint64_t;
constexpr int kBlock = 64;

// Uninitialised, and on the stack for any grid of a task.
template <class T>
class Scratch {
 public:
  explicit Scratch(int size) : heap_(size > kLocal ? new T[size] : nullptr) {}
  T* data() { return heap_ ? heap_.get() : local_; }

 private:
  static constexpr int kLocal = 1100;
  std::unique_ptr<T[]> heap_;
  T local_[kLocal];
};

template <class Bytes, class T>
[[gnu::always_inline]] inline Bits equal_bits(const T* a, const T* b) {
  Bits bits = 0;
  if constexpr (sizeof(T) == 1) {
    for (unsigned i = 0; i < kBlock; i += sizeof(Bytes)) {
      Bytes x, y;
      simd::load(x, a + i), simd::load(y, b + i);
      bits |= Bits(simd::lane_bits(Bytes(x == y))) << i;
    }
  } else {
    for (Bits i = 0; i < kBlock; ++i) bits |= Bits(a[i] == b[i]) << i;
  }
  return bits;
}

// Runs are numbered from 1 and a set's root is its earliest run. Run 0 is all the background.
class Runs {
 public:
  explicit Runs(int* parents) : parents_(parents) { parents_[0] = 0; }

  // Numbers the runs that start in a block, and writes each cell's run.
  void add(Bits starts, Bits filled, int cells, int* runs) {
    int run = count_;
    for (int i = 0; i < cells; ++i) {
      run += starts >> i & 1;
      runs[i] = run & -int(filled >> i & 1);
    }
    while (count_ < run) ++count_, parents_[count_] = count_;
  }
  // Joins each cell in `links` to the one that is `back` cells before it.
  void join(Bits links, const int* runs, int back) {
    for (; links; links &= links - 1) {
      const int* run = runs + std::countr_zero(links);
      const int a = root(*run), b = root(run[-back]);
      parents_[std::max(a, b)] = std::min(a, b);
    }
  }
  // Replaces each run by its component's label, and returns the last label.
  int label(int* runs, int size) {
    int last = 0;
    for (int run = 1; run <= count_; ++run) {
      const int parent = parents_[run];
      parents_[run] = last + 1;
      parents_[run] = parents_[parent];
      last += parent == run;
    }
    for (int i = 0; i < size; ++i) runs[i] = parents_[runs[i]];
    return last;
  }

 private:
  int root(int run) {
    run = parents_[run];
    while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
    return run;
  }

  int* parents_;
  int count_ = 0;
};

template <class Bytes, class T>
[[gnu::always_inline]] inline int label_runs(const Raster<T>& grid, bool diagonals,
                                             std::optional<T> background, int* labels) {
  const int width = grid.width(), size = grid.size(), margin = width + 1;
  Scratch<T> padded(margin + size + kBlock);
  T* const cells = std::fill_n(padded.data(), margin, T{});
  std::fill_n(std::copy(grid.begin(), grid.end(), cells), kBlock, T{});
  T blank[kBlock];
  std::fill_n(blank, kBlock, background.value_or(0));
  Scratch<int> parents(size + 1);
  Runs runs(parents.data());

  Bits row_starts = 0;  // in a block that begins with one
  for (int i = 0; i < kBlock; i += width) row_starts |= Bits{1} << i;
  const int drift = kBlock % width;
  for (int at = 0, to_next_row = 0; at < size; at += kBlock) {
    const T* const here = cells + at;
    const auto every_row = [&](int first) { return first < kBlock ? row_starts << first : 0; };
    const Bits filled = first_bits(size - at) & ~(background ? equal_bits<Bytes>(here, blank) : 0);
    const Bits left_edge = every_row(to_next_row);
    const Bits continues = equal_bits<Bytes>(here, here - 1) & ~left_edge;
    runs.add(filled & ~continues, filled, std::min(kBlock, size - at), labels + at);

    const Bits lower = filled & ~first_bits(width - at);
    const Bits up = equal_bits<Bytes>(here, here - width);
    const Bits up_left = equal_bits<Bytes>(here, here - width - 1) & ~left_edge;
    runs.join(lower & up & ~(continues & up_left), labels + at, width);
    if (diagonals) {
      const Bits right_edge = every_row((to_next_row ? to_next_row : width) - 1);
      const Bits up_right = equal_bits<Bytes>(here, here - width + 1) & ~right_edge;
      runs.join(lower & ~up & up_left & ~continues, labels + at, width + 1);
      runs.join(lower & ~up & up_right, labels + at, width - 1);
    }
    to_next_row += to_next_row < drift ? width - drift : -drift;
  }
  return runs.label(labels, size);
}

template <class T>
int label(const Raster<T>& grid, int connectivity, std::optional<T> background, int* labels) {
  if (connectivity != 4 && connectivity != 8)
    throw std::invalid_argument("connectivity must be 4 or 8");
  if (grid.empty()) return 0;
  return simd::widest([&]<class Bytes>() {
    return label_runs<Bytes>(grid, connectivity == 8, background, labels);
  });
}

}  // namespace

int label_components(const Grid& grid, int connectivity, std::optional<Cell> background,
                     int* labels) {
  return label(grid, connectivity, background, labels);
}

int label_components(const WideGrid& grid, int connectivity, std::optional<std::int64_t> background,
                     int* labels) {
  return label(grid, connectivity, background, labels);
}

}  // namespace arcfast
