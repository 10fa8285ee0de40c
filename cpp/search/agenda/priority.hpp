// How likely a job's next step is to lead to the answer, for each unit of its work.
//
// The estimate is a weighted sum, fitted on solved tasks, that gives the logarithm of that rate.
#pragma once

#include "search/agenda/job.hpp"
#include "search/fitted.hpp"

namespace arcfast::search {

// What is known of a job itself.
struct Prospect {
  Method method;
  Origin origin, parent;
  int depth;  // the goals between it and the task
  Promise promise;
  float length;  // of the program that makes its root
  int cells;     // in its roots
  int level = 0;
  float undone = 1;  // after its last step
};

// What is known of the search so far.
struct Situation {
  float shortest_fit;
  std::array<int, kOrigins> steps{};  // taken on goals of each origin
};

Evidence weigh(const Prospect& prospect);
// The part that changes as other jobs work. It is added to `evidence` too, if that is given.
float weigh(const Prospect& prospect, const Situation& situation, Evidence* evidence = nullptr);

}  // namespace arcfast::search
