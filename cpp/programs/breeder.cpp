#include "programs/breeder.hpp"

#include <cmath>
#include <numeric>

namespace arcfast {
namespace {

constexpr int kLongestSide = 30;    // of an ARC grid
constexpr int kMaxCells = 64 * 64;  // of a step on the way; larger ones are slow and rarely right

// Losses are whole numbers, so that no platform's rounding can change a choice.
constexpr std::int64_t kUnit = 1 << 24;
constexpr std::int64_t kWorst = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kFitBonus = kWorst / 2;  // puts any program that fits before all the others

std::int64_t fixed_point(double fraction) { return std::llround(fraction * kUnit); }

bool is_answer(const Grid* grid) {
  return grid && !grid->empty() && std::max(grid->height(), grid->width()) <= kLongestSide &&
         std::ranges::max(*grid) < kColors;
}

// Each colour once for every grid that has it.
void add_colors(const std::vector<Grid>& grids, std::vector<int>& colors) {
  for (const Grid& grid : grids)
    for (int color = 0; color < kColors; ++color)
      if (std::ranges::find(grid, color) != grid.end()) colors.push_back(color);
}

}  // namespace

Breeder::Breeder(std::vector<Grid> inputs, std::vector<Grid> targets, std::vector<Grid> tests,
                 Scoring scoring)
    : scoring_(scoring) {
  add_colors(inputs, colors_);
  add_colors(targets, colors_);
  if (inputs.size() != targets.size() || colors_.empty())
    throw std::invalid_argument("a breeder needs examples, each with an input and an output");
  // Most children are ruled out by the first example that they meet, so the smallest goes first.
  std::vector<std::size_t> order(inputs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return inputs[i].size(); });
  for (std::size_t i : order) {
    examples_.emplace_back(std::move(inputs[i]), Interpreter::Share::Values, kMaxCells);
    targets_.push_back(std::move(targets[i]));
  }
  for (const Grid& target : targets_) scorers_.emplace_back(target);
  for (Grid& test : tests)
    tests_.emplace_back(std::move(test), Interpreter::Share::Values, kMaxCells);
}

std::optional<Survivor> Breeder::breed(const Brood& brood) {
  Random random(brood.seed);
  Grower grower(random, colors_, brood.specialty);
  const Parent parent(brood.parent ? brood.parent : input_grid());
  const std::vector<Parent> donors(brood.donors.begin(), brood.donors.end());
  grower.offer(parent.calls);
  if (brood.parent)
    if (const auto trial = evaluate(brood.parent, kWorst)) remember(*trial);

  std::optional<Survivor> survivor;
  Trial best{kWorst, 0, 0};
  for (int i = 0; i < brood.size; ++i) {
    const bool crossed = !donors.empty() && random.percent(brood.cross_percent);
    const int donor = crossed ? random.below(donors.size()) : -1;
    Program child =
        crossed ? cross(parent, donors[donor], grower, random) : mutate(parent, grower, random);
    for (int more = random.below(brood.edits); child && more > 0; --more)
      child = mutate(Parent(child), grower, random);
    const auto trial = child ? evaluate(child, best.loss) : std::nullopt;
    if (trial && is_new(*trial)) {
      best = *trial;
      survivor = {child, donor};
    }
  }
  if (survivor) remember(best);
  return survivor;
}

// Gives up as soon as the program fails, or has lost too much to win.
std::optional<Breeder::Trial> Breeder::evaluate(const Program& program, std::int64_t loss_to_beat) {
  Trial trial{0, 0, 0};
  bool fits = true;
  for (std::size_t i = 0; i < examples_.size(); ++i) {
    const Grid* output = examples_[i].run(program);
    if (!is_answer(output)) return {};
    const auto [dimension, color, pixel] = scorers_[i](*output);
    trial.loss += fixed_point(scoring_.dimension * (1 - dimension)) +
                  fixed_point(scoring_.color * (1 - color)) +
                  fixed_point(scoring_.pixel * (1 - pixel));
    fits = fits && *output == targets_[i];
    if (!fits && trial.loss >= loss_to_beat) return {};
    trial.behaviour = mix(trial.behaviour, hash_of(*output));
  }
  trial.bits = int(std::lround(cost(program)));
  trial.loss += fixed_point(scoring_.bit_penalty) * trial.bits * std::ssize(examples_);
  if (fits) trial.loss -= kFitBonus;
  if (trial.loss >= loss_to_beat) return {};
  for (Interpreter& test : tests_) {
    const Grid* prediction = test.run(program);
    if (!is_answer(prediction)) return {};
    if (fits) trial.behaviour = mix(trial.behaviour, hash_of(*prediction));
  }
  return trial;
}

bool Breeder::is_new(const Trial& trial) const {
  const auto known = cheapest_.find(trial.behaviour);
  return known == cheapest_.end() || trial.bits < known->second;
}

void Breeder::remember(const Trial& trial) {
  if (is_new(trial)) cheapest_[trial.behaviour] = trial.bits;
}

}  // namespace arcfast
