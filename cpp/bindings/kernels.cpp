// Fitness and labelling, for one grid and for many.
#include "bindings/batch.hpp"
#include "bindings/library.hpp"
#include "core/components.hpp"
#include "core/fitness.hpp"
#include "core/simd.hpp"

namespace arcfast {
namespace {

class Target {
 public:
  explicit Target(py::handle given, bool transpose = false) : view_(given, "target") {
    if (transpose) view_.transpose();
    if (view_.read_bytes(bytes_)) scorer_.emplace(bytes_);
  }

  FitnessParts score(const GridView& predicted) const {
    if (Grid bytes; scorer_ && predicted.read_bytes(bytes)) return (*scorer_)(bytes);
    return fitness_parts(predicted.wide(), view_.wide());
  }

  void score(const Batch& batch, std::size_t begin, std::size_t end, Scores scores) const {
    PyArrayObject* stack = batch.stack();
    if (!scorer_ || !stack || PyArray_DIM(stack, 1) != view_.height() ||
        PyArray_DIM(stack, 2) != view_.width())
      return score_each(batch, begin, end, scores);
    if (PyArray_TYPE(stack) == NPY_UINT8 && PyArray_IS_C_CONTIGUOUS(stack))
      return scorer_->score_stack(static_cast<Cell*>(PyArray_GETPTR1(stack, begin)), end - begin,
                                  scores.from(begin));
    if (batch.with(begin, [](const GridView& view) { return view.is_read_in_place(); }) &&
        bytes_.size() >= kLongGrid)
      return score_each(batch, begin, end, scores);
    // Other stacks become bytes a few grids at a time, which stay in the first-level cache.
    const std::size_t size = bytes_.size();
    const std::size_t most = std::min(end - begin, std::max<std::size_t>(kBytesAtOnce / size, 1));
    const auto cells = std::make_unique_for_overwrite<Cell[]>(most * size);
    for (std::size_t at = begin; at < end; at += most) {
      const std::size_t count = std::min(most, end - at);
      if (batch.copy_bytes(at, count, cells.get()))
        scorer_->score_stack(cells.get(), count, scores.from(at));
      else
        score_each(batch, at, at + count, scores);
    }
  }

 private:
  static constexpr int kLongGrid = 512;  // from here, a copy costs more than a call for each grid
  static constexpr std::size_t kBytesAtOnce = 16 * 900;

  void score_each(const Batch& batch, std::size_t begin, std::size_t end, Scores scores) const {
    for (std::size_t i = begin; i < end; ++i)
      scores.set(i, batch.with(i, [&](const GridView& view) { return score(view); }));
  }

  GridView view_;
  Grid bytes_;
  std::optional<Scorer> scorer_;
};

template <bool in_parts>
py::object fitness(const RawCall& call) {
  static const Signature signature{
      in_parts ? "fitness_parts" : "fitness", {"predicted", "target"}, 2};
  const Slots slots = signature.bind(call);
  const GridView predicted(slots[0], "predicted");
  const FitnessParts parts = Target(slots[1]).score(predicted);
  if (in_parts) return py::make_tuple(parts.dimension, parts.color, parts.pixel);
  return py::float_(parts.total());
}

template <bool in_parts>
py::object fitness_batch(const RawCall& call) {
  static const Signature signature{
      in_parts ? "fitness_parts_batch" : "fitness_batch", {"predictions", "target", "threads"}, 2};
  const Slots slots = signature.bind(call);
  Batch batch(slots[0], "predictions");
  // Transposing both sides changes no score.
  const Target target(slots[1], batch.transpose_if_by_columns());
  py::object scores =
      in_parts ? new_array({batch.size(), 3}, NPY_DOUBLE) : new_array({batch.size()}, NPY_DOUBLE);
  const Scores out{data_of<double>(scores), in_parts};
  batch.in_parallel(4'000'000, threads_from(slots[2]), [&](std::size_t begin, std::size_t end) {
    target.score(batch, begin, end, out);
  });
  return scores;
}

class Labeller {
 public:
  Labeller(py::handle connectivity, py::handle background) {
    const std::int64_t neighbors = connectivity ? integer_from(connectivity, "connectivity") : 4;
    if (neighbors != 4 && neighbors != 8)
      throw std::invalid_argument("connectivity must be 4 or 8");
    connectivity_ = neighbors;
    if (!background.is_none())
      background_ = background ? integer_from(background, "background") : 0;
  }

