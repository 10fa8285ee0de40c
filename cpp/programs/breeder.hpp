// The native proposer's engine. It makes a brood (many children of one program), tries them on a
// task, and keeps the best new one.
#pragma once

#include <unordered_map>

#include "core/fitness.hpp"
#include "programs/interpreter.hpp"
#include "programs/variation.hpp"

namespace arcfast {

struct Scoring {
  double dimension, color, pixel;  // the weights of the parts of fitness
  double bit_penalty;              // the fitness that one bit of description length costs
};

struct Brood {
  Program parent;               // with none, programs are grown from nothing
  std::vector<Program> donors;  // for crossover
  int cross_percent = 0;        // of the children; the others are mutants
  int edits = 1;                // mutations that a mutant has, at most
  Specialty specialty;
  int size = 0;  // how many children to try
  std::uint64_t seed = 0;
};

struct Survivor {
  Program program;
  int donor;  // its index, or -1 for none
};

class Breeder {
 public:
  Breeder(std::vector<Grid> inputs, std::vector<Grid> targets, std::vector<Grid> tests, Scoring);
  Breeder(const Breeder&) = delete;

  // The fittest child that does something new, or does it more cheaply than any survivor before.
  std::optional<Survivor> breed(const Brood& brood);

 private:
  struct Trial {
    std::int64_t loss;        // below zero for a fit
    std::uint64_t behaviour;  // a hash of its outputs
    int bits;
  };

  std::optional<Trial> evaluate(const Program& program, std::int64_t loss_to_beat);
  bool is_new(const Trial& trial) const;
  void remember(const Trial& trial);

  std::deque<Interpreter> examples_, tests_;
  std::vector<Grid> targets_;
  std::vector<Scorer> scorers_;  // refer to the targets
  Scoring scoring_;
  std::vector<int> colors_;
  std::unordered_map<std::uint64_t, int> cheapest_;  // bits, by behaviour
};

}  // namespace arcfast
