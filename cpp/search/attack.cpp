#include "search/attack.hpp"

#include "search/canvases.hpp"
#include "search/patterns.hpp"
#include "search/pictures.hpp"
#include "search/rules.hpp"
#include "search/whole_grid.hpp"

namespace arcfast::search {
namespace {

// The cheapest of the grids, and the first few, where they have the survey's sizes.
std::vector<Node> usable_layers(const Survey& survey, const std::vector<Node>& grids) {
  std::vector<Node> layers = grids;
  keep_lowest(layers, 30, &NodeData::cost);
  std::ranges::copy(first_of(grids, 15), std::back_inserter(layers));
  std::erase_if(layers, [&](const Node& layer) { return !survey.layout.fits(*layer); });
  return layers;
}

}  // namespace

Cuttings Attacker::attack(const Problem& problem, const Breadth& breadth) {
  Survey survey(workspace_, problem.root, problem.background);
  survey.narrow_to(problem.relevant);
  Shelf shelf(survey, problem.targets);
  const bool same_size = shelf.has_target_size(problem.root);
  std::vector<Node> canvases;
  if (components_.canvases)
    canvases = find_canvases(shelf, same_size ? breadth.parts / 4 : breadth.parts);
  for (const Node& canvas : canvases) ranking_.offer(problem.restore(canvas));
  stop_if_settled();
  const std::vector<Node> pictures = choose_pictures(shelf, breadth.parts / 2);

  if (same_size) {
    // A tiny output often stands for a fact about the whole input.
    if (for_all(workspace_.samples(), [&](int i) { return problem.root->grid(i).size() <= 25; }))
      survey.inherit(survey);
    paint_over(problem, survey, canvases, pictures, breadth);
    return {};
  }
  for (int i = 0; i < std::min<int>(breadth.canvases, canvases.size()); ++i) {
    Survey closer(workspace_, canvases[i], problem.background);
    closer.inherit(survey);
    paint_over(problem, closer, canvases, pictures,
               i == 0 || breadth.stacks < kFull.stacks ? breadth : kQuick);
  }
  std::vector<Node> parts = shelf.parts.cheapest(breadth.parts);
  std::erase(parts, shelf.root);
  return {std::move(canvases), std::move(parts)};
}

void Attacker::paint_over(const Problem& problem, Survey& survey, const std::vector<Node>& others,
                          const std::vector<Node>& pictures, const Breadth& breadth) {
  constexpr int kMostTestedDrawings = 200;
  if (!components_.rules) return;
  RuleLearner learner(survey, problem.targets);
  const int changes = count(learner.changed());
  if (changes == 0) return;

  std::vector<Node> layers;
  if (components_.whole_grid) layers = find_whole_grid_layers(survey, problem.targets, pictures);
  std::ranges::copy(usable_layers(survey, others), std::back_inserter(layers));
  for (const Node& layer : layers) {
    if (layer->type() != Type::Layer) ranking_.offer(problem.restore(layer));
    learner.add_brush(layer);
    survey.conditions.add_values(layer, false);
    survey.conditions.add_equality(layer, survey.root);
    survey.conditions.add_equality(layer, survey.background);
  }

  if (components_.drawings && breadth.drawings.selections > 0) {
    DrawingBreadth allowed = breadth.drawings;
    if (!components_.pairs) allowed.pairs = 0;
    for (int rank = 0;
         const Node& layer : find_drawings(survey, problem.targets, pictures, allowed)) {
      learner.add_drawing(layer);
      if (rank++ < kMostTestedDrawings) survey.conditions.add_presence(layer);
    }
  }
  if (components_.patterns && breadth.stacks > kGlance.stacks)
    for (const Node& mask : find_patterns(survey, problem.targets, 2 * breadth.stacks))
      survey.conditions.add_mask(mask);

  for (const Painting& painting : learner.learn(breadth.stacks, breadth.brushes)) {
    const Node restored = problem.restore(painting.node);
    ranking_.offer(restored, painting.doubt);
    if (!restored || painting.wrong_cells == 0 || !followed_.add(painting.node)) continue;
    const float outlook =
        cost(restored->program) + 2 * painting.doubt + 110.0f * painting.wrong_cells / changes;
    partials_.emplace_back(Partial{problem, survey.root, pictures, outlook}).problem.root =
        painting.node;
  }
  stop_if_settled();
}

void Attacker::chain(int count, const Breadth& breadth) {
  constexpr int kMostPartials = 200;
  constexpr float kShortestRule = 8;
  for (int i = 0; i < count && components_.chaining; ++i) {
    keep_lowest(partials_, kMostPartials, &Partial::outlook);
    std::erase_if(partials_, [&](const Partial& partial) {
      return cost(partial.problem.root->program) + kShortestRule > ranking_.best_fit();
    });
    if (partials_.empty()) return;
    const auto [problem, earlier, pictures, outlook] = std::move(partials_[0]);
    partials_.erase(partials_.begin());
    Survey survey(workspace_, problem.root, problem.background);
    survey.narrow_to(problem.relevant);
    const Node painted = workspace_.negation(workspace_.make("same", {survey.root, earlier}));
    survey.add_segmentation(
        workspace_.make("clusters", {survey.root, painted, problem.background}));
    paint_over(problem, survey, {earlier}, pictures, breadth);
  }
}

void Attacker::stop_if_settled() const {
  if (ranking_.best_fit() <= settled_bits && ranking_.sure()) throw Settled{};
}

}  // namespace arcfast::search
