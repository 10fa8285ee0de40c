// The native proposer and the behaviour embedding, for arcfast.solver.
#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "bindings/module.hpp"
#include "bindings/program_handle.hpp"
#include "programs/breeder.hpp"
#include "programs/embedding.hpp"

ARCFAST_CHECKED_CLASS(arcfast::Breeder);

namespace arcfast {
namespace {

// The type that each of the solver's roles favours. The other roles favour none.
Specialty specialty_of(const std::optional<std::string>& role) {
  if (role == "geometric") return Type::Int;
  if (role == "color") return Type::Color;
  if (role == "pattern") return Type::Layer;
  if (role == "object") return Type::Objects;
  return {};
}

std::optional<std::pair<ProgramHandle, int>> breed(Breeder& breeder,
                                                   const std::optional<ProgramHandle>& parent,
                                                   const std::vector<ProgramHandle>& donors,
                                                   int cross_percent, int edits,
                                                   const std::optional<std::string>& role, int size,
                                                   std::uint64_t seed) {
  Brood brood{
      parent ? parent->tree : nullptr, {}, cross_percent, edits, specialty_of(role), size, seed};
  for (const ProgramHandle& donor : donors) brood.donors.push_back(donor.tree);
  const py::gil_scoped_release release;
  const auto survivor = breeder.breed(brood);
  if (!survivor) return {};
  return {{{survivor->program}, survivor->donor}};
}

py::object embed_behaviours(const py::sequence& behaviours, npy_intp dimensions) {
  if (dimensions < 1) throw std::invalid_argument("dimensions must be at least 1");
  const npy_intp count = behaviours.size();
  py::object vectors = new_array({count, dimensions}, NPY_FLOAT);
  for (npy_intp i = 0; i < count; ++i) {
    std::vector<std::optional<Grid>> grids;
    for (py::handle grid : py::object(behaviours[i]))
      grids.push_back(grid.is_none() ? std::nullopt : std::optional(picture_from(grid)));
    embed_behaviour(grids, {data_of<float>(vectors) + i * dimensions, std::size_t(dimensions)});
  }
  return vectors;
}

}  // namespace

void bind_breeding(py::module_& module) {
  py::class_<Breeder> breeder(module, "Breeder",
                              "Breeds programs for one task, on one thread at a time.");
  breeder
      .def(py::init([](const py::iterable& inputs, const py::iterable& targets,
                       const py::iterable& tests, double dimension, double color, double pixel,
                       double bit_penalty) {
        return std::make_unique<Breeder>(pictures_from(inputs), pictures_from(targets),
                                         pictures_from(tests),
                                         Scoring{dimension, color, pixel, bit_penalty});
      }))
      .def("breed", breed);
  seal(breeder);
  module.def("embed_behaviours", embed_behaviours);
}

}  // namespace arcfast
