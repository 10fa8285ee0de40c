// The class `Program`: builds, inspects, runs and pickles one native program.
#include <pybind11/stl.h>

#include <map>

#include "bindings/module.hpp"
#include "bindings/program_handle.hpp"
#include "bindings/values.hpp"
#include "programs/interpreter.hpp"
#include "programs/print.hpp"

namespace arcfast {
namespace {

// Trees are walked by recursion, and printed in time quadratic in their steps.
constexpr std::size_t kMaxSteps = 2000;

// Reading the trees from memory is what limits a batch's speed, so they share small constants.
Program shared_literal(Type type, Value value) {
  static std::map<std::pair<Type, std::int64_t>, Program> known;  // guarded by the GIL
  const auto* number = std::get_if<std::int64_t>(&value);
  if (!number || std::abs(*number) > 255) return literal(type, std::move(value));
  Program& constant = known[{type, *number}];
  if (!constant) constant = literal(type, std::move(value));
  return constant;
}

Program argument_from(py::handle given, const Parameter& parameter) {
  if (parameter.type == Type::Function) {
    if (!py::isinstance<ProgramHandle>(given))
      throw py::type_error(parameter.name + std::string(" must be a program"));
    return function_literal(whole(given.cast<const ProgramHandle&>()));
  }
  if (py::isinstance<ProgramHandle>(given)) {
    const Program& tree = given.cast<const ProgramHandle&>().tree;
    if (!accepts(parameter.type, tree->type))
      throw py::type_error(parameter.name + std::string(" cannot take what ") +
                           (tree->operation ? tree->operation->name : "grid") + " gives");
    return tree;
  }
  if (parameter.type == Type::Objects)
    throw py::type_error(parameter.name + std::string(" must be a program that gives Objects"));
  if (!is_raster(parameter.type))
    return shared_literal(parameter.type, scalar_from(given, parameter, false));
  const GridView view(given, parameter.name);
  const Grid borrowed = raster_from(view, parameter.type);
  return literal(parameter.type, borrowed);
}

ProgramHandle make_call(const std::string& name, const py::args& given, const py::kwargs& named) {
  const Operation& row = operation(name);
  std::vector<Program> arguments;
  std::size_t used = 0;
  for (const Parameter& parameter : row.parameters) {
    const std::size_t i = arguments.size();
    if (i < given.size() || named.contains(parameter.name)) {
      const py::object value = i < given.size() ? given[i] : py::object(named[parameter.name]);
      arguments.push_back(argument_from(value, parameter));
      ++used;
    } else if (parameter.fallback) {
      arguments.push_back(shared_literal(parameter.type, *parameter.fallback));
    } else {
      throw py::type_error(name + " needs " + parameter.name);
    }
  }
  if (used != given.size() + named.size())
    throw py::type_error(name + " was given an unknown, repeated or extra argument");
  Program tree = arcfast::apply(row, std::move(arguments));
  if (flatten(tree).size() > kMaxSteps)
    throw std::invalid_argument("a program cannot have more than " + std::to_string(kMaxSteps) +
                                " calls and constants");
  return {std::move(tree)};
}

py::tuple arguments_of(const ProgramHandle& program) {
  py::list arguments;
  for (const Program& argument : program.tree->arguments) {
    const Parameter& parameter = program.tree->operation->parameters[arguments.size()];
    arguments.append(argument->literal ? python_constant(*argument->literal, parameter)
                                       : py::cast(ProgramHandle{argument}));
  }
  return arguments;
}

py::dict run_steps(const ProgramHandle& program, py::handle grid) {
  Interpreter interpreter(picture_from(grid), Interpreter::Share::Values);
  py::dict values;
  for (const auto& [name, step] : named_steps(program.tree))
    values[py::str(name)] = python_from(Value(interpreter.value(step)), step->type);
  return values;
}

// For each NumPy operator, the operations that print as it, in the table's order.
std::map<std::string, std::vector<std::string>> operators() {
  std::map<std::string, std::vector<std::string>> names;
  for (const Operation& row : operations())
    if (row.infix) names[row.infix].push_back(row.name);
  return names;
}

// One (name, arguments) for each call. An argument (i,) is call i's result, and (0,) the input.
using Calls = std::vector<std::pair<std::string, std::vector<py::object>>>;

Calls save(const ProgramHandle& program) {
  Calls calls;
  std::map<std::uint64_t, std::size_t> places{{input_grid()->hash, 0}};
  for (const Expression* step : flatten(program.tree)) {
    if (!step->operation) continue;
    std::vector<py::object> arguments;
    for (const Program& argument : step->arguments) {
      const Parameter& parameter = step->operation->parameters[arguments.size()];
      arguments.push_back(argument->literal ? python_constant(*argument->literal, parameter)
                                            : py::make_tuple(places.at(argument->hash)));
    }
    calls.emplace_back(step->operation->name, std::move(arguments));
    places[step->hash] = calls.size();
  }
  return calls;
}

ProgramHandle load(const Calls& calls) {
  std::vector<Program> steps{input_grid()};
  for (const auto& [name, given] : calls) {
    const Operation& row = operation(name);
    std::vector<Program> arguments;
    for (const Parameter& parameter : row.parameters) {
      const py::object& argument = given.at(arguments.size());
      arguments.push_back(py::isinstance<py::tuple>(argument)
                              ? steps.at(argument[py::int_(0)].cast<std::size_t>())
                              : argument_from(argument, parameter));
    }
    steps.push_back(arcfast::apply(row, std::move(arguments)));
  }
  return {steps.back()};
}

}  // namespace

void bind_programs(py::module_& module) {
  using Self = const ProgramHandle&;
  py::class_<ProgramHandle> program(module, "Program",
                                    "A native program. `Program()` is the identity.");
  program.def(py::init([] { return ProgramHandle{input_grid()}; }))
      .def_static("call", make_call, "An operation applied to programs and constants.")
      .def_property_readonly("source", [](Self self) { return to_python(self.tree); })
      .def_property_readonly("cost", [](Self self) { return cost(self.tree); })
      .def_property_readonly(
          "operation",
          [](Self self) { return self.tree->operation ? self.tree->operation->name : nullptr; },
          "The name of the last operation, or None for the input grid.")
      .def_property_readonly("arguments", arguments_of,
                             "A program or a constant for each parameter of the last operation.")
      .def("steps", run_steps, py::arg("grid"),
           "The value of each step that `source` names, or None where it fails.")
      .def(
          "run",
          [](Self self, py::handle grid) {
            Interpreter interpreter(picture_from(grid), Interpreter::Share::Branches);
            const Grid* output = interpreter.run(whole(self));
            return output ? array_from(Grid(*output)) : py::none();
          },
          py::arg("grid"), "The output, or None where the printed program would give none.")
      .def("__repr__", [](Self self) { return "<Program\n" + to_python(self.tree) + ">"; })
      .def("__hash__", [](Self self) { return self.tree->hash >> 1; })
      .def(
          "__eq__", [](Self a, Self b) { return a.tree->hash == b.tree->hash; }, py::is_operator())
      .def(py::pickle([](Self self) { return std::tuple(save(self)); },
                      [](const std::tuple<Calls>& state) { return load(std::get<0>(state)); }));
  seal(program);
  module.attr("OPERATORS") = operators();
}

}  // namespace arcfast
