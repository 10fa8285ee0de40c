#include "search/drawings.hpp"

#include "search/anchors.hpp"

namespace arcfast::search {
namespace {

// Abandons objects of which the first example has some, but none with a heading.
bool has_headings(int sample, const Value& value) {
  const ObjectSet& things = *std::get<Objects>(value);
  return sample > 0 || things.size() == 0 || std::ranges::any_of(things, &Member::headings);
}

class Drawer {
 public:
  Drawer(Sketchbook& book, std::span<const Node> pictures)
      : book_(book), workspace_(book.workspace), survey_(book.survey), pictures_(pictures) {
    for (int figure : workspace_.choices("draw", 1)) still_.push_back({"draw", figure});
    for (int turn = 1; turn < kTurns; ++turn) still_.push_back({"turn_each", turn});
    for (int until : workspace_.choices("slide", 1)) aimed_.push_back({"slide", until});
    for (int steps = 1; steps <= 4; ++steps) aimed_.push_back({"advance", steps});
    for (int spacing : {0, 1, -1})
      aimed_.insert(aimed_.end(),
                    {{"unfold", spacing}, {"repeat", spacing, 0}, {"repeat", spacing, 1}});
    for (int origin : workspace_.choices("rays", 2))
      for (int stop : workspace_.choices("rays", 1))
        if (origin == 0 || stop < 3) aimed_.push_back({"rays", stop, origin});
    find_counts();
  }

  void draw_from(const Node& things) {
    draw_figures(things);
    complete(things);
    follow_headings(things);
    use_as_key(things);
    exchange(things);
    restack(things);
  }

  void draw_from_pair(const Node& things, const Node& others) {
    constexpr int kMostPairs = 900, kPositionalRelations = 4;
    if (!others || most_objects(things) * most_objects(others) > kMostPairs) return;
    NodeSet seen;
    const Screen has_partners = [&](int sample, const Value& value) {
      const Grid& layer = std::get<Grid>(value);
      return sample > 0 || things->objects(0).size() == 0 ||
             std::ranges::count(layer, kNone) < layer.size();
    };
    for (int relation = 0; relation <= int(Relation::SameRank); ++relation) {
      // A relation that pairs the objects as an earlier one did is skipped.
      const Node colors = workspace_.make("color_from", {things, others, relation}, has_partners);
      if (!colors) continue;
      const Node toward = workspace_.make("aim_at", {things, others, relation, "toward"});
      if (seen.add(toward) + seen.add(colors) == 0) continue;
      book_.attempt("color_from", {things, others, relation});
      for (int style : workspace_.choices("copy_from", 3))
        book_.attempt("copy_from", {things, others, relation, style});
      for (int side : workspace_.choices("align_with", 3))
        book_.attempt("align_with", {things, others, relation, side});
      if (relation >= kPositionalRelations) continue;
      for (const char* name : {"mirror_about", "path_to", "extrapolate"})
        for (int style : workspace_.choices(name, 3))
          book_.attempt(name, {things, others, relation, style});
      for (const Node& heading :
           {toward, workspace_.make("aim_at", {things, others, relation, "away"})})
        for (const Action& action : aimed_)
          if (action.first >= 0 && action.first <= 4 && action.second <= 1)
            book_.attempt(action, heading);
    }
    fit_into(things, workspace_.make("above", {workspace_.make("draw", {others, "holes"}), -1}));
  }

  // Tries each action on one object at a time, then looks for a condition that picks the right
  // ones.
  void fit_selections(int count) {
    constexpr int kSegmentations = 7, kMostObjects = 40;
    std::vector<Lead> leads;
    const auto follow = [&](const Node& things, const Action& action) {
      if (Lead lead = try_on_each(book_, things, action);
          search::count(lead.right) > 1 && search::count(lead.wrong) > 0)
        leads.push_back(std::move(lead));
    };
    for (const Segmentation& segmentation : first_of(survey_.segmentations, kSegmentations)) {
      const Node& things = segmentation.things;
      if (things->cost > 5 || most_objects(things) > kMostObjects) continue;
      for (const Action& action : still_) follow(things, action);
      for (const Node& aimed : aims(things))
        for (const Action& action : aimed_) follow(aimed, action);
    }
    keep_lowest(leads, count, [](const Lead& lead) { return -lead.promise; });
    for (const Lead& lead : leads)
      for (const Node& chosen : survey_.learn_selections(lead.things, lead.right, lead.wrong))
        book_.attempt(lead.action, chosen);
  }

