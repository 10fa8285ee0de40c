// How likely a job's next level is to lead to the answer, for each unit of its work.
//
// The estimate is a weighted sum, fitted on solved tasks, that gives the logarithm of that rate.
#pragma once

#include "search/agenda/job.hpp"
#include "search/fitted.hpp"

namespace arcfast::search {

// What is known of a job itself.
struct JobFeatures {
  Method method;
  Origin origin, parent;
  int depth;  // the goals between it and the task
  GoalFeatures goal;
  float length;  // of the program that makes its root
  int cells;     // in its roots
  int level = 0;
  float undone = 1;  // after its last level
};

// What is known of the search so far.
struct SearchFeatures {
  float shortest_fit;
  std::array<int, kOrigins> iterations{};  // spent on goals of each origin
};

Evidence weigh(const JobFeatures& job);
// The term that changes as other jobs work. It is added to `evidence` too, if that is given.
float weigh(const JobFeatures& job, const SearchFeatures& search, Evidence* evidence = nullptr);

}  // namespace arcfast::search
