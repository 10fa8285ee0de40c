// Values of each Type, from and to Python.
#pragma once

#include "bindings/arrays.hpp"
#include "ops/table/operation.hpp"

namespace arcfast {

inline bool is_raster(Type type) { return type <= Type::Mask; }
// Whether a cell may hold nothing, which Python sees as -1.
inline bool has_gaps(Type type) { return type == Type::Layer || type == Type::Measure; }

// For a Picture, Layer, Measure or Mask. The result may borrow from the view.
Grid raster_from(const GridView& view, Type type);
// For a Measure that may hold numbers beyond a byte. It too may borrow.
Value measure_from(const GridView& view);
// int16, unless a number needs int32.
int dtype_of_numbers(const Value& measure);
// For any other type. A colour is checked only for a parameter that is not `classic`.
Value scalar_from(py::handle given, const Parameter& parameter, bool classic);

// Grids, pictures and subgrids get `dtype`.
py::object python_from(Value&& value, Type type, int dtype = NPY_UINT8);
// A constant as a caller would write it for this parameter, so a choice is its name.
py::object python_constant(const Value& value, const Parameter& parameter);

}  // namespace arcfast
