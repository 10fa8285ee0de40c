// A program together with its value on each sample: the examples' inputs, then the test inputs.
#pragma once

#include <cassert>
#include <span>

#include "ops/common/objects.hpp"
#include "ops/table/operation.hpp"
#include "programs/program.hpp"
#include "search/store/meter.hpp"

namespace arcfast::search {

// Shared ownership without atomic counts, since a search has one thread.
template <class T>
class Shared {
 public:
  Shared(std::nullptr_t = nullptr) {}
  explicit Shared(const T* made) : item_(made) { item_->owners = 1; }
  Shared(const Shared& other) : item_(other.item_) {
    if (item_) ++item_->owners;
  }
  Shared(Shared&& other) noexcept : item_(std::exchange(other.item_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(item_, other.item_);
    return *this;
  }
  ~Shared() {
    if (item_ && --item_->owners == 0) destroy(item_);
  }

  const T* get() const { return item_; }
  const T* operator->() const { return &**this; }
  const T& operator*() const {
    assert(item_);
    return *item_;
  }
  explicit operator bool() const { return item_; }
  friend bool operator==(const Shared&, const Shared&) = default;

 private:
  [[gnu::noinline]] static void destroy(const T* item) { delete item; }

  const T* item_ = nullptr;
};

// One allocation holds this, then its samples, then the cells of those that are grids. A search
// keeps so many values that freeing each part by itself would take a fifth of its time.
struct Values {
  struct Sample {
    Value value;
    int bulk;  // the cells that an operation has to look at
  };

  // Empties the samples that it is given.
  static Values* make(std::span<Sample> samples, Meter& meter);
  ~Values() { std::destroy(samples.begin(), samples.end()); }
  static void operator delete(void* block) { ::operator delete(block); }

  MemoryCharge memory;
  std::span<Sample> samples;  // just one for a literal
  // Equal for values that look alike. Objects do, even if they lie in different scenes.
  std::uint64_t hash = 0;
  std::uint64_t identity = 0;  // equal only for values that no operation can tell apart
  mutable int owners = 0;

  const Sample& operator[](int sample) const {
    assert(samples.size() == 1 || (sample >= 0 && sample < std::ssize(samples)));
    return samples[samples.size() == 1 ? 0 : sample];
  }
};

struct NodeData;
struct Recipe;
// Null where the program fails on some sample. Null arguments give a null result.
using Node = Shared<NodeData>;

struct NodeData {
  Shared<Values> values;
  Type type;
  const Operation* operation = nullptr;
  std::array<Node, kMostParameters> arguments = {};
  Program leaf = {};      // in place of an operation: the input, a literal, or a start's output
  std::uint64_t key = 0;  // equal for equal programs
  float own_cost = 0;     // the bits that this step adds
  float cost = 0;         // with its arguments', back to the grid that the goal starts from
  // How the grammar came to it, for fitting the prior.
  mutable const Recipe* recipe = nullptr;
  mutable Node subject = {};
  mutable int owners = 0;

  std::uint64_t hash() const { return values->hash; }
  bool is_literal() const { return leaf && leaf->literal; }
  const Value& value(int sample) const { return (*values)[sample].value; }
  const Grid& grid(int sample) const { return std::get<Grid>(value(sample)); }
  const ObjectSet& objects(int sample) const { return *std::get<Objects>(value(sample)); }
  int number(int sample) const { return int(std::get<std::int64_t>(value(sample))); }
};

// The same node at another cost, as when it has been paid for already.
Node repriced(const Node& node, float cost);
// Each distinct step that is not a literal, arguments first.
std::vector<const NodeData*> steps_of(const NodeData& node);
// The description length of the whole program, in bits. A step used twice is paid for once.
float length_of(const NodeData& node);
Program program_of(const NodeData& node);
// The steps after `root`, with that as their input. Null if they read anything before it.
Program program_after(const NodeData& root, const NodeData& node);

// An operation of the table, found once: `"fill"_op`.
template <std::size_t size>
struct OperationName {
  constexpr OperationName(const char (&given)[size]) { std::copy_n(given, size, text); }
  char text[size];
};
template <OperationName name>
const Operation& operator""_op() {
  static const Operation& row = operation(name.text);
  return row;
}

}  // namespace arcfast::search
