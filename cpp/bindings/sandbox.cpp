#include "bindings/sandbox.hpp"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

#include "sandbox/confine.hpp"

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

// os.fork also runs hooks for threads, logging and reseeding, which copy some 200 pages.
int fork_without_hooks() {
  const int child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
  return child;
}

}  // namespace

void bind_sandbox(py::module_& module) {
  module.def("confinement_obstacle", &confinement_obstacle,
             "Why `confine` cannot work on this system, or None.");
  module.def("confine", &confine, "Confines this process with seccomp, for good.");
  module.def("fork", &fork_without_hooks, "Like os.fork, for a process with one thread.");
  module.def("pack_colors", &pack_colors,
             "A byte for each cell, row by row; None if any is outside 0-9.");
}

}  // namespace arcfast
