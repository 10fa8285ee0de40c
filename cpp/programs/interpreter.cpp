#include "programs/interpreter.hpp"

#include <array>

#include "core/few.hpp"
#include "core/hash.hpp"

namespace arcfast {
namespace {

// The cache is emptied at this size, which keeps it near the processor.
constexpr std::size_t kMaxBytes = 1 << 20;
constexpr std::size_t kObjectBytesPerCell = 16;  // an estimate

Value attempt(const Operation& operation, const Value* const* arguments) {
  try {
    return operation.call(arguments);
  } catch (const std::invalid_argument&) {
    return Nothing{};
  }
}

}  // namespace

Interpreter::Interpreter(Grid input, Share share, int max_cells)
    : share_(share), max_cells_(max_cells), slots_(64) {
  input_.identity = hash_of(input);
  input_.value = std::move(input);
}

const Value& Interpreter::value(const Program& program) {
  if (bytes_ > kMaxBytes) {
    results_.clear();
    std::ranges::fill(slots_, Slot{});
    used_ = bytes_ = 0;
  }
  const bool direct = share_ == Share::Branches && program->operation;
  return (direct ? compute(*program, output_) : evaluate(program, output_)).value;
}

const Interpreter::Result& Interpreter::evaluate(const Program& program, Result& scratch) {
  if (!program->operation) return input_;
  if (share_ == Share::Branches && program.use_count() == 1) return compute(*program, scratch);
  if (const Result* known = slot(program->hash).result) return *known;
  const Result& result = compute(*program, scratch);
  return index(program->hash, &result == &scratch ? store(std::move(scratch)) : result);
}

const Interpreter::Result& Interpreter::compute(const Expression& call, Result& scratch) {
  std::array<const Value*, kMostParameters> arguments;
  Few<Result, kMostParameters> branches;
  std::uint64_t key = mix(4, reinterpret_cast<std::uintptr_t>(call.operation));
  for (std::size_t i = 0; const Program& argument : call.arguments) {
    if (argument->literal) {
      arguments.at(i++) = &*argument->literal, key = mix(key, argument->hash);
      continue;
    }
    const Result& given = argument->operation ? evaluate(argument, branches.add([] {
      Result unset;
      return unset;
    }))
                                              : input_;
    if (std::holds_alternative<Nothing>(given.value)) return failure_;
    arguments.at(i++) = &given.value, key = mix(key, given.identity);
  }
  if (share_ == Share::Branches) {
    // In place, since assigning a variant costs as much as a small operation.
    std::destroy_at(&scratch.value);
    new (&scratch.value) Value(execute(*call.operation, arguments.data()));
    return scratch;
  }
  if (const Result* known = slot(key).result) return *known;
  Value value = execute(*call.operation, arguments.data());
  const Grid* grid = std::get_if<Grid>(&value);
  const std::uint64_t identity = grid ? hash_of(*grid) : key;
  return index(key, store({std::move(value), identity}));
}

Value Interpreter::execute(const Operation& operation, const Value* const* arguments) const {
  Value value = attempt(operation, arguments);
  if (const Grid* grid = std::get_if<Grid>(&value); grid && grid->size() > max_cells_)
    value = Nothing{};
  return value;
}

const Interpreter::Result& Interpreter::store(Result&& result) {
  bytes_ += sizeof result;
  if (const Grid* grid = std::get_if<Grid>(&result.value)) bytes_ += grid->size();
  if (std::holds_alternative<Objects>(result.value))
    bytes_ += kObjectBytesPerCell * std::get<Grid>(input_.value).size();
  return results_.emplace_back(std::move(result));
}

const Interpreter::Result& Interpreter::index(std::uint64_t key, const Result& stored) {
  if (2 * ++used_ > slots_.size())
    for (const Slot& old : std::exchange(slots_, std::vector<Slot>(4 * slots_.size())))
      if (old.result) slot(old.key) = old;
  bytes_ += 4 * sizeof(Slot);
  slot(key) = {key, &stored};
  return stored;
}

Interpreter::Slot& Interpreter::slot(std::uint64_t key) {
  for (std::size_t i = key;; ++i) {
    Slot& found = slots_[i & (slots_.size() - 1)];
    if (!found.result || found.key == key) return found;
  }
}

}  // namespace arcfast
