// Grows the facts and drawings of a grid that has the outputs' sizes, and learns rules from them.
#include "search/agenda/job.hpp"
#include "search/drawings/drawings.hpp"
#include "search/drawings/overlays.hpp"
#include "search/rules/patterns.hpp"
#include "search/rules/repetition.hpp"
#include "search/rules/rules.hpp"

namespace arcfast::search {
namespace {

class PaintJob final : public Job {
 public:
  PaintJob(Planner& planner, const Goal& goal, JobInputs inputs, float doubt)
      : planner_(planner),
        goal_(goal),
        doubt_(doubt),
        inputs_(std::move(inputs)),
        owns_canvases_(!inputs_.canvases),
        bank_(planner.bank_for(goal)),
        changes_(*bank_, goal.targets, goal.relevant),
        drawings_(changes_, planner.components()) {
    if (owns_canvases_)
      inputs_.canvases = std::make_shared<Canvases>(bank_, goal.targets, planner.components());
  }

  Progress run_level(Breadth breadth) override {
    if (changes_.total == 0) return {true, 0};
    grow_facts(breadth);
    grow_canvases(breadth);
    if (!planner_.components().rules) return {inputs_.canvases->exhausted()};
    grow_drawings(breadth);
    planner_.charge_to("patterns");
    if (planner_.components().patterns && breadth.learns_patterns())
      for (const Node& mask : find_patterns(changes_, breadth.patterns()))
        bank_->conditions.add_mask(mask);
    if (planner_.components().repetition && breadth.learns_growth())
      for (const Node& result : learn_growth(changes_, breadth.patterns()))
        follow(result, changes_.total);
    const float undone = paint(breadth);
    if (planner_.components().parts) add_parts(breadth);
    const bool widest =
        breadth.stacks() == Breadth{breadth.level + 1}.stacks() && breadth.level > 0;
    return {widest && bank_->exhausted() && drawings_.exhausted(), undone};
  }

 private:
  void grow_facts(Breadth breadth) {
    planner_.charge_to("facts");
    if (breadth.level == 0) {
      if (inputs_.earlier) add_given(inputs_.earlier, bank_->root);
      for (const Node& start : inputs_.starts) {
        inputs_.canvases->add_cutout(start);
        add_given(start, start);
      }
    }
    bank_->grow(breadth);
    if (inputs_.source) {
      inputs_.source->grow(breadth);
      bank_->inherit(*inputs_.source);
    } else if (!inputs_.earlier && is_tiny(bank_->store, bank_->root)) {
      bank_->inherit(*bank_);
    }
  }

  // Another grid serves as a layer. Where it differs from the root, `shown` has objects.
  void add_given(const Node& other, const Node& shown) {
    Store& store = bank_->store;
    if (!bank_->layout.fits(*other)) return;
    add_overlay(other);
    const Node differing = store.negation(store.make("same"_op, {bank_->root, other}));
    bank_->add_segmentation(store.make("clusters"_op, {shown, differing, goal_.background}));
    if (shown != bank_->root)
      bank_->add_segmentation(store.make("objects"_op, {shown, "connected", goal_.background}));
  }

  void grow_canvases(Breadth breadth) {
    constexpr int kNearest = 15, kCheapest = 30;
    if (inputs_.earlier && !owns_canvases_) return;
    planner_.charge_to("canvases");
    Canvases& canvases = *inputs_.canvases;
    if (owns_canvases_) {
      canvases.grow(breadth);
      for (const Node& canvas : canvases.grids().canvases)
        if (offered_.admit(canvas)) planner_.offer(goal_.lift(canvas), doubt_);
    }
    for (const Node& canvas : first_of(canvases.nearest(), kNearest)) add_overlay(canvas);
    for (const Node& canvas : canvases.grids().canvases.cheapest(kCheapest)) add_overlay(canvas);
  }

  void grow_drawings(Breadth breadth) {
    planner_.charge_to("drawings");
    drawings_.add_subjects(breadth, inputs_.canvases->pictures(breadth.kept_pictures()));
    // The budget may end within a long level, so a much better drawing is used at once.
    constexpr float kMuchBetterBits = 3;
    constexpr Breadth kNarrow{1};
    for (int round = breadth.rounds(); round > 0; --round) {
      const float before = drawings_.best.least_loss();
      planner_.charge_to("drawings");
      drawings_.draw(breadth, 1 - double(round - 1) / breadth.rounds());
      if (round == 1 || drawings_.best.least_loss() > before - kMuchBetterBits) continue;
      take_drawings(breadth);
      paint(kNarrow);
    }
    take_drawings(breadth);
  }

