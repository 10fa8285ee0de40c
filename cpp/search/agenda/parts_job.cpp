// Runs a search of its own on a goal's parts, and applies the rules that it finds to each of them.
#include "search/agenda/agenda.hpp"
#include "search/rank/program_evidence.hpp"
#include "search/store/functions.hpp"

namespace arcfast::search {
namespace {

Components without_parts(Components components) {
  components.parts = false;
  return components;
}

class PartsJob final : public Job {
 public:
  PartsJob(Planner& planner, Store& outer, const Goal& goal, Parts parts, PartSamples samples,
           float doubt)
      : planner_(planner),
        outer_(outer),
        goal_(goal),
        parts_(std::move(parts)),
        doubt_(doubt),
        targets_(std::move(samples.targets)),
        store_(std::move(samples.inputs), int(targets_.size()), outer.largest_side(),
               outer.meter()),
        agenda_(environment_, ranking_, without_parts(planner.components()), targets_, {},
                inner_work_, nullptr) {}

  Progress run_level(Breadth breadth) override {
    constexpr int kMostApplied = 4;
    planner_.charge_to("parts");
    const Meter& meter = outer_.meter();
    bool finished = false;
    while (!finished && work_ < breadth.part_work()) {
      const std::int64_t before = meter.spent();
      finished = !agenda_.iterate();
      work_ += meter.spent() - before;
    }
    const std::vector<Answer> answers = ranking_.answers(false);
    for (int rank = 0; const Answer& answer : first_of(answers, kMostApplied))
      if (answer.node->operation && applied_.admit(answer.node->key)) apply(answer.node, rank++);
    return {finished, undone_};
  }

 private:
  void apply(const Node& rule, int rank) {
    Evidence evidence;
    weigh_steps(*rule, store_, evidence);
    const Node layer =
        outer_.make("apply_each"_op,
                    {parts_.things, function_node(outer_, program_of(*rule), std::move(evidence)),
                     parts_.margin});
    const Node result = outer_.make("cover"_op, {goal_.root, layer});
    if (!result) return;
    const float undone = float(goal_.wrong_cells(*result)) / goal_.wrong_cells(*goal_.root);
    undone_ = std::min(undone_, undone);
    planner_.offer(goal_.lift(result), doubt_);
    if (undone > 0 && undone < 1 && planner_.components().chaining)
      planner_.add(goal_.from(Origin::Residual, result), {.earlier = goal_.root},
                   {.rank = rank, .undone = undone, .doubt = doubt_});
  }

  Planner& planner_;
  Store& outer_;
  const Goal& goal_;
  Parts parts_;
  float doubt_, undone_ = 1;
  std::vector<Grid> targets_;
  Store store_;
  Environment environment_{store_};
  Ranking ranking_{store_, targets_};
  WorkByComponent inner_work_;
  Agenda agenda_;
  Seen applied_;
  std::int64_t work_ = 0;
};

}  // namespace

std::unique_ptr<Job> parts_job(Planner& planner, Store& store, const Goal& goal, Parts parts,
                               float doubt) {
  auto samples = sample_parts(store, parts, goal.targets);
  if (!samples) return nullptr;
  return std::make_unique<PartsJob>(planner, store, goal, std::move(parts), *std::move(samples),
                                    doubt);
}

}  // namespace arcfast::search
