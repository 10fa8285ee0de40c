// Turns a plain C++ function into a row of the operation table.
#pragma once

#include <string>
#include <type_traits>

#include "ops/table/measure.hpp"
#include "ops/table/operation.hpp"

namespace arcfast {

// Lets an operation multiply an int argument by a grid's side without overflow.
inline constexpr std::int64_t kLargestInt = 1 << 20;
// An argument that is only compared or copied, so that it may be any number of a measure.
struct AnyInt {
  int value;
};

namespace detail {

[[noreturn]] inline void refuse_int(std::int64_t number) {
  const std::string limit = std::to_string(kLargestInt);
  throw std::invalid_argument("a number must be from -" + limit + " to " + limit + ", not " +
                              std::to_string(number));
}

// Checked here and not in the bindings, since a number can also come from another operation.
inline int int_of(const Value& value) {
  const auto number = std::get<std::int64_t>(value);
  if (number < -kLargestInt || number > kLargestInt) refuse_int(number);
  return int(number);
}

// A pattern is passed as a Measure, but its codes are small.
inline const Grid& bytes_of(const Value& value) {
  if (const auto* grid = std::get_if<Grid>(&value)) [[likely]]
    return *grid;
  throw std::invalid_argument("a pattern must hold only numbers below 255");
}

template <class T>
decltype(auto) unpack(const Value& value) {
  if constexpr (std::is_same_v<T, ObjectSet>)
    return *std::get<Objects>(value);
  else if constexpr (std::is_same_v<T, Measure>)
    return Measure(value);
  else if constexpr (std::is_same_v<T, Grid>)
    return bytes_of(value);
  else if constexpr (std::is_same_v<T, int>)
    return int_of(value);
  else if constexpr (std::is_same_v<T, AnyInt>)
    return AnyInt{int(std::get<std::int64_t>(value))};
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    return static_cast<T>(std::get<std::int64_t>(value));
  else if constexpr (requires(T optional) { optional.has_value(); })
    return std::holds_alternative<Nothing>(value) ? T{} : T{unpack<typename T::value_type>(value)};
  else
    return std::get<T>(value);
}

template <class T>
Value pack(T result) {
  if constexpr (std::is_integral_v<T>)
    return std::int64_t{result};
  else if constexpr (requires { result.has_value(); })
    return result ? pack(*std::move(result)) : Value{};
  else
    return result;
}

// The function is a template argument, so that the call is direct and can be inlined.
template <auto function, class Result, class... Arguments>
Value invoke(Result (*)(Arguments...), const Value* const* arguments) {
  static_assert(sizeof...(Arguments) <= kMostParameters);
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return pack(function(unpack<std::remove_cvref_t<Arguments>>(*arguments[I])...));
  }(std::index_sequence_for<Arguments...>{});
}

}  // namespace detail

// A row's `call`. The function takes a Grid for a picture, layer or mask, a Measure, an ObjectSet,
// a Cell for a colour, and an int or AnyInt. A choice arrives as its position: an enum, or a bool
// if there are two. An empty std::optional result is None.
template <auto function>
Value call(const Value* const* arguments) {
  return detail::invoke<function>(function, arguments);
}

// The search tries the numbers from `low` to `high`; a caller may give any.
inline Parameter integer(const char* name, int low, int high) {
  return {.name = name, .type = Type::Int, .low = low, .high = high};
}
// A number that is only compared with.
inline Parameter comparand(int low, int high) {
  return {.name = "n", .type = Type::Int, .low = low, .high = high, .compared = true};
}
// The choices are in the order of the function's enum.
inline Parameter choice(const char* name, std::vector<Choice> choices) {
  return {.name = name, .type = Type::Choice, .choices = std::move(choices)};
}
inline Parameter defaulting(Parameter parameter, Value fallback) {
  parameter.fallback = std::move(fallback);
  return parameter;
}

// A source file's rows of the table.
using Section = std::vector<Operation>;

}  // namespace arcfast
