// The schedule: cheap methods first, then views and chaining, then the same again more broadly.
#include "search/search.hpp"

#include "search/canvases.hpp"
#include "search/drawings.hpp"
#include "search/rules.hpp"
#include "search/views.hpp"
#include "search/whole_grid.hpp"

namespace arcfast::search {
namespace {

struct Breadth {
  int parts;     // intermediate grids built on
  int canvases;  // of another size, painted over
  DrawingBreadth drawings;
  int stacks, brushes;
};

constexpr Breadth kGlance{8, 2, {0, 0, 0}, 1, 8}, kQuick{12, 2, {8, 4, 0}, 2, 10},
    kFull{24, 4, {30, 12, 40}, 3, 16};

Breadth widened(Breadth b) {
  return {2 * b.parts,
          2 * b.canvases,
          {2 * b.drawings.selections, 3 * b.drawings.pairs / 2, 2 * b.drawings.learned},
          2 * b.stacks,
          b.brushes + 8};
}

// A result that is not yet right, to go on from.
struct Partial {
  Problem problem;
  Node earlier;  // the grid that it was painted on
  float outlook;
};

struct Settled {};

class Search {
 public:
  Search(Workspace& workspace, Ranking& ranking, Components components)
      : workspace_(workspace), ranking_(ranking), components_(components) {}

  void run(const std::vector<Grid>& outputs) {
    std::vector<Problem> problems;
    for (const Node& background : backgrounds(workspace_, workspace_.input()))
      problems.push_back({workspace_.input(), background, outputs});
    const Problem main = problems[0];
    main_ = &main;
    settled_bits_ = 14;
    attack(main, kGlance);
    settled_bits_ = 18;
    attack(main, kQuick);
    problems.erase(problems.begin());
    std::vector<Problem> views;
    for (const Problem& problem : problems) attack(problem, kGlance);
    chain(1, kQuick);
    if (components_.views) views = find_views(workspace_, main);
    for (const Problem& view : views) attack(view, kGlance);

    constexpr int kRounds = 6;
    Breadth wide = kFull, narrow = kQuick;
    for (int round = 0; round < kRounds; ++round, narrow = std::exchange(wide, widened(wide))) {
      settled_bits_ += 10;
      attack(main, wide);
      for (const Problem& problem : problems) attack(problem, narrow);
      chain(4 << round, narrow);
      for (const Problem& problem : std::exchange(reductions_, {})) attack(problem, kGlance);
      for (const Problem& view : views) attack(view, narrow);
      chain(4 << round, narrow);
    }
  }

 private:
  void offer(const Problem& problem, const Node& node, float doubt = 0) {
    ranking_.offer(problem.restore(node), doubt);
  }

  void stop_if_settled() const {
    if (ranking_.best_fit() <= settled_bits_ && ranking_.sure()) throw Settled{};
  }

  void attack(const Problem& problem, const Breadth& breadth) {
    Survey survey(workspace_, problem.root, problem.background);
    Shelf shelf(survey, problem.targets);
    const bool same_size = shelf.has_target_size(problem.root);
    std::vector<Node> canvases;
    if (components_.canvases)
      canvases = find_canvases(shelf, same_size ? breadth.parts / 4 : breadth.parts);
    for (const Node& canvas : canvases) offer(problem, canvas);
    stop_if_settled();
    const std::vector<Node> pictures = shelf.parts.lowest(breadth.parts / 2, [&](const Node& part) {
      return part->cost + 20.0f * part->grid(0).size() / problem.root->grid(0).size();
    });
    if (same_size) return paint_over(problem, survey, canvases, pictures, breadth);

    for (int i = 0; i < std::min<int>(breadth.canvases, canvases.size()); ++i) {
      Survey closer(workspace_, canvases[i], problem.background);
      closer.inherit(survey);
      paint_over(problem, closer, canvases, pictures,
                 i == 0 || breadth.stacks < kFull.stacks ? breadth : kQuick);
    }
    if (&problem != main_ || !components_.chaining) return;
    for (const Node& part : shelf.parts.cheapest(breadth.parts))
      if (part != shelf.root && reduced_.add(part))
        reductions_.push_back({part, problem.background, problem.targets, problem.restore});
  }

