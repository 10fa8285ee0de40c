// What the outputs say about a set of objects: whether to draw from it, and with which operation.
//
// Each clue is a cheap number. Their weights are fitted to the sets that right answers drew from.
#pragma once

#include "search/grammar/prior.hpp"
#include "search/learn/changes.hpp"

namespace arcfast::search {

// From 0 to 1, and 0 of nothing.
inline float share(float part, float whole) { return whole > 0 ? std::min(1.0f, part / whole) : 0; }

class Clues {
 public:
  explicit Clues(const Changes& changes);

  // Each total is in bits: how unlikely the subject is to be part of the answer. `order` is what
  // the grammar alone would say.
  Evidence of_anchor(const Node& things);
  Evidence of_aimed(const Node& aimed, float order);
  Evidence of_pairing(const Node& things, const Node& others,
                      std::span<const std::vector<const Object*>> partners, float order);
  // For objects with or without headings.
  ClueValues clue_values(const Node& things);

 private:
  // What one example's output draws.
  struct Drawn {
    Raster<int> sums;           // of the changed cells above and to the left
    std::array<Grid, 8> ahead;  // for each heading, the changed cells that lie that way
    Tally colors = {};
    std::vector<std::uint64_t> shapes = {};    // of the connected areas that get ink
    int cells = 0, vanished = 0, altered = 0;  // that get ink, lose it, and had it

    int changes_in(Box box) const;
  };
  // The clues of one set of objects.
  struct Survey {
    ClueValues values;
    Evidence evidence;  // without the selection's cost
  };

  struct Counts;

  const Survey& survey(const Node& things);
  Counts count_objects(const Node& things) const;
  ClueValues values_of(const Counts& counts) const;
  Evidence evidence_of(const Node& things, const Counts& counts, const ClueValues& values) const;

  const Changes& changes_;
  Store& store_;
  std::vector<Drawn> drawn_;
  // In all the examples.
  int changed_cells_ = 0, drawn_cells_ = 0, vanished_cells_ = 0, altered_cells_ = 0;
  ClueValues overall_{};  // those that depend on no objects
  HashMap<std::unique_ptr<Survey>> surveys_;
};

}  // namespace arcfast::search
