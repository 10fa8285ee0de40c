// The model-free search, for Python.
#include "search/search.hpp"

#include <pybind11/stl.h>

#include <chrono>
#include <set>

#include "bindings/arrays.hpp"
#include "bindings/module.hpp"
#include "bindings/program_handle.hpp"
#include "programs/print.hpp"

namespace arcfast {
namespace {

using namespace py::literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

std::vector<search::Outputs> starts_from(const py::iterable& given) {
  std::vector<search::Outputs> starts;
  for (py::handle outputs : given) {
    search::Outputs& grids = starts.emplace_back();
    for (py::handle grid : outputs)
      grids.push_back(grid.is_none() ? std::nullopt
                                     : std::optional{picture_from(grid, "a start's output")});
  }
  return starts;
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

// A program that uses a start cannot be run, so Python gets only its source.
py::dict dict_from(search::Solution& solution) {
  py::list grids;
  for (auto& grid : solution.outputs)
    grids.append(grid ? array_from(*std::move(grid)) : py::none());
  return py::dict("program"_a = !solution.start ? py::cast(ProgramHandle{solution.program})
                                                : py::str(to_python(solution.program)),
                  "bits"_a = solution.bits, "probability"_a = solution.probability,
                  "work"_a = solution.found.work, "start"_a = solution.start, "grids"_a = grids);
}

std::map<std::string, float> features_of(const search::Evidence& evidence) {
  std::map<std::string, float> amounts;
  for (auto [weight, amount] : evidence.terms()) amounts[weight->name] += amount;
  return amounts;
}

py::dict trace_from(const search::Outcome& outcome) {
  const search::Trace& trace = outcome.trace;
  py::list answers, iterations;
  for (const search::Solution& solution : outcome.solutions) {
    answers.append(py::dict("features"_a = features_of(solution.evidence), "uses"_a = solution.uses,
                            "iteration"_a = solution.found.iteration,
                            "subjects"_a = solution.subjects));
  }
  for (const auto& [evidence, after, job, work] : trace.iterations)
    iterations.append(py::dict("features"_a = features_of(evidence), "after"_a = after,
                               "job"_a = job, "work"_a = work));
  // There are far too many to convert them all.
  const py::cpp_function subjects([all = trace.subjects](const std::set<int>& wanted) {
    py::list found;
    for (const auto& [iteration, hash, evidence, clues] : all)
      if (wanted.contains(iteration))
        found.append(py::dict("iteration"_a = iteration, "hash"_a = hash,
                              "features"_a = features_of(evidence), "clues"_a = clues));
    return found;
  });
  py::dict tries, calls;
  for (int i = 0; auto [count, passes] : trace.tries)
    tries[py::str(search::productions()[i++].name)] = py::make_tuple(count, passes);
  for (int i = 0; std::int64_t count : trace.calls) calls[operations()[i++].name] = count;
  return py::dict("answers"_a = answers, "iterations"_a = iterations, "tries"_a = tries,
                  "calls"_a = calls, "subjects"_a = subjects, "clues"_a = search::kClueNames,
                  "none"_a = features_of(trace.none_right));
}

py::dict run_search(const py::iterable& inputs, const py::iterable& outputs,
                    const py::iterable& tests, const py::iterable& starts, std::int64_t work,
                    double seconds, const std::set<std::string>& without, bool traced,
                    const std::optional<ProgramHandle>& first_step) {
  const auto with = [&](const char* name) { return !without.contains(name); };
  const search::Request request{
      pictures_from(inputs, "inputs"),
      pictures_from(outputs, "outputs"),
      pictures_from(tests, "tests"),
      starts_from(starts),
      std::max<std::int64_t>(work, 0),
      stopper(seconds),
      {with("canvases"), with("rules"), with("whole_grid"), with("drawings"), with("pairs"),
       with("patterns"), with("views"), with("chaining"), with("parts"), with("repetition"),
       with("edits")},
      traced && py::len(starts) == 0,
      first_step ? whole(*first_step) : nullptr};
  search::Outcome outcome = [&] {
    const py::gil_scoped_release others;
    return search::solve(request);
  }();

  py::list answers;
  for (search::Solution& solution : outcome.solutions) answers.append(dict_from(solution));
  py::dict found("answers"_a = answers, "sure"_a = outcome.sure, "cut_short"_a = outcome.cut_short,
                 "nodes"_a = outcome.nodes, "work"_a = outcome.work,
                 "components"_a = outcome.components);
  if (request.traced) found["trace"] = trace_from(outcome);
  return found;
}

}  // namespace

void bind_search(py::module_& module) {
  module.def("search", run_search, py::arg("inputs"), py::arg("outputs"), py::arg("tests"),
             py::arg("starts"), py::arg("work"), py::arg("seconds"), py::arg("without"),
             py::arg("traced") = false, py::arg("first_step") = py::none());
}

}  // namespace arcfast
