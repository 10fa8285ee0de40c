#include "search/drawings/best_drawings.hpp"

#include <limits>

namespace arcfast::search {

BestDrawings::Drawing BestDrawings::screened(const Node& subject, auto make) const {
  // A condition may later spare this many wrong cells for each one that changes.
  constexpr float kMostSpoiled = 1.5f;
  // One capture keeps the screen small enough for std::function not to allocate.
  struct {
    const Node& subject;
    Overlap total = {};
    int probabilities_of = 0;
  } seen{subject};
  const Node layer = make([this, &seen](int sample, const Value& value) {
    Overlap& total = seen.total;
    // An edit may have put another grid in the place of the root.
    if (!std::get<Grid>(value).same_shape(changes_.bank.root->grid(sample))) return false;
    if (sample >= store_.examples()) return true;
    total += changes_.compare(sample, std::get<Grid>(value));
    // An example without the objects says nothing against the layer.
    seen.probabilities_of +=
        seen.subject->type != Type::Objects || seen.subject->objects(sample).size() > 0;
    const bool had_its_chance = seen.probabilities_of > 1 || sample + 1 == store_.examples();
    return total.spoiled() <= kMostSpoiled * total.touched + 1 &&
           (total.touched > 0 || !had_its_chance);
  });
  return {layer, seen.total};
}

void BestDrawings::attempt(const Derivation& derivation) {
  keep_with_moves(screened(derivation.arguments[0],
                           [&](const Screen& screen) { return derivation.make(screen); }));
}

void BestDrawings::attempt(const Operation& row, std::span<const Node> arguments,
                           const Recipe* recipe) {
  if (!std::ranges::all_of(arguments, [](const Node& argument) { return bool(argument); })) return;
  const Drawing drawing = screened(
      arguments[0], [&](const Screen& screen) { return store_.apply(row, arguments, screen); });
  if (drawing.layer) drawing.layer->recipe = recipe;
  keep_with_moves(drawing);
}

void BestDrawings::keep_with_moves(const Drawing& drawing) {
  if (!drawing.layer) return;
  keep(drawing);
  if (drawing.overlap.exact == 0) return;
  for (const Node& things : drawing.layer->arguments) {
    if (!things || things->type != Type::Objects) continue;
    for (const char* which : ways_to_vacate(things)) {
      const auto [moved, overlap, loss] = screened(things, [&](const Screen& screen) {
        return store_.make("vacate"_op, {things, drawing.layer, which}, screen);
      });
      if (moved && overlap.exact > drawing.overlap.exact)
        keep({repriced(moved, moved->cost - things->cost), overlap});
    }
  }
}

// None unless the objects tend to vanish, and both if only some of them have headings.
std::span<const char* const> BestDrawings::ways_to_vacate(const Node& things) {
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

void BestDrawings::keep(Drawing drawing) {
  // What a layer saves by needing no condition to keep it off the background.
  constexpr float kConditionBits = 12;
  const Overlap overlap = drawing.overlap;
  const float precision = overlap.touched / (overlap.touched + overlap.spoiled());
  // Its length, less the bits that it is expected to save. A layer that also spoils cells is less
  // likely to be the right one, and saves less if it is, so its precision counts twice.
  drawing.loss = drawing.layer->cost -
                 changes_.bits_saved(overlap.useful()) * precision * precision -
                 kConditionBits * (overlap.blank == 0);
  least_loss_ = std::min(least_loss_, drawing.loss);
  const auto [position, added] = positions_.insert(drawing.layer->hash(), int(drawings_.size()));
  if (added)
    drawings_.push_back(std::move(drawing));
  else if (drawing.loss < drawings_[position].loss)
    drawings_[position] = std::move(drawing);
  if (std::ssize(drawings_) >= 2 * most_) trim(most_);
}

void BestDrawings::trim(int count) {
  store_.meter().spend(100 * drawings_.size());
  keep_lowest(drawings_, count, &Drawing::loss);
  positions_ = {};
  for (int i = 0; i < std::ssize(drawings_); ++i) positions_.insert(drawings_[i].layer->hash(), i);
}

Node BestDrawings::most_promising(const std::function<float(const NodeData&)>& delay) const {
  store_.meter().spend(200 + 5 * drawings_.size());
  Node best;
  float least = std::numeric_limits<float>::infinity();
  for (const Drawing& drawing : drawings_) {
    if (drawing.loss >= least) continue;
    const Node& drawn =
        drawing.layer->operation == &"vacate"_op ? drawing.layer->arguments[1] : drawing.layer;
    if (const float bits = drawing.loss + delay(*drawn); bits < least) {
      least = bits;
      best = drawn;
    }
  }
  return best;
}

std::vector<Node> BestDrawings::lowest_loss(int count) {
  // The next level asks for two to three times as many.
  most_ = std::max(most_, 3 * count);
  trim(most_);
  std::vector<Node> result;
  for (const Drawing& drawing : first_of(drawings_, count)) result.push_back(drawing.layer);
  return result;
}

}  // namespace arcfast::search
