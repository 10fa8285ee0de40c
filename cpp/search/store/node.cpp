#include "search/store/node.hpp"

#include <unordered_map>

namespace arcfast::search {
namespace {

void visit(const NodeData& node, std::vector<const NodeData*>& steps) {
  if (node.is_literal() || std::ranges::find(steps, node.key, &NodeData::key) != steps.end())
    return;
  for (const Node& argument : node.arguments)
    if (argument) visit(*argument, steps);
  steps.push_back(&node);
}

Program rebuilt(const NodeData& node, const NodeData* root) {
  std::unordered_map<std::uint64_t, Program> made;
  for (const NodeData* step : steps_of(node)) {
    Program& program = made[step->key];
    if (root && step->key == root->key) {
      program = input_grid();
    } else if (step->leaf) {
      program = root ? nullptr : step->leaf;
    } else {
      std::vector<Program> arguments;
      for (const Node& argument : step->arguments)
        if (argument)
          arguments.push_back(argument->is_literal() ? argument->leaf : made[argument->key]);
      if (!std::ranges::count(arguments, nullptr))
        program = arcfast::apply(*step->operation, std::move(arguments));
    }
  }
  return made[node.key];
}

}  // namespace

Values* Values::make(std::span<Sample> given, Meter& meter) {
  std::size_t bytes = sizeof(Values) + given.size_bytes();
  for (const Sample& sample : given)
    if (const auto* grid = std::get_if<Grid>(&sample.value)) bytes += grid->size();
  auto* block = static_cast<std::byte*>(::operator new(bytes));
  auto* samples = reinterpret_cast<Sample*>(block + sizeof(Values));
  auto* values = ::new (block) Values{MemoryCharge(meter), {samples, given.size()}};
  values->memory.add(bytes);
  auto* cells = reinterpret_cast<Cell*>(samples + given.size());
  for (Sample& sample : given) {
    if (const auto* grid = std::get_if<Grid>(&sample.value)) {
      new (samples++) Sample{Grid::borrow(cells, grid->height(), grid->width()), sample.bulk};
      cells = std::copy(grid->begin(), grid->end(), cells);
    } else {
      new (samples++) Sample(std::move(sample));
    }
  }
  return values;
}

Node repriced(const Node& node, float cost) {
  if (!node) return nullptr;
  auto* copy = new NodeData(*node);
  copy->cost = cost;
  return Node(copy);
}

std::vector<const NodeData*> steps_of(const NodeData& node) {
  std::vector<const NodeData*> steps;
  visit(node, steps);
  return steps;
}

float length_of(const NodeData& node) {
  float bits = 0;
  for (const NodeData* step : steps_of(node)) bits += step->own_cost;
  return bits;
}

Program program_of(const NodeData& node) { return rebuilt(node, nullptr); }

Program program_after(const NodeData& root, const NodeData& node) { return rebuilt(node, &root); }

}  // namespace arcfast::search
