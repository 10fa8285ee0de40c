// The search's budget.
#pragma once

#include <cstdint>
#include <functional>

namespace arcfast::search {

// Unwinds the search when its budget is gone.
struct BudgetSpent {};

// Work is counted in units of roughly a nanosecond, so that a budget without a clock repeats
// exactly.
class Meter {
 public:
  // `should_stop` is asked about once a millisecond.
  Meter(std::int64_t limit, std::function<bool()> should_stop)
      : limit_(limit), should_stop_(std::move(should_stop)) {}

  void spend(std::int64_t units) {
    spent_ += units;
    if (spent_ < next_check_) return;
    next_check_ = spent_ + 1'000'000;
    if (spent_ > limit_ || should_stop_()) throw BudgetSpent{};
  }
  std::int64_t spent() const { return spent_; }

 private:
  std::int64_t limit_, spent_ = 0, next_check_ = 1'000'000;
  std::function<bool()> should_stop_;
};

}  // namespace arcfast::search
