#include "programs/program.hpp"

#include <cmath>

#include "core/hash.hpp"

namespace arcfast {
namespace {

// Each kind of node starts its hash from a different number.
enum Seed { kNumberSeed = 1, kTableSeed = 2, kCallSeed = 3, kStartSeed = 5, kFunctionSeed = 6 };

std::uint64_t hash_literal(const Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) return mix(kNumberSeed, *number);
  if (const auto* grid = std::get_if<Grid>(&value)) return hash_of(*grid);
  if (const Subprogram* function = subprogram_in(value))
    return mix(kFunctionSeed, function->body->hash);
  std::uint64_t hash = kTableSeed;
  if (const auto* table = std::get_if<Table>(&value))
    for (auto [key, entry] : *table) hash = mix(mix(hash, key), entry);
  return hash;
}

std::size_t position(const std::vector<const Expression*>& steps, const Expression& wanted) {
  return std::ranges::find(steps, wanted.hash, &Expression::hash) - steps.begin();
}

void visit(const Expression& expression, std::vector<const Expression*>& steps) {
  if (position(steps, expression) < steps.size()) return;
  for (const Program& argument : expression.arguments) visit(*argument, steps);
  steps.push_back(&expression);
}

}  // namespace

Program input_grid() {
  static const Program input = std::make_shared<Expression>(Expression{.type = Type::Picture});
  return input;
}

Program start_grid(int index) {
  assert(index >= 0);
  return std::make_shared<Expression>(
      Expression{.type = Type::Picture, .start = index, .hash = mix(kStartSeed, index)});
}

Program literal(Type type, Value value) {
  const std::uint64_t hash = mix(hash_literal(value), int(type));
  return std::make_shared<Expression>(
      Expression{.type = type, .literal = std::move(value), .hash = hash});
}

Program apply(const Operation& operation, std::vector<Program> arguments) {
  assert(arguments.size() == operation.parameters.size());
  assert(std::ranges::count(arguments, nullptr) == 0);
  std::uint64_t hash = mix(kCallSeed, &operation - operations().data());
  for (const Program& argument : arguments) hash = mix(hash, argument->hash);
  return std::make_shared<Expression>(Expression{.type = operation.result,
                                                 .operation = &operation,
                                                 .arguments = std::move(arguments),
                                                 .hash = hash});
}

Program with_starts(const Program& program, const std::function<Program(int)>& replacement) {
  const auto steps = flatten(program);
  if (std::ranges::none_of(steps, [](const Expression* step) { return step->start >= 0; }))
    return program;
  std::vector<Program> made;
  for (const Expression* step : steps) {
    std::vector<Program> arguments;
    for (const Program& argument : step->arguments)
      arguments.push_back(made[position(steps, *argument)]);
    made.push_back(step->operation    ? arcfast::apply(*step->operation, std::move(arguments))
                   : step->start >= 0 ? replacement(step->start)
                                      : Program(program, step));
    if (!made.back()) return nullptr;
  }
  return made.back();
}

bool accepts(Type wanted, Type given) {
  // Native programs only ever put colours in a Grid, so there it is a Picture too.
  const bool picture = given == Type::Grid || given == Type::Picture;
  if (wanted == Type::Grid || wanted == Type::Picture) return picture;
  if (wanted == Type::Layer) return picture || given == Type::Layer;
  if (wanted == Type::Measure) return picture || given == Type::Layer || given == Type::Measure;
  return wanted == given;
}

std::vector<const Expression*> flatten(const Program& program) {
  std::vector<const Expression*> steps;
  visit(*program, steps);
  return steps;
}

float number_cost(std::int64_t number) {
  // A number beyond any count stands for a shape, and picks one of the few that a task shows.
  constexpr float kShapeBits = 8;
  if (std::abs(number) > kMaxSide * kMaxSide) return kShapeBits;
  return 1 + std::log2(1.0f + std::abs(number));  // a sign, and the binary digits
}

float literal_cost(const Value& value, const Parameter& parameter) {
  if (const Subprogram* function = subprogram_in(value)) return cost(function->body);
  // An entry is a key and a value, each about as costly as a colour.
  if (const auto* table = std::get_if<Table>(&value)) return 2 * kColorBits * table->size();
  if (const auto* grid = std::get_if<Grid>(&value)) {
    // A grid pays for its size and for each cell. The dearer a parameter's filled cells, the
    // sparser its grids are expected to be, and so the less a blank says.
    constexpr float kSizeBits = 2, kBlankTimesFilledBits = 0.45f;
    const auto blank = std::count(grid->begin(), grid->end(), kNone);
    return kSizeBits + kBlankTimesFilledBits / parameter.cell_bits * blank +
           parameter.cell_bits * (grid->size() - blank);
  }
  const auto* number = std::get_if<std::int64_t>(&value);
  if (!number || value == parameter.fallback) return 0;
  if (parameter.type == Type::Choice) return parameter.choices[*number].bits;
  if (parameter.type == Type::Int) return number_cost(*number);
  return kColorBits;
}

float own_cost(const Expression& expression) {
  if (!expression.operation) return 0;
  float bits = expression.operation->cost;
  for (std::size_t i = 0; i < expression.arguments.size(); ++i)
    if (const auto& value = expression.arguments[i]->literal)
      bits += literal_cost(*value, expression.operation->parameters[i]);
  return bits;
}

float cost(const Program& program) {
  float bits = 0;
  for (const Expression* step : flatten(program)) bits += own_cost(*step);
  return bits;
}

}  // namespace arcfast
