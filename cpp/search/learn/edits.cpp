#include "search/learn/edits.hpp"

namespace arcfast::search {
namespace {

bool is_within(const NodeData& node, Reach reach) {
  return node.operation && (reach == Reach::Whole || !accepts(Type::Picture, node.type));
}

std::vector<Node> arguments_of(const NodeData& step) {
  return {step.arguments.begin(), step.arguments.begin() + step.operation->parameters.size()};
}

void collect(const Node& node, Reach reach, std::vector<Node>& calls) {
  if (std::ranges::any_of(calls, [&](const Node& known) { return known->key == node->key; }))
    return;
  calls.push_back(node);
  for (const Node& argument : node->arguments)
    if (argument && is_within(*argument, reach)) collect(argument, reach, calls);
}

// Visits a step that several others share only once.
class Substitution {
 public:
  Substitution(Store& store, const Node& old, const Node& replacement, Reach reach)
      : store_(store), reach_(reach), done_{{old->key, replacement}} {}

  std::vector<Node> arguments(const NodeData& step) {
    std::vector<Node> result = arguments_of(step);
    for (Node& argument : result) argument = apply(argument);
    return result;
  }

 private:
  Node apply(const Node& node) {
    for (const auto& [key, result] : done_)
      if (key == node->key) return result;
    if (!is_within(*node, reach_)) return node;
    const std::vector<Node> inner = arguments(*node);
    const bool same =
        std::ranges::equal(inner, std::span(node->arguments).first(inner.size()),
                           [](const Node& a, const Node& b) { return a && a->key == b->key; });
    return done_.emplace_back(node->key, same ? node : remade(store_, *node, inner)).second;
  }

  Store& store_;
  Reach reach_;
  std::vector<std::pair<std::uint64_t, Node>> done_;
};

}  // namespace

std::vector<Node> calls_in(const Node& program, Reach reach) {
  std::vector<Node> calls;
  if (program->operation) collect(program, reach, calls);
  return calls;
}

Node remade(Store& store, const NodeData& step, std::span<const Node> arguments) {
  Node node = store.apply(*step.operation, arguments);
  if (node) node->recipe = step.recipe;
  return node;
}

std::vector<Node> arguments_with(Store& store, const NodeData& step, const Node& old,
                                 const Node& replacement, Reach reach) {
  store.meter().spend(150);
  return Substitution(store, old, replacement, reach).arguments(step);
}

std::vector<std::vector<Node>> nearby_arguments(Store& store, const NodeData& step) {
  std::vector<std::vector<Node>> lists;
  for (int i = 0; const Parameter& parameter : step.operation->parameters) {
    const NodeData& own = *step.arguments[i++];
    const bool choice = own.type == Type::Choice;
    if (!own.is_literal() || own.value(0) == Value{} || (!choice && own.type != Type::Int))
      continue;
    // `> -1` asks whether there is a value at all.
    if (parameter.compared && own.number(0) < 0) continue;
    const int first = choice ? 0 : own.number(0) - 1,
              last = choice ? int(parameter.choices.size()) - 1 : own.number(0) + 1;
    for (int number = first; number <= last; ++number)
      if (number != own.number(0))
        lists.emplace_back(arguments_of(step))[i - 1] = store.constant(own.type, number);
  }
  store.meter().spend(50 * lists.size());
  return lists;
}

}  // namespace arcfast::search
