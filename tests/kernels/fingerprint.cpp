// Prints a hash of each kernel's results on seeded grids, for scripts/check-portability to compare
// between compilers and processors.
#include <cstdio>
#include <random>

#include "core/augmenting.hpp"
#include "core/components.hpp"
#include "core/fitness.hpp"
#include "core/hash.hpp"
#include "core/narrowing.hpp"
#include "ops/classic/classic.hpp"

namespace arcfast::classic {

Section geometry_operations(), color_operations(), region_operations(), pattern_operations();

namespace {

std::mt19937 engine;
int below(int n) { return engine() % n; }

Point random_shape() { return {1 + below(40), 1 + below(below(2) ? 12 : 80)}; }

template <class T>
Raster<T> random_grid(Point shape) {
  auto grid = Raster<T>::unfilled(shape.row, shape.col);
  const int colors = 1 + below(11), lowest = below(2);
  for (T& cell : grid) cell = lowest + (below(3) ? 0 : below(colors));
  return grid;
}

template <class T>
std::uint64_t digest(const T& value) {
  if constexpr (requires { value.height(), value.begin(); }) {
    return hash_bytes(value.height(), value.begin(), value.size() * sizeof value[0]);
  } else if constexpr (std::is_same_v<T, Pieces>) {
    std::uint64_t hash = 0;
    for (const Piece& piece : value)
      hash = hash_bytes(mix(hash, piece.color), piece.pixels.data(),
                        piece.pixels.size() * sizeof(Point));
    return hash;
  } else if constexpr (std::is_same_v<T, Nothing> || std::is_same_v<T, Objects> ||
                       std::is_same_v<T, Table> || std::is_same_v<T, Function>) {
    return 0;
  } else {
    return hash_bytes(0, &value, sizeof value);
  }
}

template <class T>
std::uint64_t try_operation(const Operation& operation, Call call) {
  const Point shape = random_shape();
  std::vector<Value> values;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.type == Type::Grid)
      values.emplace_back(random_grid<T>(shape));
    else if (parameter.type == Type::Mask)
      values.emplace_back(random_grid<Cell>(shape));
    else
      values.emplace_back(Integer{parameter.type == Type::Int ? below(7) - 1 : below(4)});
  }
  std::vector<const Value*> arguments;
  for (const Value& value : values) arguments.push_back(&value);
  try {
    return std::visit([](const auto& result) { return digest(result); }, call(arguments.data()));
  } catch (const std::invalid_argument&) {
    return 1;
  }
}

template <class T>
std::uint64_t try_labels() {
  const auto grid = random_grid<T>(random_shape());
  Raster<int> labels(grid.height(), grid.width(), 0);
  const int count = label_components(grid, below(2) ? 4 : 8, T{0}, labels.begin());
  return mix(digest(labels), count);
}

std::uint64_t try_fitness() {
  const Point shape = random_shape();
  const Grid target = random_grid<Cell>(shape);
  return digest(fitness_parts(random_grid<Cell>(below(2) ? shape : random_shape()), target));
}

std::uint64_t try_augmenting() {
  const Grid grid = random_grid<Cell>(random_shape());
  const Grid palette = random_grid<Cell>({1, kLongestPalette});
  Grid frame(80, 80, 0);
  Augmenter()(grid, {below(8), palette.begin(), below(11)},
              {frame.begin(), {80, 80}, 99, frame.end()});
  return digest(frame);
}

std::uint64_t try_narrowing() {
  const WideGrid grid = random_grid<Wide>(random_shape());
  Grid bytes(grid.height(), grid.width(), 0);
  narrow({reinterpret_cast<const char*>(grid.begin()), grid.height(), grid.width(),
          8 * grid.width(), 8, 1 << below(4), true},
         bytes.begin());
  return digest(bytes);
}

void print(const std::string& name, auto attempt) {
  std::uint64_t hash = 0;
  for (int i = 0; i < 500; ++i) hash = mix(hash, attempt());
  std::printf("%s %016llx\n", name.c_str(), static_cast<unsigned long long>(hash));
}

}  // namespace
}  // namespace arcfast::classic

int main() {
  using namespace arcfast;
  using namespace arcfast::classic;
  print("fitness", try_fitness);
  print("augmenting", try_augmenting);
  print("narrowing", try_narrowing);
  print("label", try_labels<Cell>);
  print("label, int64", try_labels<Wide>);
  for (auto section :
       {geometry_operations, color_operations, region_operations, pattern_operations})
    for (const Operation& row : section()) {
      print(row.name, [&] { return try_operation<Cell>(row, row.call); });
      print(row.name + std::string(", int64"), [&] { return try_operation<Wide>(row, row.wide); });
    }
}
