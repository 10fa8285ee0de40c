#include "search/agenda/priority.hpp"

#include <cmath>

namespace arcfast::search {
namespace {

constexpr const char* kOriginNames[]{"task",    "background", "upright",  "renamed",
                                     "cleared", "reduced",    "core",     "around",
                                     "canvas",  "cutout",     "residual", "start"};
static_assert(std::size(kOriginNames) == kOrigins);
constexpr const char* kMethodNames[]{"paint", "resize", "split", "parts", "edit"};
static_assert(std::size(kMethodNames) == kMethods);

// Lengths are weighed in tens of bits, so that all weights are of a like size.
constexpr float kBitsUnit = 10;

std::vector<Weight> weights_for(std::span<const char* const> names, const std::string& suffix) {
  std::vector<Weight> weights;
  for (const char* name : names) weights.emplace_back("order: " + (name + suffix));
  return weights;
}

}  // namespace

Evidence weigh(const JobFeatures& job) {
  static const auto kOrigin = weights_for(kOriginNames, ""),
                    kOriginLevel = weights_for(kOriginNames, ", by level"),
                    kParent = weights_for(kOriginNames, " as parent"),
                    kMethod = weights_for(kMethodNames, ""),
                    kMethodLevel = weights_for(kMethodNames, ", by level"),
                    kProgress = weights_for(kMethodNames, ", by log of share undone");
  static const Weight kLevel("order: level"), kFirst("order: first level"), kDepth("order: depth"),
      kRank("order: log of rank"), kUndone("order: root's share undone"),
      kLogUndone("order: log of root's share undone"), kDoubt("order: doubt"),
      kMismatch("order: mismatch"), kLag("order: lag"), kLength("order: length"),
      kCells("order: log of cells"), kFitted("order: has found a fit");
  // A share is taken to be no less than this, so that its logarithm stays small.
  constexpr float kLeastShare = 0.02f;
  // Cells are weighed in thousands, and tiny grids are all alike.
  constexpr float kCellsUnit = 1000, kLeastUnits = 0.5f;
  const GoalFeatures& goal = job.goal;
  // A start is like a result that is not yet right, of which only its maker knows the length.
  const int origin = int(job.origin == Origin::Start ? Origin::Task : job.origin),
            method = int(job.method);
  const int parent = int(job.parent == Origin::Start ? Origin::Task : job.parent);
  Evidence evidence;
  evidence.add(kOrigin[origin]);
  evidence.add(kMethod[method]);
  evidence.add(kParent[parent], job.depth > 0);
  evidence.add(kDepth, job.depth);
  evidence.add(kFirst, job.level == 0);
  for (const Weight* weight : {&kLevel, &kOriginLevel[origin], &kMethodLevel[method]})
    evidence.add(*weight, job.level);
  evidence.add(kRank, std::log2(1.0f + goal.rank));
  evidence.add(kUndone, 1 - std::min(goal.undone, 1.0f));
  evidence.add(kLogUndone, std::log2(std::clamp(goal.undone, kLeastShare, 1.0f)));
  evidence.add(kDoubt, goal.doubt / kBitsUnit);
  evidence.add(kMismatch, goal.mismatch / kBitsUnit);
  evidence.add(kLag, goal.lag / kBitsUnit);
  evidence.add(kLength, job.length / kBitsUnit);
  evidence.add(kCells, std::log2(job.cells / kCellsUnit + kLeastUnits));
  if (job.undone == 0)
    evidence.add(kFitted);
  else
    evidence.add(kProgress[method], std::log2(std::clamp(job.undone, kLeastShare, 1.0f)));
  return evidence;
}

float weigh(const JobFeatures& job, const SearchFeatures& search, Evidence* evidence) {
  static const Weight kOverrun("order: longer than the shortest fit"),
      kTried("order: log of steps like it");
  // A goal needs at least a short rule after its root.
  constexpr float kRuleBits = 12, kMostOverrun = 40;
  const float overrun = std::clamp(job.length + job.goal.doubt + kRuleBits - search.shortest_fit,
                                   0.0f, kMostOverrun) /
                        kBitsUnit;
  const float tried = job.depth > 0 ? std::log2(1.0f + search.iterations[int(job.origin)]) : 0;
  if (evidence) {
    evidence->add(kOverrun, overrun);
    evidence->add(kTried, tried);
  }
  return kOverrun.value * overrun + kTried.value * tried;
}

}  // namespace arcfast::search
