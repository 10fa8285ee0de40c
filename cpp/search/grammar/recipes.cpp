#include "search/grammar/recipes.hpp"

#include <array>
#include <cassert>
#include <deque>

namespace arcfast::search {
namespace {

using Kind = Source::Kind;

struct Option {
  Term term;
  float bits = 0;
};

// The constants that a source stands for, or none if it stands for anything else.
std::vector<int> constants_of(const Source& source, const Parameter& parameter) {
  std::vector<int> numbers;
  if (source.kind == Kind::Number) numbers.push_back(source.number);
  for (int i = 0; const Choice& choice : parameter.choices) {
    if (source.kind == Kind::Each || (source.kind == Kind::Tagged && choice.tag == source.tag) ||
        (source.kind == Kind::Name && choice.name == std::string_view(source.name)))
      numbers.push_back(i);
    ++i;
  }
  if (source.kind == Kind::Each && parameter.type == Type::Int)
    for (int number = parameter.low; number <= parameter.high; ++number) numbers.push_back(number);
  if (source.kind == Kind::OneOf)
    for (const Source& part : source.parts)
      std::ranges::copy(constants_of(part, parameter), std::back_inserter(numbers));
  return numbers;
}

std::vector<Option> calls_of(const Operation& row, std::span<const Source> sources);

std::vector<Option> options_of(const Source& source, const Operation& row, int position) {
  const Parameter& parameter = row.parameters[position];
  std::vector<Option> options;
  if (const std::vector<int> numbers = constants_of(source, parameter); !numbers.empty()) {
    const std::vector<float> bits = choice_bits(row, parameter, numbers);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      options.push_back(
          {{.kind = Term::Kind::Constant, .number = numbers[i], .type = parameter.type}, bits[i]});
    return options;
  }
  switch (source.kind) {
    case Kind::Subject:
      return {{{Term::Kind::Subject}}};
    case Kind::Inherited:
      return {{{Term::Kind::Inherited, position}}};
    case Kind::Pool:
      for (int i = 0; i < source.number; ++i)
        options.push_back(
            {{Term::Kind::Pool, i, source.sort}, source.number > 1 ? rank_bits(i) : 0});
      return options;
    case Kind::Call:
      return calls_of(operation(source.name), source.parts);
    case Kind::OneOf:
      for (const Source& part : source.parts)
        for (Option& option : options_of(part, row, position))
          options.push_back({std::move(option.term), option.bits + even_bits(source.parts.size())});
      return options;
    default:
      throw std::logic_error(row.name + std::string(" is given a choice that it lacks"));
  }
}

std::vector<Option> calls_of(const Operation& row, std::span<const Source> sources) {
  assert(sources.size() <= row.parameters.size());
  std::vector<Option> calls{{{.kind = Term::Kind::Call, .operation = &row}}};
  for (int i = 0; i < std::ssize(row.parameters); ++i) {
    const auto options =
        options_of(i < std::ssize(sources)
                       ? sources[i]
                       : Source(int(std::get<std::int64_t>(row.parameters[i].fallback.value()))),
                   row, i);
    std::vector<Option> longer;
    longer.reserve(calls.size() * options.size());
    for (const Option& call : calls)
      for (const Option& option : options) {
        Option& next = longer.emplace_back(call);
        next.term.arguments.push_back(option.term);
        next.bits += option.bits;
      }
    calls = std::move(longer);
  }
  return calls;
}

}  // namespace

std::span<const RecipeList> recipe_lists(Stage stage, Sort subject) {
  static std::deque<Option> calls;
  static const auto all = [] {
    std::array<std::array<std::vector<RecipeList>, kSorts>, kStages> lists;
    for (const Production& production : productions()) {
      RecipeList list{{}, clue_bits(*production.operation)};
      const float bits = production_bits(production), slowness = slowness_bits(production);
      for (Option& option : calls_of(*production.operation, production.use->arguments)) {
        const Option& call = calls.emplace_back(std::move(option));
        list.recipes.push_back(
            {&production, &call.term, bits + call.bits, bits + call.bits + slowness});
      }
      std::ranges::stable_sort(list.recipes, {}, &Recipe::order);
      lists[int(production.stage)][int(production.use->on)].push_back(std::move(list));
    }
    return lists;
  }();
  return all[int(stage)][int(subject)];
}

}  // namespace arcfast::search
