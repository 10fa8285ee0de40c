#include "search/ranking.hpp"

#include <cmath>
#include <limits>

namespace arcfast::search {
namespace {

constexpr int kMostAnswers = 16;
constexpr float kBitsThatHalveAVote = 8, kBitsForTwiceTheVotes = 3;

// A slip in one example is plausible; slips in all of them are not. Among misses, what counts is
// the share of the work that is left undone.
float error_bits(int wrong_cells, int changes, int wrong_examples, int examples) {
  if (wrong_cells == 0) return 0;
  const float spread = float(wrong_examples) / examples,
              undone = std::min(float(wrong_cells - 1) / changes, 2.0f);
  return 10 + 8 * std::log2(1.0f + wrong_cells) + (wrong_cells > 1) * 120 * spread * spread +
         80 * undone;
}

}  // namespace

float Answer::standing() const { return bits - kBitsForTwiceTheVotes * std::log2(votes); }

Ranking::Ranking(Workspace& workspace, std::span<const Grid> targets)
    : workspace_(workspace), targets_(targets), regularities_(workspace, targets) {
  for (int i = 0; i < workspace.examples(); ++i) {
    const Grid &input = workspace.input()->grid(i), &target = targets[i];
    evidence_ += plain_bits(input, target);
    changes_ += input.same_shape(target) ? count_differences(input, target) : target.size() / 2;
  }
}

void Ranking::offer(const Node& node, float doubt) {
  if (!node) return;
  const int examples = workspace_.examples(), tests = workspace_.samples() - examples;
  int wrong_cells = 0, wrong_examples = 0;
  for (int i = 0; i < examples; ++i) {
    if (!node->grid(i).same_shape(targets_[i])) return;
    const int wrong = count_differences(node->grid(i), targets_[i]);
    wrong_cells += wrong, wrong_examples += wrong > 0;
  }
  const float bar = std::ssize(answers_) < kMostAnswers ? std::numeric_limits<float>::infinity()
                                                        : answers_.back().bits;
  float bits = error_bits(wrong_cells, changes_, wrong_examples, examples);
  if (bits + doubt >= bar || (bits += cost(node->program)) + doubt >= bar) return;

  std::vector<Grid> predictions;
  for (int i = examples; i < examples + tests; ++i) {
    const Grid& grid = predictions.emplace_back(node->grid(i));
    if (std::max(grid.height(), grid.width()) > kLargestOutput) return;
  }
  if (!heard_.insert(node->program->hash).second) return;
  for (int i = examples; i < examples + tests; ++i)
    doubt += (regularities_.broken(workspace_.input()->grid(i), node->grid(i)) +
              novelty(*node, examples, i)) /
             tests;
  admit({node->program, std::move(predictions), bits + doubt, doubt, wrong_cells});
}

void Ranking::admit(Answer answer) {
  const auto twin = std::ranges::find(answers_, answer.predictions, &Answer::predictions);
  if (twin == answers_.end()) {
    answers_.push_back(std::move(answer));
  } else {
    if (answer.bits < twin->bits) std::swap(answer, *twin);
    twin->votes += answer.votes * std::exp2((twin->bits - answer.bits) / kBitsThatHalveAVote);
  }
  keep_lowest(answers_, kMostAnswers, &Answer::standing);
}

float Ranking::best_fit() const {
  return !answers_.empty() && answers_[0].wrong_cells == 0 ? answers_[0].bits
                                                           : std::numeric_limits<float>::infinity();
}

// The weights follow a logistic regression on study tasks, with each pair held out in turn.
bool Ranking::sure() const {
  constexpr float kWidestLead = 80, kHighestRisk = -2.85f;
  if (best_fit() > evidence_ / 2) return false;
  const Answer& best = answers_[0];
  // Two answers are attempted, so it is the third that competes.
  const float lead = answers_.size() < 3
                         ? kWidestLead
                         : std::min(answers_[2].standing() - best.standing(), kWidestLead);
  const float risk = 0.06f * best.standing() + 0.12f * best.doubt +
                     0.45f * (workspace_.examples() <= 2) - 0.85f * std::log2(2 + lead);
  return risk <= kHighestRisk;
}

}  // namespace arcfast::search
