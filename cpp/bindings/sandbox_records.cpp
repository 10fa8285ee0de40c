// Writes and reads the records of python/arcfast/sandbox/records.py, where they hold a grid. Every
// result passes through here, and in Python that would outlast a short program.
#include <chrono>
#include <cstdint>
#include <cstring>

#include "bindings/module.hpp"
#include "bindings/numpy.hpp"
#include "core/narrowing.hpp"

// This needs NumPy's other headers before it.
#include <numpy/arrayscalars.h>

namespace arcfast {
namespace {

struct [[gnu::packed]] Header {
  std::uint8_t kind, height, width;
  std::uint32_t bytes;
  std::uint64_t started, duration;  // in nanoseconds
};
static_assert(sizeof(Header) == 23);

constexpr std::uint8_t kGrid = 1;       // GRID in records.py
constexpr npy_intp kLongestSide = 128;  // MAX_SIDE in tasks/grids.py

bool is_side(npy_intp side) { return side > 0 && side <= kLongestSide; }

bool are_colors(const Cell* cells, std::size_t count) {
  Cell highest = 0;
  for (std::size_t i = 0; i < count; ++i) highest = std::max(highest, cells[i]);
  return highest < kColors;
}

// Both say whether every cell is a colour.
bool copy_array(PyArrayObject* array, Cell* out) {
  if (!PyArray_ISBEHAVED_RO(array) || !PyArray_ISINTEGER(array)) return false;
  const Strided cells{PyArray_BYTES(array),     PyArray_DIM(array, 0),
                      PyArray_DIM(array, 1),    PyArray_STRIDE(array, 0),
                      PyArray_STRIDE(array, 1), int(PyArray_ITEMSIZE(array)),
                      PyArray_ISSIGNED(array)};
  return narrow(cells, out) && are_colors(out, cells.height * cells.width);
}

bool copy_rows(PyObject* rows, npy_intp width, Cell* out) {
  for (npy_intp r = 0; r < PySequence_Fast_GET_SIZE(rows); ++r) {
    PyObject* row = PySequence_Fast_GET_ITEM(rows, r);
    if (!is_sequence(row) || PySequence_Fast_GET_SIZE(row) != width) return false;
    for (npy_intp c = 0; c < width; ++c) {
      PyObject* cell = PySequence_Fast_GET_ITEM(row, c);
      std::int64_t value;
      if (Py_IS_TYPE(cell, &PyLongArrType_Type))
        value = PyArrayScalar_VAL(cell, Long);
      else if (!read_small_int(cell, value))
        return false;
      if (value < 0 || value >= kColors) return false;
      *out++ = Cell(value);
    }
  }
  return true;
}

py::object grid_record(py::handle result, std::uint64_t started) {
  const auto clock = std::chrono::system_clock::now().time_since_epoch();
  const std::uint64_t now = std::chrono::nanoseconds(clock).count();
  PyObject* given = result.ptr();
  const bool is_array = PyArray_CheckExact(given) && PyArray_NDIM(as_array(result)) == 2;
  npy_intp height = 0, width = 0;
  if (is_array) {
    height = PyArray_DIM(as_array(result), 0);
    width = PyArray_DIM(as_array(result), 1);
  } else if (is_sequence(given) && (height = PySequence_Fast_GET_SIZE(given))) {
    PyObject* first = PySequence_Fast_GET_ITEM(given, 0);
    if (is_sequence(first)) width = PySequence_Fast_GET_SIZE(first);
  }
  if (!is_side(height) || !is_side(width)) return py::none();
  const Header header{kGrid,
                      static_cast<std::uint8_t>(height),
                      static_cast<std::uint8_t>(width),
                      static_cast<std::uint32_t>(height * width),
                      started,
                      now > started ? now - started : 0};
  py::object record = owned(PyBytes_FromStringAndSize(nullptr, sizeof header + header.bytes));
  auto* out = reinterpret_cast<Cell*>(PyBytes_AS_STRING(record.ptr()));
  std::memcpy(out, &header, sizeof header);
  out += sizeof header;
  const bool valid = is_array ? copy_array(as_array(result), out) : copy_rows(given, width, out);
  return valid ? record : py::none();
}

std::size_t read_grids(const py::bytes& data, std::size_t at, py::handle outcome_type,
                       py::list outcomes) {
  const std::string_view bytes = data;
  auto* type = reinterpret_cast<PyTypeObject*>(outcome_type.ptr());
  const py::str nothing_printed;
  Header header;
  while (at + sizeof header <= bytes.size()) {
    std::memcpy(&header, bytes.data() + at, sizeof header);
    const auto* cells = reinterpret_cast<const std::uint8_t*>(bytes.data() + at + sizeof header);
    const std::size_t count = header.bytes, end = at + sizeof header + count;
    if (header.kind != kGrid || end > bytes.size() || !is_side(header.height) ||
        !is_side(header.width) || count != std::size_t{header.height} * header.width ||
        !are_colors(cells, count))
      break;
    py::object grid = new_array({header.height, header.width}, NPY_UINT8);
    std::memcpy(data_of<char>(grid), cells, count);
    PyArray_CLEARFLAGS(as_array(grid), NPY_ARRAY_WRITEABLE);
    // The fields of an Outcome, a named tuple, in order.
    const py::object fields[] = {grid,
                                 py::none(),
                                 py::bool_(false),
                                 py::float_(header.duration / 1e9),
                                 py::float_(header.started / 1e9),
                                 py::bool_(false),
                                 nothing_printed};
    const py::object outcome = owned(type->tp_alloc(type, std::size(fields)));
    for (std::size_t i = 0; i < std::size(fields); ++i)
      PyTuple_SET_ITEM(outcome.ptr(), i, fields[i].inc_ref().ptr());
    outcomes.append(outcome);
    at = end;
  }
  return at;
}

}  // namespace

void bind_sandbox_records(py::module_& module) {
  module.def("grid_record", &grid_record,
             "The record for a valid grid in one of the usual forms, or else None.");
  module.def(
      "read_grids", &read_grids,
      "Appends an Outcome for each whole, valid grid record from `at`; gives where it stopped.");
}

}  // namespace arcfast
