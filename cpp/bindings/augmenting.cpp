// Batches of grids turned, recoloured and padded.
#include "core/augmenting.hpp"

#include "bindings/batch.hpp"
#include "bindings/module.hpp"
#include "core/narrowing.hpp"

namespace arcfast {
namespace {

constexpr std::size_t kCellsPerPiece = 2'000'000;  // about 100 microseconds of writing
constexpr int kDefaultSide = 30;                   // the longest that an ARC grid has

std::string text_of(Point shape) {
  return std::to_string(shape.row) + 'x' + std::to_string(shape.col);
}

// One turn and one palette for each grid. Either may be None, for no change.
class Changes {
 public:
  Changes(py::handle turns, py::handle palettes, npy_intp count)
      : turns_(count), palettes_(kLongestPalette) {
    if (turns && !turns.is_none()) {
      const Strided given = rows_of(turns, 1, count, "turns");
      if (!narrow(given, turns_.data()) || (count && std::ranges::max(turns_) >= kTurns))
        throw std::invalid_argument("turns must be from 0 to 7");
    }
    if (palettes && !palettes.is_none()) {
      const Strided given = rows_of(palettes, 2, count, "palettes");
      if (given.width > kLongestPalette)
        throw std::invalid_argument("a palette can have at most 16 values");
      colors_ = given.width;
      palettes_.resize(count * colors_ + kLongestPalette);
      if (!narrow(given, palettes_.data()))
        throw std::invalid_argument("palettes must hold values from 0 to 255");
    }
  }

  Augmentation operator[](std::size_t index) const {
    return {turns_[index], palettes_.data() + index * colors_, colors_};
  }

 private:
  // Valid until the next call.
  Strided rows_of(py::handle given, int axes, npy_intp count, const char* name) {
    if (count == 0 && py::len(given) == 0) return {};
    held_ = integer_array(given, axes, name);
    PyArrayObject* array = as_array(held_);
    if (PyArray_DIM(array, 0) != count)
      throw std::invalid_argument("there are " + std::to_string(count) + " grids and " +
                                  std::to_string(PyArray_DIM(array, 0)) + ' ' + name);
    return {PyArray_BYTES(array),
            count,
            axes == 2 ? PyArray_DIM(array, 1) : 1,
            PyArray_STRIDE(array, 0),
            PyArray_STRIDE(array, axes - 1),
            int(PyArray_ITEMSIZE(array)),
            PyArray_ISSIGNED(array)};
  }

  py::object held_;
  std::vector<Cell> turns_, palettes_;
  int colors_ = 0;
};

// The memory for one result. `limit` is as in a Frame.
struct Destination {
  char* cells;
  Point shape;
  int dtype;
  const char* limit;
};

class Writer {
 public:
  explicit Writer(std::int64_t fill) : fill_(fill) {}

  void operator()(const GridView& view, const Augmentation& change, const Destination& to) {
    const Point shape = change.shape(view.height(), view.width());
    if (shape.row > to.shape.row || shape.col > to.shape.col)
      throw std::invalid_argument(text_of(shape) + " does not fit in " + text_of(to.shape));
    Grid bytes;
    if (!std::in_range<Cell>(fill_) || !view.read_bytes(bytes))
      return store(augmented(view.wide(), change, to.shape, fill_), to.dtype, to.cells);
    if (to.dtype == NPY_UINT8)
      return augment_(bytes, change,
                      {reinterpret_cast<Cell*>(to.cells), to.shape, Cell(fill_),
                       reinterpret_cast<const Cell*>(to.limit)});
    Grid result = Grid::unfilled(to.shape.row, to.shape.col);
    augment_(bytes, change, {result.begin(), to.shape, Cell(fill_), result.end()});
    store(result, to.dtype, to.cells);
  }

