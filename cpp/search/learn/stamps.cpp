#include "search/learn/stamps.hpp"

namespace arcfast::search {
namespace {

constexpr int kStampRadius = 7;

// What the outputs hold at one offset from the objects' centres.
struct Votes {
  std::array<int, kMinorColor + 1> agree{}, changed{};
  int total = 0;

  // A colour wins with three fifths of the votes, two of them from cells that change.
  Cell winner() const {
    const auto best = std::ranges::max_element(agree) - agree.begin();
    const bool supported = changed[best] >= 2 && 10 * agree[best] >= 6 * total;
    return supported ? Cell(best) : kNone;
  }
};

// Nearly every offset falls, for one of the first objects, on background that stays so.
bool is_ruled_out(const Changes& changes, const Node& things, Point offset) {
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const Grid &before = changes.bank.root->grid(sample), &after = changes.targets[sample];
    const Cell background = Cell(changes.bank.background->number(sample));
    for (Member thing : things->objects(sample)) {
      const Point p = halved(double_center(thing->box)) + offset;
      if (after.contains(p) && after[p] == background && before[p] == background) return true;
    }
  }
  return false;
}

Votes votes_at(const Changes& changes, const Node& things, Point offset) {
  Votes votes;
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const Grid &before = changes.bank.root->grid(sample), &after = changes.targets[sample];
    changes.store.meter().spend(20 + 8 * things->objects(sample).size());
    for (Member thing : things->objects(sample)) {
      const Point p = halved(double_center(thing->box)) + offset;
      if (!after.contains(p)) continue;
      const bool changed = before[p] != after[p];
      const auto vote = [&](Cell code) {
        ++votes.agree[code];
        votes.changed[code] += changed;
      };
      ++votes.total;
      vote(after[p]);
      if (after[p] == thing->color) vote(kOwnColor);
      if (after[p] == thing->minor_color) vote(kMinorColor);
    }
  }
  return votes;
}

}  // namespace

Node learn_stamp(const Changes& changes, const Node& things) {
  const Box reach = grown(box_at({}), kStampRadius);
  Grid pattern(reach.height(), reach.width(), kNone);
  Point extent{-1, -1};
  for_each_point(reach, [&](Point offset) {
    changes.store.meter().spend(15);
    if (is_ruled_out(changes, things, offset)) return;
    if ((pattern[offset - corner(reach)] = votes_at(changes, things, offset).winner()) != kNone)
      extent = {std::max(extent.row, std::abs(offset.row)),
                std::max(extent.col, std::abs(offset.col))};
  });
  if (extent.row < 0) return nullptr;
  const Point first = Point{kStampRadius, kStampRadius} - extent, last = first + extent * 2;
  return changes.store.constant(Type::Measure,
                                window(pattern, {first.row, first.col, last.row, last.col}));
}

}  // namespace arcfast::search