  int operator()(const GridView& view, int* labels) const {
    Grid bytes;
    if (!view.read_bytes(bytes))
      return label_components(view.wide(), connectivity_, background_, labels);
    std::optional<Cell> blank;
    if (background_ && std::in_range<Cell>(*background_)) blank = *background_;
    return label_components(bytes, connectivity_, blank, labels);
  }

 private:
  int connectivity_;
  std::optional<std::int64_t> background_;
};

py::object new_labels(const GridView& view) {
  return new_array({view.height(), view.width()}, NPY_INT32);
}

py::object label(const RawCall& call) {
  static const Signature signature{"label", {"grid", "connectivity", "background"}, 1};
  const Slots slots = signature.bind(call);
  const Labeller labeller(slots[1], slots[2]);
  const GridView view(slots[0], "grid");
  const py::object labels = new_labels(view);
  return py::make_tuple(labels, labeller(view, data_of<int>(labels)));
}

py::object label_batch(const RawCall& call) {
  static const Signature signature{
      "label_batch", {"grids", "connectivity", "background", "threads"}, 1};
  const Slots slots = signature.bind(call);
  const Labeller labeller(slots[1], slots[2]);
  const Batch batch(slots[0], "grids");
  PyArrayObject* stack = batch.stack();
  const py::object labels =
      stack ? owned(PyArray_SimpleNew(3, PyArray_DIMS(stack), NPY_INT32)) : py::list(batch.size());
  std::vector<int*> targets(batch.size());
  for (npy_intp i = 0; i < batch.size(); ++i) {
    if (!stack) PyList_SET_ITEM(labels.ptr(), i, batch.with(i, new_labels).release().ptr());
    targets[i] = stack ? static_cast<int*>(PyArray_GETPTR1(as_array(labels), i))
                       : data_of<int>(PyList_GET_ITEM(labels.ptr(), i));
  }
  const py::object counts = new_array({batch.size()}, NPY_INT64);
  auto* const out = data_of<std::int64_t>(counts);
  batch.in_parallel(100'000, threads_from(slots[3]), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      out[i] = batch.with(i, [&](const GridView& view) { return labeller(view, targets[i]); });
  });
  return py::make_tuple(labels, counts);
}

}  // namespace

void bind_kernels(py::module_& module) {
  const auto add = [&](FastFunction function, const char* name, const char* parameters,
                       const char* description) {
    module.attr(name) = make_function(function, name, parameters, description, "arcfast.kernels");
  };
  add(fastcall<fitness<false>>, "fitness", "predicted, target",
      "0.2 dimension + 0.3 colour + 0.5 pixel, from 0 to 1; exactly 1 for equal grids.");
  add(fastcall<fitness<true>>, "fitness_parts", "predicted, target",
      "The (dimension, colour, pixel) scores behind `fitness`.");
  add(fastcall<fitness_batch<false>>, "fitness_batch", "predictions, target, threads=None",
      "The (N,) fitnesses of an (N, H, W) array or of a list of grids.");
  add(fastcall<fitness_batch<true>>, "fitness_parts_batch", "predictions, target, threads=None",
      "The (N, 3) `fitness_parts` of an (N, H, W) array or of a list of grids.");
  add(fastcall<label>, "label", "grid, connectivity=4, background=0",
      "(labels, count) of the one-colour components: int32, from 1 in reading order, and 0 on "
      "the background, which may be None.");
  add(fastcall<label_batch>, "label_batch", "grids, connectivity=4, background=0, threads=None",
      "(labels, counts) of many grids: labels are an array for an array, and a list for a list.");
  module.attr("VECTOR_BYTES") = simd::vector_bytes;
  module.attr("MAX_SIDE") = kMaxSide;
}

}  // namespace arcfast
