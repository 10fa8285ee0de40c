// The uses that the operation table declares, each with a name.
#pragma once

#include <span>
#include <string>

#include "ops/table/operation.hpp"

namespace arcfast::search {

// Each stage has an enumerator of its own. A use belongs to the stage that makes its result.
enum class Stage { Facts, Canvases, Drawings };
inline constexpr int kStages = 3;

// A use, as the prior knows it.
struct Production {
  std::string name;  // such as "Aimed: rays(subject, *) -> Drawing"
  const Operation* operation;
  const Use* use;
  Stage stage;
};

std::span<const Production> productions();

}  // namespace arcfast::search
