// Reads the grids in JSON text straight into arrays.
//
// Nearly all of a task file is grids, and Python's parser would make an object of every row.
// So the grids are lifted out here, and it parses only what is left.
#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "bindings/module.hpp"
#include "bindings/numpy.hpp"

namespace arcfast {
namespace {

// Python's parser asks a hook for the value of each of these, which is how the grids get back in.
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

// Reads the grid that starts at `at`, and gives the text after it; null if none does.
const char* read_grid(const char* at, int max_side, std::uint8_t* cells, py::object& grid) {
  if (*at != '[') return nullptr;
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
  grid = new_array({height, width}, NPY_UINT8);
  std::memcpy(data_of<std::uint8_t>(grid), cells, height * width);
  PyArray_CLEARFLAGS(as_array(grid), NPY_ARRAY_WRITEABLE);
  return at + 1;
}

// Likewise for a pair in its usual spelling, which on small grids is most of the parser's work.
const char* read_pair(const char* at, int max_side, std::uint8_t* cells, py::object& pair) {
  const auto after = [&](std::string_view word) {
    at = skip_space(at);
    if (std::strncmp(at, word.data(), word.size()) != 0) return false;
    at = skip_space(at + word.size());
    return true;
  };
  py::object input, output;
  if (!(after("{") && after("\"input\":") && (at = read_grid(at, max_side, cells, input)) &&
        after(",") && after("\"output\":") && (at = read_grid(at, max_side, cells, output)) &&
        after("}")))
    return nullptr;
  static PyObject* const kInput = PyUnicode_InternFromString("input");
  static PyObject* const kOutput = PyUnicode_InternFromString("output");
  pair = py::dict();
  pair[py::handle(kInput)] = input;
  pair[py::handle(kOutput)] = output;
  return at;
}

py::tuple lift_grids(const py::str& text, std::uint8_t max_side) {
  Py_ssize_t size;
  const char* at = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (!at) throw py::error_already_set();
  const char *const end = at + size, *copied = at;
  std::vector<std::uint8_t> cells(std::min<Py_ssize_t>(max_side * max_side, size) + max_side);
  std::string rest;
  py::list values;
  py::object value;
  while (at < end) {
    if (*at == '"') {
      at = skip_string(at, end);
    } else if (const char* after =
                   (*at == '{' ? read_pair : read_grid)(at, max_side, cells.data(), value)) {
      values.append(value);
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
  module.def(
      "lift_grids", lift_grids, py::arg("text"), py::arg("max_side"),
      "The JSON with NaN in place of each grid of digits, or plain pair of them, and the value of "
      "each of its constants in order: a read-only array, a dict, or a float for one that was "
      "there before.");
}

}  // namespace arcfast
