// One call of a table operation from Python: converts its arguments by type, and picks the
// operation's byte form or its wide one.
#pragma once

#include "bindings/fastcall.hpp"
#include "bindings/values.hpp"
#include "core/inplace_vector.hpp"

namespace arcfast {

struct Returned {
  Value value;
  int dtype;  // of the first grid among the arguments, which a resulting grid keeps
};

class Invocation {
 public:
  // Needs the GIL. A null slot takes its default, or is a grid that `run` will be given.
  Invocation(const Operation& operation, const Slots& slots) : operation_(operation) {
    assert(operation.parameters.size() <= kMostParameters);
    for (std::size_t i = 0; const Parameter& parameter : operation.parameters) {
      const py::handle given = slots[i];
      views_[i] = nullptr;
      scalars_[i] = parameter.fallback ? &*parameter.fallback : nullptr;
      if (given && is_raster(parameter.type))
        views_[i] = &held_views_.add([&] { return GridView(given, parameter.name); });
      else if (std::int64_t number; given && operation.wide && parameter.choices.empty() &&
                                    read_small_int(given.ptr(), number))
        scalars_[i] = new (numbers_ + i) Value(number);
      else if (given)
        scalars_[i] =
            &held_scalars_.add([&] { return scalar_from(given, parameter, operation.wide); });
      ++i;
    }
  }

  ~Invocation() {}  // the union below has none of its own

  Type result() const { return operation_.result; }

  // Needs no GIL. `first`, if given, stands for the first argument.
  [[gnu::always_inline]] Returned run(const GridView* first = nullptr) const {
    const auto& parameters = operation_.parameters;
    const auto view_at = [&](std::size_t i) { return i == 0 && first ? first : views_[i]; };
    int dtype = NPY_NOTYPE;
    bool wide = false;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Type type = parameters[i].type;
      if ((type == Type::Grid || type == Type::Picture) && view_at(i)) {
        if (dtype == NPY_NOTYPE) dtype = view_at(i)->dtype();
        wide |= operation_.wide && !view_at(i)->holds_bytes();
      } else if (type == Type::Color && operation_.wide) {
        const auto* color = std::get_if<std::int64_t>(scalars_[i]);
        if (color && !parameters[i].compared) require_fits(*color, dtype, parameters[i].name);
        wide |= color && !std::in_range<Cell>(*color);
      }
    }
    InplaceVector<Value, kMostParameters> rasters;
    const Value* arguments[kMostParameters];
    for (std::size_t i = 0; i < parameters.size(); ++i)
      arguments[i] = view_at(i)
                         ? &rasters.add([&] { return read(*view_at(i), parameters[i].type, wide); })
                         : scalars_[i];
    return {(wide ? operation_.wide : operation_.call)(arguments),
            dtype == NPY_NOTYPE ? NPY_UINT8 : dtype};
  }

 private:
  Value read(const GridView& view, Type type, bool wide) const {
    if (type == Type::Measure) return measure_from(view);
    // A classic operation takes any byte in a mask.
    if (!operation_.wide || (type == Type::Mask && !view.holds_bytes()))
      return raster_from(view, type);
    if (wide && type == Type::Grid) return view.wide();
    Grid grid;
    assert(view.holds_bytes());
    view.read_bytes(grid);
    return grid;
  }

  const Operation& operation_;
  InplaceVector<GridView, kMostParameters> held_views_;
  InplaceVector<Value, kMostParameters> held_scalars_;
  union {
    Value numbers_[kMostParameters];  // the commonest scalars, which need no destructor
  };
  const GridView* views_[kMostParameters];
  const Value* scalars_[kMostParameters];
};

}  // namespace arcfast
