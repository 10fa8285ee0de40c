#include "search/split/parts.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "ops/objects/functions.hpp"
#include "search/drawings/anchors.hpp"

namespace arcfast::search {
namespace {

constexpr int kWidestMargin = 4, kMostObjects = 40;

bool meet(Box a, Box b) { return gap(a, b) == Point{}; }

// Whether no other part shares a cell with this one.
bool stands_alone(const ObjectSet& things, Member thing, int margin) {
  return std::ranges::none_of(things, [&](Member other) {
    return other.object != thing.object &&
           meet(grown(other->box, margin), grown(thing->box, margin));
  });
}

// The changed cells at each distance from the nearest box; the last counts all that lie further.
std::array<int, kWidestMargin + 2> count_by_distance(const Changes& changes, const Node& things) {
  std::array<int, kWidestMargin + 2> counts{};
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const auto cells = changes.cells(sample);
    const ObjectSet& all = things->objects(sample);
    changes.store.meter().spend(30 + cells.size() * (2 + all.size()));
    for (Point p : cells) {
      int nearest = kWidestMargin + 1;
      for (Member thing : all) nearest = std::min(nearest, std::max(0, -depth_in(thing->box, p)));
      ++counts[nearest];
    }
  }
  return counts;
}

std::optional<Parts> judge(const Changes& changes, const Node& things) {
  constexpr float kMarginBits = 1.5f, kAllUndoneBits = 25, kAllIdleBits = 6, kAllCrowdedBits = 10,
                  kWholeGridBits = 6, kBitsForTwiceTheParts = -1, kMostUndone = 0.4f,
                  kEnoughParts = 4;
  constexpr int kLeastCells = 4;
  const auto counts = count_by_distance(changes, things);
  Parts parts{things};
  for (int margin = 1; margin <= kWidestMargin && counts.back() == 0; ++margin)
    if (counts[margin] > 0) parts.margin = margin;
  if (counts.back() > 0) parts.undone = 1 - float(counts[0]) / changes.total;
  if (parts.undone > kMostUndone) return {};

  int count = 0, idle = 0, crowded = 0, cells = 0, whole = 0;
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const ObjectSet& all = things->objects(sample);
    int largest = 0;
    for (Member thing : all) {
      ++count;
      idle += !changes.near_change(sample, *thing, std::max(parts.margin, 1));
      crowded += !stands_alone(all, thing, parts.margin);
      largest = std::max(largest, grown(thing->box, parts.margin).area());
    }
    cells += largest;
    whole += all.grid().size();
  }
  const int examples = changes.store.examples();
  // Parts that fill four fifths of the grid, or mostly overlap, are no easier than the whole.
  if (count < 2 || cells < kLeastCells * examples || 5 * cells > 4 * whole ||
      3 * crowded > 2 * count)
    return {};
  // Estimates the length of a program through these parts: their own bits, and charges for a
  // margin, for changes elsewhere, and for idle, crowded or large parts. More parts are better
  // evidence.
  parts.bits =
      things->cost + kMarginBits * parts.margin + kAllUndoneBits * parts.undone +
      (kAllIdleBits * idle + kAllCrowdedBits * crowded) / count + kWholeGridBits * cells / whole +
      kBitsForTwiceTheParts * std::log2(std::min(kEnoughParts, float(count - idle + 1) / examples));
  return parts;
}

std::uint64_t hash_of_boxes(const Store& store, const Node& things) {
  std::uint64_t hash = 0;
  for (int sample = 0; sample < store.samples(); ++sample)
    for (Member thing : things->objects(sample)) hash = hash_bytes(hash, &thing->box, sizeof(Box));
  return hash;
}

// Takes from each list in turn, so that every grid of the task has its say.
template <class T>
std::vector<T> interleaved(std::vector<std::vector<T>> lists, std::size_t most) {
  std::vector<T> taken;
  for (std::size_t i = 0; i < most; ++i)
    for (auto& list : lists)
      if (i < list.size() && taken.size() < most) taken.push_back(std::move(list[i]));
  return taken;
}

}  // namespace

std::vector<Parts> find_parts(const Changes& changes, int examined) {
  Pool candidates;
  for (const Node& things : changes.bank.pool(Sort::Segmentation)) candidates.add(things);
  for (const Node& things : changes.bank.selections.cheapest(examined)) candidates.add(things);
  std::vector<Parts> found;
  Seen boxes;
  for (const Node& things : candidates.cheapest(candidates.size()))
    if (most_objects(changes.store, things) <= kMostObjects &&
        boxes.admit(hash_of_boxes(changes.store, things)))
      if (const auto parts = judge(changes, things)) found.push_back(*parts);
  std::ranges::stable_sort(found, {}, &Parts::bits);
  return found;
}

std::optional<PartSamples> sample_parts(Store& store, const Parts& parts,
                                        std::span<const Grid> targets) {
  constexpr std::size_t kMostExamples = 12, kMostTests = 6;
  using Pair = std::pair<Grid, Grid>;
  std::vector<std::vector<Pair>> pairs(store.examples());
  std::vector<std::vector<Grid>> tests(store.samples() - store.examples());
  HashMap<std::uint64_t> fates;
  for (int sample = 0; sample < store.samples(); ++sample) {
    const ObjectSet& all = parts.things->objects(sample);
    store.meter().spend(500 * all.size() + 4 * all.grid().size());
    for (int i = 0; Grid& part : parts_of(all, parts.margin)) {
      const Member thing = all.members[i++];
      const Box box = grown(thing->box, parts.margin);
      if (std::max(part.height(), part.width()) > store.largest_side()) return {};
      if (sample >= store.examples()) {
        if (fates.insert(hash_of(part), 0).second)
          tests[sample - store.examples()].push_back(std::move(part));
        continue;
      }
      // What the outputs hide beyond their edge, or share with another part, is not known.
      if (!stands_alone(all, thing, parts.margin) || !encloses(bounds(all.grid()), box)) continue;
      Grid target = window(targets[sample], box);
      const auto [fate, added] = fates.insert(hash_of(part), hash_of(target));
      if (fate != hash_of(target)) return {};
      if (added) pairs[sample].emplace_back(std::move(part), std::move(target));
    }
  }
  const auto is_idle = [](const Pair& pair) { return pair.first == pair.second; };
  for (auto& own : pairs) std::ranges::stable_sort(own, {}, is_idle);
  std::vector<Pair> taken = interleaved(std::move(pairs), kMostExamples);
  std::ranges::stable_sort(
      taken, {}, [&](const Pair& pair) { return std::pair{is_idle(pair), pair.first.size()}; });
  if (taken.empty() || is_idle(taken[0])) return {};
  PartSamples samples;
  for (auto& [input, target] : taken) {
    samples.inputs.push_back(std::move(input));
    samples.targets.push_back(std::move(target));
  }
  std::vector<Grid> unseen = interleaved(std::move(tests), kMostTests);
  // The search needs a test input.
  if (unseen.empty()) unseen.push_back(samples.inputs[0]);
  std::ranges::move(unseen, std::back_inserter(samples.inputs));
  return samples;
}

}  // namespace arcfast::search
