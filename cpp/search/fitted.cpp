#include "search/fitted.hpp"

#include <unordered_map>

namespace arcfast::search {
namespace {

constexpr std::pair<std::string_view, float> kFitted[]{
#include "search/fitted.inc"
};

}  // namespace

std::optional<float> fitted(std::string_view name) {
  static const std::unordered_map<std::string_view, float> by_name(std::begin(kFitted),
                                                                   std::end(kFitted));
  const auto found = by_name.find(name);
  return found == by_name.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace arcfast::search
