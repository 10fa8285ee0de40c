#include "search/store/bits.hpp"

#include <bit>

#include "core/simd.hpp"

namespace arcfast::search {
namespace {

// The cells of `within` at which `a` equals the bytes from `other(first cell, vector)`.
Bits compare(const Plane& a, std::size_t cells, const Bits& within, auto other) {
  Bits bits(cells / kWordBits);
  simd::widest(
      [&, own = a.cells.data(), out = bits.data(), allowed = within.data()]<class Bytes>() {
        for (std::size_t word = 0; word < cells / kWordBits; ++word) {
          Word found = 0;
          for (std::size_t i = 0; i < kWordBits; i += sizeof(Bytes)) {
            Bytes left, right;
            simd::load(left, own + word * kWordBits + i);
            other(word * kWordBits + i, right);
            found |= Word{simd::lane_bits(Bytes(left == right))} << i;
          }
          out[word] = found & allowed[word];
        }
      });
  return bits;
}

}  // namespace

int count_both(std::span<const Word> a, std::span<const Word> b) {
  return counting_bits([x = a.data(), y = b.data(), size = std::min(a.size(), b.size())] {
    Word total = 0;
    for (std::size_t i = 0; i < size; ++i) total += std::popcount(x[i] & y[i]);
    return int(total);
  });
}

Cell Plane::lowest_from(Cell floor, int words) const {
  return simd::widest([floor, words, first = cells.data()]<class Bytes>() {
    // Subtracting wraps the codes below the floor round to above kNone.
    Cell lowest = kNone - floor;
    for (int i = 0; i < words * kWordBits; ++i) lowest = std::min(lowest, Cell(first[i] - floor));
    return Cell(lowest + floor);
  });
}

BitLayout::BitLayout(const NodeData& like, int examples, int samples)
    : examples_(examples), starts_{0} {
  for (int sample = 0; sample < samples; ++sample) {
    const Grid& grid = like.grid(sample);
    sizes_.push_back(size_of(grid));
    for (int left = grid.size(); left > 0; left -= kWordBits)
      everything_.push_back(simd::first_bits(left));
    starts_.push_back(int(everything_.size()));
  }
}

bool BitLayout::fits(const NodeData& node) const {
  return for_all(samples(), [&](int i) { return sizes_[i] == Measure(node.value(i)).size(); });
}

Plane BitLayout::plane(const NodeData& node) const {
  Plane result{std::vector<Cell>(kWordBits * words(), kNone)};
  for (int sample = 0; sample < samples(); ++sample) {
    Cell* first = result.cells.data() + bit(sample, {});
    if (node.type == Type::Color) {
      std::fill_n(first, sizes_[sample].row * sizes_[sample].col, node.number(sample));
    } else if (const auto* grid = std::get_if<Grid>(&node.value(sample))) {
      assert(size_of(*grid) == sizes_[sample]);
      std::copy(grid->begin(), grid->end(), first);
    } else {
      return coded(node);
    }
  }
  return result;
}

Plane BitLayout::coded(const NodeData& measure) const {
  Plane result{std::vector<Cell>(kWordBits * words(), kNone)};
  std::vector<int>& numbers = result.numbers;
  const auto for_each_number = [&](auto visit) {
    for (int sample = 0; sample < samples(); ++sample)
      Measure(measure.value(sample)).visit([&](const auto& cells) {
        for (int i = 0; i < cells.size(); ++i)
          if (const int number = number_in(cells[i]); number >= 0)
            visit(bit(sample, {}) + i, number);
      });
  };
  for_each_number([&](int, int number) {
    if (numbers.empty() || numbers.back() != number) numbers.push_back(number);
  });
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  numbers.resize(std::min<std::size_t>(numbers.size(), Plane::kBeyond));
  for_each_number([&](int index, int number) {
    result.cells[index] = Cell(std::ranges::lower_bound(numbers, number) - numbers.begin());
  });
  return result;
}

Plane BitLayout::plane(std::span<const Grid> grids) const {
  Plane result{std::vector<Cell>(kWordBits * starts_[grids.size()], kNone)};
  for (int sample = 0; sample < std::ssize(grids); ++sample) {
    assert(size_of(grids[sample]) == sizes_[sample]);
    std::copy(grids[sample].begin(), grids[sample].end(), result.cells.begin() + bit(sample, {}));
  }
  return result;
}

Bits BitLayout::equal(const Plane& a, const Plane& b) const {
  assert(a.numbers.empty() && b.numbers.empty());
  return compare(
      a, std::min(a.cells.size(), b.cells.size()), everything_,
      [cells = b.cells.data()](std::size_t i, auto& bytes) { simd::load(bytes, cells + i); });
}

Bits BitLayout::equal(const Plane& plane, Cell code) const {
  return compare(plane, plane.cells.size(), everything_,
                 [code]<class Bytes>(std::size_t, Bytes& bytes) { bytes = Bytes{} + code; });
}

}  // namespace arcfast::search
