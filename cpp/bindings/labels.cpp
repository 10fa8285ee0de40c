// Connected components, for one grid and for many.
#include "bindings/batch.hpp"
#include "bindings/module.hpp"
#include "core/components.hpp"

namespace arcfast {
namespace {

constexpr std::size_t kCellsPerPiece = 100'000;  // about 100 microseconds of labelling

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
  batch.in_parallel(
      kCellsPerPiece, threads_from(slots[3]), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
          out[i] = batch.with(i, [&](const GridView& view) { return labeller(view, targets[i]); });
      });
  return py::make_tuple(labels, counts);
}

}  // namespace

void bind_labels(py::module_& module) {
  add_kernel(
      module, fastcall<label>, "label", "grid, connectivity=4, background=0",
      "(labels, count) of the one-colour components: int32, from 1 in reading order, and 0 on "
      "the background, which may be None.");
  add_kernel(
      module, fastcall<label_batch>, "label_batch",
      "grids, connectivity=4, background=0, threads=None",
      "(labels, counts) of many grids: labels are an array for an array, and a list for a list.");
}

}  // namespace arcfast
