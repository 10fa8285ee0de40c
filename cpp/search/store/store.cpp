#include "search/store/store.hpp"

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

// In the meter's units: keeping one sample's result, a whole node, and an exception.
constexpr int kKeepingWork = 60, kNodeWork = 100, kFailureWork = 3000;
// What only the memo holds is dropped this often, so that the memory stays warm and is used again.
constexpr std::int64_t kWorkBetweenSweeps = 20'000'000;

std::uint64_t hash_of_value(const Value& value) {
  if (const auto* grid = std::get_if<Grid>(&value)) return hash_of(*grid);
  if (const auto* number = std::get_if<std::int64_t>(&value)) return *number;
  if (const auto* wide = std::get_if<WideGrid>(&value))
    return hash_bytes(wide->width(), wide->begin(), sizeof(std::int64_t) * wide->size());
  std::uint64_t hash = 0;
  if (const auto* things = std::get_if<Objects>(&value))
    for (Member thing : **things)
      hash = mix(mix(hash, thing->pattern),
                 (thing->box.top * kMaxSide + thing->box.left) * 256 + thing.headings);
  return hash;
}

// The time that it takes to read a value, where a cell of a grid takes 1.
int bulk_of(const Value& value) {
  constexpr int kForAWideCell = 4, kForAnObject = 16, kForAnObjectCell = 3;
  if (const auto* grid = std::get_if<Grid>(&value)) return grid->size();
  if (const auto* wide = std::get_if<WideGrid>(&value)) return kForAWideCell * wide->size();
  int cells = 0;
  if (const auto* things = std::get_if<Objects>(&value))
    for (Member thing : **things)
      cells += kForAnObject + kForAnObjectCell * int(thing->cells.size());
  return cells;
}

// What a value holds outside the block of its Values.
std::int64_t bytes_beside(const Value& value) {
  constexpr int kAllocationBytes = 24;
  if (const auto* wide = std::get_if<WideGrid>(&value)) return sizeof(std::int64_t) * wide->size();
  const auto* things = std::get_if<Objects>(&value);
  if (!things) return 0;
  const auto& scene = (*things)->scene;
  const std::size_t scene_bytes =
      sizeof(Scene) + (sizeof(Cell) + sizeof(int)) * scene->grid.size() +
      sizeof(Point) * scene->cells.size() + sizeof(Object) * scene->objects.size();
  return 2 * kAllocationBytes + sizeof(ObjectSet) + sizeof(Member) * (*things)->members.capacity() +
         (scene.use_count() == 1 ? scene_bytes : 0);
}

int choice_called(const Parameter& parameter, std::string_view name) {
  const auto found = std::ranges::find_if(
      parameter.choices, [&](const Choice& choice) { return choice.name == name; });
  assert(found != parameter.choices.end());
  return int(found - parameter.choices.begin());
}

}  // namespace

Store::Store(std::vector<Grid> inputs, int examples, int largest_side, Meter& meter)
    : meter_(meter),
      examples_(examples),
      samples_(int(inputs.size())),
      largest_side_(largest_side),
      input_(given(std::move(inputs), input_grid())),
      calls_(operations().size()),
      next_sweep_(meter.spent() + kWorkBetweenSweeps) {}

Node Store::given(std::vector<Grid> grids, Program leaf, float bits) {
  assert(std::ssize(grids) == samples_);
  std::vector<Values::Sample> samples;
  for (Grid& grid : grids) {
    Values::Sample& sample = samples.emplace_back();
    sample.bulk = grid.size();
    sample.value = std::move(grid);
  }
  const std::uint64_t key = leaf->hash;
  return Node(new NodeData{.values = sealed(samples, 0),
                           .type = Type::Picture,
                           .leaf = std::move(leaf),
                           .key = key,
                           .own_cost = bits,
                           .cost = bits});
}

Node Store::constant(Type type, Value value) {
  Program leaf = literal(type, value);
  return constant(std::move(leaf), std::move(value));
}

Node Store::constant(Program leaf, Value value) {
  const Type type = leaf->type;
  const std::uint64_t key = leaf->hash;
  std::vector<Values::Sample> samples(1);
  samples[0].value = std::move(value);
  return Node(new NodeData{
      .values = sealed(samples, key), .type = type, .leaf = std::move(leaf), .key = key});
}

Node Store::constant(Type type, int number) {
  const auto [node, added] = constants_.insert(mix(mix(0, int(type)), number));
  if (added) node = constant(type, Value(std::int64_t{number}));
  return node;
}

Node Store::negation(const Node& mask) {
  const bool negated = mask && mask->operation == &"negate"_op;
  return negated ? mask->arguments[0] : make("negate"_op, {mask});
}

