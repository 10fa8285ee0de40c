#include "search/grammar/enumerator.hpp"

#include <numeric>

namespace arcfast::search {
namespace {

constexpr int kTryWork = 80, kCursorWork = 20;
// A subject keeps its turn while it is this near the best, since its values are in the cache.
constexpr float kSlackBits = 0.25f;

}  // namespace

Node Derivation::make(const Screen& screen) const {
  Node node = store.apply(operation(), arguments, screen);
  if (node) {
    node->recipe = &recipe;
    node->subject = subject.node;
  }
  return node;
}

void Enumerator::add(Sort sort, const Node& node, float order, int family) {
  if (!node) return;
  const auto all = recipe_lists(stage_, sort);
  if (all.empty()) return;
  const ClueValues clues = client_.clue_values(node);
  for (short i = 0; const RecipeList& list : all) {
    const float bits = std::inner_product(clues.begin(), clues.end(), list.clue_bits.begin(), 0.0f);
    queue_.push({order + bits + list.recipes[0].order, int(subjects_.size()), i++, 0, bits});
  }
  subjects_.push_back({node, sort, order, family});
  memory_.add(sizeof(Subject) + sizeof(NodeData) + 2 * all.size() * sizeof(Cursor));
  environment_.store.meter().spend(kCursorWork * all.size());
}

std::span<const Recipe> Enumerator::recipes_at(const Cursor& cursor) const {
  return recipe_lists(stage_, subjects_[cursor.subject].sort)[cursor.list_index].recipes;
}

void Enumerator::add_ranked(Sort sort, const Node& node, int position, int family) {
  add(sort, node, sort_bits(stage_, sort) + rank_bits(position), family);
}

void Enumerator::run(double passes) {
  const Meter& meter = environment_.store.meter();
  std::erase_if(waiting_, [&](const Cursor& cursor) {
    if (!available(*recipes_at(cursor)[cursor.recipe].call)) return false;
    queue_.push(cursor);
    return true;
  });
  const auto may_go_on = [&] { return work_ < passes * pass_ && meter.bytes < kMostBytes; };
  while (!exhausted() && may_go_on()) {
    Cursor cursor = queue_.top();
    queue_.pop();
    const Subject& subject = subjects_[cursor.subject];
    const auto list = recipes_at(cursor);
    for (;;) {
      if (available(*list[cursor.recipe].call)) {
        attempt(list[cursor.recipe], subject, cursor.clue_bits);
      } else {
        waiting_.emplace_back(cursor).alone = true;
        memory_.add(2 * sizeof(Cursor));
      }
      if (cursor.alone || ++cursor.recipe == std::ssize(list)) break;
      cursor.order = subject.order + cursor.clue_bits + list[cursor.recipe].order;
      if (!may_go_on() || (!queue_.empty() && cursor.order > queue_.top().order + kSlackBits)) {
        queue_.push(cursor);
        break;
      }
    }
  }
}

bool Enumerator::available(const Term& term) const {
  if (term.kind == Term::Kind::Pool) return term.number < std::ssize(client_.pool(term.pool));
  return std::ranges::all_of(term.arguments, [&](const Term& part) { return available(part); });
}

Node Enumerator::evaluate(const Term& term, const Subject& subject) {
  Store& store = environment_.store;
  switch (term.kind) {
    case Term::Kind::Subject:
      return subject.node;
    case Term::Kind::Inherited:
      return subject.node->arguments[term.number];
    case Term::Kind::Pool:
      assert(available(term));
      return client_.pool(term.pool)[term.number];
    case Term::Kind::Constant:
      return store.constant(term.type, term.number);
    default:
      std::array<Node, kMostParameters> arguments;
      for (std::size_t i = 0; i < term.arguments.size(); ++i)
        arguments[i] = evaluate(term.arguments[i], subject);
      if (term.operation == &"negate"_op) return store.negation(arguments[0]);
      return store.apply(*term.operation, std::span(arguments).first(term.arguments.size()));
  }
}

void Enumerator::attempt(const Recipe& recipe, const Subject& subject, float clue_bits) {
  Meter& meter = environment_.store.meter();
  const std::int64_t before = meter.spent(), bytes_before = meter.bytes;
  meter.spend(kTryWork);
  const std::size_t count = recipe.call->arguments.size();
  std::array<Node, kMostParameters> arguments;
  if (for_all(count, [&](int i) {
        return bool(arguments[i] = evaluate(recipe.call->arguments[i], subject));
      }))
    client_.derive(
        {environment_.store, recipe, subject, std::span(arguments).first(count), clue_bits});

  const std::int64_t work = meter.spent() - before;
  work_ += work;
  // The memo's sweeps fall on whichever enumerator is running, so this is an estimate.
  bytes_ = std::max<std::int64_t>(0, bytes_ + meter.bytes - bytes_before);
  Tries& tries = environment_.tries[recipe.production - productions().data()];
  ++tries.count;
  tries.passes += double(work) / pass_;
}

}  // namespace arcfast::search