 private:
  Augmenter augment_;
  std::int64_t fill_;
};

// `destination(index, end)` places a grid of the piece that stops before `end`.
void write_all(const Batch& batch, const Changes& changes, std::int64_t fill, int threads,
               auto destination) {
  batch.in_parallel(kCellsPerPiece, threads, [&](std::size_t begin, std::size_t end) {
    Writer write(fill);
    std::size_t i = begin;
    try {
      for (; i < end; ++i)
        batch.with(i, [&](const GridView& view) { write(view, changes[i], destination(i, end)); });
    } catch (const std::invalid_argument& error) {
      refuse_grid(i, error);
    }
  });
}

py::object stacked(const Batch& batch, const Changes& changes, Point shape, int dtype,
                   std::int64_t fill, int threads) {
  py::object results = new_array({batch.size(), shape.row, shape.col}, dtype);
  char* const cells = data_of<char>(results);
  const std::size_t step = shape.row * shape.col * PyArray_ITEMSIZE(as_array(results));
  write_all(batch, changes, fill, threads, [=](std::size_t i, std::size_t end) {
    return Destination{cells + i * step, shape, dtype, cells + end * step};
  });
  return results;
}

py::object listed(const Batch& batch, const Changes& changes, int threads) {
  py::list results(batch.size());
  std::vector<Destination> places;
  places.reserve(batch.size());
  for (npy_intp i = 0; i < batch.size(); ++i)
    batch.with(i, [&](const GridView& view) {
      const Point shape = changes[i].shape(view.height(), view.width());
      py::object array = new_array({shape.row, shape.col}, view.dtype());
      char* const cells = data_of<char>(array);
      places.push_back({cells, shape, view.dtype(), cells + shape.row * shape.col});
      PyList_SET_ITEM(results.ptr(), i, array.release().ptr());
    });
  write_all(batch, changes, 0, threads, [&](std::size_t i, std::size_t) { return places[i]; });
  return results;
}

py::object augment_batch(const RawCall& call) {
  static const Signature signature{"augment_batch", {"stack", "turns", "palettes", "threads"}, 1};
  const Slots slots = signature.bind(call);
  const Batch batch(slots[0], "stack");
  const Changes changes(slots[1], slots[2], batch.size());
  const int threads = threads_from(slots[3]);
  PyArrayObject* stack = batch.stack();
  if (!stack) return listed(batch, changes, threads);
  const Point given{int(PyArray_DIM(stack, 1)), int(PyArray_DIM(stack, 2))};
  const Point shape = batch.size() ? changes[0].shape(given.row, given.col) : given;
  for (npy_intp i = 0; given.row != given.col && i < batch.size(); ++i)
    if (changes[i].shape(given.row, given.col) != shape)
      throw std::invalid_argument(
          "the results differ in shape, so they cannot be stacked; pass list(stack)");
  return stacked(batch, changes, shape, PyArray_TYPE(stack), 0, threads);
}

int side_from(py::handle given, const char* name) {
  const std::int64_t side = given ? integer_from(given, name) : kDefaultSide;
  if (side < 0 || side > kMaxSide)
    throw std::invalid_argument(name + (" must be from 0 to " + std::to_string(kMaxSide)));
  return side;
}

py::object pad_batch(const RawCall& call) {
  static const Signature signature{
      "pad_batch", {"grids", "height", "width", "fill", "turns", "palettes", "threads"}, 1};
  const Slots slots = signature.bind(call);
  const Batch batch(slots[0], "grids");
  const Point shape{side_from(slots[1], "height"), side_from(slots[2], "width")};
  const std::int64_t fill = slots[3] ? integer_from(slots[3], "fill") : kColors;
  return stacked(batch, Changes(slots[4], slots[5], batch.size()), shape,
                 std::in_range<Cell>(fill) ? NPY_UINT8 : NPY_INT64, fill, threads_from(slots[6]));
}

}  // namespace

void bind_augmenting(py::module_& module) {
  add_kernel(module, fastcall<augment_batch>, "augment_batch",
             "stack, turns=None, palettes=None, threads=None",
             "Each grid under its own turn, 0-7 in the order of `dsl.turn`, and with each colour c "
             "changed to its palette[c]. Values beyond the palette, such as padding, stay.");
  add_kernel(
      module, fastcall<pad_batch>, "pad_batch",
      "grids, height=30, width=30, fill=10, turns=None, palettes=None, threads=None",
      "One (N, height, width) array with each grid in its top-left corner, after `augment_batch` "
      "if turns or palettes are given. It is uint8, or int64 if `fill` is not a byte.");
}

}  // namespace arcfast
