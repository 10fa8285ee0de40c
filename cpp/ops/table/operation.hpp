// The operation table. Bindings, searches, prompts, the stub and the docs all read it.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ops/table/grammar.hpp"
#include "ops/table/value.hpp"

namespace arcfast {

inline constexpr std::size_t kMostParameters = 8;

struct Choice {
  const char* name;
  float bits;  // what it adds to a program's description length: more for a less usual choice
  const char* description;
  Tag tag = Tag::Plain;
};

struct Parameter {
  const char* name;
  Type type;
  std::optional<Value> fallback = {};  // the default, where there is one
  int low = 0, high = 0;               // Int: the values worth searching, inclusive
  std::vector<Choice> choices = {};    // Choice: in the order of the function's enum
  bool compared = false;               // Color or Int: only compared with, so any will do
  float cell_bits = 1.5f;              // a grid: the cost of each cell where it is written out
};

// Arguments arrive in the parameters' order, with defaults filled in. A bad one throws
// std::invalid_argument; an operation that finds nothing to return gives Nothing.
using Call = Value (*)(const Value* const* arguments);

struct Operation {
  const char* name;
  Call call;
  std::vector<Parameter> parameters;
  Type result;
  float cost;  // bits of description length; 0 keeps it out of native programs
  const char* description;
  Usage search = {};
  const char* infix = nullptr;  // the NumPy operator that it prints as, if any
  Call wide = nullptr;          // a classic operation's form for WideGrid arguments
};

std::span<const Operation> operations();
// Throws std::invalid_argument for an unknown name.
const Operation& operation(std::string_view name);

}  // namespace arcfast
