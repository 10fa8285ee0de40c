#include "search/learn/sketches.hpp"

#include <limits>

namespace arcfast::search {

Sketches::Sketch Sketches::screened(const Node& subject, auto make) const {
  // A condition may later spare this many wrong cells for each one that changes.
  constexpr float kMostSpoiled = 1.5f;
  // One capture keeps the screen small enough for std::function not to allocate.
  struct {
    const Node& subject;
    Overlap total = {};
    int chances = 0;
  } seen{subject};
  const Node layer = make([this, &seen](int sample, const Value& value) {
    Overlap& total = seen.total;
    // An edit may have put another grid in the place of the root.
    if (!std::get<Grid>(value).same_shape(changes_.bank.root->grid(sample))) return false;
    if (sample >= store_.examples()) return true;
    total += changes_.compare(sample, std::get<Grid>(value));
    // An example without the objects says nothing against the layer.
    seen.chances += seen.subject->type != Type::Objects || seen.subject->objects(sample).size() > 0;
    const bool had_its_chance = seen.chances > 1 || sample + 1 == store_.examples();
    return total.spoiled() <= kMostSpoiled * total.touched + 1 &&
           (total.touched > 0 || !had_its_chance);
  });
  return {layer, seen.total};
}

void Sketches::attempt(const Derivation& derivation) {
  keep_with_moves(screened(derivation.arguments[0],
                           [&](const Screen& screen) { return derivation.make(screen); }));
}

void Sketches::attempt(const Operation& row, std::span<const Node> arguments,
                       const Recipe* recipe) {
  if (!std::ranges::all_of(arguments, [](const Node& argument) { return bool(argument); })) return;
  const Sketch sketch = screened(
      arguments[0], [&](const Screen& screen) { return store_.apply(row, arguments, screen); });
  if (sketch.layer) sketch.layer->recipe = recipe;
  keep_with_moves(sketch);
}

void Sketches::keep_with_moves(const Sketch& sketch) {
  if (!sketch.layer) return;
  keep(sketch);
  if (sketch.overlap.exact == 0) return;
  for (const Node& things : sketch.layer->arguments) {
    if (!things || things->type != Type::Objects) continue;
    for (const char* which : ways_to_vacate(things)) {
      const auto [moved, overlap, loss] = screened(things, [&](const Screen& screen) {
        return store_.make("vacate"_op, {things, sketch.layer, which}, screen);
      });
      if (moved && overlap.exact > sketch.overlap.exact)
        keep({repriced(moved, moved->cost - things->cost), overlap});
    }
  }
}

// None unless the objects tend to vanish, and both if only some of them have headings.
std::span<const char* const> Sketches::ways_to_vacate(const Node& things) {
  static constexpr const char* kWays[]{"all", "aimed"};
  if (const int* known = vacating_.find(things->hash())) return std::span(kWays).first(*known);
  int moving = 0, gone = 0, aimed = 0, still = 0;
  for (int sample = 0; sample < store_.examples(); ++sample)
    for (Member thing : things->objects(sample)) {
      ++(thing.headings ? aimed : still);
      if (!changes_.near_change(sample, *thing, 0)) continue;
      ++moving;
      gone += std::ranges::any_of(thing->cells, [&](Point p) {
        return changes_.changes(sample, p) &&
               changes_.targets[sample][p] == changes_.bank.background->number(sample);
      });
    }
  const int ways = gone == 0 || 2 * moving < (aimed ? aimed : still) ? 0 : 1 + (aimed && still);
  return std::span(kWays).first(vacating_.insert(things->hash(), ways).first);
}

void Sketches::keep(Sketch sketch) {
  // What a layer saves by needing no condition to keep it off the background.
  constexpr float kConditionBits = 12;
  const Overlap overlap = sketch.overlap;
  const float precision = overlap.touched / (overlap.touched + overlap.spoiled());
  sketch.loss = sketch.layer->cost - changes_.worth(overlap.useful()) * precision * precision -
                kConditionBits * (overlap.blank == 0);
  least_loss_ = std::min(least_loss_, sketch.loss);
  const auto [position, added] = positions_.insert(sketch.layer->hash(), int(sketches_.size()));
  if (added)
    sketches_.push_back(std::move(sketch));
  else if (sketch.loss < sketches_[position].loss)
    sketches_[position] = std::move(sketch);
  if (std::ssize(sketches_) >= 2 * most_) trim(most_);
}

void Sketches::trim(int count) {
  store_.meter().spend(100 * sketches_.size());
  keep_lowest(sketches_, count, &Sketch::loss);
  positions_ = {};
  for (int i = 0; i < std::ssize(sketches_); ++i) positions_.insert(sketches_[i].layer->hash(), i);
}

Node Sketches::most_promising(const std::function<float(const NodeData&)>& delay) const {
  store_.meter().spend(200 + 5 * sketches_.size());
  Node best;
  float least = std::numeric_limits<float>::infinity();
  for (const Sketch& sketch : sketches_) {
    if (sketch.loss >= least) continue;
    const Node& drawn =
        sketch.layer->operation == &"vacate"_op ? sketch.layer->arguments[1] : sketch.layer;
    if (const float bits = sketch.loss + delay(*drawn); bits < least) {
      least = bits;
      best = drawn;
    }
  }
  return best;
}

std::vector<Node> Sketches::best(int count) {
  // The next level asks for two to three times as many.
  most_ = std::max(most_, 3 * count);
  trim(most_);
  std::vector<Node> result;
  for (const Sketch& sketch : first_of(sketches_, count)) result.push_back(sketch.layer);
  return result;
}

}  // namespace arcfast::search
