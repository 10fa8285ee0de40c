#include "search/rank/ranking.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "search/rank/program_evidence.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostGroups = 32, kMostEntries = 3;
constexpr float kBitsThatHalveAVote = 8;
// A program this far behind the shortest has no chance that is worth the time to weigh it.
constexpr float kContendingBits = 35;
constexpr std::size_t kMostVoters = 1 << 20;
constexpr int kUsualLargestSide = 30;
// Most answers above this are far above it, so about 97% of them are right.
constexpr float kSureProbability = 0.89f;

// A slip in one example is plausible; slips in all of them are not. Among misses, what counts is
// the share of the work that is left undone.
struct Errors {
  float any, amount, spread, undone;

  Errors(int wrong_cells, int changes, int wrong_examples, int examples)
      : any(wrong_cells > 0),
        amount(std::log2(1.0f + wrong_cells)),
        spread(wrong_cells > 1 ? float(wrong_examples * wrong_examples) / (examples * examples)
                               : 0),
        undone(std::clamp(float(wrong_cells - 1) / changes, 0.0f, 2.0f)) {}

  // Estimates what the fitted weights will make of these, to decide which programs to keep.
  float rough_bits() const {
    constexpr float kAnyBits = 8, kDoublingBits = 8, kEveryExampleBits = 120, kAllUndoneBits = 80;
    return kAnyBits * any + kDoublingBits * amount + kEveryExampleBits * spread +
           kAllUndoneBits * undone;
  }
};

}  // namespace

std::vector<float> probabilities_of(std::span<const float> bits, float bits_of_none) {
  constexpr float kBitsThatHalveTheOdds = 4;
  const float least = std::min(bits_of_none, std::ranges::min(bits));
  const auto weight = [least](float own) {
    return std::exp2((least - own) / kBitsThatHalveTheOdds);
  };
  // A little is kept back, so that rounding cannot take the sum above 1.
  constexpr float kKeptBack = 1e-4f;
  float total = weight(bits_of_none) + kKeptBack;
  std::vector<float> result;
  for (float own : bits) total += result.emplace_back(weight(own));
  for (float& probability : result) probability /= total;
  return result;
}

bool is_sure(bool best_fits, std::span<const float> probabilities) {
  assert(!probabilities.empty());
  const float attempted = probabilities[0] + (probabilities.size() > 1 ? probabilities[1] : 0);
  return best_fits && attempted >= kSureProbability;
}

Ranking::Ranking(Store& store, std::span<const Grid> targets) : store_(store), targets_(targets) {
  const auto fit_in = [&](const Grid& grid) {
    largest_side_ = std::max({largest_side_, grid.height(), grid.width()});
  };
  for (int i = 0; i < store.samples(); ++i) fit_in(store.input()->grid(i));
  for (int i = 0; i < store.examples(); ++i) {
    const Grid &input = store.input()->grid(i), &target = targets[i];
    fit_in(target);
    plain_bits_ += plain_bits(input, target);
    // Without a grid to start from, a guess gets about half of the cells right.
    changes_ += input.same_shape(target) ? count_differences(input, target) : target.size() / 2;
  }
}

void Ranking::offer(const Node& node, float doubt, Discovery found) {
  if (!node) return;
  const int examples = store_.examples();
  int wrong_cells = 0, wrong_examples = 0;
  for (int i = 0; i < examples; ++i) {
    if (!node->grid(i).same_shape(targets_[i])) return;
    const int wrong = count_differences(node->grid(i), targets_[i]);
    wrong_cells += wrong;
    wrong_examples += wrong > 0;
  }
  queue_for_edits(node, wrong_cells);
  const float bar = std::ssize(groups_) < kMostGroups ? std::numeric_limits<float>::infinity()
                                                      : groups_.back().rough_bits();
  float bits = doubt + Errors(wrong_cells, changes_, wrong_examples, examples).rough_bits();
  if (bits >= bar || (bits += length_of(*node)) >= bar) return;
  if (voters_.size() > kMostVoters) voters_ = {};
  // Two people's programs may not be joined in one file: their names could clash.
  const auto is_start = [](const NodeData* step) { return step->leaf && step->leaf->start >= 0; };
  if (!voters_.admit(node->key) || std::ranges::count_if(steps_of(*node), is_start) > 1) return;

  std::uint64_t predictions = 0;
  for (int i = examples; i < store_.samples(); ++i)
    predictions = mix(predictions, hash_of(node->grid(i)));
  if (wrong_cells == 0) shortest_fit_ = std::min(shortest_fit_, bits);
  admit({node, found, wrong_cells, wrong_examples, bits}, predictions);
}

