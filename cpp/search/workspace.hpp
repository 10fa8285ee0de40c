// Runs operations on every example and test input at once, and counts the work.
#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "ops/objects.hpp"
#include "programs/program.hpp"
#include "search/meter.hpp"

namespace arcfast::search {

inline constexpr int kLargestOutput = 30;

struct NodeData;
// Null where the program fails on some sample. Null arguments give a null result.
using Node = std::shared_ptr<const NodeData>;

// A program with its value on each sample: the examples' inputs, then the test inputs.
struct NodeData {
  Program program;
  std::vector<Value> values;  // just one for a literal
  float cost = 0;             // bits beyond the grid that the current stage starts from
  std::uint64_t hash = 0;     // of the values
  std::vector<Node> arguments = {};

  Type type() const { return program->type; }
  const Value& value(int sample) const { return values[values.size() == 1 ? 0 : sample]; }
  const Grid& grid(int sample) const { return std::get<Grid>(value(sample)); }
  const ObjectSet& objects(int sample) const { return *std::get<Objects>(value(sample)); }
  int number(int sample) const { return int(std::get<std::int64_t>(value(sample))); }
};

// A node, a number, or the name of a choice.
using Argument = std::variant<Node, int, const char*>;
// Sees each sample's value as it is made, and can abandon the node.
using Screen = std::function<bool(int sample, const Value&)>;

class Workspace {
 public:
  Workspace(std::vector<Grid> inputs, int examples, Meter& meter);

  int examples() const { return examples_; }
  int samples() const { return int(input_->values.size()); }
  const Node& input() const { return input_; }
  Meter& meter() { return meter_; }
  std::int64_t nodes() const { return nodes_; }

  const Operation& find(const char* name);
  // The numbers of the choices that an operation's parameter has.
  std::span<const int> choices(const char* name, int parameter);

  // Parameters that are left out take their defaults.
  Node make(const char* name, std::initializer_list<Argument> arguments, const Screen& screen = {});
  // The complement of a mask, never written as a double negative.
  Node negation(const Node& mask);
  Node cells_colored(const Node& grid, const Argument& color) {
    return make("is_color", {grid, color});
  }
  const Node& constant(Type type, int number);
  static Node constant(Type type, Value value);
  // The same node at another cost, as when it has been paid for already.
  static Node repriced(const Node& node, float cost);

 private:
  struct Entry {
    const Operation* operation = nullptr;
    int work_per_cell = 0;
  };

  const Entry& entry(const char* name);
  const Node& resolve(const Parameter& parameter, const Argument& argument);

  Node input_;
  int examples_;
  Meter& meter_;
  std::int64_t nodes_ = 0;
  std::unordered_map<const char*, Entry> entries_;  // by the name's address, which is quicker
  std::unordered_map<int, Node> constants_;
};

// Distinct nodes in the order that they came, each by its cheapest program.
class NodeSet {
 public:
  // Whether the value is new.
  bool add(const Node& node);
  auto begin() const { return nodes_.begin(); }
  auto end() const { return nodes_.end(); }
  int size() const { return int(nodes_.size()); }
  const Node& operator[](int index) const { return nodes_[index]; }
  // The `count` nodes with the fewest bits, in order.
  std::vector<Node> lowest(int count, const std::function<float(const Node&)>& bits) const;
  std::vector<Node> cheapest(int count) const { return lowest(count, &NodeData::cost); }

 private:
  std::vector<Node> nodes_;
  std::unordered_map<std::uint64_t, int> positions_;
};

// Keeps the `count` items with the lowest key, in order.
template <class T>
void keep_lowest(std::vector<T>& items, int count, auto key) {
  std::ranges::stable_sort(items, {}, key);
  if (std::ssize(items) > count) items.erase(items.begin() + count, items.end());
}

// Clang before 16 cannot compile libstdc++'s std::views::take.
template <class T>
std::span<const T> first_of(const std::vector<T>& items, std::size_t count) {
  return std::span(items).first(std::min(count, items.size()));
}

// For grids of one shape.
inline int count_differences(const Grid& a, const Grid& b) {
  int total = 0;
  for (int i = 0; i < a.size(); ++i) total += a[i] != b[i];
  return total;
}

// Whether `holds(i)` for every i below `count`.
inline bool for_all(int count, auto holds) {
  for (int i = 0; i < count; ++i)
    if (!holds(i)) return false;
  return true;
}

}  // namespace arcfast::search