  void take_drawings(Breadth breadth) {
    for (const Node& layer : drawings_.overlays)
      if (add_overlay(layer) && layer->type != Type::Layer)
        planner_.offer(goal_.lift(layer), doubt_);
    planner_.charge_to("rules");
    brushes_.catch_up();
    for (int rank = 0; const Node& layer : drawings_.best.lowest_loss(breadth.kept_drawings())) {
      if (drawn_.admit(layer)) brushes_.add_drawing(layer);
      if (rank++ < breadth.tested_drawings() && tested_.admit(layer))
        bank_->conditions.add_presence(layer);
    }
  }

  void add_parts(Breadth breadth) {
    if (breadth.examined_parts() == 0) return;
    planner_.charge_to("parts");
    const std::vector<Parts> found = find_parts(changes_, breadth.examined_parts());
    for (int rank = 0; const Parts& parts : first_of(found, breadth.split_parts())) {
      if (split_.admit(parts.things))
        planner_.add_parts(goal_, parts, {.rank = rank, .doubt = doubt_, .mismatch = parts.bits});
      ++rank;
    }
  }

  // Takes up a result of a process, if it leaves fewer wrong cells than so many.
  void follow(const Node& result, int wrong_before) {
    const int wrong = result ? goal_.wrong_cells(*result) : wrong_before;
    if (wrong >= wrong_before) return;
    planner_.offer(goal_.lift(result), doubt_);
    if (wrong > 0 && planner_.components().chaining)
      planner_.add(goal_.from(Origin::Residual, result),
                   {.canvases = inputs_.canvases, .earlier = bank_->root},
                   {.undone = float(wrong) / changes_.total, .doubt = doubt_});
  }

  // Whether it is new.
  bool add_overlay(const Node& layer) {
    if (!bank_->layout.fits(*layer) || !overlaid_.admit(layer)) return false;
    brushes_.add_layer(layer);
    bank_->add_conditions_on(layer);
    return true;
  }

  // Results that are not yet right become goals. Gives the least share that one leaves undone.
  float paint(Breadth breadth) {
    planner_.charge_to("rules");
    std::vector<Painting> paintings = learn_rules(brushes_, breadth.stacks(), breadth.brushes());
    const auto undone = [&](const Painting& painting) {
      return float(painting.wrong_cells) / changes_.total;
    };
    // A guess at the length of the finished program. Doubts count twice, since nothing confirms
    // them yet.
    const auto estimate = [&](const Painting& painting) {
      constexpr float kAllUndoneBits = 110;
      return painting.node->cost + 2 * painting.doubt + kAllUndoneBits * undone(painting);
    };
    std::ranges::stable_sort(paintings, {}, estimate);
    float least = 1;
    for (int rank = 0; const Painting& painting : paintings) {
      const Node answer = goal_.lift(painting.node);
      planner_.offer(answer, doubt_ + painting.doubt);
      least = std::min(least, undone(painting));
      if (!answer || painting.wrong_cells == 0) continue;
      if (planner_.components().repetition && repeated_.admit(painting.node))
        follow(repeated(changes_, painting.node), painting.wrong_cells);
      if (!planner_.components().chaining) continue;
      planner_.add(goal_.from(Origin::Residual, painting.node),
                   {.canvases = inputs_.canvases, .earlier = bank_->root},
                   {.rank = rank++,
                    .undone = undone(painting),
                    .doubt = doubt_ + painting.doubt,
                    .lag = estimate(painting) - estimate(paintings[0])});
    }
    return least;
  }

  Planner& planner_;
  const Goal& goal_;
  float doubt_;
  JobInputs inputs_;
  bool owns_canvases_;
  std::shared_ptr<Bank> bank_;
  Changes changes_;
  Drawings drawings_;
  Brushes brushes_{changes_};
  Seen offered_, overlaid_, drawn_, tested_, split_, repeated_;
};

}  // namespace

std::unique_ptr<Job> paint_job(Planner& planner, const Goal& goal, JobInputs inputs, float doubt) {
  assert(goal.keeps_size());
  return std::make_unique<PaintJob>(planner, goal, std::move(inputs), doubt);
}

}  // namespace arcfast::search
