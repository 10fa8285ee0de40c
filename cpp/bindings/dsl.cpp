// A Python function for each row of the operation table, and a description of the table.
#include "bindings/invocation.hpp"
#include "bindings/mapping.hpp"
#include "bindings/module.hpp"
#include "bindings/objects.hpp"

namespace arcfast {
namespace {

// Each row needs an entry point that is compiled in advance. Raise this when the table outgrows it.
constexpr std::size_t kMostOperations = 192;
constexpr const char* kTypeNames[] = {"Grid",     "Picture", "Layer", "Measure",  "Mask",
                                      "Objects",  "Color",   "Int",   "Choice",   "Table",
                                      "Function", "Box",     "Pair",  "Centroid", "Pieces"};
static_assert(std::size(kTypeNames) == std::size_t(Type::Pieces) + 1);

struct Binding {
  const Operation& operation;
  Signature signature;
  PyObject* function;
};
std::vector<Binding> bindings;

[[gnu::noinline]] PyObject* call_row(std::size_t index, const RawCall& call) try {
  const auto& [operation, signature, function] = bindings[index];
  const Invocation invocation(operation, signature.bind(call));
  Returned outcome = invocation.run();
  return python_from(std::move(outcome.value), operation.result, outcome.dtype).release().ptr();
} catch (...) {
  raise_in_python();
  return nullptr;
}

// A function that knew its row through `self` would be a bound method, which does not pickle.
constexpr auto kEntryPoints = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array<FastFunction, sizeof...(Index)>{
      [](PyObject*, PyObject* const* values, Py_ssize_t positional, PyObject* keywords) {
        return call_row(Index, {values, positional, keywords});
      }...};
}(std::make_index_sequence<kMostOperations>{});

const Binding& binding_of(py::handle function) {
  const auto found = std::ranges::find(bindings, function.ptr(), &Binding::function);
  if (found == bindings.end() || !is_raster(found->operation.parameters[0].type))
    throw py::type_error("operation must be a function of arcfast.dsl that takes a grid first");
  return *found;
}

py::object apply_batch(const RawCall& call) {
  if (call.positional < 2) throw py::type_error("apply_batch() needs an operation and grids");
  const Binding& binding = binding_of(call.values[0]);
  Signature signature = binding.signature;
  signature.names.push_back("threads");
  if (call.positional > std::ssize(signature.names))
    throw py::type_error(signature.function + std::string("() was given too many arguments"));
  Slots slots = signature.bind({call.values + 1, call.positional - 1, call.keywords});
  const Batch batch(std::exchange(slots[0], nullptr), "grids");
  return map_operation(Invocation(binding.operation, slots), batch,
                       threads_from(slots[signature.names.size() - 1]));
}

// Returns the fields of arcfast.operations.Operation.
py::tuple bind_row(const Operation& row) {
  if (bindings.size() == kMostOperations || row.parameters.size() >= kMostParameters)
    throw std::length_error(row.name + std::string(" exceeds the limits of the bindings"));
  Signature signature{row.name, {}, 0};
  std::string text, docstring = row.description;
  py::list parameters;
  for (const Parameter& parameter : row.parameters) {
    signature.names.push_back(parameter.name);
    if (!parameter.fallback) signature.required = signature.names.size();
    text += (text.empty() ? "" : ", ") + std::string(parameter.name);
    py::object fallback = py::none();
    if (parameter.fallback) {
      fallback = py::repr(python_constant(*parameter.fallback, parameter));
      text += '=' + fallback.cast<std::string>();
    }
    py::list choices, meanings;
    if (!parameter.choices.empty())
      docstring += "\n\n" + std::string(parameter.name) + " is one of:";
    for (const Choice& choice : parameter.choices) {
      choices.append(choice.name);
      meanings.append(choice.description);
      docstring += "\n  \"" + std::string(choice.name) + "\": " + choice.description;
    }
    parameters.append(py::make_tuple(parameter.name, kTypeNames[int(parameter.type)], fallback,
                                     py::tuple(choices), py::tuple(meanings)));
  }
  const py::object function = make_function(kEntryPoints[bindings.size()], row.name, text,
                                            docstring.c_str(), "arcfast.dsl");
  bindings.push_back({row, std::move(signature), function.inc_ref().ptr()});
  return py::make_tuple(row.name, function, parameters, kTypeNames[int(row.result)], row.cost,
                        row.description, row.wide != nullptr);
}

}  // namespace

void bind_dsl(py::module_& module) {
  bind_objects(module);
  py::list table;
  for (const Operation& row : operations()) table.append(bind_row(row));
  module.attr("OPERATIONS") = py::tuple(table);
  add_kernel(
      module, fastcall<apply_batch>, "apply_batch",
      "operation, grids, /, *args, threads=None, **kwargs",
      "`operation(grid, *args, **kwargs)` for each grid. Grids that come from an (N, H, W) array "
      "are stacked; other results are listed.");
}

}  // namespace arcfast
