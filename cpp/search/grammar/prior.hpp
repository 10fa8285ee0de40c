// The order in which productions are tried, from how often each was part of a right answer.
//
// All is in bits, and lower comes first. It is kept apart from the bits that rank answers.
#pragma once

#include "search/grammar/productions.hpp"

namespace arcfast::search {

// For a subject being of this sort, among those of a stage.
float sort_bits(Stage stage, Sort subject);
// For the production, among those of its stage on the same sort, given the subject's fate.
float production_bits(const Production& production, Fate fate);
// For the work that one try of it takes.
float slowness_bits(const Production& production);
// For each of these choices or numbers, among them.
std::vector<float> choice_bits(const Operation& row, const Parameter& parameter,
                               std::span<const int> numbers);
// For the item at this position, from 0, of a list that has the likeliest first.
float rank_bits(int position);
// For one of `count` options that are equally likely.
float even_bits(std::size_t count);

// The name under which a production's uses on subjects of one fate are counted.
std::string fated_name(const Production& production, Fate fate);
// Such as "rays stop=edge".
std::string choice_name(const Operation& row, const Parameter& parameter, int number);

}  // namespace arcfast::search
