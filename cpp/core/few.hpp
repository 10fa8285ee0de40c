// Up to `capacity` items on the stack. Unused slots cost nothing: not even clearing.
#pragma once

#include <memory>

namespace arcfast {

template <class T, int capacity>
class Few {
 public:
  Few() {}
  Few(const Few&) = delete;
  ~Few() { std::destroy_n(items_, count_); }

  T& add(auto make) {
    T* item = new (items_ + count_) T(make());
    ++count_;
    return *item;
  }

 private:
  union {
    T items_[capacity];
  };
  int count_ = 0;
};

}  // namespace arcfast
