// Sets of cells across all samples, one bit a cell.
#pragma once

#include "search/store/store.hpp"

namespace arcfast::search {

using Word = std::uint64_t;
using Bits = std::vector<Word>;
inline constexpr int kWordBits = 64;

// The left operand is cut to the shorter length, so joining with example bits drops the test cells.
inline Bits combined(Bits a, const Bits& b, auto join) {
  a.resize(std::min(a.size(), b.size()));
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), join);
  return a;
}
inline Bits operator&(Bits a, const Bits& b) { return combined(std::move(a), b, std::bit_and{}); }
inline Bits operator|(Bits a, const Bits& b) { return combined(std::move(a), b, std::bit_or{}); }
inline Bits operator-(Bits a, const Bits& b) {
  return combined(std::move(a), b, [](Word x, Word y) { return x & ~y; });
}
inline bool test(const Bits& bits, int index) {
  assert(index >= 0 && index < kWordBits * std::ssize(bits));
  return bits[index >> 6] >> (index & 63) & 1;
}
inline void set(Bits& bits, int index) {
  assert(index >= 0 && index < kWordBits * std::ssize(bits));
  bits[index >> 6] |= Word{1} << (index & 63);
}

// Compiles a loop once for each way that x86 has of counting bits, and runs the best.
#ifdef __x86_64__
template <class Loop>
[[gnu::target("popcnt,avx512vl,avx512vpopcntdq"), gnu::flatten]] auto with_vectors(Loop loop) {
  return loop();
}
template <class Loop>
[[gnu::target("popcnt"), gnu::flatten]] auto with_instruction(Loop loop) {
  return loop();
}
auto counting_bits(auto loop) {
  if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl"))
    return with_vectors(loop);
  return __builtin_cpu_supports("popcnt") ? with_instruction(loop) : loop();
}
#else
auto counting_bits(auto loop) { return loop(); }
#endif

int count_both(std::span<const Word> a, std::span<const Word> b);
inline int count(std::span<const Word> bits) { return count_both(bits, bits); }

// The cells of all samples in one buffer, each at the index of its bit, with kNone between samples.
struct Plane {
  // A byte cannot hold every number of a wide measure. There, a cell holds its number's position in
  // `numbers`, which rise, or kBeyond for one that is higher than all of them.
  static constexpr Cell kBeyond = kNone - 1;

  std::vector<Cell> cells;
  std::vector<int> numbers = {};

  bool is_exact(Cell code) const { return code != kNone && (numbers.empty() || code != kBeyond); }
  int number(Cell code) const { return numbers.empty() ? code : numbers[code]; }
  // The lowest code that is at least `floor` among the first `words` words; kNone if there is none.
  Cell lowest_from(Cell floor, int words) const;
};

// Where each sample's cells lie in a Bits. Every sample starts a new word.
class BitLayout {
 public:
  BitLayout(const NodeData& like, int examples, int samples);

  int samples() const { return int(sizes_.size()); }
  int examples() const { return examples_; }
  int bit(int sample, Point p) const {
    assert(p.row >= 0 && p.row < sizes_[sample].row && p.col >= 0 && p.col < sizes_[sample].col);
    return kWordBits * starts_[sample] + p.row * sizes_[sample].col + p.col;
  }
  int words() const { return starts_.back(); }
  int example_words() const { return starts_[examples_]; }
  std::span<const Word> of_sample(const Bits& bits, int sample) const {
    return std::span(bits).subspan(starts_[sample], starts_[sample + 1] - starts_[sample]);
  }
  bool fits(const NodeData& node) const;
  const Bits& everything() const { return everything_; }

  // A colour stands on every cell of its sample.
  Plane plane(const NodeData& node) const;
  // Of the first samples only.
  Plane plane(std::span<const Grid> grids) const;
  // The result is as long as the shorter plane.
  Bits equal(const Plane& a, const Plane& b) const;
  Bits equal(const Plane& plane, Cell code) const;
  Bits other_than(const Plane& plane, Cell code) const { return everything_ - equal(plane, code); }

 private:
  Plane coded(const NodeData& measure) const;

  int examples_;
  std::vector<Point> sizes_;
  std::vector<int> starts_;
  Bits everything_;
};

}  // namespace arcfast::search
