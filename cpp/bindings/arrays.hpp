// Grids from and to Python: any integer dtype, any strides, or nested lists.
#pragma once

#include "bindings/numpy.hpp"
#include "core/grid.hpp"

namespace arcfast {

inline bool is_readable(PyArrayObject* array) {
  return PyArray_ISBEHAVED_RO(array) && (PyArray_ISINTEGER(array) || PyArray_ISBOOL(array));
}

// Keeps a Python grid's memory alive. Making, and dropping, one needs the GIL; reading it does not.
// Rasters read from it may borrow that memory.
class GridView {
 public:
  // `name` is for error messages, and must outlive the view.
  GridView(py::handle given, const char* name) : name_(name) {
    PyArrayObject* array = as_array(given);
    if (PyArray_CheckExact(given.ptr()) && PyArray_NDIM(array) == 2 && is_readable(array)) {
      owner_ = py::reinterpret_borrow<py::object>(given);
      view(array, 0);
    } else {
      convert(given);
    }
  }
  // Grid `index` of a native-endian (N, H, W) array of integers, which the caller keeps alive.
  GridView(PyArrayObject* stack, npy_intp index, const char* name) : name_(name) {
    assert(PyArray_NDIM(stack) == 3 && is_readable(stack));
    view(stack, 1);
    cells_ += index * PyArray_STRIDE(stack, 0);
  }

  int dtype() const { return dtype_; }
  int height() const { return height_; }
  int width() const { return width_; }
  bool holds_bytes() const { return dtype_ == NPY_UINT8 || dtype_ == NPY_BOOL; }
  bool is_read_in_place() const { return holds_bytes() && contiguous(1); }

  void transpose() {
    std::swap(height_, width_);
    std::swap(row_step_, col_step_);
  }

  // Sets `grid` if every cell lies in 0-255, and says whether they do.
  bool read_bytes(Grid& grid) const {
    if (!is_read_in_place()) return copy_bytes(grid);
    grid = Grid::borrow(reinterpret_cast<const Cell*>(cells_), height_, width_);
    return true;
  }
  WideGrid wide() const {
    if (dtype_ != NPY_INT64 || !contiguous(8)) return widened();
    return WideGrid::borrow(reinterpret_cast<const std::int64_t*>(cells_), height_, width_);
  }
  // 1 for each cell that is not 0.
  Grid mask() const;
  // Refuses a cell above `highest`, or below 0; but -1 becomes kNone if `gaps` allows it.
  Grid within(int highest, bool gaps) const;
  void require_within(const WideGrid& values, int highest, bool gaps) const;

 private:
  void convert(py::handle given);
  bool read_lists(py::handle rows);
  void view(PyArrayObject* array, int axis) {
    const npy_intp *shape = PyArray_DIMS(array) + axis, *steps = PyArray_STRIDES(array) + axis;
    set_shape(shape[0], shape[1]);
    row_step_ = steps[0];
    col_step_ = steps[1];
    cells_ = PyArray_BYTES(array);
    dtype_ = PyArray_TYPE(array);
  }
  void set_shape(npy_intp height, npy_intp width) {
    if (height > kMaxSide || width > kMaxSide) refuse_shape(height, width);
    height_ = height;
    width_ = width;
  }
  [[noreturn]] void refuse_shape(npy_intp height, npy_intp width) const;

  bool contiguous(int cell_bytes) const {
    return (width_ < 2 || col_step_ == cell_bytes) &&
           (height_ < 2 || row_step_ == width_ * cell_bytes);
  }
  // Casts each cell to `Cast` and then to `To`. Returns the union of the cells' bits.
  template <class Cast, class To>
  std::uint64_t copy_into(Raster<To>& result) const;
  bool copy_bytes(Grid& grid) const;
  WideGrid widened() const;

  py::object owner_;
  WideGrid listed_;
  const char* name_ = nullptr;
  const char* cells_ = nullptr;
  npy_intp row_step_ = 0, col_step_ = 0;
  int height_ = 0, width_ = 0, dtype_ = NPY_UINT8;
};

// An aligned, native-endian array of integers or bools with that many axes.
py::object integer_array(py::handle given, int axes, const char* name);

// The slow path of `require_fits`.
void require_in_range(std::int64_t value, int dtype, const char* name);

// Refuses a value that the dtype cannot hold. Every integer dtype holds 0-127.
inline void require_fits(std::int64_t value, int dtype, const char* name) {
  if (value < 0 || value > (dtype == NPY_BOOL ? 1 : 127)) require_in_range(value, dtype, name);
}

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
std::vector<Grid> pictures_from(const py::iterable& grids, const char* name = "grid");

}  // namespace arcfast
