#include "bindings/values.hpp"

#include <climits>

#include "bindings/fastcall.hpp"
#include "bindings/objects.hpp"
#include "bindings/program_handle.hpp"
#include "bindings/tuples.hpp"
#include "ops/table/measure.hpp"
#include "programs/interpreter.hpp"

namespace arcfast {
namespace {

std::int64_t integer_within(py::handle given, const char* name, std::int64_t low,
                            std::int64_t high) {
  const std::int64_t value = integer_from(given, name);
  if (value < low || value > high)
    throw std::invalid_argument(name + (" must be from " + std::to_string(low)) + " to " +
                                std::to_string(high) + ", not " + std::to_string(value));
  return value;
}

std::int64_t choice_from(py::handle given, const Parameter& parameter) {
  for (std::size_t i = 0; i < parameter.choices.size() && PyUnicode_Check(given.ptr()); ++i)
    if (PyUnicode_CompareWithASCIIString(given.ptr(), parameter.choices[i].name) == 0) return i;
  std::string message = parameter.name + std::string(" must be one of ");
  for (const Choice& choice : parameter.choices) message += '\'' + std::string(choice.name) + "', ";
  throw std::invalid_argument(message + "not " + std::string(py::repr(given)));
}

Table table_from(py::handle given, const char* name) {
  if (!PyDict_Check(given.ptr())) throw py::type_error(name + std::string(" must be a dict"));
  const std::string key = "a key of " + std::string(name),
                    value = "a value of " + std::string(name);
  Table table;
  for (py::handle item : owned(PyDict_Items(given.ptr())))
    table.emplace_back(
        integer_within(PyTuple_GET_ITEM(item.ptr(), 0), key.c_str(), 0, INT_MAX),
        integer_within(PyTuple_GET_ITEM(item.ptr(), 1), value.c_str(), 0, kNone - 1));
  return table;
}

// A batch may call it from any thread.
class PythonTransform final : public Transform {
 public:
  explicit PythonTransform(py::handle callable) : callable_(callable) {}

  std::optional<Grid> operator()(const Grid& grid) const override {
    const py::gil_scoped_acquire python;
    const py::object result = callable_(array_from(Grid(grid)));
    if (result.is_none()) return {};
    return picture_from(result, "what the function returns");
  }

 private:
  py::handle callable_;  // an argument of the call that this serves
};

Function function_from(py::handle given, const char* name) {
  if (py::isinstance<ProgramHandle>(given))
    return std::make_shared<InterpretedFunction>(whole(given.cast<const ProgramHandle&>()));
  if (!PyCallable_Check(given.ptr()))
    throw py::type_error(name + std::string(" must be a function from a grid to a grid"));
  return std::make_shared<PythonTransform>(given);
}

template <class T>
py::object subgrid(const Piece& object, int dtype) {
  Raster<T> cells(object.box.height(), object.box.width(), 0);
  for (Point p : object.pixels) cells[p - Point{object.box.top, object.box.left}] = object.color;
  return array_from(std::move(cells), dtype);
}

py::object dict_from(const Piece& object, int dtype) {
  static const py::handle color = PyUnicode_InternFromString("color"),
                          pixels = PyUnicode_InternFromString("pixels"),
                          bbox = PyUnicode_InternFromString("bbox"),
                          cells = PyUnicode_InternFromString("subgrid");
  py::list points(object.pixels.size());
  for (Py_ssize_t i = 0; Point p : object.pixels)
    PyList_SET_ITEM(points.ptr(), i++, tuple_from(p).release().ptr());
  py::dict entry;
  entry[color] = py::int_(object.color);
  entry[pixels] = points;
  entry[bbox] = tuple_from(object.box);
  entry[cells] =
      dtype == NPY_UINT8 ? subgrid<Cell>(object, dtype) : subgrid<std::int64_t>(object, dtype);
  return entry;
}

}  // namespace

Grid raster_from(const GridView& view, Type type) {
  assert(is_raster(type));
  if (type == Type::Mask) return view.mask();
  return view.within(type == Type::Measure ? kNone - 1 : kColors - 1, has_gaps(type));
}

Value measure_from(const GridView& view) {
  WideGrid numbers = view.wide();
  if (std::ranges::all_of(numbers, [](std::int64_t number) { return number < kNone; }))
    return raster_from(view, Type::Measure);
  view.require_within(numbers, INT_MAX, true);
  return numbers;
}

int dtype_of_numbers(const Value& measure) {
  return largest(Measure(measure)) > INT16_MAX ? NPY_INT32 : NPY_INT16;
}

Value scalar_from(py::handle given, const Parameter& parameter, bool classic) {
  assert(!is_raster(parameter.type));
  const char* name = parameter.name;
  if (given.is_none() && parameter.fallback && std::holds_alternative<Nothing>(*parameter.fallback))
    return Nothing{};
  switch (parameter.type) {
    case Type::Objects:
      return objects_from(given, name);
    case Type::Choice:
      return choice_from(given, parameter);
    case Type::Table:
      return table_from(given, name);
    case Type::Function:
      return function_from(given, name);
    default:
      if (classic) return integer_from(given, name);
      return parameter.type == Type::Color ? integer_within(given, name, 0, kColors - 1)
                                           : integer_within(given, name, INT_MIN, INT_MAX);
  }
}

py::object python_from(Value&& value, Type type, int dtype) {
  if (auto* grid = std::get_if<Grid>(&value)) {
    if (has_gaps(type)) return layer_from(*grid);
    return array_from(std::move(*grid), type == Type::Mask ? NPY_BOOL : dtype);
  }
  if (auto* grid = std::get_if<WideGrid>(&value)) {
    if (type == Type::Measure) dtype = dtype_of_numbers(value);
    return array_from(std::move(*grid), dtype);
  }
  if (const auto* number = std::get_if<std::int64_t>(&value)) return py::int_(*number);
  if (const auto* box = std::get_if<Box>(&value)) return tuple_from(*box);
  if (const auto* pair = std::get_if<Point>(&value)) return tuple_from(*pair);
  if (const auto* mean = std::get_if<Centroid>(&value))
    return py::make_tuple(mean->first, mean->second);
  if (auto* objects = std::get_if<Objects>(&value)) return python_from(std::move(*objects));
  if (const auto* objects = std::get_if<Pieces>(&value)) {
    py::list list;
    for (const Piece& object : *objects) list.append(dict_from(object, dtype));
    return list;
  }
  if (const auto* table = std::get_if<Table>(&value)) {
    py::dict entries;
    for (auto [key, entry] : *table) entries[py::int_(key)] = entry;
    return entries;
  }
  if (const Subprogram* function = subprogram_in(value))
    return py::cast(ProgramHandle{function->body});
  return py::none();
}

py::object python_constant(const Value& value, const Parameter& parameter) {
  if (parameter.type == Type::Choice)
    return py::str(parameter.choices[std::get<std::int64_t>(value)].name);
  return python_from(Value(value), parameter.type);
}

}  // namespace arcfast
