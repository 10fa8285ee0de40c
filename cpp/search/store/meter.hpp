// The search's budgets of work and memory. Both are counted, not measured, so that runs repeat.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <functional>
#include <utility>

namespace arcfast::search {

// Unwinds the search when its work is spent.
struct BudgetSpent {};

class Meter {
 public:
  // Work is in units of roughly a nanosecond. On large grids, each unit of `limit` pays for `scale`
  // of them. `should_stop` is asked about once a millisecond.
  Meter(std::int64_t limit, int scale, std::function<bool()> should_stop)
      : scale_(scale),
        limit_(std::min(limit, INT64_MAX / 2 / scale) * scale),
        next_check_(std::min(limit_, kWorkBetweenChecks)),
        should_stop_(std::move(should_stop)) {}

  // The numbers that callers pass estimate the nanoseconds of the code beside them, as a fixed cost
  // and a cost for each item. They come from profiles, and decide only where the budget goes.
  void spend(std::int64_t units) {
    assert(units >= 0);
    spent_ += units;
    if (spent_ > next_check_) check();
  }
  std::int64_t spent() const { return spent_; }
  // In the units of `limit`. Once the budget is spent, one less than this is a limit that stops at
  // the same point.
  std::int64_t charged() const { return (std::min(spent_, limit_ + 1) + scale_ - 1) / scale_; }

  // While one lives, work is free and never stops the search.
  class Pause {
   public:
    explicit Pause(Meter& meter)
        : meter_(meter),
          spent_(meter.spent_),
          next_check_(std::exchange(meter.next_check_, INT64_MAX)) {}
    Pause(const Pause&) = delete;
    ~Pause() {
      meter_.spent_ = spent_;
      meter_.next_check_ = next_check_;
    }

   private:
    Meter& meter_;
    std::int64_t spent_, next_check_;
  };

  // The memory that values, conditions and brushes hold.
  std::int64_t bytes = 0;

 private:
  static constexpr std::int64_t kWorkBetweenChecks = 1'000'000;

  void check() {
    // A stop only lowers the limit, so a replay needs no clock.
    if (spent_ <= limit_ && should_stop_()) limit_ = (spent_ + scale_ - 1) / scale_ * scale_;
    if (spent_ > limit_) throw BudgetSpent{};
    next_check_ = std::min(limit_, spent_ + kWorkBetweenChecks);
  }

  std::int64_t scale_, limit_, next_check_, spent_ = 0;
  std::function<bool()> should_stop_;
};

// Memory that is counted on the meter for as long as its owner lives.
class MemoryCharge {
 public:
  explicit MemoryCharge(Meter& meter) : meter_(meter) {}
  MemoryCharge(const MemoryCharge&) = delete;
  ~MemoryCharge() { meter_.bytes -= bytes_; }

  void add(std::int64_t bytes) {
    bytes_ += bytes;
    meter_.bytes += bytes;
  }

 private:
  Meter& meter_;
  std::int64_t bytes_ = 0;
};

// Above this, no pool grows. What the allocator adds still leaves the process under a gigabyte.
inline constexpr std::int64_t kMostBytes = 400 << 20;

}  // namespace arcfast::search
