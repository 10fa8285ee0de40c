#include "programs/grower.hpp"

#include <array>

namespace arcfast {
namespace {

constexpr int kTypes = int(Type::Function) + 1;
constexpr int kMaxDepth = 4;  // of the calls in a new expression
// How many draws are made before giving up on an operation, or on a branch to reuse.
constexpr int kOperationDraws = 24, kReuseDraws = 4;

// Each of these guesses, in percent, how often a useful program makes that choice.
constexpr int kDefaultPercent = 60;      // a parameter keeps its default
constexpr int kReusePercent = 20;        // a call is one that the parent already makes
constexpr int kSubjectPercent = 75;      // a picture is the subject, and not the input
constexpr int kEarlyChoicePercent = 50;  // a choice is drawn again, from those up to it
constexpr int kBeyondRangePercent = 30;  // a number at the top of its range goes further
constexpr int kColorKeyPercent = 50;     // a table's key is a colour, and not a count

constexpr int kLongestJump = 4;  // of a number beyond its range
constexpr int kCountKeys = 5;    // counts that are keys lie below this

bool is_literal(Type type) { return type >= Type::Color && type <= Type::Table; }
bool takes_picture(Type type) { return accepts(type, Type::Picture); }

// Guesses how often a parameter of this type needs a call, not a constant or the subject itself.
int call_percent(Type type) {
  switch (type) {
    case Type::Mask:
    case Type::Objects:
      return 100;
    case Type::Measure:
      return 85;
    case Type::Layer:
      return 65;
    case Type::Grid:
    case Type::Picture:
      return 15;
    case Type::Color:
      return 12;
    case Type::Int:
      return 8;
    default:
      return 0;
  }
}

}  // namespace

// For each type and depth, the operations that can make it. Each is listed as many times as its
// weight, so that a uniform draw is a weighted one.
class Vocabulary {
 public:
  explicit Vocabulary(Specialty specialty) {
    for (int depth = 1; depth <= kMaxDepth; ++depth)
      for (const Operation& row : operations())
        if (row.cost > 0 && can_fill(row, depth - 1))
          for (int wanted = 0; wanted < kTypes; ++wanted)
            if (accepts(Type(wanted), row.result)) {
              auto& list = weighted_[wanted][depth];
              list.insert(list.end(), weight(row, Type(wanted), specialty), &row);
            }
  }

  static const Vocabulary& of(Specialty specialty) {
    static const auto all = [] {
      std::vector<Vocabulary> each;
      for (int type = 0; type < kTypes; ++type) each.emplace_back(Type(type));
      each.emplace_back(std::nullopt);
      return each;
    }();
    return specialty ? all[int(*specialty)] : all.back();
  }

  // The list for `depth`, or for the least depth beyond it at which the type can be made.
  std::span<const Operation* const> makers(Type wanted, int depth) const {
    depth = std::clamp(depth, 1, kMaxDepth);
    while (depth < kMaxDepth && weighted_[int(wanted)][depth].empty()) ++depth;
    return weighted_[int(wanted)][depth];
  }

 private:
  bool can_fill(const Operation& row, int depth) const {
    return std::ranges::all_of(row.parameters, [&](const Parameter& parameter) {
      const Type type = parameter.type;
      return is_literal(type) || takes_picture(type) || !weighted_[int(type)][depth].empty();
    });
  }

  // Estimates how often the operation is the right one for `wanted`, relative to the others.
  static int weight(const Operation& row, Type wanted, Specialty specialty) {
    int choices = 0;
    bool special = row.result == specialty, masked = false;
    for (const Parameter& parameter : row.parameters) {
      choices += int(parameter.choices.size());
      special |= parameter.type == specialty;
      masked |= parameter.type == Type::Mask || parameter.type == Type::Layer;
    }
    // Cheap operations are the common ones: each bit below this cost adds a unit of weight.
    constexpr int kRareBits = 7;
    // An operation with choices does many jobs. Each choice adds a quarter, up to four times.
    constexpr int kChoicesPerJob = 4, kMostChoices = 12;
    // A specialist prefers its own type. Most masks and layers reach an output only through an
    // operation that paints them on a picture.
    constexpr int kSpecialtyBoost = 3, kPaintingBoost = 4;
    // A picture is accepted as a layer or a measure, but is rarely what is needed there.
    constexpr int kOtherTypeDivisor = 12;

    const bool other_type =
        wanted != row.result && (wanted == Type::Layer || wanted == Type::Measure);
    const bool paints =
        masked && row.result == Type::Picture && row.parameters[0].type == Type::Picture;
    const int base =
        std::max(1, kRareBits - int(row.cost)) * (kChoicesPerJob + std::min(choices, kMostChoices));
    const int boost = (special ? kSpecialtyBoost : 1) * (paints ? kPaintingBoost : 1);
    return std::max(1, base * boost / (kChoicesPerJob * (other_type ? kOtherTypeDivisor : 1)));
  }

