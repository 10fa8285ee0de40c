#include "programs/interpreter.hpp"

#include <array>

#include "core/hash.hpp"

namespace arcfast {
namespace {

// The cache is emptied at this size, which keeps it near the processor.
constexpr std::size_t kMaxBytes = 1 << 20;
constexpr std::size_t kMaxParameters = 8;
constexpr std::size_t kObjectBytesPerCell = 16;  // an estimate

}  // namespace

Interpreter::Interpreter(Grid input, int max_cells) : max_cells_(max_cells), slots_(64) {
  input_.identity = hash_of(input);
  input_.value = std::move(input);
}

const Grid* Interpreter::run(const Program& program) {
  if (bytes_ > kMaxBytes) {
    results_.clear();
    std::ranges::fill(slots_, Slot{});
    used_ = bytes_ = 0;
  }
  return std::get_if<Grid>(&evaluate(*program).value);
}

const Interpreter::Result& Interpreter::evaluate(const Expression& expression) {
  if (!expression.operation) return input_;
  if (const Result* known = slot(expression.hash).result) return *known;
  return remember(expression.hash, compute(expression));
}

const Interpreter::Result& Interpreter::compute(const Expression& call) {
  std::array<const Value*, kMaxParameters> arguments;
  std::uint64_t key = mix(4, call.operation - operations().data());
  for (std::size_t i = 0; const Program& argument : call.arguments) {
    const Result* given = argument->literal ? nullptr : &evaluate(*argument);
    if (given == &failure_) return failure_;
    arguments.at(i++) = given ? &given->value : &*argument->literal;
    key = mix(key, given ? given->identity : argument->hash);
  }
  if (const Result* known = slot(key).result) return *known;

  Value value;
  try {
    value = call.operation->call(arguments.data());
  } catch (const std::invalid_argument&) {
    return remember(key, failure_);
  }
  const Grid* grid = std::get_if<Grid>(&value);
  if (std::holds_alternative<Nothing>(value) || (grid && grid->size() > max_cells_))
    return remember(key, failure_);
  bytes_ += sizeof(Result) + (grid ? grid->size() : 0);
  if (std::holds_alternative<Objects>(value))
    bytes_ += kObjectBytesPerCell * std::get<Grid>(input_.value).size();
  const std::uint64_t identity = grid ? hash_of(*grid) : key;
  return remember(key, results_.emplace_back(Result{std::move(value), identity}));
}

Interpreter::Slot& Interpreter::slot(std::uint64_t key) {
  for (std::size_t i = key;; ++i) {
    Slot& found = slots_[i & (slots_.size() - 1)];
    if (!found.result || found.key == key) return found;
  }
}

const Interpreter::Result& Interpreter::remember(std::uint64_t key, const Result& result) {
  if (2 * ++used_ > slots_.size())
    for (const Slot& old : std::exchange(slots_, std::vector<Slot>(4 * slots_.size())))
      if (old.result) slot(old.key) = old;
  bytes_ += 4 * sizeof(Slot);
  slot(key) = {key, &result};
  return result;
}

}  // namespace arcfast
