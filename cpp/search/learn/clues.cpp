#include "search/learn/clues.hpp"

#include <bit>
#include <cmath>

#include "ops/common/sweeps.hpp"

namespace arcfast::search {
namespace {

float share(float part, float whole) { return whole > 0 ? std::min(1.0f, part / whole) : 0; }

// The selection under any headings and order.
const Node& unaimed(const Node& things) {
  const Operation* row = things->operation;
  const bool wraps = row == &"aim"_op || row == &"aim_at"_op || row == &"veer"_op ||
                     row == &"aim_like"_op || row == &"sort_by"_op;
  return wraps ? unaimed(things->arguments[0]) : things;
}

const Weight& weight_of_kind(const NodeData& things) {
  static const Weight kOther("anchor: of another kind");
  static const auto kKinds = [] {
    std::vector<Weight> weights;
    for (const Choice& kind : "objects"_op.parameters[1].choices)
      weights.emplace_back(std::string("anchor: of kind ") + kind.name);
    return weights;
  }();
  if (things.operation == &"objects"_op) return kKinds[things.arguments[1]->number(0)];
  return things.arguments[0]->type == Type::Objects ? weight_of_kind(*things.arguments[0]) : kOther;
}

// Whether two lists of counts vary, and in proportion.
bool in_proportion(std::span<const std::pair<int, int>> counts) {
  const auto [a, b] = counts[0];
  return a > 0 && b > 0 &&
         std::ranges::any_of(counts, [&](auto pair) { return pair.first != a; }) &&
         std::ranges::all_of(counts, [&](auto pair) { return pair.first * b == pair.second * a; });
}

}  // namespace

int Clues::Drawn::changes_in(Box box) const {
  box = overlap(box, {0, 0, sums.height() - 2, sums.width() - 2});
  return sums(box.bottom + 1, box.right + 1) - sums(box.top, box.right + 1) -
         sums(box.bottom + 1, box.left) + sums(box.top, box.left);
}

Clues::Clues(const Changes& changes) : changes_(changes), store_(changes.store) {
  int cells = 0, thin = 0, diagonal = 0, at_edge = 0, conserved = 0;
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
    cells += drawn.cells;
    at_edge += edge;
    conserved += drawn.cells > 0 && drawn.cells == drawn.vanished;
  }
  overall_[int(Clue::Lines)] = share(thin, cells);
  overall_[int(Clue::Diagonals)] = share(diagonal, cells);
  overall_[int(Clue::AtEdge)] = share(at_edge, store_.examples());
  overall_[int(Clue::Conserved)] = share(conserved, store_.examples());
  overall_[int(Clue::Always)] = 1;
}