  std::array<std::array<std::vector<const Operation*>, kMaxDepth + 1>, kTypes> weighted_;
};

Grower::Grower(Random& random, std::span<const int> colors, Specialty specialty)
    : random_(random), colors_(colors), vocabulary_(Vocabulary::of(specialty)) {
  assert(!colors.empty());
}

Program Grower::argument(const Parameter& parameter, const Program& subject, int depth) {
  const Type type = parameter.type;
  if (type == Type::Function) return nullptr;
  if (parameter.fallback && random_.percent(kDefaultPercent))
    return literal(type, *parameter.fallback);
  const bool has_leaf = is_literal(type) || takes_picture(type);
  if (!has_leaf || (depth > 0 && random_.percent(call_percent(type)))) {
    if (random_.percent(kReusePercent))
      if (Program branch = reuse(type)) return branch;
    if (Program grown = call(type, subject, depth); grown || !has_leaf) return grown;
  }
  if (is_literal(type)) return constant(parameter);
  return random_.percent(kSubjectPercent) ? subject : input_grid();
}

Program Grower::call(Type wanted, const Program& subject, int depth, std::vector<Program> kept) {
  const auto makers = vocabulary_.makers(wanted, depth);
  for (int draw = 0; draw < kOperationDraws && !makers.empty(); ++draw) {
    const Operation& row = *random_.pick(makers);
    std::vector<Program> arguments(row.parameters.size());
    const std::size_t offered = kept.size();
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto match = std::ranges::find_if(
          kept, [&](const Program& given) { return accepts(row.parameters[i].type, given->type); });
      if (match == kept.end()) continue;
      arguments[i] = *match;
      kept.erase(match);
    }
    if (offered && kept.size() == offered) continue;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i]) arguments[i] = argument(row.parameters[i], subject, depth - 1);
      if (!arguments[i]) return nullptr;
    }
    return arcfast::apply(row, std::move(arguments));
  }
  return nullptr;
}

Program Grower::constant(const Parameter& parameter, const Value* old) {
  const Type type = parameter.type;
  if (type == Type::Table) {
    const Table* table = std::get_if<Table>(old);
    return literal(type, table_near(table ? *table : Table{}));
  }
  std::int64_t number = 0;
  if (type == Type::Color) {
    number = random_.pick(colors_);
  } else if (type == Type::Choice) {
    number = random_.below(parameter.choices.size());
    // Choices are listed commonest first.
    if (!old && random_.percent(kEarlyChoicePercent)) number = random_.below(number + 1);
  } else if (type == Type::Int) {
    const auto* before = std::get_if<std::int64_t>(old);
    const bool may_grow =
        before && *before == parameter.high && random_.percent(kBeyondRangePercent);
    number = may_grow ? *before + 1 + random_.below(kLongestJump)
                      : parameter.low + random_.below(parameter.high - parameter.low + 1);
  } else {
    return nullptr;
  }
  return literal(type, number);
}

Program Grower::reuse(Type wanted) {
  for (int draw = 0; draw < kReuseDraws && !branches_.empty(); ++draw)
    if (const Program& branch = random_.pick(branches_); accepts(wanted, branch->type))
      return branch;
  return nullptr;
}

// Sets one entry. Keys stay sorted, so that equal tables are equal trees.
Table Grower::table_near(Table table) {
  const int key =
      random_.percent(kColorKeyPercent) ? random_.pick(colors_) : random_.below(kCountKeys);
  std::erase_if(table, [&](auto entry) { return entry.first == key; });
  table.emplace_back(key, random_.pick(colors_));
  std::ranges::sort(table);
  return table;
}

}  // namespace arcfast
