#include "search/sketchbook.hpp"

#include <cmath>

namespace arcfast::search {
namespace {

constexpr Cell kChanged = 0, kBlank = 1, kInked = 2;
constexpr int kMostSketches = 1200;

}  // namespace

Sketchbook::Sketchbook(Survey& scene, std::span<const Grid> outputs)
    : survey(scene), workspace(scene.workspace), targets(outputs) {
  for (int i = 0; i < workspace.examples(); ++i) {
    const Grid &before = survey.root->grid(i), &after = targets[i];
    states_.push_back(generate(before, [&](Point p) {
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

void Sketchbook::attempt(const char* name, std::initializer_list<Argument> arguments) {
  Overlap total;
  const Node layer =
      workspace.make(name, arguments, [this, &total](int sample, const Value& value) {
        if (sample >= workspace.examples()) return true;
        total += compare(sample, std::get<Grid>(value));
        const bool had_its_chance = sample > 0 || workspace.examples() == 1;
        return total.spoiled() <= 1.5f * total.touched + 1 &&
               (total.touched > 0 || !had_its_chance);
      });
  if (layer) keep(layer, total);
}

void Sketchbook::keep(const Node& layer, Overlap overlap) {
  const float precision = overlap.touched / (overlap.touched + overlap.spoiled());
  const Sketch sketch{layer, layer->cost - worth(overlap.useful()) * precision * precision -
                                 12 * (overlap.blank == 0)};
  const auto [position, added] = positions_.try_emplace(layer->hash, int(sketches_.size()));
  if (added)
    sketches_.push_back(sketch);
  else if (sketch.loss < sketches_[position->second].loss)
    sketches_[position->second] = sketch;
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
