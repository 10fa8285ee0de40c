// Changes one step at a time of the answers that are short for what they get right.
//
// That mends near misses, and gives fits the rivals that differ from them only on the test inputs.
#include "core/hash.hpp"
#include "search/agenda/job.hpp"
#include "search/learn/edits.hpp"
#include "search/rank/ranking.hpp"

namespace arcfast::search {
namespace {

class EditJob final : public Job {
 public:
  EditJob(Planner& planner, const Goal& goal, const Ranking& ranking)
      : planner_(planner),
        goal_(goal),
        ranking_(ranking),
        bank_(planner.bank_for(goal)),
        store_(bank_->store) {}

  Progress run_level(Breadth breadth) override {
    planner_.charge_to("edits");
    const Meter& meter = store_.meter();
    while (work_ < breadth.edits() * bank_->pass) {
      const std::vector<Node> edit_queue = ranking_.edit_queue();
      const auto next = std::ranges::find_if(
          edit_queue, [&](const Node& program) { return edited_.admit(program->key); });
      if (next == edit_queue.end()) break;
      const std::int64_t before = meter.spent();
      edit(*next);
      work_ += meter.spent() - before;
    }
    return {breadth.level >= kLastLevel};
  }

 private:
  static constexpr int kLastLevel = 8, kMostColors = 16;

  void edit(const Node& program) {
    wrong_ = goal_.wrong_cells(*program);
    const std::vector<Node> colors = bank_->colors.cheapest(kMostColors);
    for (const Node& step : calls_in(program, Reach::Whole)) {
      for (const std::vector<Node>& arguments : nearby_arguments(store_, *step))
        attempt(program, step, remade(store_, *step, arguments));
      // Leaving a step out.
      for (const Node& argument : step->arguments)
        if (argument && !argument->is_literal() && accepts(step->type, argument->type))
          attempt(program, step, argument);
      for (const Node& argument : step->arguments)
        if (argument && argument->type == Type::Color && argument->value(0) != Value{} &&
            colors_.admit(mix(program->key, argument->key)))
          for (const Node& color : colors)
            if (agree_somewhere(*color, *argument)) attempt(program, argument, color);
    }
  }

  // A colour is worth trying in place of another only if it names the same one in some example.
  bool agree_somewhere(const NodeData& a, const NodeData& b) const {
    return !for_all(store_.examples(), [&](int i) { return a.number(i) != b.number(i); });
  }

  void attempt(const Node& program, const Node& old, const Node& replacement) {
    if (!replacement || (replacement->hash() == old->hash() && replacement->cost >= old->cost))
      return;
    const Node result =
        old == program ? replacement
                       : remade(store_, *program,
                                arguments_with(store_, *program, old, replacement, Reach::Whole));
    if (!result || !accepts(Type::Picture, result->type) || !for_all(store_.examples(), [&](int i) {
          return result->grid(i).same_shape(goal_.targets[i]);
        }))
      return;
    if (goal_.wrong_cells(*result) <= wrong_) planner_.offer(result);
  }

  Planner& planner_;
  const Goal& goal_;
  const Ranking& ranking_;
  std::shared_ptr<Bank> bank_;
  Store& store_;
  Seen edited_, colors_;
  int wrong_ = 0;  // of the program that is being edited
  std::int64_t work_ = 0;
};

}  // namespace

std::unique_ptr<Job> edit_job(Planner& planner, const Goal& goal, const Ranking& ranking) {
  return std::make_unique<EditJob>(planner, goal, ranking);
}

}  // namespace arcfast::search
