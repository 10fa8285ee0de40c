// Tries each recipe on each subject once, the likeliest first, and can be resumed at any point.
#pragma once

#include <cmath>
#include <deque>
#include <queue>

#include "search/grammar/recipes.hpp"
#include "search/store/store.hpp"

namespace arcfast::search {

struct Subject {
  Node node;
  Sort sort;
  float order;  // in bits: how unlikely it is to be part of the answer. The lowest goes first.
  int family;   // whatever the client wants its descendants to know
};

// One recipe on one subject, with its arguments made.
struct Derivation {
  Store& store;
  const Recipe& recipe;
  const Subject& subject;
  std::span<const Node> arguments;
  float clue_bits;

  const Operation& operation() const { return *recipe.call->operation; }
  Sort gives() const { return recipe.production->use->gives; }
  // What the result has as a subject in turn.
  float order() const { return subject.order + recipe.bits + clue_bits; }
  Node make(const Screen& screen = {}) const;
};

// How much a production was tried, over a whole search.
struct Tries {
  std::int64_t count = 0;
  double passes = 0;  // the work, where reading every sample once is 1
};

// A set of objects that a goal might have drawn from, for fitting the weights of its clues.
struct TracedSubject {
  int iteration;
  std::uint64_t hash;
  Evidence evidence;
  ClueValues clues;
};

// What the stages of one search share.
struct Environment {
  Store& store;
  std::vector<Tries> tries = std::vector<Tries>(productions().size());
  std::vector<TracedSubject>* subjects = nullptr;  // only if the search is traced
  int iteration = 0;                               // of the agenda
};

class Enumerator {
 public:
  class Client {
   public:
    // The values of a sort, the likeliest first. Once given, a value keeps its position.
    virtual std::span<const Node> pool(Sort sort) const = 0;
    virtual void derive(const Derivation& derivation) = 0;
    virtual ClueValues clue_values(const Node&) { return {}; }

   protected:
    ~Client() = default;
  };

  // `pass` is the work of reading every sample once.
  Enumerator(Environment& environment, Stage stage, int pass, Client& client)
      : environment_(environment), stage_(stage), pass_(pass), client_(client) {}

  void add(Sort sort, const Node& node, float order, int family = 0);
  // A subject that no recipe of this stage made, at its position in a list of its sort.
  void add_ranked(Sort sort, const Node& node, int position, int family = 0);
  // Goes on until it has worked for `passes` in all, or has tried everything.
  void run(double passes);
  // The order of what it would try next.
  float frontier() const { return queue_.empty() ? INFINITY : queue_.top().order; }
  // It has tried everything, or has made as much as one enumerator may keep.
  bool exhausted() const { return queue_.empty() || bytes_ > kMostOwnBytes; }

 private:
  static constexpr std::int64_t kMostOwnBytes = kMostBytes / 5;

  // The next recipe to try on a subject.
  struct Cursor {
    float order;
    int subject;
    short list_index, recipe;
    float clue_bits;
    bool alone = false;  // the recipes after it have a cursor of their own

    friend auto operator<=>(const Cursor&, const Cursor&) = default;
  };

  bool available(const Term& term) const;
  Node evaluate(const Term& term, const Subject& subject);
  std::span<const Recipe> recipes_at(const Cursor& cursor) const;
  void attempt(const Recipe& recipe, const Subject& subject, float clue_bits);

  Environment& environment_;
  Stage stage_;
  int pass_;
  Client& client_;
  std::deque<Subject> subjects_;
  std::priority_queue<Cursor, std::vector<Cursor>, std::greater<>> queue_;
  std::vector<Cursor> waiting_;  // for a pool to grow
  std::int64_t work_ = 0, bytes_ = 0;
  MemoryCharge memory_{environment_.store.meter()};
};

}  // namespace arcfast::search
