// Uses the outputs to decide which objects to draw from, and what they may be used for.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// Adds to the bank the selections that pick out what changes, or what the changes touch.
void learn_anchors(const Changes& changes, const Node& things);
// Adds the objects of each colour that only some samples show: each may have a rule of its own.
void add_occasional_colors(Bank& bank);

// Whether an anchor is also of a sort that serves fewer productions: Model, Figure, Row or Legend.
bool is_of_sort(const Changes& changes, const Node& things, Sort sort);
// Whether each object has one heading, and not all the same.
bool is_facing(const Store& store, const Node& aimed);
// In any one sample.
int most_objects(const Store& store, const Node& things);

}  // namespace arcfast::search
