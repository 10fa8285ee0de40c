// Makes grids of the outputs' sizes, and turns the nearest of them, and the plainest cutouts, into
// goals.
#include "search/agenda/job.hpp"
#include "search/split/views.hpp"

namespace arcfast::search {
namespace {

class ResizeJob final : public Job {
 public:
  ResizeJob(Planner& planner, const Goal& goal, const JobInputs& inputs)
      : planner_(planner),
        goal_(goal),
        canvases_(std::make_shared<Canvases>(planner.bank_for(goal), goal.targets,
                                             planner.components())) {
    for (const Node& start : inputs.starts) canvases_->add_cutout(start);
  }

  Progress run_level(Breadth breadth) override {
    planner_.charge_to("facts");
    canvases_->bank()->grow(breadth);
    planner_.charge_to("canvases");
    canvases_->grow(breadth);
    for (const Node& canvas : canvases_->grids().canvases)
      if (offered_.admit(canvas)) planner_.offer(goal_.lift(canvas));
    const float undone = add_canvases(breadth);
    if (planner_.components().chaining) add_cutouts(breadth);
    const bool widest = breadth.painted_canvases() == Breadth{breadth.level + 1}.painted_canvases();
    return {widest && canvases_->exhausted(), undone};
  }

 private:
  float add_canvases(Breadth breadth) {
    constexpr int kMostViews = 4;
    const auto nearest = first_of(canvases_->nearest(), breadth.painted_canvases());
    if (nearest.empty()) return 1;
    const auto bits = [&](const Node& canvas) {
      return canvas->cost + canvases_->mismatch_bits(canvas);
    };
    for (int rank = 0; const Node& canvas : nearest) {
      const GoalFeatures features{.rank = rank++,
                                  .mismatch = canvases_->mismatch_bits(canvas),
                                  .lag = bits(canvas) - bits(nearest[0])};
      planner_.add(goal_.from(Origin::Canvas, canvas),
                   {.canvases = canvases_, .source = canvases_->bank()}, features);
      if (features.rank < kMostViews && planner_.components().views)
        if (auto view = view_around(canvases_->bank()->store, goal_, canvas))
          planner_.add(*std::move(view), {}, features);
    }
    return canvases_->mismatch_bits(nearest[0]) / Canvases::kAllWrongBits;
  }

  void add_cutouts(Breadth breadth) {
    const Grids& grids = canvases_->grids();
    for (int rank = 0; const Node& cutout : grids.cutouts.cheapest(breadth.followed_cutouts()))
      if (cutout != grids.root)
        planner_.add(goal_.from(Origin::Cutout, cutout), {}, {.rank = rank++});
  }

  Planner& planner_;
  const Goal& goal_;
  std::shared_ptr<Canvases> canvases_;
  Seen offered_;
};

}  // namespace

std::unique_ptr<Job> resize_job(Planner& planner, const Goal& goal, JobInputs inputs) {
  return std::make_unique<ResizeJob>(planner, goal, inputs);
}

}  // namespace arcfast::search
