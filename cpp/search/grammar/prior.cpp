#include "search/grammar/prior.hpp"

#include <algorithm>
#include <cmath>

namespace arcfast::search {
namespace {

// Added to every count: unseen tasks often need what no solved one did.
constexpr float kImaginedUses = 3;
// A production that the last fit did not meet is taken to be fairly useful, so that it gets tried.
constexpr float kUsesOfNewProduction = 20;
// The chance of a list's n-th item falls as this power of n.
constexpr float kRankExponent = 1.25f;
constexpr float kFirstRankBits = 1;

float uses_of(const Production& production) {
  return kImaginedUses + fitted("uses of " + production.name).value_or(kUsesOfNewProduction);
}

// For each sort of subject, and last for all of them.
const std::array<float, kSorts + 1>& uses_in(Stage stage) {
  static const auto totals = [] {
    std::array<std::array<float, kSorts + 1>, kStages> sums{};
    for (const Production& production : productions())
      for (int sort : {int(production.use->on), kSorts})
        sums[int(production.stage)][sort] += uses_of(production);
    return sums;
  }();
  return totals[int(stage)];
}

}  // namespace

float sort_bits(Stage stage, Sort subject) {
  return std::log2(uses_in(stage).back() / (kImaginedUses + uses_in(stage)[int(subject)]));
}

float production_bits(const Production& production) {
  return std::log2(uses_in(production.stage)[int(production.use->on)] / uses_of(production));
}

ClueValues clue_bits(const Operation& row) {
  ClueValues bits;
  std::ranges::transform(kClueNames, bits.begin(), [&](const char* clue) {
    return fitted("clue: " + (row.name + std::string(" if ")) + clue).value_or(0);
  });
  return bits;
}

float slowness_bits(const Production& production) {
  // Without a fit, a try is guessed to be abandoned after a quarter of the samples.
  const float guessed_passes = (1 + production.operation->search.work) / 4;
  return std::log2(fitted("work of " + production.name).value_or(guessed_passes));
}

std::vector<float> choice_bits(const Operation& row, const Parameter& parameter,
                               std::span<const int> numbers) {
  if (numbers.size() == 1) return {0};
  std::vector<float> bits;
  float total = 0;
  for (int number : numbers)
    total += bits.emplace_back(
        kImaginedUses + fitted("uses of " + choice_name(row, parameter, number)).value_or(0));
  for (float& uses : bits) uses = std::log2(total / uses);
  return bits;
}

float rank_bits(int position) {
  return kFirstRankBits + kRankExponent * std::log2(1.0f + position);
}

float even_bits(std::size_t count) { return std::log2(float(count)); }

std::string choice_name(const Operation& row, const Parameter& parameter, int number) {
  return row.name + std::string(" ") + parameter.name + '=' +
         (parameter.type == Type::Choice ? parameter.choices[number].name : std::to_string(number));
}

}  // namespace arcfast::search
