#define ARCFAST_IMPORTS_NUMPY
#include "bindings/module.hpp"

#include "bindings/numpy.hpp"
#include "core/grid.hpp"
#include "core/simd.hpp"

PYBIND11_MODULE(_core, module) {
  if (PyArray_ImportNumPyAPI() < 0) throw pybind11::error_already_set();
  module.doc() = "The native core of arcfast.";
  module.attr("VECTOR_BYTES") = arcfast::simd::vector_bytes;
  module.attr("MAX_SIDE") = arcfast::kMaxSide;
  arcfast::bind_dsl(module);
  arcfast::bind_fitness(module);
  arcfast::bind_labels(module);
  arcfast::bind_augmenting(module);
  arcfast::bind_programs(module);
  arcfast::bind_program_batches(module);
  arcfast::bind_search(module);
  arcfast::bind_breeding(module);
  arcfast::bind_sandbox(module);
  arcfast::bind_sandbox_records(module);
  arcfast::bind_sandbox_state(module);
  arcfast::bind_json_grids(module);
}
