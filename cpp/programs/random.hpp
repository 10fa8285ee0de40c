// Random choices that are the same on every platform, which <random>'s distributions are not.
#pragma once

#include <iterator>

#include "core/hash.hpp"

namespace arcfast {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // From 0 to count - 1.
  int below(std::size_t count) {
    assert(count > 0);
    state_ += 0xa0761d6478bd642f;  // odd, so the state visits every value
    // Scales 32 hashed bits to the range, without a division.
    return int((mix(mix(state_, 0), state_) >> 32) * count >> 32);
  }
  bool percent(int chance) { return below(100) < chance; }
  const auto& pick(const auto& items) { return items[below(std::size(items))]; }

 private:
  std::uint64_t state_;
};

}  // namespace arcfast
