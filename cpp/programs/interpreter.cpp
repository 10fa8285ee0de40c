#include "programs/interpreter.hpp"

#include <array>
#include <bit>

#include "core/hash.hpp"
#include "core/inplace_vector.hpp"

namespace arcfast {
namespace {

// The cache is emptied at this size, about that of a core's second-level cache.
constexpr std::size_t kMaxBytes = 1 << 20;
// Estimates the memory of a grid's objects: each cell has a Point, an owner and a share of the
// rest.
constexpr std::size_t kObjectBytesPerCell = 16;
// The table has a power of two of slots, and grows by this factor whenever it is half full.
constexpr std::size_t kFirstSlots = 64, kGrowth = 4;
// Differs from the seeds of the trees' hashes, in program.cpp, since both kinds of key share the
// table.
constexpr std::uint64_t kValuesSeed = 4;

Value call_or_nothing(const Operation& operation, const Value* const* arguments) {
  try {
    return operation.call(arguments);
  } catch (const std::invalid_argument&) {
    return Nothing{};
  }
}

}  // namespace

Interpreter::Interpreter(Grid input, Share share, int max_cells)
    : share_(share), max_cells_(max_cells), slots_(kFirstSlots) {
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
  assert(!program->literal && program->start < 0);
  if (!program->operation) return input_;
  if (share_ == Share::Branches && program.use_count() == 1) return compute(*program, scratch);
  if (const Result* known = slot(program->hash).result) return *known;
  const Result& result = compute(*program, scratch);
  return index(program->hash, &result == &scratch ? store(std::move(scratch)) : result);
}

const Interpreter::Result& Interpreter::compute(const Expression& call, Result& scratch) {
  std::array<const Value*, kMostParameters> arguments;
  InplaceVector<Result, kMostParameters> branches;
  const auto unset = [] {
    Result result;  // `Result{}` would clear all of its bytes first
    return result;
  };
  std::uint64_t key = mix(kValuesSeed, reinterpret_cast<std::uintptr_t>(call.operation));
  for (std::size_t i = 0; const Program& argument : call.arguments) {
    if (argument->literal) {
      arguments.at(i++) = &*argument->literal;
      key = mix(key, argument->hash);
      continue;
    }
    const Result& given = argument->operation ? evaluate(argument, branches.add(unset)) : input_;
    if (std::holds_alternative<Nothing>(given.value)) return failure_;
    arguments.at(i++) = &given.value;
    key = mix(key, given.identity);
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
  Value value = call_or_nothing(operation, arguments);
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
    for (const Slot& old : std::exchange(slots_, std::vector<Slot>(kGrowth * slots_.size())))
      if (old.result) slot(old.key) = old;
  bytes_ += kGrowth * sizeof(Slot);  // about the slots that there are for each result
  slot(key) = {key, &stored};
  return stored;
}

Interpreter::Slot& Interpreter::slot(std::uint64_t key) {
  assert(std::has_single_bit(slots_.size()) && used_ < slots_.size());
  for (std::size_t i = key;; ++i) {
    Slot& found = slots_[i & (slots_.size() - 1)];
    if (!found.result || found.key == key) return found;
  }
}

std::optional<Grid> InterpretedFunction::operator()(const Grid& grid) const {
  Interpreter interpreter(Grid::borrow(grid.begin(), grid.height(), grid.width()),
                          Interpreter::Share::Branches);
  const Grid* result = interpreter.run(body);
  return result ? std::optional{*result} : std::nullopt;
}

Program function_literal(Program body) {
  return literal(Type::Function, Function(std::make_shared<InterpretedFunction>(std::move(body))));
}

}  // namespace arcfast
