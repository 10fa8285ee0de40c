#include "search/rules/repetition.hpp"

#include "search/store/functions.hpp"

namespace arcfast::search {

Node repeated(const Changes& changes, const Node& step) {
  constexpr float kDearestStep = 45;
  Store& store = changes.store;
  const Node& root = changes.bank.root;
  if (step->cost > kDearestStep) return nullptr;
  const Node function = function_node(store, program_after(*root, *step));
  if (!function) return nullptr;
  // Most steps do nothing the second time, which is quick to see.
  const auto mends_nothing = [&](int sample) {
    const Grid &once = step->grid(sample), &target = changes.targets[sample];
    const std::optional<Grid> twice = (*std::get<Function>(function->value(0)))(once);
    return !twice || !twice->same_shape(target) ||
           count_differences(*twice, target) >= count_differences(once, target);
  };
  if (for_all(store.examples(), mends_nothing)) return nullptr;
  return store.make("until_stable"_op, {root, function});
}

}  // namespace arcfast::search
