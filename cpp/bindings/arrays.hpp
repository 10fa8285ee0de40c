// Grids from and to Python: any integer dtype, any strides, or nested lists.
#pragma once

#include "bindings/numpy.hpp"
#include "core/grid.hpp"

namespace arcfast {

// Keeps a Python grid's memory alive. Making, and dropping, one needs the GIL; reading it does not.
// Rasters read from it may borrow that memory.
class GridView {
 public:
  GridView() = default;
  // `name` is for error messages, and must outlive the view.
  GridView(py::handle given, const char* name);
  // Grid `index` of a native-endian (N, H, W) array of integers, which the caller keeps alive.
  GridView(PyArrayObject* stack, npy_intp index, const char* name);

  int dtype() const { return dtype_; }
  int height() const { return height_; }
  int width() const { return width_; }
  bool holds_bytes() const { return dtype_ == NPY_UINT8 || dtype_ == NPY_BOOL; }

  // Sets `grid` if every cell lies in 0-255, and says whether they do.
  bool read_bytes(Grid& grid) const;
  WideGrid wide() const;
  // 1 for each cell that is not 0.
  Grid mask() const;
  // Refuses a cell above `highest`, or below 0; but -1 becomes kNone if `gaps` allows it.
  Grid within(int highest, bool gaps) const;

 private:
  bool read_lists(py::handle rows);
  void view(PyArrayObject* array, int first_axis);
  bool contiguous(int cell_bytes) const;
  template <class To>
  Raster<To> converted(auto convert) const;

  py::object owner_;
  WideGrid listed_;
  const char* name_ = nullptr;
  const char* cells_ = nullptr;
  npy_intp row_step_ = 0, col_step_ = 0;
  int height_ = 0, width_ = 0, dtype_ = NPY_UINT8;
};

// An aligned, native-endian array of integers or bools with that many axes.
py::object integer_array(py::handle given, int axes, const char* name);

// Refuses a value that the dtype cannot hold.
void require_fits(std::int64_t value, int dtype, const char* name);

// Writes the cells in another dtype, refusing a value that it cannot hold. Needs no GIL.
void store(const Grid& grid, int dtype, void* cells);
void store(const WideGrid& grid, int dtype, void* cells);

py::object array_from(Grid&& grid, int dtype = NPY_UINT8);
py::object array_from(WideGrid&& grid, int dtype);
// Both as int16, with -1 for kNone.
void store_layer(const Grid& grid, void* cells);
py::object layer_from(const Grid& grid);

// A copy of a grid of the colours 0-9.
Grid picture_from(py::handle given, const char* name = "grid");

}  // namespace arcfast
