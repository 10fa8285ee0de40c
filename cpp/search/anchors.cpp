#include "search/anchors.hpp"

#include <cmath>

namespace arcfast::search {
namespace {

void learn_near_changes(Sketchbook& book, const Node& things, int margin) {
  Survey& survey = book.survey;
  const auto [near, far] = survey.partition(things, [&](int sample, const Object& object) {
    return book.near_change(sample, object, margin);
  });
  for (const Node& chosen : survey.learn_selections(things, near, far))
    survey.selections.add(chosen);
  for (const Node& chosen : survey.learn_selections(things, far, near)) {
    survey.selections.add(chosen);
    // A rule cannot say "all but those that are this and that" by itself.
    if (margin == 0) survey.conditions.add_mask(survey.workspace.make("cells_of", {chosen}));
  }
}

// Each colour may have a rule of its own, though only some of the examples show it.
void add_occasional_colors(Survey& survey) {
  Workspace& workspace = survey.workspace;
  for (int color = 0; color < kColors; ++color) {
    const Node things = workspace.make(
        "select", {survey.segmentations[0].things, workspace.cells_colored(survey.root, color)});
    int examples = 0, tests = 0;
    for (int i = 0; i < workspace.samples(); ++i)
      (i < workspace.examples() ? examples : tests) += things->objects(i).size() > 0;
    if (examples > 1 || (examples > 0 && tests > 0))
      survey.selections.add(
          Workspace::repriced(things, things->cost + (examples < workspace.examples())));
  }
}

// The selection's cost, less for objects that all fare alike, more for many or empty ones.
float anchor_bits(const Sketchbook& book, const Node& things) {
  int objects = 0, changed = 0, touched = 0, empty = 0;
  for (int sample = 0; sample < book.workspace.examples(); ++sample)
    for (Member thing : things->objects(sample)) {
      ++objects, changed += book.near_change(sample, *thing, 0),
          touched += book.near_change(sample, *thing, 1);
      empty += 2 * thing->ink_cells < std::ssize(thing->cells) ||
               thing->color == book.survey.background->number(sample);
    }
  if (objects == 0) return 100;
  const float alike =
      2.0f * (changed == objects || changed == 0) + 1.5f * (touched == objects || touched == 0);
  return things->cost - alike + 2.0f * empty / objects + 0.5f * std::log2(float(objects));
}

constexpr int kStampRadius = 7;

// What the outputs hold at one offset from the objects' centres.
struct Votes {
  std::array<int, kMinorColor + 1> agree{}, changed{};
  int total = 0, untouched = 0;  // the latter are background that stays so

  Cell winner() const {
    const auto best = std::ranges::max_element(agree) - agree.begin();
    const bool supported = changed[best] >= 2 && 10 * agree[best] >= 6 * total;
    return supported && untouched == 0 ? Cell(best) : kNone;
  }
};

Votes votes_at(const Sketchbook& book, const Node& things, Point offset) {
  Votes votes;
  for (int sample = 0; sample < book.workspace.examples() && votes.untouched == 0; ++sample) {
    const Grid &before = book.survey.root->grid(sample), &after = book.targets[sample];
    book.workspace.meter().spend(10 + 4 * things->objects(sample).size());
    for (Member thing : things->objects(sample)) {
      const Point p = halved(double_center(thing->box)) + offset;
      if (!after.contains(p)) continue;
      const bool changed = before[p] != after[p];
      const auto vote = [&](Cell code) { ++votes.agree[code], votes.changed[code] += changed; };
      ++votes.total;
      votes.untouched += !changed && after[p] == book.survey.background->number(sample);
      vote(after[p]);
      if (after[p] == thing->color) vote(kOwnColor);
      if (after[p] == thing->minor_color) vote(kMinorColor);
    }
  }
  return votes;
}

}  // namespace

std::vector<Node> choose_anchors(Sketchbook& book, int count) {
  for (const Segmentation& segmentation : book.survey.segmentations)
    for (int margin : {0, 1}) learn_near_changes(book, segmentation.things, margin);
  add_occasional_colors(book.survey);
  return book.survey.selections.lowest(
      count, [&](const Node& things) { return anchor_bits(book, things); });
}

Lead try_on_each(Sketchbook& book, const Node& things, const Action& action) {
  const Survey& survey = book.survey;
  const Operation& row = book.workspace.find(action.name);
  const Bits none(survey.layout.words(book.workspace.examples()));
  Lead lead{things, action, none, none};
  const Value first = std::int64_t{action.first}, second = std::int64_t{action.second};
  float useful = 0;
  for (int sample = 0; sample < book.workspace.examples() &&
                       (sample < std::max(2, book.workspace.examples() / 2) || useful > 0);
       ++sample) {
    const ObjectSet& all = things->objects(sample);
    const auto one = std::make_shared<ObjectSet>(ObjectSet{all.scene, {}});
    const Value subject = Objects{one};
    const std::array arguments{&subject, &first, &second};
    for (Member thing : all) {
      one->members.assign(1, thing);
      const Overlap overlap = book.compare(sample, std::get<Grid>(row.call(arguments.data())));
      book.workspace.meter().spend(100 + all.grid().size() / 3 + 8 * thing->cells.size());
      if (overlap.blank > 0) {
        set(lead.wrong, survey.first_bit(sample, *thing));
      } else if (overlap.touched > overlap.inked / 4) {
        set(lead.right, survey.first_bit(sample, *thing));
        useful += overlap.useful();
      }
    }
  }
  lead.promise =
      book.worth(useful) - things->cost - row.cost - std::log2(1.0f + std::abs(action.first));
  return lead;
}

Node learn_stamp(const Sketchbook& book, const Node& things) {
  const Box reach = grown(box_at({}), kStampRadius);
  Grid pattern(reach.height(), reach.width(), kNone);
  Point extent{-1, -1};
  for_each_point(reach, [&](Point offset) {
    if ((pattern[offset - corner(reach)] = votes_at(book, things, offset).winner()) != kNone)
      extent = {std::max(extent.row, std::abs(offset.row)),
                std::max(extent.col, std::abs(offset.col))};
  });
  if (extent.row < 0) return nullptr;
  const Point first = Point{kStampRadius, kStampRadius} - extent, last = first + extent * 2;
  return Workspace::constant(Type::Measure,
                             window(pattern, {first.row, first.col, last.row, last.col}));
}

}  // namespace arcfast::search
