// One pass of every method over one problem.
#pragma once

#include "search/drawings.hpp"
#include "search/ranking.hpp"
#include "search/views.hpp"

namespace arcfast::search {

// The parts that can be switched off, to measure what each one adds.
struct Components {
  bool canvases = true, rules = true, whole_grid = true, drawings = true, pairs = true,
       patterns = true, views = true, chaining = true;
};

struct Breadth {
  int parts;     // intermediate grids built on
  int canvases;  // of another size, painted over
  DrawingBreadth drawings;
  int stacks, brushes;
};

inline constexpr Breadth kGlance{8, 2, {0, 0, 0}, 1, 8}, kQuick{12, 2, {8, 4, 0}, 2, 10},
    kFull{24, 4, {30, 12, 40}, 3, 16};

// Unwinds the search when it has an answer that more work is unlikely to better.
struct Settled {};

// The grids that an attack cut from its input.
struct Cuttings {
  std::vector<Node> canvases;  // of the outputs' sizes, the likeliest first
  std::vector<Node> parts;     // of any size, the cheapest first
};

// Offers all that it finds to the ranking.
class Attacker {
 public:
  Attacker(Workspace& workspace, Ranking& ranking, Components components)
      : workspace_(workspace), ranking_(ranking), components_(components) {}

  Cuttings attack(const Problem& problem, const Breadth& breadth);
  // Treats the most promising partial results of earlier attacks as new inputs.
  void chain(int count, const Breadth& breadth);

  // A sure fit of at most this length ends the search.
  float settled_bits = 0;

 private:
  // A result that is not yet right, to go on from.
  struct Partial {
    Problem problem;
    Node earlier;  // the grid that it was painted on
    std::vector<Node> pictures;
    float outlook;
  };

  void paint_over(const Problem& problem, Survey& survey, const std::vector<Node>& others,
                  const std::vector<Node>& pictures, const Breadth& breadth);
  void stop_if_settled() const;

  Workspace& workspace_;
  Ranking& ranking_;
  Components components_;
  std::vector<Partial> partials_;
  NodeSet followed_;
};

}  // namespace arcfast::search
