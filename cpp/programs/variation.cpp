#include "programs/variation.hpp"

namespace arcfast {
namespace {

using Site = Parent::Site;

// The kinds of change, each with a guess at how often it is the one that helps. Within a group, a
// roll from 0 to 99 takes the first kind whose number exceeds it, or else the group's last resort.

// A mutation adds a last step, or else changes one site.
constexpr int kAppendBelow = 35;
// A constant gets a new value, or else is grown again like any argument.
constexpr int kNewValueBelow = 75;
// A call is wrapped in another, grown again, or has its operation changed; or else it is removed.
constexpr int kWrapBelow = 35, kRegrowBelow = 65, kChangeOperationBelow = 88;
// A crossover combines both programs in a new last step, runs a branch of the donor on the parent's
// output, or runs only that branch's last step on it; or else it puts the branch at some site.
constexpr int kCombineBelow = 25, kComposeBelow = 35, kLastStepBelow = 60;

constexpr int kDepths = 3;     // new expressions are drawn from this many depths
constexpr int kSiteDraws = 8;  // before giving up on a site that takes the donor's branch

const Parameter kRoot{"program", Type::Picture};

bool is_picture(const Program& program) {
  return !program->literal && accepts(Type::Picture, program->type);
}

const Parameter& parameter_at(const Site& site) {
  return site.owner ? site.owner->operation->parameters[site.index] : kRoot;
}

const Program& value_at(const Parent& parent, const Site& site) {
  return site.owner ? site.owner->arguments[site.index] : parent.program;
}

// Replaces every use of a branch, visiting shared branches once.
class Substitution {
 public:
  Substitution(const Program& old, Program replacement) : done_{{old->hash, replacement}} {}

  Program operator()(const Program& tree) {
    if (tree->literal) return tree;
    for (const auto& [hash, result] : done_)
      if (hash == tree->hash) return result;
    std::vector<Program> arguments;
    arguments.reserve(tree->arguments.size());
    for (const Program& argument : tree->arguments) arguments.push_back((*this)(argument));
    const Program result = arguments == tree->arguments
                               ? tree
                               : arcfast::apply(*tree->operation, std::move(arguments));
    done_.emplace_back(tree->hash, result);
    return result;
  }

 private:
  std::vector<std::pair<std::uint64_t, Program>> done_;
};

Program with_argument(const Expression& call, std::size_t index, Program argument) {
  assert(index < call.arguments.size());
  auto arguments = call.arguments;
  arguments[index] = std::move(argument);
  return arcfast::apply(*call.operation, std::move(arguments));
}

Program put(const Parent& parent, const Site& site, Program value) {
  if (!value || !accepts(parameter_at(site).type, value->type)) return nullptr;
  if (!site.owner) return value;
  return Substitution(site.owner, with_argument(*site.owner, site.index, value))(parent.program);
}

// The picture that a branch works on, which is likely to have the size that its place needs.
Program subject_of(const Program& branch) {
  for (const Program& argument : branch->arguments)
    if (is_picture(argument)) return argument;
  for (const Program& argument : branch->arguments)
    if (argument->operation) return subject_of(argument);
  return input_grid();
}

// What to put in the place of `old`.
Program vary(const Program& old, const Site& site, Grower& grower, Random& random) {
  const Parameter& parameter = parameter_at(site);
  const Program subject = subject_of(site.owner ? site.owner : old);
  const int depth = 1 + random.below(kDepths), roll = random.below(100);
  if (old->literal)
    return roll < kNewValueBelow ? grower.constant(parameter, &*old->literal)
                                 : grower.argument(parameter, subject, depth);
  if (roll < kWrapBelow || !old->operation)
    return grower.call(parameter.type, is_picture(old) ? old : subject, depth + 1, {old});
  if (roll < kRegrowBelow) return grower.call(parameter.type, subject, depth + 1);
  std::vector<Program> parts = old->arguments;
  // Of the constants, only a colour means the same to another operation.
  std::erase_if(parts, [](const Program& part) {
    return part->literal && (part->type != Type::Color || *part->literal == Value{});
  });
  if (roll < kChangeOperationBelow) return grower.call(parameter.type, subject, depth + 1, parts);
  return parts.empty() ? nullptr : random.pick(parts);
}

void collect(const Program& tree, Parent& parent) {
  if (!tree->operation || std::ranges::count(parent.calls, tree->hash, &Expression::hash)) return;
  parent.calls.push_back(tree);
  for (std::size_t i = 0; i < tree->arguments.size(); ++i) {
    parent.sites.push_back({tree, i});
    collect(tree->arguments[i], parent);
  }
}

}  // namespace

Parent::Parent(Program tree) : program(std::move(tree)), sites{Site{}} { collect(program, *this); }

Program mutate(const Parent& parent, Grower& grower, Random& random) {
  if (random.percent(kAppendBelow))
    return grower.call(Type::Picture, parent.program, 2 + random.below(kDepths), {parent.program});
  const Site& site = random.pick(parent.sites);
  return put(parent, site, vary(value_at(parent, site), site, grower, random));
}

Program cross(const Parent& parent, const Parent& donor, Grower& grower, Random& random) {
  if (donor.calls.empty()) return nullptr;
  const Program& branch = random.pick(donor.calls);
  const int roll = random.below(100);
  if (roll < kCombineBelow)
    return grower.call(Type::Picture, parent.program, kDepths, {parent.program, branch});
  if (roll < kLastStepBelow && is_picture(branch)) {
    if (roll < kComposeBelow) return Substitution(input_grid(), parent.program)(branch);
    if (is_picture(branch->arguments[0])) return with_argument(*branch, 0, parent.program);
  }
  for (int draw = 0; draw < kSiteDraws; ++draw)
    if (Program child = put(parent, random.pick(parent.sites), branch)) return child;
  return nullptr;
}

}  // namespace arcfast
