#include "search/workspace.hpp"

#include <numeric>

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

constexpr int kLargestSide = 60;

std::uint64_t hash_value(const Value& value) {
  if (const auto* grid = std::get_if<Grid>(&value)) return hash_of(*grid);
  if (const auto* number = std::get_if<std::int64_t>(&value)) return *number;
  std::uint64_t hash = 0;
  if (const auto* things = std::get_if<Objects>(&value))
    for (Member thing : **things)
      hash = mix(mix(hash, thing->pattern),
                 (thing->box.top * 64 + thing->box.left) * 256 + thing.headings);
  return hash;
}

std::uint64_t hash_values(const std::vector<Value>& values, int samples) {
  std::uint64_t hash = 0;
  for (int i = 0; i < samples; ++i)
    hash = mix(hash, hash_value(values[values.size() == 1 ? 0 : i]));
  return hash;
}

bool usable(const Value& value) {
  if (const auto* grid = std::get_if<Grid>(&value))
    return !grid->empty() && std::max(grid->height(), grid->width()) <= kLargestSide;
  return !std::holds_alternative<Nothing>(value);
}

// Most operations look at each cell once. These search, or sort, and are charged accordingly.
int work_per_cell(std::string_view name) {
  static constexpr std::pair<std::string_view, int> kHeavy[]{{"repair", 500},
                                                             {"denoise", 300},
                                                             {"straighten", 30},
                                                             {"complete_like", 100},
                                                             {"complete_symmetry", 30},
                                                             {"fit_into", 20},
                                                             {"copy_around", 40},
                                                             {"objects", 20},
                                                             {"blocks", 20},
                                                             {"clusters", 8},
                                                             {"unite", 8},
                                                             {"majority", 15},
                                                             {"matches", 30},
                                                             {"distance", 15},
                                                             {"distance_through", 6},
                                                             {"nearest_color", 8},
                                                             {"shortest_paths", 8},
                                                             {"count_around", 6},
                                                             {"count_alike", 6},
                                                             {"rays", 4},
                                                             {"repeat", 4},
                                                             {"link", 4},
                                                             {"merge", 6},
                                                             {"slide", 4}};
  const auto* found = std::ranges::find(kHeavy, name, &std::pair<std::string_view, int>::first);
  return found == std::end(kHeavy) ? 1 : found->second;
}

// The cells that an operation has to look at in this argument.
int bulk(const Value& value) {
  if (const auto* grid = std::get_if<Grid>(&value)) return grid->size();
  int cells = 0;
  if (const auto* things = std::get_if<Objects>(&value))
    for (Member thing : **things) cells += 8 + 2 * int(thing->cells.size());
  return cells;
}

}  // namespace

Workspace::Workspace(std::vector<Grid> inputs, int examples, Meter& meter)
    : examples_(examples), meter_(meter) {
  std::vector<Value> values(inputs.begin(), inputs.end());
  const std::uint64_t hash = hash_values(values, int(values.size()));
  input_ = std::make_shared<NodeData>(NodeData{input_grid(), std::move(values), 0, hash});
}

const Operation& Workspace::find(const char* name) { return *entry(name).operation; }

std::span<const int> Workspace::choices(const char* name, int parameter) {
  static constexpr auto kNumbers = [] {
    std::array<int, 256> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }();
  return std::span(kNumbers).first(find(name).parameters[parameter].choices.size());
}

const Workspace::Entry& Workspace::entry(const char* name) {
  Entry& found = entries_[name];
  if (!found.operation) found = {&operation(name), work_per_cell(name)};
  return found;
}

Node Workspace::constant(Type type, Value value) {
  return std::make_shared<NodeData>(NodeData{literal(type, value), {value}});
}

const Node& Workspace::constant(Type type, int number) {
  Node& node = constants_[number * 32 + int(type)];
  if (!node) {
    const Value value = std::int64_t{number};
    node = std::make_shared<NodeData>(
        NodeData{literal(type, value), {value}, 0, hash_values({value}, samples())});
  }
  return node;
}

Node Workspace::negation(const Node& mask) {
  const bool negated = mask && mask->program->operation == &find("negate");
  return negated ? mask->arguments[0] : make("negate", {mask});
}

Node Workspace::repriced(const Node& node, float cost) {
  auto copy = std::make_shared<NodeData>(*node);
  copy->cost = cost;
  return copy;
}

const Node& Workspace::resolve(const Parameter& parameter, const Argument& argument) {
  if (const auto* node = std::get_if<Node>(&argument)) return *node;
  if (const auto* number = std::get_if<int>(&argument)) return constant(parameter.type, *number);
  const std::string_view name = std::get<const char*>(argument);
  const auto found = std::ranges::find(parameter.choices, name);
  if (found == parameter.choices.end())
    throw std::logic_error("no choice is called " + std::string(name));
  return constant(Type::Choice, int(found - parameter.choices.begin()));
}

Node Workspace::make(const char* name, std::initializer_list<Argument> arguments,
                     const Screen& screen) {
  const auto [found, weight] = entry(name);
  const Operation& row = *found;
  const std::size_t count = row.parameters.size();
  // Most nodes are abandoned, so nothing is copied or allocated until one is kept.
  std::array<const Node*, kMostParameters> given;
  for (std::size_t i = 0; i < count; ++i) {
    const Parameter& parameter = row.parameters[i];
    given[i] = i < arguments.size()
                   ? &resolve(parameter, arguments.begin()[i])
                   : &constant(parameter.type, int(std::get<std::int64_t>(*parameter.fallback)));
    if (!*given[i]) return nullptr;
  }

  ++nodes_;
  std::vector<Value> values;
  for (int sample = 0; sample < samples(); ++sample) {
    std::array<const Value*, kMostParameters> inputs;
    int cells = 0;
    for (std::size_t i = 0; i < count; ++i)
      cells += bulk(*(inputs[i] = &(*given[i])->value(sample)));
    try {
      Value value = row.call(inputs.data());
      meter_.spend(100 + weight * cells + bulk(value) / 2);
      if (!usable(value) || (screen && !screen(sample, value))) return nullptr;
      values.reserve(samples());
      values.push_back(std::move(value));
    } catch (const std::invalid_argument&) {
      meter_.spend(5000);
      return nullptr;
    }
  }

  auto node = std::make_shared<NodeData>();
  std::vector<Program> programs;
  programs.reserve(count), node->arguments.reserve(count);
  for (const Node* argument : std::span(given).first(count)) {
    programs.push_back((*argument)->program), node->arguments.push_back(*argument);
    node->cost += (*argument)->cost;
  }
  node->program = arcfast::apply(row, std::move(programs));
  node->cost += own_cost(*node->program);
  node->hash = hash_values(values, samples());
  node->values = std::move(values);
  return node;
}

bool NodeSet::add(const Node& node) {
  if (!node) return false;
  const auto [position, added] = positions_.try_emplace(node->hash, size());
  if (added)
    nodes_.push_back(node);
  else if (node->cost < nodes_[position->second]->cost)
    nodes_[position->second] = node;
  return added;
}

std::vector<Node> NodeSet::lowest(int count, const std::function<float(const Node&)>& bits) const {
  std::vector<std::pair<float, int>> order;
  for (int i = 0; i < size(); ++i) order.emplace_back(bits(nodes_[i]), i);
  count = std::min(count, size());
  std::ranges::partial_sort(order, order.begin() + count);
  std::vector<Node> result;
  for (int i = 0; i < count; ++i) result.push_back(nodes_[order[i].second]);
  return result;
}

}  // namespace arcfast::search
