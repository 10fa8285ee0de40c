#include "search/drawings/moves.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostMoves = 3;

// The changed cells that one moved object lands on, or -1 if some lands on empty background.
int hits_of(const Changes& changes, int sample, const Scene& scene, const Object& mover, Point by) {
  const Grid& after = changes.targets[sample];
  int hits = 0;
  for (Point p : mover.cells) {
    if (!after.contains(p + by) || !scene.is_ink(mover, p)) continue;
    if (after[p + by] == scene.background) return -1;
    hits += changes.changes(sample, p + by);
  }
  return hits;
}

}  // namespace

std::vector<Move> learn_moves(const Changes& changes, const Node& things, const Node& others,
                              std::span<const std::vector<const Object*>> partners) {
  struct Candidate {
    Move move;
    int hits = 0;
  };
  std::vector<Candidate> alive;
  alive.reserve(2 * kAlignments * kAlignments);
  for (bool partner_moves : {false, true})
    for (int i = 1; i < kAlignments * kAlignments; ++i)
      alive.push_back({{Alignment(i / kAlignments), Alignment(i % kAlignments), partner_moves}});
  for (int sample = 0; sample < changes.store.examples() && !alive.empty(); ++sample) {
    const ObjectSet &own = things->objects(sample), &theirs = others->objects(sample);
    const auto& found = partners[sample];
    for (int i = 0; i < own.size(); ++i) {
      if (!found[i]) continue;
      changes.store.meter().spend(12 * alive.size());
      std::erase_if(alive, [&](Candidate& candidate) {
        const auto [rows, columns, partner_moves] = candidate.move;
        const Object &mover = partner_moves ? *found[i] : *own.members[i],
                     &goal = partner_moves ? *own.members[i] : *found[i];
        const int hits = hits_of(changes, sample, *(partner_moves ? theirs : own).scene, mover,
                                 offset_to(mover.box, goal.box, rows, columns));
        candidate.hits += hits;
        return hits < 0;
      });
    }
    std::erase_if(alive, [](const Candidate& candidate) { return candidate.hits == 0; });
  }
  const auto& choices = "move_to"_op.parameters[3].choices;
  keep_lowest(alive, kMostMoves, [&](const Candidate& candidate) {
    const Move move = candidate.move;
    return std::pair{-candidate.hits, choices[int(move.rows)].bits +
                                          choices[int(move.columns)].bits + move.partner_moves};
  });
  std::vector<Move> moves;
  for (const Candidate& candidate : alive) moves.push_back(candidate.move);
  return moves;
}

}  // namespace arcfast::search
