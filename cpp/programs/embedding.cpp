// Each (grid, row, column, colour) adds a signed step along a hashed axis. Equal cells add equal
// steps and the others cancel on average, so the cosine estimates the mean share of equal cells.
#include "programs/embedding.hpp"

#include <cmath>
#include <vector>

#include "core/hash.hpp"

namespace arcfast {

void embed_behaviour(std::span<const std::optional<Grid>> grids, std::span<float> vector) {
  assert(!vector.empty());
  constexpr double kGridLength = 65536;  // large enough that rounding a step hardly changes it
  std::vector<std::int64_t> sums(vector.size());  // whole numbers add the same everywhere
  const Grid failure(1, 1, kNone);
  for (std::uint64_t index = 0; index < grids.size(); ++index) {
    const Grid& grid = grids[index] && !grids[index]->empty() ? *grids[index] : failure;
    // A sum of n signed steps is about sqrt(n) steps long, so every grid weighs the same.
    const auto step = std::int64_t(kGridLength / std::sqrt(grid.size()));
    for (std::uint64_t r = 0; r < std::uint64_t(grid.height()); ++r) {
      const std::uint64_t row_hash = mix(mix(index, 0), r);
      for (int c = 0; c < grid.width(); ++c) {
        const std::uint64_t hash = mix(mix(row_hash, c << 8 | grid(int(r), c)), 0);
        const std::size_t axis = (hash >> 32) * sums.size() >> 32;
        const std::int64_t sign = std::int64_t(hash & 2) - 1;
        sums[axis] += sign * step;
      }
    }
  }
  std::int64_t square = 0;
  for (std::int64_t sum : sums) square += sum * sum;
  const double scale = square ? 1 / std::sqrt(double(square)) : 0;
  for (std::size_t i = 0; i < sums.size(); ++i) vector[i] = float(sums[i] * scale);
}

}  // namespace arcfast
