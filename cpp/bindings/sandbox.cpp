#include "bindings/sandbox.hpp"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <cstdint>

#include "sandbox/confine.hpp"
#include "sandbox/forks.hpp"

namespace py = pybind11;

namespace arcfast {
namespace {

// Every result passes through here; NumPy's range check alone would outlast a short program.
py::object pack_colors(const py::array_t<std::int64_t>& grid) {
  const auto cells = grid.unchecked<2>();
  py::bytes packed(nullptr, cells.size());
  char* out = PyBytes_AS_STRING(packed.ptr());
  bool valid = true;
  for (py::ssize_t r = 0, height = cells.shape(0), width = cells.shape(1); r < height; ++r)
    for (py::ssize_t c = 0; c < width; ++c) {
      const auto value = static_cast<std::uint64_t>(cells(r, c));
      valid &= value <= 9;
      *out++ = static_cast<char>(value);
    }
  return valid ? py::object(packed) : py::none();
}

}  // namespace

void bind_sandbox(py::module_& module) {
  module.def("confinement_obstacle", &confinement_obstacle,
             "Why nothing can be confined on this system, or None.");
  module.def(
      "serve_forks",
      [](int channel, int caller, std::uint64_t memory, std::uint64_t stack,
         std::uint64_t cpu_seconds, int pipe_bytes) {
        return serve_forks(channel, caller, {memory, stack, cpu_seconds, pipe_bytes});
      },
      "Returns in each confined worker, with its socket and pipe; at last, None.");
  module.def("fix_addresses", &fix_addresses,
             "Sets whether this thread's new programs get fixed addresses; gives the old setting.");
  module.def("pack_colors", &pack_colors,
             "A byte for each cell, row by row; None if any is outside 0-9.");
  bind_sandbox_state(module);
}

}  // namespace arcfast
