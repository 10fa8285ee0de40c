// Labels runs, not cells. Comparing the grid with shifted copies of itself, 64 cells at a time,
// shows where each run starts and where it first touches a run above; union-find joins those.
#include "core/components.hpp"

#include <array>
#include <bit>
#include <memory>

#include "core/copying.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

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
  static constexpr int kLocal = 1100;  // 30x30 cells, and the margins that `label_runs` adds
  std::unique_ptr<T[]> heap_;
  T local_[kLocal];
};

template <class Bytes, class T>
[[gnu::always_inline]] inline Bits equal_bits(const T* a, const T* b) {
  Bits bits = 0;
  if constexpr (sizeof(T) == 1) {
    for (unsigned i = 0; i < kBlock; i += sizeof(Bytes)) {
      Bytes x, y;
      simd::load(x, a + i);
      simd::load(y, b + i);
      bits |= Bits(simd::lane_bits(Bytes(x == y))) << i;
    }
  } else {
    for (Bits i = 0; i < kBlock; ++i) bits |= Bits(a[i] == b[i]) << i;
  }
  return bits;
}

// Which of 64 consecutive cells start a run, and which are not background.
struct Block {
  Bits starts, filled;
  int runs_before;
};

// Gives eight cells the labels of their runs. `next` is the label of the first run to start here.
inline void paint_eight(const simd::Bytes16&, const int* next, unsigned starts, unsigned filled,
                        int* cells) {
  for (int i = 0; i < 8; ++i) {
    next += starts >> i & 1;
    cells[i] = next[-1] & -int(filled >> i & 1);
  }
}
#ifdef __x86_64__
// For each pattern of starts in cells 1-7, how many runs each cell lies after cell 0.
constexpr auto kRunOffsets = [] {
  std::array<std::array<Cell, 8>, 128> offsets{};
  for (unsigned starts = 0; starts < 128; ++starts)
    for (int i = 0; i < 8; ++i) offsets[starts][i] = std::popcount(starts % (1u << i));
  return offsets;
}();

[[ARCFAST_AVX2]] inline void paint_eight(const simd::Bytes32&, const int* next, unsigned starts,
                                         unsigned filled, int* cells) {
  __m256i labels;
  simd::load(labels, next - 1 + (starts & 1));
  const __m256i offsets = _mm256_cvtepu8_epi32(_mm_loadu_si64(&kRunOffsets[starts >> 1]));
  const __m256i kept = _mm256_set1_epi32(filled) & _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
  labels = _mm256_sign_epi32(_mm256_permutevar8x32_epi32(labels, offsets), kept);
  std::memcpy(cells, &labels, sizeof labels);
}
#endif

// Runs are numbered from 1, and a set's root is its earliest run.
class Runs {
 public:
  // `parents` needs room for two blocks more than there are cells.
  Runs(Block* blocks, int* parents) : blocks_(blocks), parents_(parents) { parents_[0] = 0; }

  void add(int at, Bits starts, Bits filled) {
    blocks_[at / kBlock] = {starts, filled, count_};
    // Preparing as many as could start saves a loop of unpredictable length.
    int* const fresh = parents_ + count_ + 1;
    for (int i = 0, first = count_ + 1; i < kBlock + 8; ++i) fresh[i] = first + i;
    count_ += std::popcount(starts);
  }
  // Joins each cell in `links`, a block from `at`, to the one that is `back` cells before it.
  void join(int at, Bits links, int back) {
    for (; links; links &= links - 1) {
      const int cell = at + std::countr_zero(links);
      assert(cell >= back);
      const int a = root(run_of(cell)), b = root(run_of(cell - back));
      parents_[std::max(a, b)] = std::min(a, b);
    }
  }
  // Replaces each run's parent by its component's label, and returns the last label.
  int number() {
    int last = 0;
    for (int run = 1, count = count_; run <= count; ++run) {
      const int parent = parents_[run];
      assert(parent <= run);
      // Without a branch: a root reads back its new label, and any other run its parent's.
      parents_[run] = last + 1;
      parents_[run] = parents_[parent];
      last += parent == run;
    }
    return last;
  }
  template <class Bytes>
  [[gnu::always_inline]] void paint(int* labels, int size) const {
    const int* next = parents_ + 1;
    const auto eight = [&](unsigned at, int* cells) {
      const Block& block = blocks_[at / kBlock];
      const Cell starts = block.starts >> at % kBlock, filled = block.filled >> at % kBlock;
      paint_eight(Bytes{}, next, starts, filled, cells);
      next += std::popcount(starts);
    };
    int at = 0, rest[8];
    for (; at + 8 <= size; at += 8) eight(at, labels + at);
    if (at < size) {
      eight(at, rest);
      copy_cells(rest, size % 8, labels + at);
    }
  }

 private:
  int run_of(unsigned cell) const {
    const Block& block = blocks_[cell / kBlock];
    return block.runs_before + std::popcount(block.starts << (kBlock - 1 - cell % kBlock));
  }
  int root(int run) {
    run = parents_[run];
    while (parents_[run] != run) {
      parents_[run] = parents_[parents_[run]];  // path halving
      run = parents_[run];
    }
    return run;
  }

  Block* blocks_;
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
  Scratch<Block> blocks(size / kBlock + 1);
  Scratch<int> parents(size + 2 * kBlock);
  Runs runs(blocks.data(), parents.data());

  Bits row_starts = 0;  // in a block that begins with one
  for (int i = 0; i < kBlock; i += width) row_starts |= Bits{1} << i;
  const int drift = kBlock % width;  // how much earlier rows start in each block than in the last
  for (int at = 0, to_next_row = 0; at < size; at += kBlock) {
    const T* const here = cells + at;
    const auto every_row = [&](int first) { return first < kBlock ? row_starts << first : 0; };
    const Bits filled = first_bits(size - at) & ~(background ? equal_bits<Bytes>(here, blank) : 0);
    const Bits left_edge = every_row(to_next_row);
    const Bits continues = equal_bits<Bytes>(here, here - 1) & ~left_edge;
    runs.add(at, filled & ~continues, filled);

    // A cell is joined to one above it only where no earlier cell of its run has made that link.
    const Bits lower = filled & ~first_bits(width - at);
    const Bits up = equal_bits<Bytes>(here, here - width);
    const Bits up_left = equal_bits<Bytes>(here, here - width - 1) & ~left_edge;
    runs.join(at, lower & up & ~(continues & up_left), width);
    if (diagonals) {
      const Bits right_edge = every_row((to_next_row ? to_next_row : width) - 1);
      const Bits up_right = equal_bits<Bytes>(here, here - width + 1) & ~right_edge;
      runs.join(at, lower & ~up & up_left & ~continues, width + 1);
      runs.join(at, lower & ~up & up_right, width - 1);
    }
    to_next_row += to_next_row < drift ? width - drift : -drift;
  }
  const int count = runs.number();
  runs.paint<Bytes>(labels, size);
  return count;
}

template <class T>
int label(const Raster<T>& grid, int connectivity, std::optional<T> background, int* labels) {
  assert(connectivity == 4 || connectivity == 8);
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
