#include <pybind11/pybind11.h>

#include "bindings/json_grids.hpp"
#include "bindings/library.hpp"
#include "bindings/programs.hpp"
#include "bindings/sandbox.hpp"

PYBIND11_MODULE(_core, module) {
  module.doc() = "The native core of arcfast.";
  arcfast::import_numpy();
  arcfast::bind_dsl(module);
  arcfast::bind_kernels(module);
  arcfast::bind_augmenting(module);
  arcfast::bind_programs(module);
  arcfast::bind_search(module);
  arcfast::bind_breeding(module);
  arcfast::bind_sandbox(module);
  arcfast::bind_json_grids(module);
}
