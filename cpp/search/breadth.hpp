// How far each component of the search goes at each level. A level takes three to four times the
// work of all those before it.
#pragma once

#include <algorithm>

namespace arcfast::search {

// The components that can be switched off, to measure what each one adds.
struct Components {
  bool canvases = true, rules = true, whole_grid = true, drawings = true, pairs = true,
       patterns = true, views = true, chaining = true, parts = true, repetition = true,
       edits = true;
};

// Each quantity has its amount at the first level, its growth for each level, and perhaps a cap.
// They were set from where the work went, and where the answers came from, on study tasks.
struct Breadth {
  int level;

  // What each enumerator may have spent by the end of the level, in passes over the samples.
  double facts() const { return grown(700, 3.2); }
  double canvases() const { return grown(400, 3); }
  double pictures() const { return grown(80, 2.5); }
  double drawings() const { return grown(450, 4.5); }
  double refinements() const { return level == 0 ? 0 : grown(200, 4); }
  double edits() const { return grown(1200, 3); }
  double trials() const { return level == 0 ? 0 : grown(60, 4); }

  // How many of each a learner gets.
  int segmentations() const { return capped(2, 2.5, 1000); }
  int resized_cutouts() const { return capped(24, 2, 100'000); }
  int kept_pictures() const { return capped(4, 2, 24); }
  int kept_drawings() const { return capped(100, 2.2, 3000); }
  int tested_drawings() const { return capped(30, 2, 600); }
  int partial_actions() const { return capped(6, 2.2, 2000); }
  int painted_canvases() const { return capped(3, 2, 300); }
  int followed_cutouts() const { return capped(6, 2, 300); }
  int substitutes() const { return capped(20, 2, 400); }
  int indices() const { return capped(20, 2.5, 2000); }
  int examined_parts() const { return level == 0 ? 0 : capped(20, 2, 400); }
  int split_parts() const { return capped(2, 1.6, 20); }

  // What the search on a goal's parts may have spent by the end of the level, in the meter's units.
  double part_work() const { return grown(3e6, 3.5); }

  // The rounds in which a level draws, so that a long one can use its best drawings early.
  int rounds() const { return level < 3 ? 1 : 6; }
  bool learns_patterns() const { return level > 0; }
  bool learns_growth() const { return level == 2; }

  // The beams of the learners of rules and patterns.
  int stacks() const { return capped(1.3, 1.6, 64); }
  int patterns() const { return 2 * stacks(); }
  int brushes() const { return std::min<int>(8 + 4 * level, 96); }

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