  void paint_over(const Problem& problem, Survey& survey, const std::vector<Node>& others,
                  std::span<const Node> pictures, const Breadth& breadth) {
    if (!components_.rules) return;
    RuleLearner learner(survey, problem.targets);
    if (count(learner.changed()) == 0) return;

    std::vector<Node> layers;
    if (components_.whole_grid) layers = find_whole_grid_layers(survey, problem.targets, pictures);
    std::vector<Node> cheapest = others;
    keep_lowest(cheapest, 30, &NodeData::cost);
    for (int i = 0; i < std::min<int>(15, others.size()); ++i) cheapest.push_back(others[i]);
    std::ranges::copy_if(cheapest, std::back_inserter(layers),
                         [&](const Node& other) { return survey.layout.fits(*other); });
    for (const Node& layer : layers) {
      offer(problem, layer->type() == Type::Layer ? nullptr : layer);
      learner.add_brush(layer);
      survey.conditions.add_values(layer, false);
      survey.conditions.add_equality(layer, survey.root),
          survey.conditions.add_equality(layer, survey.background);
    }

    if (components_.drawings && breadth.drawings.selections > 0) {
      DrawingBreadth allowed = breadth.drawings;
      if (!components_.pairs) allowed.pairs = 0;
      int rank = 0;
      for (const Node& layer : find_drawings(survey, problem.targets, pictures, allowed)) {
        learner.add_drawing(layer);
        if (rank++ < 200) survey.conditions.add_presence(layer);
      }
    }

    for (const Painting& painting : learner.learn(breadth.stacks, breadth.brushes)) {
      offer(problem, painting.node, painting.doubt);
      if (painting.wrong_cells == 0 || !followed_.add(painting.node)) continue;
      const float share = float(painting.wrong_cells) / count(learner.changed());
      const Node restored = problem.restore(painting.node);
      if (restored)
        leads_.push_back({{painting.node, problem.background, problem.targets, problem.restore},
                          survey.root,
                          cost(restored->program) + 2 * painting.doubt + 110 * share});
    }
    stop_if_settled();
  }

  // Treats the most promising partial results as new inputs.
  void chain(int count, const Breadth& breadth) {
    for (int i = 0; i < count && components_.chaining; ++i) {
      keep_lowest(leads_, 200, &Partial::outlook);
      std::erase_if(leads_, [&](const Partial& lead) {
        return cost(lead.problem.root->program) + 8 > ranking_.best_fit();
      });
      if (leads_.empty()) return;
      const Partial lead = leads_[0];
      leads_.erase(leads_.begin());
      Survey survey(workspace_, lead.problem.root, lead.problem.background);
      const Node fresh = workspace_.negation(workspace_.make("same", {survey.root, lead.earlier}));
      survey.add_segmentation(
          workspace_.make("clusters", {survey.root, fresh, lead.problem.background}));
      paint_over(lead.problem, survey, {lead.earlier}, {}, breadth);
    }
  }

  Workspace& workspace_;
  Ranking& ranking_;
  Components components_;
  std::vector<Partial> leads_;
  NodeSet followed_, reduced_;
  std::vector<Problem> reductions_;
  const Problem* main_ = nullptr;
  float settled_bits_ = 0;
};

void require_searchable(const Request& request) {
  if (request.inputs.empty() || request.inputs.size() != request.outputs.size() ||
      request.test_inputs.empty())
    throw std::invalid_argument("a search needs examples, each with an output, and a test input");
  for (const auto* grids : {&request.inputs, &request.outputs, &request.test_inputs})
    for (const Grid& grid : *grids)
      if (grid.empty() || std::max(grid.height(), grid.width()) > kLargestOutput)
        throw std::invalid_argument("a task's grids must be from 1 by 1 to 30 by 30");
}

}  // namespace

Outcome solve(const Request& request) {
  require_searchable(request);
  std::vector<Grid> samples = request.inputs;
  samples.insert(samples.end(), request.test_inputs.begin(), request.test_inputs.end());
  Meter meter(request.work, request.should_stop);
  Workspace workspace(std::move(samples), int(request.inputs.size()), meter);
  Ranking ranking(workspace, request.outputs);
  ranking.offer(workspace.input());
  bool cut_short = false;
  try {
    Search(workspace, ranking, request.components).run(request.outputs);
  } catch (Settled) {
  } catch (BudgetSpent) {
    cut_short = true;
  }
  return {{ranking.answers().begin(), ranking.answers().end()},
          ranking.sure(),
          cut_short,
          workspace.nodes(),
          meter.spent()};
}

}  // namespace arcfast::search
