// The model-free search, for Python.
#include "search/search.hpp"

#include <pybind11/stl.h>

#include <chrono>
#include <set>

#include "bindings/arrays.hpp"
#include "bindings/programs.hpp"

namespace arcfast {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

std::vector<Grid> grids_from(const py::iterable& given, const char* name) {
  std::vector<Grid> grids;
  for (py::handle grid : given) grids.push_back(picture_from(grid, name));
  return grids;
}

// Stops at the deadline, and lets Python raise for a signal such as Ctrl-C.
std::function<bool()> stopper(double seconds) {
  constexpr Seconds kSignalInterval{0.05};
  return [seconds, start = Clock::now(), checked = Clock::now(), kSignalInterval]() mutable {
    const auto now = Clock::now();
    if (now - checked > kSignalInterval) {
      checked = now;
      const py::gil_scoped_acquire python;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
    return Seconds(now - start).count() >= seconds;
  };
}

py::dict run_search(const py::iterable& inputs, const py::iterable& outputs,
                    const py::iterable& tests, std::int64_t work, double seconds,
                    const std::set<std::string>& without) {
  const auto with = [&](const char* name) { return !without.contains(name); };
  const search::Request request{
      grids_from(inputs, "inputs"),
      grids_from(outputs, "outputs"),
      grids_from(tests, "tests"),
      work,
      stopper(seconds),
      {with("canvases"), with("rules"), with("whole_grid"), with("drawings"), with("pairs"),
       with("patterns"), with("views"), with("chaining")}};
  const search::Outcome outcome = [&] {
    const py::gil_scoped_release others;
    return search::solve(request);
  }();

  py::list programs, bits;
  for (const search::Answer& answer : outcome.answers)
    programs.append(ProgramHandle{answer.program}), bits.append(answer.bits);

  using namespace py::literals;
  return py::dict("programs"_a = programs, "bits"_a = bits, "sure"_a = outcome.sure,
                  "cut_short"_a = outcome.cut_short, "nodes"_a = outcome.nodes,
                  "work"_a = outcome.work);
}

}  // namespace

void bind_search(py::module_& module) {
  module.def("search", run_search, py::arg("inputs"), py::arg("outputs"), py::arg("tests"),
             py::arg("work"), py::arg("seconds"), py::arg("without"));
}

}  // namespace arcfast
