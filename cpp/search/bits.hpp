// Sets of cells across all samples, one bit a cell.
#pragma once

#include <span>

#include "search/workspace.hpp"

namespace arcfast::search {

using Word = std::uint64_t;
using Bits = std::vector<Word>;

inline Bits combined(const Bits& a, const Bits& b, auto join) {
  Bits result(std::min(a.size(), b.size()));
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = join(a[i], b[i]);
  return result;
}
// A result is as long as the shorter operand, so joining with example bits drops the test cells.
inline Bits operator&(const Bits& a, const Bits& b) { return combined(a, b, std::bit_and{}); }
inline Bits operator|(const Bits& a, const Bits& b) { return combined(a, b, std::bit_or{}); }
inline Bits operator-(const Bits& a, const Bits& b) {
  return combined(a, b, [](Word x, Word y) { return x & ~y; });
}
inline bool test(const Bits& bits, int index) { return bits[index >> 6] >> (index & 63) & 1; }
inline void set(Bits& bits, int index) { bits[index >> 6] |= Word{1} << (index & 63); }

int count_both(std::span<const Word> a, std::span<const Word> b);
inline int count(std::span<const Word> bits) { return count_both(bits, bits); }
// Adds to each total the bits that its word shares with `mask`.
void count_each(std::span<const Word> words, Word mask, int* totals);

// Where each sample's cells lie in a Bits. Every sample starts a new word.
class Layout {
 public:
  Layout(const NodeData& like, int examples);

  int samples() const { return int(sizes_.size()); }
  int examples() const { return examples_; }
  int first_bit(int sample) const { return 64 * starts_[sample]; }
  // The words of the first `samples` samples.
  int words(int samples) const { return starts_[samples]; }
  std::span<const Word> part(const Bits& bits, int sample) const {
    return std::span(bits).subspan(starts_[sample], starts_[sample + 1] - starts_[sample]);
  }
  bool fits(const NodeData& node) const;
  const Bits& everything() const { return everything_; }

  // `cell_test(sample)` gives a function of the cell's index, which fills that sample's bits.
  Bits pack(int samples, auto cell_test) const {
    Bits bits(words(samples));
    for (int sample = 0; sample < samples; ++sample) {
      const auto holds = cell_test(sample);
      const int size = sizes_[sample].row * sizes_[sample].col;
      for (int first = 0; first < size; first += 64) {
        alignas(8) Cell flags[64] = {};
        for (int i = 0, n = std::min(64, size - first); i < n; ++i) flags[i] = holds(first + i);
        bits[starts_[sample] + first / 64] = gather(flags);
      }
    }
    return bits;
  }
  // The cells of a node whose value passes `holds`.
  Bits where(const NodeData& node, auto holds) const {
    return pack(samples(), [&](int sample) {
      return [cells = node.grid(sample).begin(), holds](int i) { return holds(cells[i]); };
    });
  }

 private:
  static Word gather(const Cell* flags);

  int examples_;
  std::vector<Point> sizes_;
  std::vector<int> starts_;
  Bits everything_;
};

}  // namespace arcfast::search
