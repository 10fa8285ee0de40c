#include "search/learn/separation.hpp"

#include <bit>
#include <limits>

#include "core/simd.hpp"
#include "search/store/pool.hpp"

namespace arcfast::search {
namespace {

constexpr float kAndBits = 2, kCheapestLiteralBits = 4;
constexpr int kFinishedKept = 2, kChunk = kWordBits;
// An unfinished conjunction is credited with this share of its savings only as its share of wanted
// cells goes from where it started towards all of them.
constexpr float kUnearnedShare = 0.75f;

// Close to log2, and the same on every platform: a float's exponent and fraction give a straight
// line between powers of two, and a parabola bends it.
float rough_log(int n) {
  const auto bits = std::bit_cast<std::int32_t>(float(n));
  const float fraction = float(bits & 0x7fffff) / 0x800000;
  return float(bits) / 0x800000 - 127 + 0.34f * fraction * (1 - fraction);
}

// The best few by score; of those that cover the same numbers of cells, only the best.
class Shortlist {
 public:
  explicit Shortlist(int size) : size_(size) {}

  bool is_closed() const { return size_ == 0; }
  // The score that an entry must beat.
  float floor() const {
    constexpr float kAny = std::numeric_limits<float>::infinity();
    return is_closed() ? kAny : std::ssize(entries_) < size_ ? -kAny : entries_.back().first;
  }
  void offer(float score, Conjunction conjunction) {
    const auto twin = std::ranges::find_if(entries_, [&](const auto& entry) {
      return entry.second.covered == conjunction.covered &&
             entry.second.spoiled == conjunction.spoiled;
    });
    if (twin != entries_.end() && twin->first >= score) return;
    if (twin != entries_.end()) entries_.erase(twin);
    const auto place =
        std::ranges::find_if(entries_, [&](const auto& entry) { return entry.first < score; });
    entries_.emplace(place, score, std::move(conjunction));
    if (std::ssize(entries_) > size_) entries_.pop_back();
  }
  std::vector<Conjunction> take() {
    std::vector<Conjunction> result;
    for (auto& entry : entries_) result.push_back(std::move(entry.second));
    return result;
  }

 private:
  int size_;
  std::vector<std::pair<float, Conjunction>> entries_;
};

Conjunction extended(const Conditions& conditions, Conjunction base, Literal literal, int covered,
                     int spoiled) {
  base.cost += conditions.cost(literal) + (base.literals.empty() ? 0 : kAndBits);
  base.literals.push_back(literal);
  base.covered = covered;
  base.spoiled = spoiled;
  return base;
}

// A beam search that adds one literal at a time.
class Separator {
 public:
  Separator(const Conditions& conditions, const Separation& problem, const Conjunction& start,
            Meter& meter)
      : conditions_(conditions),
        problem_(problem),
        meter_(meter),
        bits_saved_(start.covered + 1),
        start_purity_(purity(start.covered, start.spoiled)) {
    for (int n = 0; n <= start.covered; ++n) bits_saved_[n] = problem.bits_saved(n);
    meter.spend(4 * start.covered);
  }

  std::vector<Conjunction> run(const Conjunction& start) {
    if (problem_.forgiving && start.spoiled == 1)
      finished_.offer(bits_saved_.back() - kSpoiledCellBits, start);
    std::vector<Conjunction> frontier{start};
    for (int depth = 1; depth <= problem_.depth && !frontier.empty(); ++depth) {
      Shortlist promising(depth < problem_.depth ? problem_.width : 0);
      for (const Conjunction& base : frontier) extend(base, promising);
      frontier = promising.take();
      std::erase_if(frontier, [&](const Conjunction& base) {
        return bits_saved_[base.covered] - base.cost - kAndBits - kCheapestLiteralBits <
               finished_.floor();
      });
    }
    return finished_.take();
  }

 private:
  // The logarithm of the share of wanted cells among those that a conjunction covers.
  static float purity(int covered, int spoiled) {
    return rough_log(covered) - rough_log(covered + spoiled);
  }

  void extend(const Conjunction& base, Shortlist& promising) {
    // A literal must rid the conjunction of a tenth of the cells that it spoils.
    const int most_spoiled = promising.is_closed()
                                 ? std::min<int>(problem_.forgiving, 9 * base.spoiled / 10)
                                 : 9 * base.spoiled / 10;
    const float spent = base.cost + (base.literals.empty() ? 0 : kAndBits);
    const Bits cells = conditions_.bits(base.literals);
    conditions_.count_within(problem_.wanted & cells, covers_);
    conditions_.count_within(problem_.forbidden & cells, spoils_);
    meter_.spend(2 * conditions_.size());

    float bar = std::max(finished_.floor(), 0.0f), floor = promising.floor();
    const float* costs = conditions_.costs().data();
    const auto consider = [&](Literal literal, int covered, int spoiled) {
      const float gain = bits_saved_[covered] - spent - costs[literal.condition];
      if (gain <= bar) return;
      if (spoiled <= problem_.forgiving && gain - spoiled * kSpoiledCellBits > bar) {
        Conjunction found = extended(conditions_, base, literal, covered, spoiled);
        const float score = bits_saved_[covered] - found.cost - spoiled * kSpoiledCellBits;
        finished_.offer(score, std::move(found));
        bar = std::max(finished_.floor(), 0.0f);
      }
      if (spoiled == 0 || gain <= floor) return;
      const float priority =
          gain - kUnearnedShare * bits_saved_[covered] * purity(covered, spoiled) / start_purity_;
      if (priority <= floor) return;
      promising.offer(priority, extended(conditions_, base, literal, covered, spoiled));
      floor = promising.floor();
    };
    for (int first = 0; first < conditions_.size(); first += kChunk)
      for (bool negated : {false, true})
        for (Word hopeful = screen(base, first, negated, most_spoiled, spent + bar, spent + floor);
             hopeful; hopeful &= hopeful - 1) {
          const int i = first + std::countr_zero(hopeful);
          consider({i, negated}, negated ? base.covered - covers_[i] : covers_[i],
                   negated ? base.spoiled - spoils_[i] : spoils_[i]);
        }
  }