Clues::Survey Clues::take_survey(const Node& things) const {
  static const Weight kAlways("anchor: always"), kObjects("anchor: log of objects"),
      kSingle("anchor: one object"), kAbsent("anchor: share of examples without it"),
      kUntested("anchor: not in a test"), kChanged("anchor: share changed"),
      kAllChanged("anchor: all changed"), kNoneChanged("anchor: none changed"),
      kTouched("anchor: share touched"), kAllTouched("anchor: all touched"),
      kVanished("anchor: share of what vanishes"), kAllVanished("anchor: just what vanishes"),
      kAltered("anchor: share of the ink that changes"), kNear("anchor: share of changes nearby"),
      kAllNear("anchor: all changes nearby"), kInLine("anchor: share of changes in line"),
      kColors("anchor: share of new colours that it has"),
      kOwn("anchor: share whose colour is drawn"), kEmpty("anchor: share of background"),
      kAsMany("anchor: as many as the areas drawn"),
      kAreas("anchor: in proportion to the areas drawn"),
      kCells("anchor: in proportion to the cells drawn"),
      kCopied("anchor: share whose shape is drawn"), kSize("anchor: log of cells each"),
      kAlike("anchor: share of one shape"), kSolid("anchor: share solid"),
      kMarked("anchor: share of several colours"), kAllInk("anchor: all the ink"),
      kCut("anchor: share cut from a larger area"), kOneColor("anchor: of one colour");
  struct {
    int objects, cells, changed, vanishing, touched, empty, own_color, copied, alike, solid, marked,
        dots, cut;
  } n{};
  struct {
    int all, vanished, altered, near, in_line, drawn, colored, all_vanished, all_altered;
  } cells{};
  int absent = 0, single = 0, as_many = 0, all_ink = 0, one_color = 0;
  std::vector<std::pair<int, int>> areas, inks;
  for (int sample = 0; sample < store_.examples(); ++sample) {
    const ObjectSet& all = things->objects(sample);
    const Drawn& drawn = drawn_[sample];
    const Grid &before = changes_.bank.root->grid(sample), &after = changes_.targets[sample];
    const Cell background = Cell(changes_.bank.background->number(sample));
    store_.meter().spend(40 + (*things->values)[sample].bulk);
    const int total = int(changes_.cells(sample).size());
    int near = 0, in_line = 0, ink = 0;
    Tally colors;
    for (Member thing : all) {
      const Box box = thing->box;
      int changed = 0, vanished = 0;
      if (drawn.changes_in(box) > 0)
        for (Point p : thing->cells) {
          changed += before[p] != after[p];
          vanished += before[p] != after[p] && after[p] == background;
          cells.altered += before[p] != after[p] && before[p] != background;
        }
      cells.vanished += vanished;
      near += drawn.changes_in(grown(box, 2));
      in_line += drawn.changes_in({box.top, 0, box.bottom, after.width()}) +
                 drawn.changes_in({0, box.left, after.height(), box.right});
      for (Cell color : thing->ink.colors()) colors.add(color);
      ink += thing->ink_cells;
      n.changed += changed > 0;
      n.vanishing += vanished > 0;
      n.touched += drawn.changes_in(grown(box, 1)) > 0;
      n.empty += 2 * thing->ink_cells < std::ssize(thing->cells) || thing->color == background;
      n.own_color += drawn.colors[thing->color] > 0;
      n.copied += thing->ink_cells > 1 && std::ranges::count(drawn.shapes, thing->shape) > 0;
      n.alike += thing->shape == all.members[0]->shape;
      n.solid += thing->ink_cells == box.area();
      n.marked += thing->minor_color != kNone;
      n.dots += thing->ink_cells == 1;
      n.cut += std::ranges::any_of(kStraightSteps, [&, p = thing->cells[0]](Point step) {
        return cell_or_none(before, p + step) == before[p] &&
               all.scene->owners[p + step] != thing->index;
      });
    }
    for (Cell color : colors.colors()) cells.colored += drawn.colors[color];
    n.objects += all.size();
    n.cells += ink;
    cells.all += total;
    cells.near += std::min(near, total);
    cells.in_line += std::min(in_line, total);
    cells.drawn += drawn.cells;
    cells.all_vanished += drawn.vanished;
    cells.all_altered += drawn.altered;
    absent += all.size() == 0;
    single += all.size() == 1;
    one_color += colors.colors().size() == 1;
    as_many += all.size() == std::ssize(drawn.shapes);
    all_ink += all.size() == std::ssize(all.scene->objects);
    areas.emplace_back(all.size(), int(drawn.shapes.size()));
    inks.emplace_back(ink, drawn.cells);
  }

  const int examples = store_.examples();
  const auto of_objects = [&](int count) { return share(count, n.objects); };
  Survey survey{overall_, {}, of_objects(n.touched)};
  Context& context = survey.context;
  context[int(Clue::Vanish)] = of_objects(n.vanishing);
  context[int(Clue::Recolored)] = of_objects(n.changed - n.vanishing);
  context[int(Clue::Nearby)] = share(cells.near, cells.all);
  context[int(Clue::InLine)] = share(cells.in_line, cells.all);
  context[int(Clue::Copied)] = of_objects(n.copied);
  context[int(Clue::OwnColor)] = share(cells.colored, cells.drawn);
  context[int(Clue::Dots)] = of_objects(n.dots);
  context[int(Clue::Marked)] = of_objects(n.marked);
  context[int(Clue::Single)] = share(single, examples);
  context[int(Clue::Touched)] = survey.touched;

  Evidence& evidence = survey.evidence;
  evidence.add(kAlways);
  evidence.add(kObjects, std::log2(1 + float(n.objects) / examples));
  evidence.add(kSingle, single == examples);
  evidence.add(kAbsent, share(absent, examples));
  evidence.add(kUntested, !for_all(store_.samples() - examples, [&](int i) {
                 return things->objects(examples + i).size() > 0;
               }));
  evidence.add(kChanged, of_objects(n.changed));
  evidence.add(kAllChanged, n.changed == n.objects);
  evidence.add(kNoneChanged, n.changed == 0);
  evidence.add(kTouched, survey.touched);
  evidence.add(kAllTouched, n.touched == n.objects);
  evidence.add(kVanished, share(cells.vanished, cells.all_vanished));
  evidence.add(kAllVanished, cells.vanished == cells.all_vanished && n.vanishing == n.objects);
  evidence.add(kAltered, share(cells.altered, cells.all_altered));
  evidence.add(kNear, context[int(Clue::Nearby)]);
  evidence.add(kAllNear, cells.near == cells.all);
  evidence.add(kInLine, context[int(Clue::InLine)]);
  evidence.add(kColors, context[int(Clue::OwnColor)]);
  evidence.add(kOwn, of_objects(n.own_color));
  evidence.add(kEmpty, of_objects(n.empty));
  evidence.add(kAsMany, as_many == examples);
  evidence.add(kAreas, in_proportion(areas));
  evidence.add(kCells, in_proportion(inks));
  evidence.add(kCopied, of_objects(n.copied));
  evidence.add(kSize, std::log2(1 + float(n.cells) / std::max(1, n.objects)));
  evidence.add(kAlike, n.objects > examples ? of_objects(n.alike) : 0);
  evidence.add(kSolid, of_objects(n.solid));
  evidence.add(kMarked, of_objects(n.marked));
  evidence.add(kAllInk, all_ink == examples);
  evidence.add(kCut, of_objects(n.cut));
  evidence.add(kOneColor, one_color == examples);
  return survey;
}

const Clues::Survey& Clues::survey(const Node& things) {
  auto& known = surveys_.insert(things->hash()).first;
  if (!known) known = std::make_unique<Survey>(take_survey(things));
  return *known;
}

Context Clues::context_of(const Node& things) { return survey(unaimed(things)).context; }

Evidence Clues::of_anchor(const Node& things) {
  static const Weight kCost("anchor: bits");
  Evidence evidence = survey(things).evidence;
  evidence.add(kCost, things->cost);
  evidence.add(weight_of_kind(*things));
  return evidence;
}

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
  int cells = 0;
  for (const Drawn& drawn : drawn_) cells += drawn.cells;
  Evidence evidence;
  evidence.add(kAlways);
  evidence.add(kOrder, order);
  evidence.add(kLeading, share(leading, headings));
  evidence.add(kAllLeading, leading == headings);
  evidence.add(kNext, share(next, headings));
  evidence.add(kAllNext, next == headings);
  evidence.add(kCovered, share(covered, cells));
  evidence.add(kAllCovered, covered == cells);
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
  evidence.add(kTouched, survey(unaimed(things)).touched);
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
