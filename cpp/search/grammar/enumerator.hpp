// Tries each recipe on each subject once, the likeliest first, and can be resumed at any point.
#pragma once

#include <deque>
#include <queue>

#include "search/grammar/recipes.hpp"
#include "search/store/store.hpp"

namespace arcfast::search {

struct Subject {
  Node node;
  Sort sort;
  float order;
  std::span<const Recipe> recipes;
  int family;  // whatever the client wants its descendants to know
};

// One recipe on one subject, with its arguments made.
struct Derivation {
  Store& store;
  const Recipe& recipe;
  const Subject& subject;
  std::span<const Node> arguments;

  const Operation& operation() const { return *recipe.call->operation; }
  Sort gives() const { return recipe.production->use->gives; }
  // What the result has as a subject in turn.
  float order() const { return subject.order + recipe.bits; }
  Node make(const Screen& screen = {}) const;
};

// How much a production was tried, over a whole search.
struct Effort {
  std::int64_t tries = 0;
  double passes = 0;  // the work, where reading every sample once is 1
};

// What the stages of one search share.
struct Workshop {
  Store& store;
  std::vector<Effort> efforts = std::vector<Effort>(productions().size());
};

class Enumerator {
 public:
  class Client {
   public:
    // The values of a sort, the likeliest first. Once given, a value keeps its position.
    virtual std::span<const Node> pool(Sort sort) const = 0;
    virtual void derive(const Derivation& derivation) = 0;
    virtual Fate fate_of(const Node&) { return Fate::Unknown; }

   protected:
    ~Client() = default;
  };

  // `pass` is the work of reading every sample once.
  Enumerator(Workshop& workshop, Stage stage, int pass, Client& client)
      : workshop_(workshop), stage_(stage), pass_(pass), client_(client) {}

  void add(Sort sort, const Node& node, float order, int family = 0);
  // A subject that no recipe of this stage made, at its position in a list of its sort.
  void add_ranked(Sort sort, const Node& node, int position, int family = 0);
  // Goes on until it has worked for `passes` in all, or has tried everything.
  void run(double passes);
  // It has tried everything, or has made as much as one enumerator may keep.
  bool exhausted() const { return queue_.empty() || bytes_ > kMostBytes / 5; }

 private:
  // The next recipe to try on a subject.
  struct Cursor {
    float order;
    int subject, recipe;
    bool alone = false;  // the recipes after it have a cursor of their own

    friend auto operator<=>(const Cursor&, const Cursor&) = default;
  };

  bool available(const Term& term) const;
  Node evaluate(const Term& term, const Subject& subject);
  void attempt(const Recipe& recipe, const Subject& subject);

  Workshop& workshop_;
  Stage stage_;
  int pass_;
  Client& client_;
  std::deque<Subject> subjects_;
  std::priority_queue<Cursor, std::vector<Cursor>, std::greater<>> queue_;
  std::vector<Cursor> waiting_;  // for a pool to grow
  std::int64_t work_ = 0, bytes_ = 0;
  Holding memory_{workshop_.store.meter()};
};

}  // namespace arcfast::search
