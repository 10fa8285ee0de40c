// Collects the layers that land on the cells that change.
#pragma once

#include "search/survey.hpp"

namespace arcfast::search {

// How a layer compares with what changes in one example, or in several.
struct Overlap {
  int exact = 0;             // changed cells that it gives the right colour
  int touched = 0;           // changed cells that it covers
  int blank = 0, inked = 0;  // unchanged cells that it would spoil

  void operator+=(Overlap other) {
    exact += other.exact, touched += other.touched, blank += other.blank, inked += other.inked;
  }
  float spoiled() const { return blank + 0.25f * inked; }
  float useful() const { return std::max<float>(exact, 0.8f * touched); }
};

// An operation on objects, with its remaining arguments.
struct Action {
  const char* name;
  int first = 0, second = 0;
};

class Sketchbook {
 public:
  Sketchbook(Survey& survey, std::span<const Grid> targets);

  // Makes a layer, giving up as soon as the examples so far speak against it. Where the
  // objects that it is drawn from vanish, also makes one that rubs them out.
  void attempt(const char* name, std::initializer_list<Argument> arguments);
  void attempt(const Action& action, const Node& things) {
    attempt(action.name, {things, action.first, action.second});
  }
  // The most useful first.
  std::vector<Node> layers();

  Overlap compare(int sample, const Grid& layer) const;
  // The bits that a layer is guessed to save by explaining so many cells.
  float worth(float useful_cells) const;
  // Whether a cell of the object changes or, with a margin, one in its grown box.
  bool near_change(int sample, const Object& object, int margin) const;

  bool mostly_changes(const Node& things) const;

  Survey& survey;
  Workspace& workspace;
  const std::span<const Grid> targets;

 private:
  struct Sketch {
    Node layer;
    float loss;
  };

  std::pair<Node, Overlap> sketch(const char* name, std::initializer_list<Argument> arguments);
  int ways_to_vacate(const Node& things);
  void keep(const Node& layer, Overlap overlap);
  void trim();

  std::vector<Grid> states_;
  int changes_ = 0;
  std::vector<Sketch> sketches_;
  std::unordered_map<std::uint64_t, int> positions_, vacating_;
};

}  // namespace arcfast::search
