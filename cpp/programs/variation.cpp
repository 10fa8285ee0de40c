#include "programs/variation.hpp"

namespace arcfast {
namespace {

using Site = Parent::Site;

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

// What to put in the place of `old`: one call more, one less, another call, or something new.
Program vary(const Program& old, const Site& site, Grower& grower, Random& random) {
  const Parameter& parameter = parameter_at(site);
  const Program subject = subject_of(site.owner ? site.owner : old);
  const int depth = 1 + random.below(3), roll = random.below(100);
  if (old->literal)
    return roll < 75 ? grower.constant(parameter, &*old->literal)
                     : grower.argument(parameter, subject, depth);
  if (roll < 35 || !old->operation)
    return grower.call(parameter.type, is_picture(old) ? old : subject, depth + 1, {old});
  if (roll < 65) return grower.call(parameter.type, subject, depth + 1);
  std::vector<Program> parts = old->arguments;
  // Of the constants, only a colour means the same to another operation.
  std::erase_if(parts, [](const Program& part) {
    return part->literal && (part->type != Type::Color || *part->literal == Value{});
  });
  if (roll < 88) return grower.call(parameter.type, subject, depth + 1, parts);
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
  if (random.percent(35))
    return grower.call(Type::Picture, parent.program, 2 + random.below(3), {parent.program});
  const Site& site = random.pick(parent.sites);
  return put(parent, site, vary(value_at(parent, site), site, grower, random));
}

Program cross(const Parent& parent, const Parent& donor, Grower& grower, Random& random) {
  if (donor.calls.empty()) return nullptr;
  const Program& gift = random.pick(donor.calls);
  const int roll = random.below(100);
  if (roll < 25) {  // a new last step that draws on both
    return grower.call(Type::Picture, parent.program, 3, {parent.program, gift});
  }
  if (roll < 60 && is_picture(gift)) {  // the donor's work, done after the parent's
    if (roll < 35) return Substitution(input_grid(), parent.program)(gift);
    if (is_picture(gift->arguments[0])) return with_argument(*gift, 0, parent.program);
  }
  for (int draw = 0; draw < 8; ++draw)
    if (Program child = put(parent, random.pick(parent.sites), gift)) return child;
  return nullptr;
}

}  // namespace arcfast
