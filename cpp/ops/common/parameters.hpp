// Parameters that the rows of several operations share.
#pragma once

#include "ops/table/declare.hpp"

namespace arcfast {

// In the order of kSteps.
inline Parameter direction_choice() {
  return choice("direction", {{"up", 0, "One row up."},
                              {"down", 1.3, "One row down."},
                              {"left", 2.1, "One column left."},
                              {"right", 2.6, "One column right."},
                              {"up_left", 3, "Up and left.", Tag::Diagonal},
                              {"down_right", 3.4, "Down and right.", Tag::Diagonal},
                              {"up_right", 3.6, "Up and right.", Tag::Diagonal},
                              {"down_left", 3.9, "Down and left.", Tag::Diagonal}});
}

// In the order of Turn.
inline Parameter turn_choice() {
  return choice("how", {{"none", 0, "As it is.", Tag::Kind},
                        {"left_right", 1.3, "Mirrored, so that left and right trade places."},
                        {"up_down", 2.1, "Mirrored, so that top and bottom trade places."},
                        {"half", 2.6, "Rotated by half a turn."},
                        {"transpose", 3, "Mirrored in the diagonal from the top left."},
                        {"left", 3.4, "Rotated a quarter turn counter-clockwise."},
                        {"right", 3.6, "Rotated a quarter turn clockwise."},
                        {"anti_transpose", 3.9, "Mirrored in the diagonal from the top right."}});
}

inline Parameter picture(const char* name = "grid") { return {name, Type::Picture}; }
inline Parameter background_color() { return defaulting({"background", Type::Color}, 0); }

inline Parameter object_set(const char* name = "things") { return {name, Type::Objects}; }

}  // namespace arcfast