 private:
  int most_objects(const Node& things) const {
    int most = 0;
    for (int i = 0; i < workspace_.samples(); ++i) most = std::max(most, things->objects(i).size());
    return most;
  }

  bool worth_ordering(const Node& things) const {
    constexpr int kMostObjects = 12;
    const int most = most_objects(things);
    return most >= 2 && most <= kMostObjects;
  }

  // Whether searching for centres or copies of the objects is affordable.
  bool is_small(const Node& things) const {
    return things && for_all(workspace_.samples(), [&](int i) {
             int work = 0;
             for (Member thing : things->objects(i)) work += thing->ink_cells * thing->box.area();
             return work <= 30'000;
           });
  }

  bool changes_around(const Node& things) const {
    return std::ranges::any_of(things->objects(0), [&](Member thing) {
      return thing->ink_cells > 2 && book_.near_change(0, *thing, 2);
    });
  }

  NodeSet aims(const Node& things) {
    NodeSet aimed;
    for (int heading : workspace_.choices("aim", 1))
      aimed.add(workspace_.make("aim", {things, heading}, has_headings));
    return aimed;
  }

  // The plainest numbers, and the cells of a colour that never has many: they may be a tally.
  void find_counts() {
    constexpr int kLargestTally = 9;
    const auto add = [&](const Node& number) {
      counts_.add(workspace_.make("everywhere", {survey_.root, number}));
    };
    for (const Node& number : survey_.numbers.cheapest(3)) add(number);
    for (const Node& color : survey_.shared_colors.cheapest(3)) {
      const Node marks = workspace_.make("select", {survey_.segmentations[0].things,
                                                    workspace_.cells_colored(survey_.root, color)});
      const Node number = workspace_.make("count", {marks, "cells"});
      if (for_all(workspace_.samples(),
                  [&](int i) { return number->number(i) <= kLargestTally; }) &&
          !for_all(workspace_.examples(),
                   [&](int i) { return number->number(i) == number->number(0); }))
        add(number);
    }
  }

  // Numbers of each object, or of the grid, that may say how far to go.
  NodeSet lengths(const Node& things) {
    NodeSet found;
    for (const char* property : {"size", "length", "thickness", "marks", "colors"})
      found.add(workspace_.make("measure", {things, property}));
    for (const Node& count : counts_) found.add(count);
    return found;
  }

  void draw_figures(const Node& things) {
    book_.attempt("shade", {things, "main"});
    const Node united = workspace_.make("unite", {things});
    for (const Action& action : still_)
      book_.attempt(action, things), book_.attempt(action, united);
    book_.attempt("stamp", {things, learn_stamp(book_, things)});
    for (const Node& margins : lengths(things)) book_.attempt("grow", {things, margins});
    for (const Node& picture : pictures_)
      for (int fit : workspace_.choices("place_on", 2))
        book_.attempt("place_on", {things, picture, fit});
  }

  void complete(const Node& things) {
    for (const Node& whole : {things, workspace_.make("unite", {things})}) {
      if (!is_small(whole) || !changes_around(whole)) continue;
      for (int group : workspace_.choices("complete_symmetry", 1))
        book_.attempt("complete_symmetry", {whole, group});
    }
    if (most_objects(things) > 6 || !is_small(things)) return;
    for (int match : workspace_.choices("complete_like", 1))
      book_.attempt("complete_like", {things, match});
    for (int match : workspace_.choices("copy_around", 1))
      book_.attempt("copy_around", {things, match});
    fit_into(things, workspace_.negation(survey_.ink));
    fit_into(workspace_.make("unite", {things}), workspace_.negation(survey_.ink));
  }

