// Keeps the best program for each set of predictions, and gives each its probability.
#pragma once

#include <limits>

#include "search/rank/regularities.hpp"
#include "search/store/pool.hpp"

namespace arcfast::search {

// When, and by which job, a program was found.
struct Discovery {
  std::int64_t work = 0;
  int iteration = -1, job = -1;
};

struct Answer {
  Node node;
  Discovery found;
  bool fits;
  Evidence evidence;  // its total is in bits, and lower is better
  float probability = 0;
};

// A softmax over the answers' bits and those of none being right.
std::vector<float> probabilities_of(std::span<const float> bits, float bits_of_none);
// Whether the two attempts are so likely to hold the answer that it is not worth asking elsewhere.
bool is_sure(bool best_fits, std::span<const float> probabilities);

class Ranking {
 public:
  Ranking(Store& store, std::span<const Grid> targets);

  // Ignores a node that has the wrong size on an example. `doubt` is a first guess at the bits
  // against it that its length does not show.
  void offer(const Node& node, float doubt, Discovery found);
  // Best first. Unless `all` are asked for, those far behind the shortest are left out.
  std::vector<Answer> answers(bool all);
  // Programs that are short for what they get right, the most promising first.
  std::vector<Node> edit_queue() const;
  // The evidence against no answer being right.
  Evidence none_right() const;
  // The length and doubt of the shortest program that fits the examples, or infinity.
  float shortest_fit() const { return shortest_fit_; }

 private:
  struct Entry {
    Node node;
    Discovery found;
    int wrong_cells, wrong_examples;
    float rough_bits;  // quick to find, and enough to decide what is worth weighing
    std::optional<Evidence> evidence = {};
  };
  // The programs that give one set of predictions.
  struct Group {
    std::uint64_t predictions;
    std::vector<Entry> entries = {};  // the few with the fewest rough bits
    double votes = 0;
    std::vector<int> jobs = {};
    std::optional<Evidence> evidence = {};  // against the predictions themselves

    float rough_bits() const { return entries[0].rough_bits; }
  };

  void queue_for_edits(const Node& node, int wrong_cells);
  void admit(Entry entry, std::uint64_t predictions);
  void weigh_errors(int wrong_cells, int wrong_examples, Evidence& evidence) const;
  Answer weigh(Group& group);

  Store& store_;
  std::span<const Grid> targets_;
  std::optional<Regularities> regularities_;
  float plain_bits_ = 0;  // that the outputs take without a program
  int changes_ = 1;       // the cells that a guess without one gets wrong
  int largest_side_ = 0;  // in the task
  float shortest_fit_ = std::numeric_limits<float>::infinity();
  std::vector<Group> groups_;  // in order of their rough bits
  std::vector<std::pair<float, Node>> edit_queue_;
  Seen voters_;  // programs, each of which votes once
};

}  // namespace arcfast::search
