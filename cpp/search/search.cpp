// Runs the agenda on a few of a task's grids, checks its answers on the rest, and decides when to
// stop.
#include "search/search.hpp"

#include <cmath>

#include "programs/interpreter.hpp"
#include "search/store/functions.hpp"
#include "search/subset.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostSolutions = 16, kMostRestarts = 8;
// Somebody's program counts as a step of this length: a fit of the search's own that is shorter is
// more to be trusted, and a longer one less.
constexpr float kStartBits = 14;
// What each example that was not searched says against a program that fails it, and against there
// being no right answer.
constexpr float kFailedCheckBits = 30, kCheckBits = 8;

// A sure answer still gets work in proportion to its risk of being wrong, since a better program
// may be near.
constexpr double kWorkForCertainRisk = 1e9;

bool is_searchable(const Grid& grid) {
  return !grid.empty() && std::max(grid.height(), grid.width()) <= kLargestSide;
}

bool is_settled(std::span<const Answer> answers, std::int64_t work) {
  std::vector<float> probabilities;
  for (const Answer& answer : answers) probabilities.push_back(answer.probability);
  if (!is_sure(answers[0].fits, probabilities)) return false;
  const float risk = 1 - probabilities[0] - (answers.size() > 1 ? probabilities[1] : 0);
  return work >= kWorkForCertainRisk * risk;
}

void collect_uses(const NodeData& node, Solution& solution, Seen& seen) {
  if (!seen.admit(node.key)) return;
  if (node.recipe) solution.uses.push_back(node.recipe->production->name);
  for (int i = 0; node.operation && i < std::ssize(node.operation->parameters); ++i) {
    const Parameter& parameter = node.operation->parameters[i];
    const NodeData& argument = *node.arguments[i];
    if (argument.is_literal() &&
        (argument.type == Type::Choice ||
         (argument.type == Type::Int && argument.number(0) >= parameter.low &&
          argument.number(0) <= parameter.high)))
      solution.uses.push_back(choice_name(*node.operation, parameter, argument.number(0)));
  }
  const auto visit = [&](const Node& argument) {
    if (!argument) return;
    if (argument->type == Type::Objects)
      solution.subjects.emplace_back(argument->hash(), node.operation->name);
    collect_uses(*argument, solution, seen);
  };
  visit(node.subject);
  std::ranges::for_each(node.arguments, visit);
}

// One search, on one subset of the task's grids.
class Round {
 public:
  Round(const Request& request, const Subset& subset, Meter& meter)
      : request_(request),
        subset_(subset),
        meter_(meter),
        store_(inputs_of(subset), int(subset.examples.size()), subset.largest_side(), meter),
        targets_(targets_of(subset)) {
    for (int i = 0; i < std::ssize(request.starts); ++i) add_start(i);
    ranking_.offer(store_.input(), 0, {});
    if (request.first_step)
      if (const Node step = node_of(store_, request.first_step)) starts_.push_back(step);
    for (const Node& start : starts_) ranking_.offer(start, 0, {});
  }

  // Gives the examples outside the subset that refute its best fit, as soon as there are any.
  std::vector<int> run(Outcome& outcome, bool may_restart) {
    std::vector<Iteration>* log = request_.traced ? &(outcome.trace.iterations = {}) : nullptr;
    if (request_.traced) environment_.subjects = &(outcome.trace.subjects = {});
    Agenda agenda(environment_, ranking_, request_.components, targets_,
                  {starts_, bool(request_.first_step)}, outcome.components, log);
    Seen checked;
    while (agenda.iterate()) {
      if (!std::isfinite(ranking_.shortest_fit())) continue;
      const std::vector<Answer> answers = ranking_.answers(false);
      if (may_restart && answers[0].fits && checked.admit(answers[0].node->key))
        if (auto failed = failed_checks(solution_of(answers[0])); !failed.empty()) return failed;
      if (is_settled(answers, meter_.charged())) break;
    }
    return {};
  }

  // Adds its solutions to those of earlier rounds, and gives the bits against all of them being
  // wrong.
  float conclude(Outcome& outcome) {
    const Meter::Pause free(meter_);
    std::vector<Answer> answers = ranking_.answers(request_.traced);
    if (answers.empty()) answers.push_back({store_.input(), {}, false, {}});
    const Evidence none = ranking_.none_right();
    for (const Answer& answer :
         first_of(answers, request_.traced ? answers.size() : kMostSolutions)) {
      Solution solution = solution_of(answer);
      // With no grid of the right size, the input stands in.
      if (answer.evidence.terms().empty()) solution.bits = none.total() + kFailedCheckBits;
      solution.bits += kFailedCheckBits * failed_checks(solution).size();
      outcome.solutions.push_back(std::move(solution));
    }
    outcome.trace.tries = environment_.tries;
    outcome.trace.calls.assign(store_.calls().begin(), store_.calls().end());
    outcome.trace.none_right = none;
    for (std::int64_t calls : store_.calls()) outcome.nodes += calls;
    return none.total() + kCheckBits * (request_.inputs.size() - subset_.examples.size());
  }

 private:
  const Grid& input(int position) const {
    const int examples = int(request_.inputs.size());
    return position < examples ? request_.inputs[position]
                               : request_.test_inputs[position - examples];
  }
  std::vector<Grid> inputs_of(const Subset& subset) const {
    std::vector<Grid> grids;
    for (int position : subset.positions()) grids.push_back(input(position));
    return grids;
  }