  void fit_into(const Node& pieces, const Node& where) {
    if (most_objects(pieces) > 6) return;
    for (int match : workspace_.choices("fit_into", 2))
      book_.attempt("fit_into", {pieces, where, match});
  }

  void follow_headings(const Node& things) {
    const NodeSet steps = most_objects(things) <= 15 ? lengths(things) : NodeSet{};
    for (const Node& aimed : aims(things)) {
      for (const Action& action : aimed_) book_.attempt(action, aimed);
      for (int style : workspace_.choices("link", 1)) book_.attempt("link", {aimed, style});
      for (const Node& length : steps)
        book_.attempt("advance_by", {aimed, length}), book_.attempt("smear", {aimed, length});
    }
  }

  // The objects trade places or colours: sorted, reversed, or passed along.
  void exchange(const Node& things) {
    if (!worth_ordering(things) || !book_.mostly_changes(things)) return;
    const NodeSet places = orderings(workspace_, things, {"left", "top", "bearing", "area"}, false),
                  orders = orderings(workspace_, things, {"left", "top", "size", "area"}, true);
    const auto trade = [&](const Node& from, const Node& to, const char* relation) {
      book_.attempt("color_from", {to, from, relation});
      for (const char* style : {"centered", "recolored"})
        book_.attempt("copy_from", {to, from, relation, style});
      for (const char* side : {"top", "left"})
        book_.attempt("align_with", {from, to, relation, side});
    };
    for (const Node& slots : places) {
      for (const char* relation : {"next", "previous"}) trade(slots, slots, relation);
      for (const Node& sorted : orders) trade(sorted, slots, "same_rank");
    }
  }

  // Boxes that hide each other are made whole, in their order or the other way up.
  void restack(const Node& things) {
    if (!worth_ordering(things)) return;
    for (const Node& sorted : orderings(workspace_, things, {"covered"}, true))
      book_.attempt("pile", {sorted});
  }

  void use_as_key(const Node& keys) {
    const bool two_colored = for_all(workspace_.samples(), [&](int i) {
      return std::ranges::any_of(keys->objects(i),
                                 [](Member key) { return key->minor_color != kNone; });
    });
    if (!two_colored) return;
    std::vector<Node> layers{survey_.root};
    for (const char* kind : {"connected", "colors"})
      for (const char* figure : {"box", "halo", "holes", "frame"})
        layers.push_back(workspace_.make(
            "draw",
            {workspace_.make("objects", {survey_.root, kind, survey_.background}), figure}));
    for (const Node& layer : layers)
      for (int reading : workspace_.choices("apply_key", 2))
        book_.attempt("apply_key", {layer, keys, reading});
  }

  Sketchbook& book_;
  Workspace& workspace_;
  Survey& survey_;
  std::span<const Node> pictures_;
  std::vector<Action> still_, aimed_;
  NodeSet counts_;
};

}  // namespace

std::vector<Node> find_drawings(Survey& survey, std::span<const Grid> targets,
                                std::span<const Node> pictures, DrawingBreadth breadth) {
  if (survey.segmentations.empty()) return {};
  Sketchbook book(survey, targets);
  Drawer drawer(book, pictures);
  const std::vector<Node> anchors = choose_anchors(book, breadth.selections);
  for (const Node& things : anchors) drawer.draw_from(things);

  const auto paired = first_of(anchors, breadth.pairs);
  for (const Node& things : paired)
    for (const Node& others : paired) drawer.draw_from_pair(things, others);
  for (const Node& things : first_of(anchors, 2 * breadth.pairs)) {
    drawer.draw_from_pair(survey.segmentations[0].things, things);
    const Node rest = survey.workspace.make("rest", {things});
    drawer.draw_from_pair(things, rest), drawer.draw_from_pair(rest, things);
  }
  if (breadth.learned > 0) drawer.fit_selections(breadth.learned);
  return book.layers();
}

}  // namespace arcfast::search
