// The search's one loop: always runs the next level of the job with the highest priority.
#pragma once

#include <map>

#include "search/agenda/priority.hpp"
#include "search/rank/ranking.hpp"

namespace arcfast::search {

// One level of one job, for fitting the priorities.
struct Iteration {
  Evidence evidence;
  int after;  // the iteration without which it could not have run, or -1
  int job;
  std::int64_t work = 0;
};

using WorkByComponent = std::map<std::string, std::int64_t>;

// The outputs of other people's programs.
struct Starts {
  std::vector<Node> grids;
  bool alone = false;  // the task's own inputs get no job
};

class Agenda final : Planner {
 public:
  // Iterations are logged if a log is given.
  Agenda(Environment& environment, Ranking& ranking, Components components,
         std::vector<Grid> targets, const Starts& starts, WorkByComponent& work,
         std::vector<Iteration>* log);
  ~Agenda();

  // Runs one level of one job. False if no job is left.
  bool iterate();

 private:
  struct Entry {
    Goal goal;
    JobInputs inputs;
    JobFeatures job_features;
    int number;
    int after;  // the iteration that made it, or that ran its last level
    Evidence evidence = weigh(job_features);
    std::unique_ptr<Job> job = {};  // made at its first level
  };

  void add(Goal goal, JobInputs inputs, GoalFeatures features) override;
  void add_parts(const Goal& goal, Parts parts, GoalFeatures features) override;
  void offer(const Node& answer, float doubt) override;
  std::shared_ptr<Bank> bank_for(const Goal& goal) override;
  void charge_to(const char* component) override;
  Components components() const override { return components_; }

  void enter(Method method, Goal goal, JobInputs inputs, GoalFeatures features);
  std::unique_ptr<Job> job_for(Entry& entry);
  Progress advance(Entry& entry);
  void split(const Entry& entry);
  // Best first.
  void sort_entries();
  void make_room();

  Environment& environment_;
  Store& store_;
  Ranking& ranking_;
  Components components_;
  WorkByComponent& work_by_component_;
  std::vector<Iteration>* log_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::unique_ptr<Entry> current_;
  SearchFeatures search_features_{};
  HashMap<std::weak_ptr<Bank>> banks_;
  Seen goals_;
  int iterations_ = 0, entered_ = 0;
  const char* component_ = nullptr;
  std::int64_t charged_ = 0;
};

}  // namespace arcfast::search