  std::vector<Grid> targets_of(const Subset& subset) const {
    std::vector<Grid> grids;
    for (int i : subset.examples) grids.push_back(request_.outputs[i]);
    return grids;
  }

  // A start that fails on a sample cannot be a step.
  void add_start(int index) {
    std::vector<Grid> grids;
    for (int position : subset_.positions()) {
      const std::optional<Grid>& grid = request_.starts[index][position];
      if (!grid || !is_searchable(*grid)) return;
      grids.push_back(*grid);
    }
    starts_.push_back(store_.given(std::move(grids), start_grid(index), kStartBits));
  }

  Solution solution_of(const Answer& answer) {
    const NodeData& node = *answer.node;
    Solution solution{program_of(node),
                      {},
                      Outputs(request_.inputs.size() + request_.test_inputs.size()),
                      answer.evidence.total(),
                      answer.found};
    for (const NodeData* step : steps_of(node))
      if (step->leaf && step->leaf->start >= 0) solution.start = step->leaf->start;
    for (int sample = 0; int position : subset_.positions())
      solution.outputs[position] = node.grid(sample++);
    for (int position = 0; position < std::ssize(solution.outputs); ++position)
      if (!solution.outputs[position])
        solution.outputs[position] = run_on(solution.program, position);
    if (request_.traced) {
      Seen seen;
      collect_uses(node, solution, seen);
      solution.evidence = answer.evidence;
    }
    return solution;
  }

  std::optional<Grid> run_on(const Program& program, int position) const {
    const Program whole = with_starts(program, [&](int index) -> Program {
      const std::optional<Grid>& grid = request_.starts[index][position];
      return grid ? literal(Type::Picture, *grid) : nullptr;
    });
    if (!whole) return {};
    if (whole->literal) return std::get<Grid>(*whole->literal);
    Interpreter interpreter(input(position), Interpreter::Share::Branches);
    const Grid* grid = interpreter.run(whole);
    if (!grid || !is_searchable(*grid)) return {};
    return *grid;
  }

  std::vector<int> failed_checks(const Solution& solution) const {
    std::vector<int> failed;
    for (int i = 0; i < std::ssize(request_.inputs); ++i)
      if (solution.outputs[i] != request_.outputs[i] && !std::ranges::count(subset_.examples, i))
        failed.push_back(i);
    return failed;
  }

  const Request& request_;
  const Subset& subset_;
  Meter& meter_;
  Store store_;
  Environment environment_{store_};
  std::vector<Grid> targets_;
  Ranking ranking_{store_, targets_};
  std::vector<Node> starts_;
};

void require_searchable(const Request& request) {
  if (request.inputs.empty() || request.inputs.size() != request.outputs.size() ||
      request.test_inputs.empty())
    throw std::invalid_argument("a search needs examples, each with an output, and a test input");
  for (const auto* grids : {&request.inputs, &request.outputs, &request.test_inputs})
    for (const Grid& grid : *grids)
      if (!is_searchable(grid))
        throw std::invalid_argument("a task's grids must be from 1 by 1 to 128 by 128");
  for (const Outputs& outputs : request.starts)
    if (outputs.size() != request.inputs.size() + request.test_inputs.size())
      throw std::invalid_argument(
          "a start needs an output, or None, for each example and test input");
}

// Keeps the best solution for each set of predictions, and gives each its probability.
void rank_solutions(const Request& request, float bits_of_none, Outcome& outcome) {
  const std::size_t examples = request.inputs.size();
  std::ranges::stable_sort(outcome.solutions, {}, &Solution::bits);
  std::vector<float> bits;
  for (Solution& solution : std::exchange(outcome.solutions, {})) {
    const auto predicts_alike = [&](const Solution& other) {
      return std::ranges::equal(std::span(solution.outputs).subspan(examples),
                                std::span(other.outputs).subspan(examples));
    };
    if ((!request.traced && std::ssize(bits) == kMostSolutions) ||
        std::ranges::any_of(outcome.solutions, predicts_alike))
      continue;
    bits.push_back(solution.bits);
    outcome.solutions.push_back(std::move(solution));
  }
  const std::vector<float> probabilities = probabilities_of(bits, bits_of_none);
  for (int i = 0; Solution& solution : outcome.solutions) solution.probability = probabilities[i++];
  const Outputs& best = outcome.solutions[0].outputs;
  const bool fits = for_all(int(best.size()), [&](std::size_t i) {
    return i < examples ? best[i] == request.outputs[i] : best[i].has_value();
  });
  outcome.sure = is_sure(fits, probabilities);
}

}  // namespace

Outcome solve(const Request& request) {
  require_searchable(request);
  Subset subset(request.inputs, request.outputs, request.test_inputs);
  Meter meter(request.work, subset.scale(), request.should_stop);
  Outcome outcome;
  float bits_of_none = 0;
  for (int restarts = 0;; ++restarts) {
    Round round(request, subset, meter);
    std::vector<int> refuting;
    try {
      refuting = round.run(outcome, restarts < kMostRestarts);
    } catch (BudgetSpent) {
      outcome.cut_short = true;
    }
    bits_of_none = round.conclude(outcome);
    if (refuting.empty()) break;
    subset.add(refuting);
  }
  outcome.work = meter.charged();
  rank_solutions(request, bits_of_none, outcome);
  return outcome;
}

}  // namespace arcfast::search