Node Store::make(const Operation& row, std::initializer_list<Argument> given,
                 const Screen& screen) {
  assert(given.size() <= row.parameters.size());
  std::array<Node, kMostParameters> arguments;
  for (std::size_t i = 0; i < row.parameters.size(); ++i) {
    const Parameter& parameter = row.parameters[i];
    if (i >= given.size())
      arguments[i] = constant(parameter.type, int(std::get<std::int64_t>(*parameter.fallback)));
    else if (const auto* node = std::get_if<Node>(given.begin() + i))
      arguments[i] = *node;
    else if (const auto* number = std::get_if<int>(given.begin() + i))
      arguments[i] = constant(parameter.type, *number);
    else
      arguments[i] =
          constant(Type::Choice, choice_called(parameter, std::get<const char*>(given.begin()[i])));
  }
  return apply(row, std::span(arguments).first(row.parameters.size()), screen);
}

Node Store::apply(const Operation& row, std::span<const Node> arguments, const Screen& screen) {
  assert(arguments.size() == row.parameters.size());
  const auto index = &row - operations().data();
  std::uint64_t call = mix(1, index), key = call;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i]) return nullptr;
    assert(accepts(row.parameters[i].type, arguments[i]->type));
    call = mix(call, arguments[i]->values->identity);
  }
  Shared<Values> values =
      screen ? compute(row, arguments, screen, call) : remembered(row, arguments, call);
  if (!values) return nullptr;

  meter_.spend(kNodeWork);
  auto* node = new NodeData{
      .values = std::move(values), .type = row.result, .operation = &row, .own_cost = row.cost};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const NodeData& argument = *(node->arguments[i] = arguments[i]);
    key = mix(key, argument.key);
    node->cost += argument.cost;
    if (argument.is_literal()) node->own_cost += literal_cost(argument.value(0), row.parameters[i]);
  }
  node->key = key;
  node->cost += node->own_cost;
  return Node(node);
}

void Store::forget_unused() {
  memo_.keep_if([](const Shared<Values>& values) { return values && values->owners > 1; });
  // A sweep reads the whole memo, so a large one is swept less often.
  constexpr int kWorkForAnEntry = 1000;
  next_sweep_ = meter_.spent() + kWorkBetweenSweeps + kWorkForAnEntry * memo_.size();
}

Shared<Values> Store::remembered(const Operation& row, std::span<const Node> arguments,
                                 std::uint64_t call) {
  if (const auto* known = memo_.find(call)) return *known;
  if (meter_.spent() > next_sweep_) forget_unused();
  return memo_.insert(call, compute(row, arguments, {}, call)).first;
}

Shared<Values> Store::compute(const Operation& row, std::span<const Node> arguments,
                              const Screen& screen, std::uint64_t call) {
  ++calls_[&row - operations().data()];
  // Neither an operation nor a screen makes a node, so one buffer serves every call.
  std::vector<Values::Sample>& samples = scratch_;
  samples.clear();
  for (int sample = 0; sample < samples_; ++sample) {
    std::array<const Value*, kMostParameters> inputs;
    int cells = 0;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Values::Sample& argument = (*arguments[i]->values)[sample];
      inputs[i] = &argument.value;
      cells += argument.bulk;
    }
    try {
      Value value = row.call(inputs.data());
      const int bulk = bulk_of(value);
      meter_.spend(kCallWork + std::int64_t(kCellWork * row.search.work * cells) + bulk / 8);
      if (!usable(value) || (screen && !screen(sample, value))) return nullptr;
      Values::Sample& kept = samples.emplace_back();
      kept.value = std::move(value);
      kept.bulk = bulk;
    } catch (const std::invalid_argument&) {
      meter_.spend(kFailureWork);
      return nullptr;
    }
  }
  int cells = 0;
  for (const Values::Sample& sample : samples) cells += sample.bulk;
  meter_.spend(kKeepingWork * samples_ + cells / 4);
  return sealed(samples, call);
}

Shared<Values> Store::sealed(std::span<Values::Sample> samples, std::uint64_t call) {
  Values* values = Values::make(samples, meter_);
  std::int64_t bytes = sizeof(NodeData);
  for (int i = 0; i < samples_; ++i)
    values->hash = mix(values->hash, hash_of_value((*values)[i].value));
  for (const Values::Sample& sample : values->samples) bytes += bytes_beside(sample.value);
  const Value& first = values->samples[0].value;
  const bool hashed_whole = !std::holds_alternative<Objects>(first) &&
                            !std::holds_alternative<Table>(first) &&
                            !std::holds_alternative<Function>(first);
  values->identity = hashed_whole ? values->hash : call;
  values->memory.add(bytes);
  return Shared<Values>(values);
}

bool Store::usable(const Value& value) const {
  if (const auto* grid = std::get_if<Grid>(&value))
    return !grid->empty() && std::max(grid->height(), grid->width()) <= largest_side_;
  return !std::holds_alternative<Nothing>(value);
}

}  // namespace arcfast::search
