// What the sandbox needs from native code to start its workers and to inspect a program.
#include <opcode.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <string_view>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bindings/module.hpp"
#include "bindings/numpy.hpp"
#include "sandbox/confine.hpp"
#include "sandbox/forks.hpp"

namespace arcfast {
namespace {

// Adds the names in the code and in all that it defines, and the modules that they import.
void add_names(PyCodeObject* code, py::set& names, py::list& modules) {
  for (const py::handle name : py::handle(code->co_names)) names.add(name);
  const py::bytes instructions = owned(PyCode_GetCode(code));
  const std::string_view bytes = instructions;
  // An instruction is an opcode and one byte of argument; EXTENDED_ARG supplies higher bytes.
  std::size_t argument = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    const std::uint8_t opcode = bytes[at];
    argument = argument << 8 | static_cast<std::uint8_t>(bytes[at + 1]);
    if (opcode == IMPORT_NAME)
      modules.append(py::reinterpret_borrow<py::tuple>(code->co_names)[argument]);
    if (opcode == MATCH_CLASS) names.add("<pattern>");  // it reads attributes without naming them
    if (opcode != EXTENDED_ARG) argument = 0;
  }
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(code->co_consts); ++i)
    if (PyObject* constant = PyTuple_GET_ITEM(code->co_consts, i); PyCode_Check(constant))
      add_names(reinterpret_cast<PyCodeObject*>(constant), names, modules);
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

py::tuple names_in(py::handle code) {
  if (!PyCode_Check(code.ptr())) throw py::type_error("this needs a code object");
  py::set names;
  py::list modules;
  add_names(reinterpret_cast<PyCodeObject*>(code.ptr()), names, modules);
  return py::make_tuple(names, modules);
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
  module.def("linger", &linger, py::call_guard<py::gil_scoped_release>(),
             "Stays awake until the file can be read, for at most these microseconds.");
  module.def("release_free_memory", &release_free_memory, "Gives it back to the system.");
  module.def("names_in", &names_in,
             "The names that compiled code uses, and the modules that it imports.");
}

}  // namespace arcfast
