// Uses the outputs to decide which objects to draw from, and what they may be used for.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// Adds to the bank the selections that pick out what changes, or what the changes touch.
void learn_anchors(const Changes& changes, const Node& things);
// Adds the objects of each colour that only some samples show: each may have a rule of its own.
void add_occasional_colors(Bank& bank);

// The selection's cost, less for objects that all fare alike, more for many or empty ones.
float anchor_bits(const Changes& changes, const Node& things);
// How much sooner, or later, than the prior says to draw along these headings.
float heading_bits(const Changes& changes, const Node& aimed);
// Whether an anchor is also of a sort that serves fewer productions: Model, Figure, Row or Legend.
bool is_of_sort(const Changes& changes, const Node& things, Sort sort);
// In any one sample.
int most_objects(const Store& store, const Node& things);

}  // namespace arcfast::search
