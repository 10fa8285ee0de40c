#include "search/drawings/offsets.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostOffsets = 4, kMostCells = 400;
constexpr int kReach = 12;
// Objects may hide each other, so a moved cell may miss once for each so many that hit.
constexpr int kHitsForAMiss = 8;

// The changed cells that the moved ink lands on; 0 as soon as too much lands on empty background.
int hits_at(const Changes& changes, const Node& things, Point offset) {
  int hits = 0, misses = 0, looked = 0;
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const Grid& after = changes.targets[sample];
    const ObjectSet& objects = things->objects(sample);
    for (Member thing : objects)
      for (Point p : thing->cells) {
        ++looked;
        if (!after.contains(p + offset) || !objects.scene->is_ink(*thing, p)) continue;
        if (after[p + offset] != objects.background()) {
          hits += changes.changes(sample, p + offset);
        } else if (++misses * kHitsForAMiss > hits) {
          changes.store.meter().spend(12 + 3 * looked);
          return 0;
        }
      }
    // A move shows in the first example, which is one in which something changes.
    if (hits == 0 && objects.size() > 0) break;
  }
  changes.store.meter().spend(12 + 3 * looked);
  return hits;
}

}  // namespace

std::vector<Point> learn_offsets(const Changes& changes, const Node& things) {
  std::vector<std::pair<int, Point>> found;
  int cells = 0;
  for (int sample = 0; sample < changes.store.examples() && cells == 0; ++sample)
    for (Member thing : things->objects(sample)) cells += thing->ink_cells;
  if (cells == 0 || cells > kMostCells) return {};
  for_each_point(grown(box_at({}), kReach), [&](Point offset) {
    const int hits = offset == Point{} ? 0 : hits_at(changes, things, offset);
    if (hits >= std::min(cells, 2)) found.emplace_back(-hits, offset);
  });
  keep_lowest(found, kMostOffsets, [](auto entry) {
    return std::pair{entry.first, std::abs(entry.second.row) + std::abs(entry.second.col)};
  });
  std::vector<Point> offsets;
  for (auto [hits, offset] : found) offsets.push_back(offset);
  return offsets;
}

}  // namespace arcfast::search
