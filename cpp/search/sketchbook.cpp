#include "search/sketchbook.hpp"

#include <cmath>

namespace arcfast::search {
namespace {

constexpr Cell kChanged = 0, kBlank = 1, kInked = 2, kIgnored = 3;
constexpr int kMostSketches = 1200;

}  // namespace

Sketchbook::Sketchbook(Survey& scene, std::span<const Grid> outputs)
    : survey(scene), workspace(scene.workspace), targets(outputs) {
  for (int i = 0; i < workspace.examples(); ++i) {
    const Grid &before = survey.root->grid(i), &after = targets[i];
    states_.push_back(generate(before, [&](Point p) {
      if (!test(survey.relevant, survey.layout.first_bit(i) + p.row * before.width() + p.col))
        return kIgnored;
      return before[p] != after[p]                       ? kChanged
             : before[p] == survey.background->number(i) ? kBlank
                                                         : kInked;
    }));
    changes_ += int(std::ranges::count(states_.back(), kChanged));
  }
}

Overlap Sketchbook::compare(int sample, const Grid& layer) const {
  const Cell *drawn = layer.begin(), *target = targets[sample].begin(),
             *state = states_[sample].begin();
  Overlap total;
  // Byte-sized counters let the loop use whole vectors.
  constexpr int kChunk = 240;
  for (int first = 0; first < layer.size(); first += kChunk) {
    Cell exact = 0, touched = 0, blank = 0, inked = 0;
    for (int i = first, end = std::min(layer.size(), first + kChunk); i < end; ++i) {
      const bool shown = drawn[i] != kNone, right = drawn[i] == target[i];
      exact += right & (state[i] == kChanged), touched += shown & (state[i] == kChanged);
      blank += shown & !right & (state[i] == kBlank),
          inked += shown & !right & (state[i] == kInked);
    }
    total += {exact, touched, blank, inked};
  }
  return total;
}

float Sketchbook::worth(float useful_cells) const {
  return 60 * std::sqrt(useful_cells / changes_);
}

bool Sketchbook::near_change(int sample, const Object& object, int margin) const {
  const Grid& states = states_[sample];
  workspace.meter().spend(10 + object.cells.size());
  if (margin == 0)
    return std::ranges::any_of(object.cells, [&](Point p) { return states[p] == kChanged; });
  const Box area = overlap(grown(object.box, margin), bounds(states));
  for (int row = area.top; row <= area.bottom; ++row)
    if (std::count(states.row(row) + area.left, states.row(row) + area.right + 1, kChanged))
      return true;
  return false;
}

bool Sketchbook::mostly_changes(const Node& things) const {
  int balance = 0;
  for (int sample = 0; sample < workspace.examples(); ++sample)
    for (Member thing : things->objects(sample)) balance += near_change(sample, *thing, 0) ? 1 : -1;
  return balance >= 0;
}

void Sketchbook::attempt(const char* name, std::initializer_list<Argument> arguments) {
  const auto [layer, overlap] = sketch(name, arguments);
  if (!layer) return;
  keep(layer, overlap);
  if (overlap.exact == 0) return;
  for (const Argument& argument : arguments) {
    const Node* things = std::get_if<Node>(&argument);
    if (!things || (*things)->type() != Type::Objects) continue;
    for (int which = 0; which < ways_to_vacate(*things); ++which)
      if (const auto [moved, total] = sketch("vacate", {*things, layer, which});
          moved && total.exact > overlap.exact)
        keep(Workspace::repriced(moved, moved->cost - (*things)->cost), total);
  }
}

std::pair<Node, Overlap> Sketchbook::sketch(const char* name,
                                            std::initializer_list<Argument> arguments) {
  // One capture keeps the screen small enough for std::function not to allocate.
  struct {
    const Node& subject;
    Overlap total = {};
    int chances = 0;
  } seen{std::get<Node>(*arguments.begin())};
  const Node layer = workspace.make(name, arguments, [this, &seen](int sample, const Value& value) {
    Overlap& total = seen.total;
    if (sample >= workspace.examples()) return true;
    total += compare(sample, std::get<Grid>(value));
    // An example without the objects says nothing against the layer.
    seen.chances +=
        seen.subject->type() != Type::Objects || seen.subject->objects(sample).size() > 0;
    const bool had_its_chance = seen.chances > 1 || sample + 1 == workspace.examples();
    return total.spoiled() <= 1.5f * total.touched + 1 && (total.touched > 0 || !had_its_chance);
  });
  return {layer, seen.total};
}

// None unless the objects tend to vanish, and two if only some of them have headings.
int Sketchbook::ways_to_vacate(const Node& things) {
  const auto [known, added] = vacating_.try_emplace(things->hash, 0);
  if (!added) return known->second;
  int moving = 0, gone = 0, aimed = 0, still = 0;
  for (int sample = 0; sample < workspace.examples(); ++sample)
    for (Member thing : things->objects(sample)) {
      ++(thing.headings ? aimed : still);
      if (near_change(sample, *thing, 0)) ++moving;
      gone += std::ranges::any_of(thing->cells, [&](Point p) {
        return states_[sample][p] == kChanged &&
               targets[sample][p] == survey.background->number(sample);
      });
    }
  return known->second =
             gone == 0 || 2 * moving < (aimed ? aimed : still) ? 0 : 1 + (aimed && still);
}

void Sketchbook::keep(const Node& layer, Overlap overlap) {
  const float precision = overlap.touched / (overlap.touched + overlap.spoiled());
  const Sketch drawn{layer, layer->cost - worth(overlap.useful()) * precision * precision -
                                12 * (overlap.blank == 0)};
  const auto [position, added] = positions_.try_emplace(layer->hash, int(sketches_.size()));
  if (added)
    sketches_.push_back(drawn);
  else if (drawn.loss < sketches_[position->second].loss)
    sketches_[position->second] = drawn;
  if (sketches_.size() >= 3 * kMostSketches) trim();
}

void Sketchbook::trim() {
  keep_lowest(sketches_, kMostSketches, &Sketch::loss);
  positions_.clear();
  for (int i = 0; i < std::ssize(sketches_); ++i) positions_[sketches_[i].layer->hash] = i;
}

std::vector<Node> Sketchbook::layers() {
  trim();
  std::vector<Node> result;
  for (const Sketch& sketch : sketches_) result.push_back(sketch.layer);
  return result;
}

}  // namespace arcfast::search
