// The uses that the operation table declares, spelled out into one recipe for each combination.
#pragma once

#include "search/grammar/prior.hpp"

namespace arcfast::search {

// A call or one of its arguments, with every alternative settled.
struct Term {
  enum class Kind { Subject, Inherited, Pool, Constant, Call };

  Kind kind;
  int number = 0;  // the constant, or the position in the pool or among the subject's arguments
  Sort pool = {};
  Type type = {};  // of the constant
  const Operation* operation = nullptr;
  std::vector<Term> arguments = {};
};

struct Recipe {
  const Production* production;
  const Term* call;
  float bits;   // how unlikely it is to be part of the answer, given that its subject is
  float order;  // the same, and how slow it is
};

// All of one production's recipes, in the order in which they are tried.
struct RecipeList {
  std::vector<Recipe> recipes;
  ClueValues clue_bits;
};

std::span<const RecipeList> recipe_lists(Stage stage, Sort subject);

}  // namespace arcfast::search
