// A map from hashes, in one flat array. The standard one allocates for each entry.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace arcfast::search {

template <class T>
class HashMap {
 public:
  std::size_t size() const { return size_; }

  // The entry for a hash, and whether it is new. A new one holds `value`.
  std::pair<T&, bool> insert(std::uint64_t hash, T value = {}) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slot_for(hash);
    const bool added = slot.key == kEmpty;
    if (added) {
      slot = {key_of(hash), std::move(value)};
      ++size_;
    }
    return {slot.value, added};
  }
  // Null if there is none.
  T* find(std::uint64_t hash) {
    if (slots_.empty()) return nullptr;
    Slot& slot = slot_for(hash);
    return slot.key == kEmpty ? nullptr : &slot.value;
  }
  void keep_if(auto wanted) {
    size_ = 0;
    for (Slot& old : std::exchange(slots_, std::vector<Slot>(slots_.size())))
      if (old.key != kEmpty && wanted(old.value)) insert(old.key, std::move(old.value));
  }

 private:
  static constexpr std::uint64_t kEmpty = 0;
  static constexpr std::size_t kFirstSlots = 16;
  struct Slot {
    std::uint64_t key = kEmpty;
    T value = {};
  };

  static std::uint64_t key_of(std::uint64_t hash) { return hash + (hash == kEmpty); }
  Slot& slot_for(std::uint64_t hash) {
    const std::uint64_t key = key_of(hash);
    for (std::size_t i = key;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.key == key || slot.key == kEmpty) return slot;
    }
  }
  void grow() {
    std::vector<Slot> larger(std::max(kFirstSlots, 4 * slots_.size()));
    for (Slot& old : std::exchange(slots_, std::move(larger)))
      if (old.key != kEmpty) slot_for(old.key) = std::move(old);
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace arcfast::search
