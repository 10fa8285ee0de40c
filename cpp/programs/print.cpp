#include "programs/print.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "ops/table/measure.hpp"

namespace arcfast {
namespace {

// A longer call gets a name of its own, so that two arguments still fit on a line of 100.
constexpr std::size_t kLongestInline = 44;

std::string join(const auto& items, auto print) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + print(item);
  return text;
}

std::string print_table(const Table& table) {
  const auto print_entry = [](auto entry) {
    return std::to_string(entry.first) + ": " + std::to_string(entry.second);
  };
  return '{' + join(table, print_entry) + '}';
}

std::string print_grid(const Grid& grid) {
  const auto print_cell = [](Cell cell) { return std::to_string(number_in(cell)); };
  std::vector<std::span<const Cell>> rows;
  for (int r = 0; r < grid.height(); ++r) rows.emplace_back(grid.row(r), grid.width());
  return '[' + join(rows, [&](auto row) { return '[' + join(row, print_cell) + ']'; }) + ']';
}

std::string print_literal(const Value& value, const Parameter& parameter) {
  if (const auto* number = std::get_if<std::int64_t>(&value))
    return parameter.type == Type::Choice ? '"' + std::string(parameter.choices[*number].name) + '"'
                                          : std::to_string(*number);
  if (const auto* table = std::get_if<Table>(&value)) return print_table(*table);
  if (const auto* grid = std::get_if<Grid>(&value)) return print_grid(*grid);
  return "None";
}

// What a step of this type is called, before its number.
const char* noun(Type type) {
  switch (type) {
    case Type::Layer:
      return "layer";
    case Type::Measure:
      return "values";
    case Type::Mask:
      return "cells";
    case Type::Objects:
      return "things";
    case Type::Color:
      return "color";
    case Type::Int:
      return "number";
    case Type::Function:
      return "rule";
    default:
      return "step";
  }
}

class Printer {
 public:
  std::vector<NamedStep> named;

  std::string print(const Program& program) {
    const std::string function = define("transform", "grid", program, "");
    const std::string names = join(imports_, [](const std::string& name) { return name; });
    return (names.empty() ? "" : "from arcfast.dsl import " + names + "\n\n\n") + function;
  }

 private:
  struct Text {
    std::string code;
    std::string infix = "";  // its outermost binary operator
    std::size_t infix_at = 0;
  };

  std::string new_name(Type type) { return noun(type) + std::to_string(++counts_[noun(type)]); }

  // A function that an operation is given is defined inside the one that uses it.
  std::string define(const std::string& name, const char* parameter, const Program& program,
                     const std::string& margin) {
    const auto steps = flatten(program);
    std::unordered_map<std::uint64_t, int> uses;
    for (const Expression* step : steps)
      for (const Program& argument : step->arguments) ++uses[argument->hash];

    auto outer_texts = std::exchange(texts_, {});
    const std::string indent = margin + "    ";
    std::string inner, body;
    for (const Expression* step : steps) {
      if (step->literal) {
        if (const Subprogram* function = subprogram_in(*step->literal)) {
          const std::string own = new_name(Type::Function);
          inner += define(own, "part", function->body, indent) + '\n';
          texts_[step->hash] = {own};
        }
        continue;
      }
      Text text = step->operation ? print_call(*step) : Text{step->start < 0 ? parameter : "start"};
      const bool shared_or_long = uses[step->hash] > 1 || text.code.size() > kLongestInline;
      if (step->operation && step != steps.back() && shared_or_long) {
        const std::string own = new_name(step->type);
        body += indent + own + " = " + text.code + '\n';
        text = {own};
        if (margin.empty()) named.push_back({own, Program(program, step)});
      }
      texts_[step->hash] = text;
    }
    body += indent + "return " + texts_[program->hash].code + '\n';
    texts_ = std::move(outer_texts);
    return margin + "def " + name + '(' + parameter + "):\n" + inner + body;
  }

  Text argument(const Expression& call, std::size_t i) {
    const Expression& given = *call.arguments[i];
    if (!given.literal || given.type == Type::Function) return texts_[given.hash];
    return {print_literal(*given.literal, call.operation->parameters[i])};
  }

  Text print_operator(const Expression& call) {
    const std::string sign = call.operation->infix;
    const auto operand = [&](std::size_t i) {
      const Text text = argument(call, i);
      const bool chained = i == 0 && text.infix == sign && sign == "&";
      return text.infix.empty() || chained ? text.code : '(' + text.code + ')';
    };
    if (call.arguments.size() == 2)
      return {operand(0) + ' ' + sign + ' ' + operand(1), sign, operand(0).size() + 1};
    // The one unary operator is `~`, and `~(a == b)` reads better as `a != b`.
    assert(sign == "~");
    Text inner = argument(call, 0);
    if (inner.infix != "==" && inner.infix != ">") return {sign + operand(0)};
    const std::string opposite = inner.infix == "==" ? "!=" : "<=";
    return {inner.code.replace(inner.infix_at, inner.infix.size(), opposite), opposite};
  }

  Text print_call(const Expression& call) {
    const Operation& operation = *call.operation;
    if (operation.infix) return print_operator(call);
    // Defaults at the end are left out.
    std::size_t count = call.arguments.size();
    while (count > 1 && call.arguments[count - 1]->literal &&
           call.arguments[count - 1]->literal == operation.parameters[count - 1].fallback)
      --count;
    imports_.insert(operation.name);
    std::string code = std::string(operation.name) + '(';
    for (std::size_t i = 0; i < count; ++i) code += (i ? ", " : "") + argument(call, i).code;
    return {code + ')'};
  }

  std::unordered_map<std::uint64_t, Text> texts_;
  std::map<std::string, int> counts_;
  std::set<std::string> imports_;
};

}  // namespace

std::string to_python(const Program& program) { return Printer().print(program); }

std::vector<NamedStep> named_steps(const Program& program) {
  Printer printer;
  printer.print(program);
  return printer.named;
}

}  // namespace arcfast
