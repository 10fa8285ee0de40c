// Builds, runs, prints and pickles native programs for Python.
#include "bindings/programs.hpp"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <map>

namespace py = pybind11;

namespace arcfast {
namespace {

Grid grid_from(py::handle given) {
  const auto cells = py::array_t<Cell, py::array::c_style | py::array::forcecast>::ensure(
      py::array::ensure(given));
  if (!cells || cells.ndim() != 2) throw py::type_error("a grid must have two dimensions");
  Grid grid = Grid::unfilled(cells.shape(0), cells.shape(1));
  std::copy_n(cells.data(), grid.size(), grid.begin());
  return grid;
}

py::object array_from(const Grid& grid) {
  return py::array_t<Cell>({grid.height(), grid.width()}, grid.begin());
}

Value literal_from(py::handle given, const Parameter& parameter) {
  if (given.is_none()) return Nothing{};
  if (parameter.type == Type::Choice)
    return std::ranges::find(parameter.choices, given.cast<std::string>()) -
           parameter.choices.begin();
  if (parameter.type == Type::Table) return given.cast<Table>();
  if (parameter.type == Type::Int || parameter.type == Type::Color)
    return given.cast<std::int64_t>();
  return grid_from(given);
}

py::object python_from(const Value& value, const Parameter& parameter) {
  if (const auto* number = std::get_if<std::int64_t>(&value))
    return parameter.type == Type::Choice ? py::cast(parameter.choices[*number])
                                          : py::cast(*number);
  if (const auto* table = std::get_if<Table>(&value)) return py::cast(*table);
  if (const auto* grid = std::get_if<Grid>(&value)) return array_from(*grid);
  return py::none();
}

// One (name, arguments) for each call. An argument (i,) is call i's result, and (0,) the input.
py::list save(const ProgramHandle& program) {
  py::list calls;
  std::map<std::uint64_t, std::size_t> places{{input_grid()->hash, 0}};
  for (const Expression* step : flatten(program.tree)) {
    if (!step->operation) continue;
    py::list arguments;
    for (std::size_t i = 0; const Program& argument : step->arguments) {
      const Parameter& parameter = step->operation->parameters[i++];
      arguments.append(argument->literal ? python_from(*argument->literal, parameter)
                                         : py::make_tuple(places.at(argument->hash)));
    }
    calls.append(py::make_tuple(step->operation->name, arguments));
    places[step->hash] = calls.size();
  }
  return calls;
}

ProgramHandle load(const std::vector<std::pair<std::string, py::list>>& calls) {
  std::vector<Program> steps{input_grid()};
  for (const auto& [name, given] : calls) {
    const Operation& row = operation(name);
    std::vector<Program> arguments;
    for (const Parameter& parameter : row.parameters) {
      const py::object argument = given[arguments.size()];
      arguments.push_back(py::isinstance<py::tuple>(argument)
                              ? steps.at(argument[py::int_(0)].cast<std::size_t>())
                              : literal(parameter.type, literal_from(argument, parameter)));
    }
    steps.push_back(arcfast::apply(row, std::move(arguments)));
  }
  return {steps.back()};
}

}  // namespace

void bind_programs(py::module_& module) {
  py::class_<ProgramHandle>(module, "Program", "A native program. `Program()` is the identity.")
      .def(py::init([] { return ProgramHandle{input_grid()}; }))
      .def_property_readonly("source",
                             [](const ProgramHandle& self) { return to_python(self.tree); })
      .def_property_readonly("cost", [](const ProgramHandle& self) { return cost(self.tree); })
      .def("run",
           [](const ProgramHandle& self, py::handle grid) -> py::object {
             const Value result = run(self.tree, grid_from(grid));
             const auto* output = std::get_if<Grid>(&result);
             return output ? array_from(*output) : py::none();
           })
      .def("__hash__", [](const ProgramHandle& self) { return self.tree->hash >> 1; })
      .def(
          "__eq__",
          [](const ProgramHandle& a, const ProgramHandle& b) {
            return a.tree->hash == b.tree->hash;
          },
          py::is_operator())
      .def(py::pickle([](const ProgramHandle& self) { return py::make_tuple(save(self)); },
                      [](const py::tuple& state) {
                        return load(state[0].cast<std::vector<std::pair<std::string, py::list>>>());
                      }));
}

}  // namespace arcfast
