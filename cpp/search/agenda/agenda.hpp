// The search's one loop: always takes the next step of the job that promises most for its work.
#pragma once

#include <map>

#include "search/agenda/priority.hpp"
#include "search/rank/ranking.hpp"

namespace arcfast::search {

// One step, for fitting the priorities.
struct Step {
  Evidence evidence;
  int after;  // the step without which it could not have been taken, or -1
  int job;
  std::int64_t work = 0;
};

// The work that each part of the search has done.
using Accounts = std::map<std::string, std::int64_t>;

// The outputs of other people's programs.
struct Starts {
  std::vector<Node> grids;
  bool alone = false;  // the task's own inputs get no job
};

class Agenda final : Planner {
 public:
  // Steps are logged if a log is given.
  Agenda(Workshop& workshop, Ranking& ranking, Components components, std::vector<Grid> targets,
         const Starts& starts, Accounts& accounts, std::vector<Step>* log);
  ~Agenda();

  // Whether there was one to take.
  bool step();

 private:
  struct Entry {
    Goal goal;
    Materials materials;
    Prospect prospect;
    int number, after;
    Evidence evidence = weigh(prospect);
    std::unique_ptr<Job> job = {};  // made at its first step
  };

  void add(Goal goal, Materials materials, Promise promise) override;
  void add_parts(const Goal& goal, Parts parts, Promise promise) override;
  void offer(const Node& answer, float doubt) override;
  std::shared_ptr<Bank> bank_for(const Goal& goal) override;
  void charge_to(const char* part) override;
  Components components() const override { return components_; }

  void enter(Method method, Goal goal, Materials materials, Promise promise);
  std::unique_ptr<Job> job_for(Entry& entry);
  Progress advance(Entry& entry);
  void split(const Entry& entry);
  // Best first.
  void sort_entries();
  void make_room();

  Workshop& workshop_;
  Store& store_;
  Ranking& ranking_;
  Components components_;
  Accounts& accounts_;
  std::vector<Step>* log_;
  std::vector<std::unique_ptr<Entry>> entries_;
  std::unique_ptr<Entry> current_;
  Situation situation_{};
  HashMap<std::weak_ptr<Bank>> banks_;
  Seen goals_;
  int steps_ = 0, entered_ = 0;
  const char* part_ = nullptr;
  std::int64_t charged_ = 0;
};

}  // namespace arcfast::search
