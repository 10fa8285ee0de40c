#include <pybind11/pybind11.h>

#include "bindings/programs.hpp"

PYBIND11_MODULE(_core, module) {
  module.doc() = "The native core of arcfast.";
  arcfast::bind_programs(module);
}
