#include "bindings/mapping.hpp"

#include "ops/table/measure.hpp"

namespace arcfast {
namespace {

constexpr std::size_t kCellsPerPiece = 200'000;  // about 100 microseconds of a typical operation

Returned run_on(const Invocation& invocation, const Batch& batch, std::size_t index) try {
  return batch.with(index, [&](const GridView& view) { return invocation.run(&view); });
} catch (const std::invalid_argument& error) {
  refuse_grid(index, error);
}

// Calls `visit` with the Grid or the WideGrid that `value` holds.
auto with_raster(const Value& value, auto visit) {
  if (const auto* grid = std::get_if<Grid>(&value)) return visit(*grid);
  if (const auto* grid = std::get_if<WideGrid>(&value)) return visit(*grid);
  throw std::invalid_argument("a result is None, so they cannot be stacked; pass list(grids)");
}

Point shape_of(const Value& value) {
  return with_raster(value, [](const auto& grid) { return Point{grid.height(), grid.width()}; });
}

WideGrid widened(Measure numbers) {
  auto result = WideGrid::unfilled(numbers.size().row, numbers.size().col);
  numbers.visit([&](const auto& cells) {
    std::ranges::transform(cells, result.begin(), [](auto cell) { return number_in(cell); });
  });
  return result;
}

py::object stacked(const Invocation& invocation, const Batch& batch, int threads) {
  const Type type = invocation.result();
  const Returned first =
      batch.size() ? run_on(invocation, batch, 0) : Returned{Grid(), PyArray_TYPE(batch.stack())};
  const Point shape = shape_of(first.value);
  const int dtype = has_gaps(type)       ? dtype_of_numbers(first.value)
                    : type == Type::Mask ? NPY_BOOL
                                         : first.dtype;
  py::object results = new_array({batch.size(), shape.row, shape.col}, dtype);
  batch.in_parallel(kCellsPerPiece, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Value value = run_on(invocation, batch, i).value;
      if (shape_of(value) != shape)
        throw std::invalid_argument(
            "the results differ in shape, so they cannot be stacked; pass list(grids)");
      void* cells = PyArray_GETPTR1(as_array(results), i);
      if (has_gaps(type) && dtype == NPY_INT16 && std::holds_alternative<Grid>(value))
        store_layer(std::get<Grid>(value), cells);
      else if (has_gaps(type))
        store(widened(Measure(value)), dtype, cells);
      else
        with_raster(value, [&](const auto& grid) { store(grid, dtype, cells); });
    }
  });
  return results;
}

py::object listed(const Invocation& invocation, const Batch& batch, int threads) {
  std::vector<Returned> results(batch.size());
  batch.in_parallel(kCellsPerPiece, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) results[i] = run_on(invocation, batch, i);
  });
  py::list list;
  for (auto& [value, dtype] : results)
    list.append(python_from(std::exchange(value, {}), invocation.result(), dtype));
  return list;
}

}  // namespace

py::object map_operation(const Invocation& invocation, const Batch& batch, int threads) {
  return (batch.stack() && is_raster(invocation.result()) ? stacked : listed)(invocation, batch,
                                                                              threads);
}

}  // namespace arcfast
