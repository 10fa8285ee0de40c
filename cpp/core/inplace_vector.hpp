// Up to `capacity` items on the stack. Unused slots cost nothing: not even clearing.
#pragma once

#include <cassert>
#include <memory>

namespace arcfast {

template <class T, int capacity>
class InplaceVector {
 public:
  InplaceVector() {}
  InplaceVector(const InplaceVector&) = delete;
  ~InplaceVector() { std::destroy_n(items_, count_); }

  // Builds the result of `make()` in its slot, so that it is never moved.
  T& add(auto make) {
    assert(count_ < capacity);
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
