// Runs and scores many native programs on many grids.
#include "bindings/batch.hpp"
#include "bindings/module.hpp"
#include "bindings/program_handle.hpp"
#include "core/fitness.hpp"
#include "programs/interpreter.hpp"

namespace arcfast {
namespace {

// A piece takes each of its programs through a few grids, while the tree is in the processor's
// cache. It has enough programs that they share branches, and that it outweighs starting a thread.
constexpr std::size_t kProgramsPerPiece = 512, kGridsPerPiece = 8;

std::vector<Program> trees_from(const py::iterable& programs) {
  std::vector<Program> trees;
  try {
    for (py::handle program : programs)
      trees.push_back(whole(program.cast<const ProgramHandle&>()));
  } catch (const py::cast_error&) {
    throw py::type_error("programs must be native Programs");
  }
  return trees;
}

// Calls `visit(program, grid, output or null)` for every pair, without the GIL.
void run_all(const std::vector<Program>& trees, const std::vector<Grid>& grids, int threads,
             auto visit) {
  const std::size_t program_pieces = (trees.size() + kProgramsPerPiece - 1) / kProgramsPerPiece;
  const std::size_t grid_pieces = (grids.size() + kGridsPerPiece - 1) / kGridsPerPiece;
  const auto run_piece = [&](std::size_t first_program, std::size_t first_grid) {
    std::deque<Interpreter> interpreters;
    for (std::size_t g = first_grid; g < std::min(grids.size(), first_grid + kGridsPerPiece); ++g)
      interpreters.emplace_back(grids[g], Interpreter::Share::Branches);
    const std::size_t end = std::min(trees.size(), first_program + kProgramsPerPiece);
    for (std::size_t p = first_program; p < end; ++p)
      for (std::size_t g = first_grid; Interpreter& interpreter : interpreters)
        visit(p, g++, interpreter.run(trees[p]));
  };
  const py::gil_scoped_release release;
  // With few programs, a thread takes more pieces at a time.
  const std::size_t grain =
      kProgramsPerPiece / std::clamp<std::size_t>(trees.size(), 1, kProgramsPerPiece);
  parallel_for(
      program_pieces * grid_pieces, grain, threads, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
          run_piece(i % program_pieces * kProgramsPerPiece, i / program_pieces * kGridsPerPiece);
      });
}

py::list run_programs(const py::iterable& programs, const py::iterable& given, py::handle threads) {
  const auto trees = trees_from(programs);
  const auto grids = pictures_from(given);
  std::vector<std::optional<Grid>> outputs(trees.size() * grids.size());
  run_all(trees, grids, threads_from(threads), [&](std::size_t p, std::size_t g, const Grid* out) {
    if (out) outputs[p * grids.size() + g] = *out;
  });
  py::list rows(trees.size());
  for (std::size_t p = 0; p < trees.size(); ++p) {
    py::list row(grids.size());
    for (std::size_t g = 0; g < grids.size(); ++g) {
      auto& output = outputs[p * grids.size() + g];
      row[g] = output ? array_from(*std::move(output)) : py::none();
    }
    rows[p] = row;
  }
  return rows;
}

// An example is an (input, output) pair, or a mapping with those keys, as in a task's file.
std::pair<py::object, py::object> sides_of(py::handle example, std::size_t index) {
  const auto named = [&](const std::string& problem) {
    return "example " + std::to_string(index) + ' ' + problem;
  };
  if (!PyTuple_Check(example.ptr()) && py::hasattr(example, "keys")) {
    for (const char* key : {"input", "output"})
      if (!example.contains(key) || example[key].is_none())
        throw std::invalid_argument(named("has no '" + std::string(key) + "'"));
    return {example["input"], example["output"]};
  }
  constexpr auto kExpected = "must be (input, output) or {'input': ..., 'output': ...}, not ";
  if (py::isinstance<py::str>(example) || !py::isinstance<py::iterable>(example))
    throw py::type_error(named(kExpected) + Py_TYPE(example.ptr())->tp_name);
  const py::tuple pair = py::reinterpret_borrow<py::object>(example);
  if (pair.size() != 2)
    throw std::invalid_argument(named(kExpected) + "of length " + std::to_string(pair.size()));
  return {pair[0], pair[1]};
}

py::object score_programs(const py::iterable& programs, const py::iterable& examples,
                          py::handle threads) {
  const auto trees = trees_from(programs);
  std::vector<Grid> inputs, targets;
  for (py::handle example : examples) {
    const auto [input, output] = sides_of(example, inputs.size());
    inputs.push_back(picture_from(input, "input"));
    targets.push_back(picture_from(output, "output"));
  }
  const std::vector<Scorer> scorers(targets.begin(), targets.end());
  py::object scores = new_array({std::ssize(trees), std::ssize(inputs)}, NPY_DOUBLE);
  double* const cells = data_of<double>(scores);
  run_all(trees, inputs, threads_from(threads), [&](std::size_t p, std::size_t g, const Grid* out) {
    cells[p * inputs.size() + g] = out ? scorers[g](*out).total() : 0;
  });
  return scores;
}

}  // namespace

void bind_program_batches(py::module_& module) {
  module.def("run_programs", run_programs, py::arg("programs"), py::arg("grids"),
             py::arg("threads") = py::none(),
             "outputs[program][grid]: a uint8 array, or None where the program fails.");
  module.def("score_programs", score_programs, py::arg("programs"), py::arg("examples"),
             py::arg("threads") = py::none(),
             "The (programs, examples) fitnesses, with 0 for a failure. An example is an (input, "
             "output) pair, or a dict with those keys.");
}

}  // namespace arcfast