void Ranking::queue_for_edits(const Node& node, int wrong_cells) {
  constexpr int kMostQueued = 24;
  constexpr float kAllUndoneBits = 70, kMostQueuedBits = 90;
  float bits = kAllUndoneBits * std::sqrt(float(wrong_cells) / changes_);
  const float bar =
      std::ssize(edit_queue_) < kMostQueued ? kMostQueuedBits : edit_queue_.back().first;
  if (wrong_cells >= changes_ || bits >= bar || (bits += length_of(*node)) >= bar) return;
  const auto twin = std::ranges::find(edit_queue_, node->hash(),
                                      [](const auto& program) { return program.second->hash(); });
  if (twin == edit_queue_.end())
    edit_queue_.emplace_back(bits, node);
  else if (bits < twin->first)
    *twin = {bits, node};
  keep_lowest(edit_queue_, kMostQueued, &std::pair<float, Node>::first);
}

std::vector<Node> Ranking::edit_queue() const {
  std::vector<Node> nodes;
  for (const auto& [bits, node] : edit_queue_) nodes.push_back(node);
  return nodes;
}

void Ranking::admit(Entry entry, std::uint64_t predictions) {
  auto group = std::ranges::find(groups_, predictions, &Group::predictions);
  if (group == groups_.end()) group = groups_.insert(group, {predictions});
  group->votes += std::exp2(-double(entry.rough_bits) / kBitsThatHalveAVote);
  if (entry.wrong_cells == 0 && !std::ranges::count(group->jobs, entry.found.job))
    group->jobs.push_back(entry.found.job);
  group->entries.push_back(std::move(entry));
  keep_lowest(group->entries, kMostEntries, &Entry::rough_bits);
  std::rotate(
      std::ranges::upper_bound(groups_.begin(), group, group->rough_bits(), {}, &Group::rough_bits),
      group, group + 1);
  if (std::ssize(groups_) > kMostGroups) groups_.pop_back();
}

void Ranking::weigh_errors(int wrong_cells, int wrong_examples, Evidence& evidence) const {
  static const Weight kAny("rank: misses"), kAmount("rank: log of wrong cells"),
      kSpread("rank: spread of wrong cells"), kUndone("rank: share undone"),
      kSlip("rank: one wrong cell");
  const Errors errors(wrong_cells, changes_, wrong_examples, store_.examples());
  evidence.add(kAny, errors.any);
  evidence.add(kSlip, wrong_cells == 1);
  evidence.add(kAmount, errors.amount);
  evidence.add(kSpread, errors.spread);
  evidence.add(kUndone, errors.undone);
}

Answer Ranking::weigh(Group& group) {
  static const Weight kVotes("rank: log of votes"), kJobs("rank: log of jobs that agree"),
      kOversized("rank: larger than ARC allows");
  const int examples = store_.examples(), tests = store_.samples() - examples;
  if (!regularities_) regularities_.emplace(store_, targets_);
  if (!group.evidence) {
    Evidence all;
    for (int i = examples; i < store_.samples(); ++i) {
      const Grid& grid = group.entries[0].node->grid(i);
      regularities_->weigh(i, grid, all);
      all.add(kOversized, largest_side_ <= kUsualLargestSide &&
                              std::max(grid.height(), grid.width()) > kUsualLargestSide);
    }
    group.evidence.emplace().add(all, 1.0f / tests);
  }
  for (Entry& entry : group.entries) {
    if (entry.evidence) continue;
    Evidence own;
    weigh_steps(*entry.node, store_, own);
    weigh_length(*entry.node, own);
    weigh_errors(entry.wrong_cells, entry.wrong_examples, own);
    entry.evidence = std::move(own);
  }
  const Entry& best = *std::ranges::min_element(
      group.entries, {}, [](const Entry& entry) { return entry.evidence->total(); });
  Answer answer{best.node, best.found, best.wrong_cells == 0, *best.evidence};
  answer.evidence.add(*group.evidence);
  answer.evidence.add(kVotes,
                      float(std::log2(group.votes)) + group.rough_bits() / kBitsThatHalveAVote);
  answer.evidence.add(kJobs, std::log2(1.0f + group.jobs.size()));
  return answer;
}

Evidence Ranking::none_right() const {
  static const Weight kAlways("rank: none"), kExamples("rank: none, by log of examples"),
      kPlain("rank: none, by log of the outputs' bits"), kResized("rank: none, if resized"),
      kFit("rank: none, if a program fits");
  Evidence evidence;
  evidence.add(kAlways);
  evidence.add(kExamples, std::log2(float(store_.examples())));
  evidence.add(kPlain, std::log2(1 + plain_bits_));
  evidence.add(kResized, !store_.input()->grid(0).same_shape(targets_[0]));
  evidence.add(kFit, std::isfinite(shortest_fit_));
  return evidence;
}

std::vector<Answer> Ranking::answers(bool all) {
  std::vector<Answer> result;
  for (Group& group : groups_)
    if (all || group.rough_bits() <= groups_[0].rough_bits() + kContendingBits)
      result.push_back(weigh(group));
  if (result.empty()) return result;
  std::ranges::stable_sort(result, {},
                           [](const Answer& answer) { return answer.evidence.total(); });
  std::vector<float> bits;
  for (const Answer& answer : result) bits.push_back(answer.evidence.total());
  for (int i = 0; float probability : probabilities_of(bits, none_right().total()))
    result[i++].probability = probability;
  return result;
}

}  // namespace arcfast::search
