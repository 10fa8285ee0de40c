// Uses the outputs to decide which objects to draw from.
#pragma once

#include "search/sketchbook.hpp"

namespace arcfast::search {

// Cheap selections, and those that pick out what changes or what the changes touch; best first.
std::vector<Node> choose_anchors(Sketchbook& book, int count);

// An action that is right for some objects of a set and wrong for others.
struct Lead {
  Node things;
  Action action;
  Bits right, wrong;  // the objects' first cells
  float promise = 0;
};
Lead try_on_each(Sketchbook& book, const Node& things, const Action& action);

// The pattern that the outputs show around each of the objects; null if there is none.
Node learn_stamp(const Sketchbook& book, const Node& things);

}  // namespace arcfast::search
