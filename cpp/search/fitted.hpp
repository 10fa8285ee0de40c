// The numbers that scripts/fit_search.py fits to solved tasks, and sums of features weighted by
// them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace arcfast::search {

// Nothing for a name that the last fit did not meet.
std::optional<float> fitted(std::string_view name);

struct Weight {
  explicit Weight(std::string called) : name(std::move(called)), value(fitted(name).value_or(0)) {}

  std::string name;
  float value;
};

class Evidence {
 public:
  struct Term {
    const Weight* weight;
    float amount;
  };

  void add(const Weight& weight, float amount = 1) {
    if (amount == 0) return;
    total_ += weight.value * amount;
    terms_.push_back({&weight, amount});
  }
  void add(const Evidence& other, float share = 1) {
    for (auto [weight, amount] : other.terms_) add(*weight, amount * share);
  }
  float total() const { return total_; }
  const std::vector<Term>& terms() const { return terms_; }

 private:
  float total_ = 0;
  std::vector<Term> terms_;
};

}  // namespace arcfast::search
