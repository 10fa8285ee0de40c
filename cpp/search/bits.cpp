#include "search/bits.hpp"

#include <bit>
#include <cstring>

namespace arcfast::search {
namespace {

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
auto counting(auto loop) {
  if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl"))
    return with_vectors(loop);
  return __builtin_cpu_supports("popcnt") ? with_instruction(loop) : loop();
}
#else
auto counting(auto loop) { return loop(); }
#endif

}  // namespace

int count_both(std::span<const Word> a, std::span<const Word> b) {
  return counting([x = a.data(), y = b.data(), size = std::min(a.size(), b.size())] {
    Word total = 0;
    for (std::size_t i = 0; i < size; ++i) total += std::popcount(x[i] & y[i]);
    return int(total);
  });
}

void count_each(std::span<const Word> words, Word mask, int* totals) {
  counting([=] {
    for (std::size_t i = 0; i < words.size(); ++i) totals[i] += std::popcount(words[i] & mask);
  });
}

Layout::Layout(const NodeData& like, int examples) : examples_(examples), starts_{0} {
  for (int sample = 0; sample < std::ssize(like.values); ++sample) {
    const Grid& grid = like.grid(sample);
    sizes_.push_back(size_of(grid));
    starts_.push_back(starts_.back() + (grid.size() + 63) / 64);
  }
  everything_ = where(like, [](Cell) { return true; });
}

bool Layout::fits(const NodeData& node) const {
  return for_all(samples(), [&](int i) { return sizes_[i] == size_of(node.grid(i)); });
}

Word Layout::gather(const Cell* flags) {
  Word result = 0;
  for (int i = 0; i < 8; ++i) {
    Word bytes;
    std::memcpy(&bytes, flags + 8 * i, 8);
    // The product lines up the low bit of each byte in the top byte.
    result |= (bytes * 0x0102040810204080 >> 56) << (8 * i);
  }
  return result;
}

}  // namespace arcfast::search
