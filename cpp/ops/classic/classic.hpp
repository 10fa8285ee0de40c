// What the classic operations share. These are the NumPy-style helpers, such as `rotate` and
// `flood_fill`, that take any integers. Each is a template over its cells, Cell or Wide.
#pragma once

#include <string>

#include "core/copying.hpp"
#include "ops/table/declare.hpp"

namespace arcfast::classic {

using Wide = std::int64_t;
using Integer = std::int64_t;

template <auto function>
Value call_widest(const Value* const* arguments) {
  return simd::widest([&]<class>() { return call<function>(arguments); });
}

// A row of the operation table, from the two forms of one function.
template <auto narrow, auto wide>
Operation row(const char* name, std::vector<Parameter> parameters, Type result, float cost,
              const char* description, Usage search = {}) {
  return {name,
          call_widest<narrow>,
          std::move(parameters),
          result,
          cost,
          description,
          std::move(search),
          nullptr,
          call_widest<wide>};
}

inline Parameter any_grid(const char* name = "grid") { return {name, Type::Grid}; }
// A colour that is written into the result, so it must fit the grid's dtype.
inline Parameter painted(const char* name) { return {name, Type::Color}; }
// A colour that cells are only compared with, so any integer will do.
inline Parameter compared(const char* name) {
  return {.name = name, .type = Type::Color, .compared = true};
}
inline Parameter zero_by_default(Parameter parameter) {
  return defaulting(std::move(parameter), Integer{0});
}

[[noreturn, gnu::noinline]] inline void refuse(const char* subject, const char* problem) {
  throw std::invalid_argument(std::string(subject) + ' ' + problem);
}

// A count of cells or copies, capped where any grid made from it is too large already.
inline int extent(Integer count, const char* name) {
  if (count < 0) refuse(name, "cannot be negative");
  return std::min<Integer>(count, kMaxSide + 1);
}

template <class T>
Raster<T> shaped_like(const Raster<T>& grid) {
  return Raster<T>::unfilled(grid.height(), grid.width());
}

// A grid of the same shape, holding `cell_from` of the cells that `grid` and `others` have there.
template <class T>
Raster<T> cellwise(auto cell_from, const Raster<T>& grid, const auto&... others) {
  Raster<T> result = shaped_like(grid);
  [&](T* __restrict out, int size, const auto*... in) {
    for (int i = 0; i < size; ++i) out[i] = cell_from(in[i]...);
  }(result.begin(), grid.size(), grid.begin(), others.begin()...);
  return result;
}

// Copies a block of `size` rows and columns.
template <class T>
void copy_block(const Raster<T>& source, Point from, Point size, Raster<T>& target, Point to) {
  assert((source.contains(from) && source.contains(from + size - Point{1, 1})));
  assert((target.contains(to) && target.contains(to + size - Point{1, 1})));
  const T* in = source.row(from.row) + from.col;
  T* out = target.row(to.row) + to.col;
  const int in_width = source.width(), out_width = target.width();
  if (size.col == in_width && size.col == out_width)
    return copy_cells(in, size.row * size.col, out);
  for (int r = 0; r < size.row; ++r) copy_cells(in + r * in_width, size.col, out + r * out_width);
}

// From `begin` up to but not including `end`, both within the grid.
template <class T>
Raster<T> cut(const Raster<T>& grid, Point begin, Point end) {
  const Point size{std::max(end.row - begin.row, 0), std::max(end.col - begin.col, 0)};
  auto result = Raster<T>::unfilled(size.row, size.col);
  if (!result.empty()) copy_block(grid, begin, size, result, {});
  return result;
}

// The smallest on ties, and 0 if there is no nonzero cell.
Cell commonest_nonzero(const Grid& grid);
Wide commonest_nonzero(const WideGrid& grid);

// 0 if the grid has it, otherwise the commonest colour.
template <class T>
T background_of(const Raster<T>& grid, std::optional<T> given = {}) {
  if (given) return *given;
  return std::find(grid.begin(), grid.end(), 0) != grid.end() ? 0 : commonest_nonzero(grid);
}

}  // namespace arcfast::classic
