// The schedule: cheap methods first, then views and chaining, then the same again more broadly.
#include "search/search.hpp"

#include <numeric>

namespace arcfast::search {
namespace {

Breadth widened(Breadth b) {
  return {2 * b.parts,
          2 * b.canvases,
          {2 * b.drawings.selections, 3 * b.drawings.pairs / 2, 2 * b.drawings.learned},
          2 * b.stacks,
          b.brushes + 8};
}

class Schedule {
 public:
  Schedule(Workspace& workspace, Ranking& ranking, Components components,
           const std::vector<Grid>& outputs)
      : workspace_(workspace), attacker_(workspace, ranking, components), components_(components) {
    for (const Node& background : backgrounds(workspace, workspace.input()))
      other_backgrounds_.push_back({workspace.input(), background, outputs});
    task_ = other_backgrounds_[0];
    other_backgrounds_.erase(other_backgrounds_.begin());
  }

  void run() {
    constexpr int kRounds = 6;
    open();
    Breadth wide = kFull, narrow = kQuick;
    for (int round = 0; round < kRounds; ++round, narrow = std::exchange(wide, widened(wide))) {
      attacker_.settled_bits += 10;
      attack_task(wide);
      attack_each(other_backgrounds_, narrow);
      attacker_.chain(4 << round, narrow);
      attack_each(std::exchange(reductions_, {}), kGlance);
      attack_each(views_, narrow);
      attacker_.chain(4 << round, narrow);
      if (round == 0) add_views(nested_views(), kGlance), try_second_background();
    }
  }

 private:
  // A first, brief go with every method.
  void open() {
    attacker_.settled_bits = 14;
    attack_task(kGlance);
    attacker_.settled_bits = 18;
    const Cuttings cuttings = attack_task(kQuick);
    attack_each(other_backgrounds_, kGlance);
    attacker_.chain(1, kQuick);
    if (!components_.views) return;
    add_views(find_views(workspace_, task_), kGlance);
    add_views(surroundings(cuttings.canvases), kQuick);
  }

  Cuttings attack_task(const Breadth& breadth) {
    Cuttings cuttings = attacker_.attack(task_, breadth);
    for (const Node& part : cuttings.parts)
      if (components_.chaining && reduced_.add(part))
        reductions_.push_back({part, task_.background, task_.targets});
    return cuttings;
  }

  void attack_each(const std::vector<Problem>& problems, const Breadth& breadth) {
    for (const Problem& problem : problems) attacker_.attack(problem, breadth);
  }

  void add_views(const std::vector<Problem>& views, const Breadth& breadth) {
    attack_each(views, breadth);
    views_.insert(views_.end(), views.begin(), views.end());
  }

  std::vector<Problem> surroundings(const std::vector<Node>& canvases) {
    std::vector<Problem> views;
    for (const Node& canvas : first_of(canvases, 4))
      if (auto view = view_around(workspace_, task_, canvas); view && views.size() < 2)
        views.push_back(*std::move(view));
    return views;
  }

  // What happens may happen on the largest areas, rather than around them.
  void try_second_background() {
    const Node color = workspace_.make("common_color", {task_.root, 1});
    if (color)
      attacker_.attack(other_backgrounds_.emplace_back(Problem{task_.root, color, task_.targets}),
                       kQuick);
  }

  // Views of the views that made the outputs smaller.
  std::vector<Problem> nested_views() {
    std::vector<Problem> nested;
    for (const Problem& view : views_)
      if (view.targets[0].size() < task_.targets[0].size())
        std::ranges::move(find_views(workspace_, view), std::back_inserter(nested));
    keep_lowest(nested, 4, [](const Problem& view) { return view.targets[0].size(); });
    return nested;
  }

  Workspace& workspace_;
  Attacker attacker_;
  Components components_;
  Problem task_;
  std::vector<Problem> other_backgrounds_, views_, reductions_;
  NodeSet reduced_;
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
  // Most programs are abandoned at the first example, so the smallest goes first.
  std::vector<std::size_t> order(request.inputs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::pair{request.inputs[i] == request.outputs[i], request.inputs[i].size()};
  });
  std::vector<Grid> samples, outputs;
  for (std::size_t i : order)
    samples.push_back(request.inputs[i]), outputs.push_back(request.outputs[i]);
  samples.insert(samples.end(), request.test_inputs.begin(), request.test_inputs.end());
  Meter meter(request.work, request.should_stop);
  Workspace workspace(std::move(samples), int(request.inputs.size()), meter);
  Ranking ranking(workspace, outputs);
  ranking.offer(workspace.input());
  bool cut_short = false;
  try {
    Schedule(workspace, ranking, request.components, outputs).run();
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
