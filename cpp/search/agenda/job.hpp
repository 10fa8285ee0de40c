// A goal being worked on, one level at a time.
#pragma once

#include <memory>

#include "search/canvases/canvases.hpp"
#include "search/split/goal.hpp"
#include "search/split/parts.hpp"

namespace arcfast::search {

class Ranking;

enum class Method {
  Paint,   // learn rules over a grid of the outputs' sizes
  Resize,  // make grids of those sizes, each of which becomes a goal to paint over
  Split,   // restate the goal as views
  Parts,   // search for a rule that serves each object or panel by itself
  Edit,    // change single steps of the best answers so far
};
inline constexpr int kMethods = 5;

// Cheap facts that tell how likely a new goal is to lead to the answer.
struct GoalFeatures {
  int rank = 0;        // among those that the same job gave, the likeliest first
  float undone = 1;    // the share of the changes that its root still gets wrong
  float doubt = 0;     // the bits against its root that its length does not show
  float mismatch = 0;  // for a canvas, the bits that it is from the outputs
  float lag = 0;       // the bits that it is behind the best of its kind
};

// What a job takes over from the one that made its goal.
struct JobInputs {
  std::shared_ptr<Canvases> canvases = {};  // for pictures and layers; if null, it makes its own
  std::shared_ptr<Bank> source = {};        // the facts of the grid that its root was made from
  Node earlier = {};                        // the grid that its root was painted over
  std::vector<Node> starts = {};            // the outputs of other people's programs
  Parts parts = {};
};

// What jobs ask of the agenda.
class Planner {
 public:
  virtual void add(Goal goal, JobInputs inputs, GoalFeatures features) = 0;
  virtual void add_parts(const Goal& goal, Parts parts, GoalFeatures features) = 0;
  // Gives the ranking an answer to the task.
  virtual void offer(const Node& answer, float doubt = 0) = 0;
  // Goals that start from one grid share its facts.
  virtual std::shared_ptr<Bank> bank_for(const Goal& goal) = 0;
  // Counts the work that follows under the name of one component of the search.
  virtual void charge_to(const char* component) = 0;
  virtual Components components() const = 0;

 protected:
  ~Planner() = default;
};

struct Progress {
  bool finished;     // another level would find nothing new
  float undone = 1;  // the least share of the changes that a result still gets wrong
};

class Job {
 public:
  virtual ~Job() = default;
  virtual Progress run_level(Breadth breadth) = 0;
};

// The goal and the planner must outlive the job.
std::unique_ptr<Job> paint_job(Planner& planner, const Goal& goal, JobInputs inputs, float doubt);
std::unique_ptr<Job> resize_job(Planner& planner, const Goal& goal, JobInputs inputs);
// For the task itself.
std::unique_ptr<Job> edit_job(Planner& planner, const Goal& goal, const Ranking& ranking);
// Null if the parts give no task of their own.
std::unique_ptr<Job> parts_job(Planner& planner, Store& store, const Goal& goal, Parts parts,
                               float doubt);

}  // namespace arcfast::search