  // A bit for each of a chunk of literals that may beat the finished conjunctions or the
  // unfinished. Few do, so this repeats the sums of `extend` for many at once.
  Word screen(const Conjunction& base, int first, bool negated, int most_spoiled, float bar,
              float floor) const {
    return simd::widest(
        [=, bits_saved = bits_saved_.data(), covers = covers_.data() + first,
         spoils = spoils_.data() + first, costs = conditions_.costs().data() + first,
         count = std::min(kChunk, conditions_.size() - first), sign = negated ? -1 : 1,
         all_covered = negated ? base.covered : 0, all_spoiled = negated ? base.spoiled : 0,
         forgiven = int(problem_.forgiving),
         slope = kUnearnedShare / start_purity_]<class Bytes>() {
          float saved[kChunk];
          Cell hopeful[kChunk] = {};
          for (int i = 0; i < count; ++i) saved[i] = bits_saved[all_covered + sign * covers[i]];
          for (int i = 0; i < count; ++i) {
            const int covered = all_covered + sign * covers[i],
                      spoiled = all_spoiled + sign * spoils[i];
            const float gain = saved[i] - costs[i],
                        priority = gain - slope * saved[i] * purity(covered, spoiled);
            hopeful[i] = -((spoiled <= most_spoiled) & (gain > bar) &
                           ((spoiled <= forgiven) | (priority > floor)));
          }
          Word bits = 0;
          for (int i = 0; i < kChunk; i += sizeof(Bytes)) {
            Bytes lanes;
            simd::load(lanes, hopeful + i);
            bits |= Word{simd::lane_bits(lanes)} << i;
          }
          return bits;
        });
  }

  const Conditions& conditions_;
  const Separation& problem_;
  Meter& meter_;
  std::vector<float> bits_saved_;
  float start_purity_;
  Shortlist finished_{kFinishedKept};
  std::vector<int> covers_, spoils_;
};

}  // namespace

std::vector<Conjunction> separate(const Conditions& conditions, const Separation& problem,
                                  Meter& meter) {
  const Conjunction start{{}, count(problem.wanted), count(problem.forbidden)};
  assert(count_both(problem.wanted, problem.forbidden) == 0);
  if (start.spoiled == 0) return {start};
  return Separator(conditions, problem, start, meter).run(start);
}

std::vector<Conjunction> alternatives(const Conditions& conditions, const Conjunction& known,
                                      const Separation& problem) {
  constexpr int kMostPerLiteral = 3, kMostCompared = 40;
  std::vector<Conjunction> result;
  std::vector<int> covers, spoils;
  if (known.literals.empty()) return result;
  conditions.count_within(problem.wanted & conditions.bits(known.literals), covers);
  for (std::size_t replaced = 0; replaced < known.literals.size(); ++replaced) {
    Conjunction rest;
    for (std::size_t i = 0; i < known.literals.size(); ++i)
      if (i != replaced) rest = extended(conditions, rest, known.literals[i], 0, 0);
    const Bits risked = problem.forbidden & conditions.bits(rest.literals);
    conditions.count_within(risked, spoils);
    const int risks = count(risked);

    std::vector<Conjunction> found;
    for (int i = 0; i < conditions.size(); ++i) {
      if (covers[i] == known.covered && spoils[i] <= known.spoiled)
        found.push_back(extended(conditions, rest, {i, false}, known.covered, spoils[i]));
      if (covers[i] == 0 && risks - spoils[i] <= known.spoiled)
        found.push_back(extended(conditions, rest, {i, true}, known.covered, risks - spoils[i]));
    }
    keep_lowest(found, kMostCompared, &Conjunction::cost);
    std::vector<Bits> seen{conditions.bits(known.literals)};
    for (Conjunction& other : found) {
      if (std::ssize(seen) > kMostPerLiteral) break;
      Bits cells = conditions.bits(other.literals);
      if (std::ranges::count(seen, cells)) continue;
      seen.push_back(std::move(cells));
      result.push_back(std::move(other));
    }
  }
  return result;
}

}  // namespace arcfast::search
