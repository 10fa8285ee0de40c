// Programs that differ from another in one step.
#pragma once

#include "search/store/store.hpp"

namespace arcfast::search {

// Which steps an edit may reach: all, or none that lie behind a picture.
enum class Reach { Whole, ToPictures };

// Each distinct call in the program, the last first.
std::vector<Node> calls_in(const Node& program, Reach reach);
// The step's operation on other arguments.
Node remade(Store& store, const NodeData& step, std::span<const Node> arguments);
// The arguments of a step, with every use of `old` in them replaced. Some may be null.
std::vector<Node> arguments_with(Store& store, const NodeData& step, const Node& old,
                                 const Node& replacement, Reach reach);
// The step's arguments with one choice changed, or one number by one.
std::vector<std::vector<Node>> nearby_arguments(Store& store, const NodeData& step);

}  // namespace arcfast::search
