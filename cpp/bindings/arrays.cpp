#include "bindings/arrays.hpp"

#include <span>

#include "core/narrowing.hpp"
#include "core/simd.hpp"
#include "ops/table/measure.hpp"

namespace arcfast {
namespace {

// Calls `visit` with a zero of the dtype's C type.
auto with_cell_type(int dtype, auto visit) {
  switch (dtype) {
    case NPY_BOOL:
    case NPY_UINT8:
      return visit(std::uint8_t{});
    case NPY_INT8:
      return visit(std::int8_t{});
    case NPY_UINT16:
      return visit(std::uint16_t{});
    case NPY_INT16:
      return visit(std::int16_t{});
    case NPY_UINT32:
      return visit(std::uint32_t{});
    case NPY_INT32:
      return visit(std::int32_t{});
    case NPY_ULONG:
    case NPY_ULONGLONG:
      return visit(std::uint64_t{});
    default:
      return visit(std::int64_t{});
  }
}

[[noreturn]] void refuse(const char* name, const std::string& problem) {
  throw std::invalid_argument(name + (' ' + problem));
}

template <class T>
void store_cells(const Raster<T>& grid, int dtype, void* cells) {
  const bool same = dtype == (sizeof(T) == 1 ? NPY_UINT8 : NPY_INT64);
  if (same) return void(std::copy(grid.begin(), grid.end(), static_cast<T*>(cells)));
  simd::widest([&]<class>() {
    T least = 0, greatest = 0;
    for (T cell : grid) {
      least = std::min(least, cell);
      greatest = std::max(greatest, cell);
    }
    require_fits(least, dtype, "the result");
    require_fits(greatest, dtype, "the result");
    with_cell_type(
        dtype, [&]<class To>(To) { std::copy(grid.begin(), grid.end(), static_cast<To*>(cells)); });
  });
}

// Handing the cells to NumPy costs less than having it allocate a copy.
template <class T>
py::object to_array(Raster<T>& grid, int dtype) {
  const bool same = dtype == (sizeof(T) == 1 ? NPY_UINT8 : NPY_INT64);
  T* cells = same ? grid.release() : nullptr;
  if (!cells) {
    py::object array = new_array({grid.height(), grid.width()}, dtype);
    store(grid, dtype, data_of<void>(array));
    return array;
  }
  py::object keeper = owned(PyCapsule_New(cells, nullptr, [](PyObject* capsule) {
    delete[] static_cast<T*>(PyCapsule_GetPointer(capsule, nullptr));
  }));
  py::object array = new_array({grid.height(), grid.width()}, dtype, cells);
  PyArray_SetBaseObject(as_array(array), keeper.release().ptr());
  return array;
}

}  // namespace

py::object integer_array(py::handle given, int axes, const char* name) {
  if (PyDict_Check(given.ptr()))
    throw py::type_error(name + std::string(" must be a grid, not a dict; an object from "
                                            "find_objects has one under 'subgrid'"));
  const bool ready = PyArray_Check(given.ptr()) && is_readable(as_array(given));
  py::object array =
      ready ? py::reinterpret_borrow<py::object>(given)
            : owned(PyArray_CheckFromAny(given.ptr(), nullptr, 0, 0,
                                         NPY_ARRAY_ALIGNED | NPY_ARRAY_NOTSWAPPED, nullptr));
  // An empty list becomes floats, but its fault is its shape.
  const bool empty_list = is_sequence(given.ptr()) && Py_SIZE(given.ptr()) == 0;
  if (!is_readable(as_array(array)) && !empty_list) {
    const auto what = PyArray_NDIM(as_array(array)) ? py::str(array.attr("dtype"))
                                                    : py::str(Py_TYPE(given.ptr())->tp_name);
    throw py::type_error(name +
                         (" must hold integers of at most 64 bits, not " + std::string(what)));
  }
  if (const int found = PyArray_NDIM(as_array(array)); found != axes)
    refuse(name, "must have " + std::to_string(axes) + " dimensions, not " + std::to_string(found));
  return array;
}

void GridView::convert(py::handle given) {
  if (is_sequence(given.ptr()) && read_lists(given)) return;
  owner_ = integer_array(given, 2, name_);
  view(as_array(owner_), 0);
}

void GridView::refuse_shape(npy_intp height, npy_intp width) const {
  refuse(name_, "is " + std::to_string(height) + "x" + std::to_string(width) +
                    ", and a side cannot exceed " + std::to_string(kMaxSide));
}

// Reads plain lists of plain ints, which NumPy is slow at; anything else is left to it.
bool GridView::read_lists(py::handle rows) {
  const Py_ssize_t height = Py_SIZE(rows.ptr());
  PyObject** const lines = PySequence_Fast_ITEMS(rows.ptr());
  if (height == 0 || !is_sequence(lines[0])) return false;
  const Py_ssize_t width = Py_SIZE(lines[0]);
  set_shape(height, width);
  listed_ = WideGrid::unfilled(height, width);
  std::int64_t* out = listed_.begin();
  for (Py_ssize_t r = 0; r < height; ++r) {
    if (!is_sequence(lines[r])) return false;
    if (Py_SIZE(lines[r]) != width) refuse(name_, "has rows of different lengths");
    for (PyObject* cell : std::span(PySequence_Fast_ITEMS(lines[r]), width)) {
      if (read_small_int(cell, *out++)) continue;
      if (!PyLong_CheckExact(cell)) return false;
      int overflow;
      out[-1] = PyLong_AsLongLongAndOverflow(cell, &overflow);
      if (overflow) refuse(name_, "holds a value beyond int64");
    }
  }
  cells_ = reinterpret_cast<const char*>(listed_.begin());
  dtype_ = NPY_INT64;
  col_step_ = sizeof(std::int64_t);
  row_step_ = width * col_step_;
  return true;
}

template <class Cast, class To>
std::uint64_t GridView::copy_into(Raster<To>& result) const {
  result = Raster<To>::unfilled(height_, width_);
  return with_cell_type(dtype_, [&]<class From>(From) {
    const bool flat = contiguous(sizeof(From));
    const int lines = flat ? 1 : height_, length = flat ? result.size() : width_;
    const npy_intp step = flat ? 1 : col_step_ / npy_intp{sizeof(From)};
    return simd::widest([=, this, cells = result.begin()]<class>() -> std::uint64_t {
      From bits = 0;
      for (int r = 0; r < lines; ++r) {
        const auto* __restrict in = reinterpret_cast<const From*>(cells_ + r * row_step_);
        To* __restrict out = cells + r * length;
        // Whole blocks, the last overlapping, since a loop's remainder costs more than its body.
        if (constexpr int kBlock = 32; step == 1 && length >= kBlock) {
          for (int next = 0; next < length; next += kBlock) {
            const int first = std::min(next, length - kBlock);
            for (int c = 0; c < kBlock; ++c) {
              bits |= in[first + c];
              out[first + c] = Cast(in[first + c]);
            }
          }
        } else {
#pragma GCC unroll 4
          for (int c = 0; c < length; ++c) {
            bits |= in[c * step];
            out[c] = Cast(in[c * step]);
          }
        }
      }
      return bits;
    });
  });
}

bool GridView::copy_bytes(Grid& grid) const {
  grid = Grid::unfilled(height_, width_);
  const int cell_bytes = with_cell_type(dtype_, [](auto zero) { return int(sizeof zero); });
  return narrow(
      {cells_, height_, width_, row_step_, col_step_, cell_bytes, PyTypeNum_ISSIGNED(dtype_)},
      grid.begin());
}

WideGrid GridView::widened() const {
  WideGrid grid;
  if (copy_into<std::int64_t>(grid) >> 63 && PyTypeNum_ISUNSIGNED(dtype_))
    refuse(name_, "holds a value beyond int64");
  return grid;
}

Grid GridView::mask() const {
  Grid grid;
  copy_into<bool>(grid);
  return grid;
}

void GridView::require_within(const WideGrid& values, int highest, bool gaps) const {
  for (std::int64_t value : values)
    if (value < -gaps || value > highest)
      refuse(name_, "holds " + std::to_string(value) + ", and must hold only 0-" +
                        std::to_string(highest) + (gaps ? " and -1" : ""));
}

Grid GridView::within(int highest, bool gaps) const {
  if (Grid grid; read_bytes(grid)) {
    Cell greatest = 0;
    for (Cell cell : grid) greatest = std::max(greatest, cell);
    if (greatest <= highest) return grid;
  }
  const WideGrid values = wide();
  require_within(values, highest, gaps);
  Grid grid = Grid::unfilled(height_, width_);
  std::copy(values.begin(), values.end(), grid.begin());
  return grid;
}

[[gnu::noinline]] void require_in_range(std::int64_t value, int dtype, const char* name) {
  with_cell_type(dtype, [&]<class T>(T) {
    if (dtype != NPY_BOOL && std::in_range<T>(value)) return;
    const std::string type = (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T));
    refuse(name, "needs the value " + std::to_string(value) + ", which a grid of " +
                     (dtype == NPY_BOOL ? "bool" : type) + " cannot hold");
  });
}

void store(const Grid& grid, int dtype, void* cells) { store_cells(grid, dtype, cells); }
void store(const WideGrid& grid, int dtype, void* cells) { store_cells(grid, dtype, cells); }

py::object array_from(Grid&& grid, int dtype) { return to_array(grid, dtype); }
py::object array_from(WideGrid&& grid, int dtype) { return to_array(grid, dtype); }

void store_layer(const Grid& grid, void* cells) {
  std::transform(grid.begin(), grid.end(), static_cast<std::int16_t*>(cells),
                 [](Cell cell) { return number_in(cell); });
}

py::object layer_from(const Grid& grid) {
  py::object array = new_array({grid.height(), grid.width()}, NPY_INT16);
  store_layer(grid, data_of<void>(array));
  return array;
}

Grid picture_from(py::handle given, const char* name) {
  const GridView view(given, name);
  const Grid borrowed = view.within(kColors - 1, false);
  return Grid(borrowed);
}

std::vector<Grid> pictures_from(const py::iterable& grids, const char* name) {
  std::vector<Grid> pictures;
  for (py::handle grid : grids) pictures.push_back(picture_from(grid, name));
  return pictures;
}

}  // namespace arcfast
