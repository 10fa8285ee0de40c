#include "search/drawings/stamps.hpp"

namespace arcfast::search {
namespace {

// What the outputs hold at one offset from the objects.
struct Votes {
  std::array<int, kMinorColor + 1> agree{}, changed{};
  int total = 0;

  // A colour wins with three fifths of the votes, two of them from cells that change.
  Cell winner() const {
    const auto best = std::ranges::max_element(agree) - agree.begin();
    const bool supported = changed[best] >= 2 && 5 * agree[best] >= 3 * total;
    return supported ? Cell(best) : kNone;
  }
};

// `cells_for(object)` is the box that the offset stands for. Nearly every offset falls, for one of
// the first objects, on background that stays so.
bool is_ruled_out(const Changes& changes, const Node& things, auto cells_for) {
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const Grid &before = changes.bank.root->grid(sample), &after = changes.targets[sample];
    const Cell background = Cell(changes.bank.background->number(sample));
    for (Member thing : things->objects(sample)) {
      const Point p = corner(cells_for(thing));
      if (after.contains(p) && after[p] == background && before[p] == background) return true;
    }
  }
  return false;
}

Votes votes_at(const Changes& changes, const Node& things, auto cells_for) {
  Votes votes;
  for (int sample = 0; sample < changes.store.examples(); ++sample) {
    const Grid &before = changes.bank.root->grid(sample), &after = changes.targets[sample];
    for (Member thing : things->objects(sample))
      for_each_point(overlap(cells_for(thing), bounds(after)), [&](Point p) {
        const bool changed = before[p] != after[p];
        const auto vote = [&](Cell code) {
          ++votes.agree[code];
          votes.changed[code] += changed;
        };
        ++votes.total;
        vote(after[p]);
        if (after[p] == thing->color) vote(kOwnColor);
        if (after[p] == thing->minor_color) vote(kMinorColor);
      });
  }
  changes.store.meter().spend(20 * changes.store.examples() + 8 * votes.total);
  return votes;
}

Node learn_pattern(const Changes& changes, const Node& things, int radius, auto cells_at) {
  const Box reach = grown(box_at({}), radius);
  Grid pattern(reach.height(), reach.width(), kNone);
  Point extent{-1, -1};
  changes.store.meter().spend(15 * pattern.size());
  for_each_point(reach, [&](Point offset) {
    const auto cells_for = [&](Member thing) { return cells_at(thing, offset); };
    if (is_ruled_out(changes, things, cells_for)) return;
    if ((pattern[offset - corner(reach)] = votes_at(changes, things, cells_for).winner()) != kNone)
      extent = {std::max(extent.row, std::abs(offset.row)),
                std::max(extent.col, std::abs(offset.col))};
  });
  if (extent.row < 0) return nullptr;
  const Point first = Point{radius, radius} - extent, last = first + extent * 2;
  return changes.store.constant(Type::Measure,
                                window(pattern, {first.row, first.col, last.row, last.col}));
}

}  // namespace

Node learn_stamp(const Changes& changes, const Node& things) {
  constexpr int kRadius = 7;
  return learn_pattern(changes, things, kRadius, [](Member thing, Point offset) {
    return box_at(halved(double_center(thing->box)) + offset);
  });
}

Node learn_surround(const Changes& changes, const Node& things, Pivot pivot) {
  constexpr int kRadius = 4;
  return learn_pattern(changes, things, kRadius, [pivot](Member thing, Point offset) {
    return cells_at(pivot_of(thing, pivot), turned(offset, turn_of(thing.headings)));
  });
}

}  // namespace arcfast::search
