// The clues of a set of objects by itself, without headings or partners.
#include <cmath>

#include "search/drawings/clues.hpp"

namespace arcfast::search {
namespace {

const Weight& weight_of_kind(const NodeData& things) {
  // By name, since Clang 14 crashes on the literal in a static lambda.
  static const Operation& objects = operation("objects");
  static const Weight kOther("anchor: of another kind");
  static const auto kKinds = [] {
    std::vector<Weight> weights;
    for (const Choice& kind : objects.parameters[1].choices)
      weights.emplace_back(std::string("anchor: of kind ") + kind.name);
    return weights;
  }();
  if (things.operation == &objects) return kKinds[things.arguments[1]->number(0)];
  return things.arguments[0]->type == Type::Objects ? weight_of_kind(*things.arguments[0]) : kOther;
}

// Whether two lists of counts vary, and in proportion.
bool in_proportion(std::span<const std::pair<int, int>> counts) {
  const int a = counts[0].first, b = counts[0].second;
  return a > 0 && b > 0 &&
         std::ranges::any_of(counts, [&](auto pair) { return pair.first != a; }) &&
         std::ranges::all_of(counts, [&](auto pair) { return pair.first * b == pair.second * a; });
}

}  // namespace

// Summed over the examples.
struct Clues::Counts {
  int objects = 0, ink = 0;
  // Objects.
  int changed = 0, vanishing = 0, touched = 0, empty = 0, own_color = 0, copied = 0, alike = 0,
      solid = 0, marked = 0, dots = 0, cut = 0;
  // Cells that change.
  int vanished_cells = 0, altered_cells = 0, near_cells = 0, in_line_cells = 0, colored_cells = 0;
  // Examples.
  int absent = 0, single = 0, as_many = 0, all_ink = 0, one_color = 0;
  // For each example, the objects beside the areas drawn, and their ink beside the cells drawn.
  std::vector<std::pair<int, int>> areas, inks;

  float share_of(int count) const { return share(count, objects); }
};

Clues::Counts Clues::count_objects(const Node& things) const {
  Counts n;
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
          n.altered_cells += before[p] != after[p] && before[p] != background;
        }
      n.vanished_cells += vanished;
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
    for (Cell color : colors.colors()) n.colored_cells += drawn.colors[color];
    n.objects += all.size();
    n.ink += ink;
    n.near_cells += std::min(near, total);
    n.in_line_cells += std::min(in_line, total);
    n.absent += all.size() == 0;
    n.single += all.size() == 1;
    n.one_color += colors.colors().size() == 1;
    n.as_many += all.size() == std::ssize(drawn.shapes);
    n.all_ink += all.size() == std::ssize(all.scene->objects);
    n.areas.emplace_back(all.size(), int(drawn.shapes.size()));
    n.inks.emplace_back(ink, drawn.cells);
  }
  return n;
}

ClueValues Clues::values_of(const Counts& n) const {
  ClueValues values = overall_;
  values[int(Clue::Vanish)] = n.share_of(n.vanishing);
  values[int(Clue::Recolored)] = n.share_of(n.changed - n.vanishing);
  values[int(Clue::Nearby)] = share(n.near_cells, changed_cells_);
  values[int(Clue::InLine)] = share(n.in_line_cells, changed_cells_);
  values[int(Clue::Copied)] = n.share_of(n.copied);
  values[int(Clue::OwnColor)] = share(n.colored_cells, drawn_cells_);
  values[int(Clue::Dots)] = n.share_of(n.dots);
  values[int(Clue::Marked)] = n.share_of(n.marked);
  values[int(Clue::Single)] = share(n.single, store_.examples());
  values[int(Clue::Touched)] = n.share_of(n.touched);
  return values;
}

Evidence Clues::evidence_of(const Node& things, const Counts& n, const ClueValues& values) const {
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
  const int examples = store_.examples();
  Evidence evidence;
  evidence.add(kAlways);
  evidence.add(kObjects, std::log2(1 + float(n.objects) / examples));
  evidence.add(kSingle, n.single == examples);
  evidence.add(kAbsent, share(n.absent, examples));
  evidence.add(kUntested, !for_all(store_.samples() - examples, [&](int i) {
                 return things->objects(examples + i).size() > 0;
               }));
  evidence.add(kChanged, n.share_of(n.changed));
  evidence.add(kAllChanged, n.changed == n.objects);
  evidence.add(kNoneChanged, n.changed == 0);
  evidence.add(kTouched, values[int(Clue::Touched)]);
  evidence.add(kAllTouched, n.touched == n.objects);
  evidence.add(kVanished, share(n.vanished_cells, vanished_cells_));
  evidence.add(kAllVanished, n.vanished_cells == vanished_cells_ && n.vanishing == n.objects);
  evidence.add(kAltered, share(n.altered_cells, altered_cells_));
  evidence.add(kNear, values[int(Clue::Nearby)]);
  evidence.add(kAllNear, n.near_cells == changed_cells_);
  evidence.add(kInLine, values[int(Clue::InLine)]);
  evidence.add(kColors, values[int(Clue::OwnColor)]);
  evidence.add(kOwn, n.share_of(n.own_color));
  evidence.add(kEmpty, n.share_of(n.empty));
  evidence.add(kAsMany, n.as_many == examples);
  evidence.add(kAreas, in_proportion(n.areas));
  evidence.add(kCells, in_proportion(n.inks));
  evidence.add(kCopied, n.share_of(n.copied));
  evidence.add(kSize, std::log2(1 + float(n.ink) / std::max(1, n.objects)));
  evidence.add(kAlike, n.objects > examples ? n.share_of(n.alike) : 0);
  evidence.add(kSolid, n.share_of(n.solid));
  evidence.add(kMarked, n.share_of(n.marked));
  evidence.add(kAllInk, n.all_ink == examples);
  evidence.add(kCut, n.share_of(n.cut));
  evidence.add(kOneColor, n.one_color == examples);
  return evidence;
}

const Clues::Survey& Clues::survey(const Node& things) {
  auto& known = surveys_.insert(things->hash()).first;
  if (!known) {
    const Counts counts = count_objects(things);
    const ClueValues values = values_of(counts);
    known = std::make_unique<Survey>(Survey{values, evidence_of(things, counts, values)});
  }
  return *known;
}

Evidence Clues::of_anchor(const Node& things) {
  static const Weight kCost("anchor: bits");
  Evidence evidence = survey(things).evidence;
  evidence.add(kCost, things->cost);
  evidence.add(weight_of_kind(*things));
  return evidence;
}

}  // namespace arcfast::search
