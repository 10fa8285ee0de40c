#include "search/drawings/refinements.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "search/learn/edits.hpp"

namespace arcfast::search {
namespace {

bool is_selection(const NodeData& node) {
  const Operation* row = node.operation;
  return row == &"objects"_op || row == &"select"_op || row == &"nth"_op || row == &"blocks"_op ||
         row == &"clusters"_op;
}

}  // namespace

void Refiner::run(double work, std::span<const Node> anchors, std::span<const Node> pictures) {
  // Variants of one drawing fill the top of the list, so each turn for an operation costs this.
  constexpr float kBitsForATurn = 4;
  const Meter& meter = store_.meter();
  std::vector<const Operation*> turns;
  Seen refined;
  while (work_ < work) {
    const std::int64_t before = meter.spent();
    const Node layer = best_drawings_.most_promising([&](const NodeData& each) {
      return refined.contains(each.key) ? INFINITY
                                        : kBitsForATurn * std::ranges::count(turns, each.operation);
    });
    if (!layer) return;
    refined.admit(layer->key);
    turns.push_back(layer->operation);
    refine(layer, anchors, pictures);
    work_ += meter.spent() - before;
  }
}

void Refiner::refine(const Node& layer, std::span<const Node> anchors,
                     std::span<const Node> pictures) {
  // The conditions by which objects are selected are left alone: the anchors stand for them.
  Seen conditions;
  for (const Node& step : calls_in(layer, Reach::ToPictures)) {
    if (step->operation == &"select"_op)
      for (const Node& test : calls_in(step->arguments[1], Reach::ToPictures))
        if (test->type != Type::Objects) conditions.admit(test->key);
    if (conditions.contains(step->key)) continue;
    if (is_selection(*step))
      for (const Node& other : anchors) attempt(layer, step, other);
    for (std::size_t i = 0; i < step->operation->parameters.size(); ++i)
      if (step->operation->parameters[i].name == std::string_view("picture"))
        for (const Node& other : pictures)
          if (step->arguments[i]->operation) attempt(layer, step->arguments[i], other);
    if (!tried_.admit(mix(mix(0, layer->key), step->key))) continue;
    for (const std::vector<Node>& arguments : nearby_arguments(store_, *step))
      if (step == layer)
        best_drawings_.attempt(*layer->operation, arguments, layer->recipe);
      else
        attempt(layer, step, remade(store_, *step, arguments));
  }
}

void Refiner::attempt(const Node& layer, const Node& old, const Node& replacement) {
  store_.meter().spend(30);
  if (!replacement || replacement->hash() == old->hash() ||
      !tried_.admit(mix(mix(layer->key, old->key), replacement->hash()), replacement->cost))
    return;
  best_drawings_.attempt(*layer->operation,
                         arguments_with(store_, *layer, old, replacement, Reach::ToPictures),
                         layer->recipe);
}

}  // namespace arcfast::search
