// Grows random, well-typed expressions from the operation table.
#pragma once

#include "programs/program.hpp"
#include "programs/random.hpp"

namespace arcfast {

// Operations with this type in their signature are drawn more often.
using Specialty = std::optional<Type>;

class Vocabulary;

class Grower {
 public:
  // `colors` is drawn from evenly, so a repeated colour is a likelier one.
  Grower(Random& random, std::span<const int> colors, Specialty specialty);

  // Branches that new expressions may reuse.
  void offer(std::vector<Program> branches) { branches_ = std::move(branches); }

  // `subject` is the picture that the new expression works on. The result is at most `depth`
  // calls above it where its type allows, and null if the table has no way to make it.
  Program argument(const Parameter& parameter, const Program& subject, int depth);
  // A call that takes as many of `kept` as it can, and at least one if there are any.
  Program call(Type wanted, const Program& subject, int depth, std::vector<Program> kept = {});
  // A literal near `old`, or any if that is null.
  Program constant(const Parameter& parameter, const Value* old = nullptr);

 private:
  Program reuse(Type wanted);
  Table table_near(Table table);

  Random& random_;
  std::span<const int> colors_;
  const Vocabulary& vocabulary_;
  std::vector<Program> branches_;
};

}  // namespace arcfast
