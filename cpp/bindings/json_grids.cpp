// Nearly all of a task file is grids, and Python's parser would make an object of every row.
// So the grids are lifted out here, and it parses only what is left.
#include "bindings/json_grids.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "bindings/numpy.hpp"

namespace arcfast {
namespace {

constexpr std::string_view kConstants[] = {"NaN", "Infinity", "-Infinity"};

// The text ends with a zero byte, which matches nothing, so no loop needs another bound.
const char* skip_space(const char* at) {
  while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') ++at;
  return at;
}

const char* skip_string(const char* at, const char* end) {
  for (++at; at < end && *at != '"'; ++at) at += *at == '\\';
  return at < end ? at + 1 : end;
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }

// Reads "[1, 2]" onto `cell`, up to `last`. Gives the text after it, or null if it is no such row.
const char* read_row(const char* at, std::uint8_t*& cell, const std::uint8_t* last) {
  if (*at != '[') return nullptr;
  do {
    at = skip_space(at + 1);
    if (!is_digit(*at) || cell == last) return nullptr;
    *cell++ = *at++ - '0';
    if (*at != ',') at = skip_space(at);
  } while (*at == ',');
  return *at == ']' ? at + 1 : nullptr;
}

// Appends the grid that starts at the bracket `at`, and gives the text after it; null if none does.
const char* read_grid(const char* at, int max_side, std::uint8_t* cells, py::list& grids) {
  std::uint8_t* cell = cells;
  npy_intp height = 0, width = 0;
  do {
    if (height == max_side) return nullptr;
    at = read_row(skip_space(at + 1), cell, cell + max_side);
    if (!at) return nullptr;
    if (++height == 1) width = cell - cells;
    if (cell - cells != height * width) return nullptr;
    at = skip_space(at);
  } while (*at == ',');
  if (*at != ']') return nullptr;
  const py::object grid = new_array({height, width}, NPY_UINT8);
  std::memcpy(data_of<std::uint8_t>(grid), cells, height * width);
  PyArray_CLEARFLAGS(as_array(grid), NPY_ARRAY_WRITEABLE);
  grids.append(grid);
  return at + 1;
}

py::tuple lift_grids(const py::str& text, std::uint8_t max_side) {
  Py_ssize_t size;
  const char* at = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (!at) throw py::error_already_set();
  const char *const end = at + size, *copied = at;
  std::vector<std::uint8_t> cells(std::min<Py_ssize_t>(max_side * max_side, size) + max_side);
  std::string rest;
  py::list values;
  while (at < end) {
    if (*at == '"') {
      at = skip_string(at, end);
    } else if (const char* after =
                   *at == '[' ? read_grid(at, max_side, cells.data(), values) : nullptr) {
      rest.append(copied, at).append("NaN");
      copied = at = after;
    } else {
      const std::string_view ahead(at, end - at);
      const auto* word =
          std::ranges::find_if(kConstants, [&](auto w) { return ahead.starts_with(w); });
      if (word != std::end(kConstants)) values.append(py::float_(py::str(*word)));
      at += word != std::end(kConstants) ? word->size() : 1;
    }
  }
  return py::make_tuple(py::str(rest.append(copied, end)), values);
}

}  // namespace

void bind_json_grids(py::module_& module) {
  module.def("lift_grids", lift_grids, py::arg("text"), py::arg("max_side"),
             "The JSON with NaN in place of each grid of digits, and the value of each of its "
             "constants in order: a read-only array, or a float for one that was there before.");
}

}  // namespace arcfast
