#include "search/drawings/clues.hpp"

#include <bit>
#include <cmath>

#include "ops/common/sweeps.hpp"

namespace arcfast::search {
namespace {

// The selection under any headings and order.
const Node& unaimed(const Node& things) {
  const Operation* row = things->operation;
  const bool wraps = row == &"aim"_op || row == &"aim_at"_op || row == &"veer"_op ||
                     row == &"aim_like"_op || row == &"sort_by"_op;
  return wraps ? unaimed(things->arguments[0]) : things;
}

}  // namespace

int Clues::Drawn::changes_in(Box box) const {
  box = overlap(box, {0, 0, sums.height() - 2, sums.width() - 2});
  return sums(box.bottom + 1, box.right + 1) - sums(box.top, box.right + 1) -
         sums(box.bottom + 1, box.left) + sums(box.top, box.left);
}

Clues::Clues(const Changes& changes) : changes_(changes), store_(changes.store) {
  int thin = 0, diagonal = 0, at_edge = 0, conserved = 0;
  for (int sample = 0; sample < store_.examples(); ++sample) {
    const Grid &before = changes.bank.root->grid(sample), &after = changes.targets[sample];
    const Cell background = Cell(changes.bank.background->number(sample));
    store_.meter().spend(500 + 16 * after.size() + 30 * changes.cells(sample).size());
    Drawn& drawn = drawn_.emplace_back(Drawn{{after.height() + 1, after.width() + 1, 0}, {}});
    Grid changed(after.height(), after.width(), 0), inked = changed;
    for (Point p : changes.cells(sample)) {
      changed[p] = 1;
      inked[p] = after[p] != background;
      if (inked[p]) drawn.colors.add(after[p]);
      drawn.cells += inked[p];
      drawn.vanished += !inked[p];
      drawn.altered += before[p] != background;
    }
    for_each_point(bounds(after), [&](Point p) {
      drawn.sums[p + Point{1, 1}] =
          changed[p] + drawn.sums[p + Point{1, 0}] + drawn.sums[p + Point{0, 1}] - drawn.sums[p];
    });
    for (int i = 0; i < 8; ++i) {
      drawn.ahead[i] = Grid(after.height(), after.width(), 0);
      for_each_pair(after, kSteps[i],
                    [own = changed.begin(), counts = drawn.ahead[i].begin()](int cell, int next) {
                      counts[cell] = own[next] + counts[next];
                    });
    }
    const Objects areas = group_cells(after, background, components(inked, 8, 0));
    for (Member area : *areas) drawn.shapes.push_back(area->shape);
    bool edge = false;
    for (Point p : changes.cells(sample)) {
      if (!inked[p]) continue;
      const auto beside = [&](int heading) {
        return cell_or_none(inked, p + kSteps[heading]) == 1;
      };
      const bool upright = beside(0) || beside(1), level = beside(2) || beside(3);
      thin += upright != level;
      diagonal += !upright && !level && (beside(4) || beside(5) || beside(6) || beside(7));
      edge |= depth_in(bounds(after), p) == 0;
    }
    changed_cells_ += int(changes.cells(sample).size());
    drawn_cells_ += drawn.cells;
    vanished_cells_ += drawn.vanished;
    altered_cells_ += drawn.altered;
    at_edge += edge;
    conserved += drawn.cells > 0 && drawn.cells == drawn.vanished;
  }
  overall_[int(Clue::Lines)] = share(thin, drawn_cells_);
  overall_[int(Clue::Diagonals)] = share(diagonal, drawn_cells_);
  overall_[int(Clue::AtEdge)] = share(at_edge, store_.examples());
  overall_[int(Clue::Conserved)] = share(conserved, store_.examples());
  overall_[int(Clue::Always)] = 1;
}

ClueValues Clues::clue_values(const Node& things) { return survey(unaimed(things)).values; }

Evidence Clues::of_aimed(const Node& aimed, float order) {
  static const Weight kAlways("aimed: always"), kOrder("aimed: order"),
      kLeading("aimed: share that lead to a change"), kAllLeading("aimed: all lead to a change"),
      kNext("aimed: share with a change just ahead"),
      kAllNext("aimed: all have a change just ahead"), kCovered("aimed: share of changes ahead"),
      kAllCovered("aimed: all changes ahead"), kUnheaded("aimed: share without a heading"),
      kAgreeing("aimed: just the touched have headings");
  int objects = 0, unheaded = 0, agreeing = 0, headings = 0, leading = 0, next = 0, covered = 0;
  for (int sample = 0; sample < store_.examples(); ++sample) {
    const ObjectSet& all = aimed->objects(sample);
    const Drawn& drawn = drawn_[sample];
    int reached = 0, passes = 0;
    for (Member thing : all) {
      ++objects;
      unheaded += !thing.headings;
      agreeing += (drawn.changes_in(grown(thing->box, 1)) > 0) == (thing.headings != 0);
      for (int i = 0; i < 8; ++i) {
        if (!(thing.headings >> i & 1)) continue;
        int ahead = 0;
        bool at_once = false;
        for (Point p : thing->cells) {
          const Point q = p + kSteps[i];
          if (!all.grid().contains(q) || all.scene->owners[q] == thing->index) continue;
          ahead += drawn.ahead[i][p];
          at_once |= drawn.ahead[i][p] > drawn.ahead[i][q];
        }
        passes += 2 + int(thing->cells.size());
        ++headings;
        leading += ahead > 0;
        next += at_once;
        reached += ahead;
      }
    }
    store_.meter().spend(30 + 2 * passes);
    covered += std::min(reached, drawn.cells);
  }
  Evidence evidence;
  evidence.add(kAlways);
  evidence.add(kOrder, order);
  evidence.add(kLeading, share(leading, headings));
  evidence.add(kAllLeading, leading == headings);
  evidence.add(kNext, share(next, headings));
  evidence.add(kAllNext, next == headings);
  evidence.add(kCovered, share(covered, drawn_cells_));
  evidence.add(kAllCovered, covered == drawn_cells_);
  evidence.add(kUnheaded, share(unheaded, objects));
  evidence.add(kAgreeing, unheaded > 0 && agreeing == objects);
  return evidence;
}

Evidence Clues::of_pairing(const Node& things, const Node& others,
                           std::span<const std::vector<const Object*>> partners, float order) {
  static const Weight kAlways("pairing: always"), kOrder("pairing: order"),
      kPaired("pairing: share with a partner"), kAllPaired("pairing: all have a partner"),
      kTouched("pairing: share touched"), kAgreeing("pairing: just the touched have partners"),
      kPartnerTouched("pairing: share of partners touched"),
      kBetween("pairing: share of changes between"),
      kColored("pairing: share that take the partner's colour"),
      kPartnerDrawn("pairing: share whose partner's colour is drawn"),
      kOverlapping("pairing: share that overlap their partner"),
      kOneScene("pairing: of one segmentation"), kOwnBits("pairing: the objects' bits"),
      kOtherBits("pairing: the partners' bits");
  int objects = 0, paired = 0, agreeing = 0, partner_touched = 0, between = 0, colored = 0,
      partner_drawn = 0, overlapping = 0;
  for (int sample = 0; sample < store_.examples(); ++sample) {
    const ObjectSet& all = things->objects(sample);
    const Drawn& drawn = drawn_[sample];
    store_.meter().spend(30 + 25 * all.size());
    int spanned = 0;
    for (int i = 0; i < all.size(); ++i) {
      const Object &thing = *all.members[i], *partner = partners[sample][i];
      ++objects;
      agreeing += (drawn.changes_in(grown(thing.box, 1)) > 0) == (partner != nullptr);
      if (!partner) continue;
      ++paired;
      partner_touched += drawn.changes_in(grown(partner->box, 1)) > 0;
      spanned += drawn.changes_in(grown(joined(thing.box, partner->box), 1));
      const Cell after = changes_.targets[sample][thing.cells[0]];
      colored += after != thing.color && partner->ink[after] > 0;
      partner_drawn += drawn.colors[partner->color] > 0;
      overlapping += others->objects(sample).scene->owner(thing.cells[0]) == partner->index;
    }
    between += std::min<int>(spanned, changes_.cells(sample).size());
  }
  Evidence evidence;
  evidence.add(kAlways);
  evidence.add(kOrder, order);
  evidence.add(kPaired, share(paired, objects));
  evidence.add(kAllPaired, paired == objects);
  evidence.add(kTouched, clue_values(things)[int(Clue::Touched)]);
  evidence.add(kAgreeing, agreeing == objects);
  evidence.add(kPartnerTouched, share(partner_touched, paired));
  evidence.add(kBetween, share(between, changes_.total));
  evidence.add(kColored, share(colored, paired));
  evidence.add(kPartnerDrawn, share(partner_drawn, paired));
  evidence.add(kOverlapping, share(overlapping, paired));
  evidence.add(kOneScene, things->objects(0).scene == others->objects(0).scene);
  evidence.add(kOwnBits, things->cost);
  evidence.add(kOtherBits, others->cost);
  return evidence;
}

}  // namespace arcfast::search
