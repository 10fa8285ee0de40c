// Collections of nodes in which equal values count once.
#pragma once

#include "search/store/store.hpp"

namespace arcfast::search {

// Distinct values in the order that they came, each by its cheapest program.
class Pool {
 public:
  // Whether the value is new.
  bool add(const Node& node) {
    if (!node) return false;
    const auto [position, added] = positions_.insert(node->hash(), size());
    if (added)
      nodes_.push_back(node);
    else if (node->cost < nodes_[position]->cost)
      nodes_[position] = node;
    return added;
  }
  auto begin() const { return nodes_.begin(); }
  auto end() const { return nodes_.end(); }
  int size() const { return int(nodes_.size()); }
  std::span<const Node> nodes() const { return nodes_; }

  // The `count` nodes with the fewest bits, in order.
  std::vector<Node> lowest(int count, auto bits) const {
    std::vector<std::pair<float, int>> order;
    order.reserve(nodes_.size());
    for (int i = 0; i < size(); ++i) order.emplace_back(std::invoke(bits, nodes_[i]), i);
    const auto end = order.begin() + std::min(count, size());
    std::ranges::nth_element(order, end);
    std::sort(order.begin(), end);
    std::vector<Node> result;
    for (auto entry = order.begin(); entry != end; ++entry) result.push_back(nodes_[entry->second]);
    return result;
  }
  std::vector<Node> cheapest(int count) const { return lowest(count, &NodeData::cost); }

 private:
  std::vector<Node> nodes_;
  HashMap<int> positions_;
};

// Lets each value through once, and again only by a program that is clearly cheaper.
class Seen {
 public:
  bool admit(std::uint64_t hash, float cost = 0) {
    constexpr float kClearlyCheaper = 1.25f;
    const auto [known, added] = costs_.insert(hash, cost);
    if (!added && cost > known - kClearlyCheaper) return false;
    known = cost;
    return true;
  }
  bool admit(const Node& node) { return node && admit(node->hash(), node->cost); }
  bool contains(std::uint64_t hash) { return costs_.find(hash); }
  std::size_t size() const { return costs_.size(); }

 private:
  HashMap<float> costs_;
};

// Keeps the `count` items with the lowest key, in order.
template <class T>
void keep_lowest(std::vector<T>& items, int count, auto key) {
  std::ranges::stable_sort(items, {}, key);
  if (std::ssize(items) > count) items.erase(items.begin() + count, items.end());
}

// Clang before 16 cannot compile libstdc++'s std::views::take.
auto first_of(const auto& items, std::size_t count) {
  return std::span(items).first(std::min(count, items.size()));
}

}  // namespace arcfast::search
