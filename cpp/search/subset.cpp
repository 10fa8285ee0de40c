#include "search/subset.hpp"

#include "search/store/store.hpp"

namespace arcfast::search {
namespace {

constexpr int kArcSide = 30, kArcCells = kArcSide * kArcSide;
// No ARC task has more. A task with larger grids gets fewer, down to the least.
constexpr int kMostExamples = 10, kLeastExamples = 3, kMostTests = 4;
// With the examples that refute answers.
constexpr int kMostAdded = 6, kMostCells = 5 * kLargestSide * kLargestSide;

}  // namespace

Subset::Subset(std::span<const Grid> inputs, std::span<const Grid> outputs,
               std::span<const Grid> test_inputs)
    : inputs_(inputs), outputs_(outputs), test_inputs_(test_inputs) {
  for (int i = 0, cells = 0; i < std::min<int>(inputs.size(), kMostExamples); ++i) {
    cells += cells_of(i);
    if (i >= kLeastExamples && cells > kMostExamples * kArcCells) break;
    by_age_.push_back(i);
  }
  for (int cells = 0; tests_ < std::min<int>(test_inputs.size(), kMostTests); ++tests_) {
    cells += test_inputs[tests_].size();
    if (tests_ > 0 && cells > kMostTests * kArcCells) break;
  }
  sort_examples();
}

void Subset::add(std::span<const int> refuting) {
  by_age_.push_back(std::ranges::min(refuting, {}, [&](int i) { return cells_of(i); }));
  const auto too_many = [&] {
    int cells = 0;
    for (int i : by_age_) cells += cells_of(i);
    return cells > kMostCells || std::ssize(by_age_) > kMostExamples + kMostAdded;
  };
  while (too_many()) by_age_.erase(by_age_.begin());
  sort_examples();
}

void Subset::sort_examples() {
  examples = by_age_;
  // An example in which nothing changes refutes little.
  std::ranges::stable_sort(
      examples, {}, [&](int i) { return std::pair{inputs_[i] == outputs_[i], inputs_[i].size()}; });
}

std::vector<int> Subset::positions() const {
  std::vector<int> all = examples;
  for (int i = 0; i < tests_; ++i) all.push_back(int(inputs_.size()) + i);
  return all;
}

int Subset::scale() const {
  int cells = 0;
  for (int i : examples) cells += cells_of(i);
  for (const Grid& grid : test_inputs_.first(tests_)) cells += grid.size();
  const int usual = kArcCells * (int(examples.size()) + tests_);
  return (cells + usual - 1) / usual;
}

// A test input may be larger than the examples', and its output in proportion.
int Subset::largest_side() const {
  int side = kArcSide;
  for (const auto grids : {inputs_, outputs_, test_inputs_})
    for (const Grid& grid : grids) side = std::max({side, grid.height(), grid.width()});
  return std::min(kLargestSide, 4 * side);
}

}  // namespace arcfast::search
