// The order in which productions are tried, from how often each was part of a right answer.
//
// All is in bits, and lower comes first. It is kept apart from the bits that rank answers.
#pragma once

#include <array>

#include "search/fitted.hpp"
#include "search/grammar/productions.hpp"

namespace arcfast::search {

// What the outputs do with a subject's objects, each as a share from 0 to 1. Objects that vanish
// have usually moved, for instance, and thin lines are usually rays.
enum class Clue {
  Always,
  Vanish,
  Recolored,
  Nearby,
  InLine,
  Copied,
  OwnColor,
  Dots,
  Marked,
  Single,
  Touched,
  Lines,
  Diagonals,
  AtEdge,
  Conserved
};
inline constexpr std::array kClueNames{
    "always",  "vanishing",  "recoloured", "changes nearby", "changes in line",
    "copied",  "own colour", "dots",       "marked",         "single",
    "touched", "lines",      "diagonals",  "at an edge",     "ink conserved"};
static_assert(kClueNames.size() == int(Clue::Conserved) + 1);
using ClueValues = std::array<float, kClueNames.size()>;

// For a subject being of this sort, among those of a stage.
float sort_bits(Stage stage, Sort subject);
// For the production, among those of its stage on the same sort.
float production_bits(const Production& production);
// What each clue adds to that.
ClueValues clue_bits(const Operation& row);
// For the work that one try of it takes.
float slowness_bits(const Production& production);
// For each of these choices or numbers, among them.
std::vector<float> choice_bits(const Operation& row, const Parameter& parameter,
                               std::span<const int> numbers);
// For the item at this position, from 0, of a list that has the likeliest first.
float rank_bits(int position);
// For one of `count` options that are equally likely.
float even_bits(std::size_t count);

// Such as "rays stop=edge".
std::string choice_name(const Operation& row, const Parameter& parameter, int number);

}  // namespace arcfast::search
