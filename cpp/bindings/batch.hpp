// Many grids from Python, and a loop over them on every core.
#pragma once

#include "bindings/arrays.hpp"
#include "bindings/fastcall.hpp"
#include "core/narrowing.hpp"
#include "core/parallel.hpp"

namespace arcfast {

// An (N, H, W) array, or any iterable of grids.
class Batch {
 public:
  Batch(py::handle given, const char* name) : name_(name) {
    if (PyArray_Check(given.ptr()) && !PyArray_ISOBJECT(as_array(given))) {
      stack_ = integer_array(given, 3, name);
      // Another thread could reshape the caller's array while the GIL is released.
      stack_ = owned(PyArray_View(as_array(stack_), nullptr, &PyArray_Type));
      size_ = PyArray_DIM(stack(), 0);
      cells_ = PyArray_SIZE(stack());
      GridView(stack(), 0, name);  // checks the sides
      return;
    }
    const py::object grids = owned(PySequence_Tuple(given.ptr()));
    size_ = PyTuple_GET_SIZE(grids.ptr());
    views_.reserve(size_);
    for (std::size_t i = 0; i < size_; ++i) {
      const GridView& view = views_.emplace_back(PyTuple_GET_ITEM(grids.ptr(), i), name);
      cells_ += view.height() * view.width();
    }
  }

  npy_intp size() const { return size_; }
  // Null for a list.
  PyArrayObject* stack() const { return as_array(stack_); }

  // Transposes a stack whose columns lie closer in memory than its rows, and says whether it did.
  bool transpose_if_by_columns() {
    if (!stack_ || PyArray_DIM(stack(), 1) < 2 ||
        std::abs(PyArray_STRIDE(stack(), 1)) >= std::abs(PyArray_STRIDE(stack(), 2)))
      return false;
    stack_ = owned(PyArray_SwapAxes(stack(), 1, 2));
    return true;
  }

  // Calls `visit(view)` for one grid. Needs no GIL.
  auto with(std::size_t index, auto visit) const {
    assert(index < size_);
    return stack_ ? visit(GridView(stack(), index, name_)) : visit(views_[index]);
  }

  // Copies `count` grids of a stack, one after another, and says whether all their cells are bytes.
  bool copy_bytes(std::size_t first, std::size_t count, Cell* cells) const {
    assert(stack_ && first + count <= size_);
    const npy_intp *shape = PyArray_DIMS(stack()), *steps = PyArray_STRIDES(stack());
    Strided rows{PyArray_BYTES(stack()) + npy_intp(first) * steps[0],
                 shape[1],
                 shape[2],
                 steps[1],
                 steps[2],
                 int(PyArray_ITEMSIZE(stack())),
                 PyArray_ISSIGNED(stack())};
    // Where the rows of all the grids are evenly spaced, they are read as one grid.
    if (rows.row_step == rows.width * rows.col_step) rows.width *= std::exchange(rows.height, 1);
    if (rows.height == 1) rows.row_step = steps[0];
    if (steps[0] == rows.height * rows.row_step) rows.height *= std::exchange(count, 1);
    for (; count > 0; --count, rows.cells += steps[0], cells += rows.height * rows.width)
      if (!narrow(rows, cells)) return false;
    return true;
  }

  // Calls `work(begin, end)` over all the grids, without the GIL unless that would be over sooner
  // than the GIL can be passed on. `cells_per_piece` should take about 100 microseconds.
  void in_parallel(std::size_t cells_per_piece, int threads, auto work) const {
    const std::size_t load = cells_ + kCellsOfOverhead * size_;
    if (load < cells_per_piece / kGilHandoversPerPiece) return work(0, size_);
    const py::gil_scoped_release release;
    parallel_for(size_, cells_per_piece / (load / size_), threads, work);
  }

 private:
  // Passing the GIL on and taking it back takes about 3 microseconds.
  static constexpr std::size_t kGilHandoversPerPiece = 32;
  static constexpr std::size_t kCellsOfOverhead = 100;  // what a grid costs before its first cell

  const char* name_;
  py::object stack_;
  std::vector<GridView> views_;
  std::size_t size_ = 0, cells_ = 0;
};

// Says which grid of a batch an error is about.
[[noreturn]] inline void refuse_grid(std::size_t index, const std::invalid_argument& error) {
  throw std::invalid_argument("grid " + std::to_string(index) + ": " + error.what());
}

// 0, for every core, where the argument is None or left out.
inline int threads_from(py::handle given) {
  constexpr std::int64_t kMostThreads = 1024;
  if (!given || given.is_none()) return 0;
  const std::int64_t threads = integer_from(given, "threads");
  if (threads < 1) throw std::invalid_argument("threads must be at least 1, or None");
  return std::min<std::int64_t>(threads, kMostThreads);
}

}  // namespace arcfast
