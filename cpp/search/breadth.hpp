// How far each part of the search goes at each level. A level takes about three times the work of
// all those before it.
#pragma once

#include <algorithm>
#include <cmath>

#include "search/tune.hpp"

namespace arcfast::search {

// The parts that can be switched off, to measure what each one adds.
struct Components {
  bool canvases = true, rules = true, whole_grid = true, drawings = true, pairs = true,
       patterns = true, views = true, chaining = true;
};

// The numbers were tuned for the score at a given time on study tasks.
struct Breadth {
  int level;

  // What each enumerator may have spent by the end of the level, in passes over the samples.
  double facts() const { return grown(TUNE(F0, 700), TUNE(FG, 3.2)); }
  double canvases() const { return grown(TUNE(C0, 400), TUNE(CG, 3)); }
  double pictures() const { return grown(TUNE(P0, 80), TUNE(PG, 2.5)); }
  double drawings() const { return grown(TUNE(D0, 300), TUNE(DG, 4)); }
  double trials() const { return level < TUNE(TL, 1) ? 0 : grown(TUNE(T0, 60), 4); }

  // How many of each a learner gets.
  int segmentations() const { return capped(TUNE(S0, 2), 2.5, 1000); }
  int resized_parts() const { return capped(24, 2, 100'000); }
  int kept_pictures() const { return capped(4, 2, 24); }
  int kept_drawings() const { return capped(TUNE(K0, 100), 2.2, 3000); }
  int tested_drawings() const { return capped(TUNE(KT, 30), 2, 600); }
  int leads() const { return capped(6, 2.2, 2000); }
  int painted_canvases() const { return capped(3, 2, 300); }
  int followed_parts() const { return capped(6, 2, 300); }

  // The beams of the learners of rules and patterns.
  int stacks() const { return capped(TUNE(W0, 1.3), 1.6, 64); }
  int brushes() const { return std::min<int>(TUNE(B0, 8) + 4 * level, 96); }

 private:
  double grown(double first, double factor) const {
    for (int i = 0; i < level; ++i) first *= factor;
    return first;
  }
  int capped(double first, double factor, int most) const {
    return int(std::min<double>(grown(first, factor), most));
  }
};

}  // namespace arcfast::search
