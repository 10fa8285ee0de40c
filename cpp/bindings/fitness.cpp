// Fitness, for one grid and for many.
#include "core/fitness.hpp"

#include "bindings/batch.hpp"
#include "bindings/module.hpp"

namespace arcfast {
namespace {

constexpr std::size_t kCellsPerPiece = 4'000'000;  // about 100 microseconds of scoring

// Scores in bytes where both grids allow it, and otherwise in int64.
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
    if (begin == end) return;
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
  static constexpr std::size_t kBytesAtOnce = 16 * 900;  // 16 grids of 30x30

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
  batch.in_parallel(
      kCellsPerPiece, threads_from(slots[2]),
      [&](std::size_t begin, std::size_t end) { target.score(batch, begin, end, out); });
  return scores;
}

}  // namespace

void bind_fitness(py::module_& module) {
  add_kernel(module, fastcall<fitness<false>>, "fitness", "predicted, target",
             "0.2 dimension + 0.3 colour + 0.5 pixel, from 0 to 1; exactly 1 for equal grids.");
  add_kernel(module, fastcall<fitness<true>>, "fitness_parts", "predicted, target",
             "The (dimension, colour, pixel) scores behind `fitness`.");
  add_kernel(module, fastcall<fitness_batch<false>>, "fitness_batch",
             "predictions, target, threads=None",
             "The (N,) fitnesses of an (N, H, W) array or of a list of grids.");
  add_kernel(module, fastcall<fitness_batch<true>>, "fitness_parts_batch",
             "predictions, target, threads=None",
             "The (N, 3) `fitness_parts` of an (N, H, W) array or of a list of grids.");
}

}  // namespace arcfast
