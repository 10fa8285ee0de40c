#include "programs/grower.hpp"

#include <array>

namespace arcfast {
namespace {

constexpr int kTypes = int(Type::Function) + 1;
constexpr int kMaxDepth = 4;
constexpr int kDraws = 24;  // before giving up on finding something of a type

bool is_literal(Type type) { return type >= Type::Color && type <= Type::Table; }
bool takes_picture(Type type) { return accepts(type, Type::Picture); }

// How often a parameter gets a call, not a constant or the subject itself.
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

// For each type and depth, an urn that holds each suitable operation as often as it is likely.
class Vocabulary {
 public:
  explicit Vocabulary(Specialty specialty) {
    for (int depth = 1; depth <= kMaxDepth; ++depth)
      for (const Operation& row : operations())
        if (row.cost > 0 && can_fill(row, depth - 1))
          for (int wanted = 0; wanted < kTypes; ++wanted)
            if (accepts(Type(wanted), row.result)) {
              auto& urn = urns_[wanted][depth];
              urn.insert(urn.end(), weight(row, Type(wanted), specialty), &row);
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

  // The urn for `depth`, or for the least depth beyond it at which the type can be made.
  std::span<const Operation* const> urn(Type wanted, int depth) const {
    depth = std::clamp(depth, 1, kMaxDepth);
    while (depth < kMaxDepth && urns_[int(wanted)][depth].empty()) ++depth;
    return urns_[int(wanted)][depth];
  }

 private:
  bool can_fill(const Operation& row, int depth) const {
    return std::ranges::all_of(row.parameters, [&](const Parameter& parameter) {
      const Type type = parameter.type;
      return is_literal(type) || takes_picture(type) || !urns_[int(type)][depth].empty();
    });
  }

  // Cheap operations are likelier, and so are those with many choices, which do many jobs, and
  // those that take a picture and a mask or layer, through which most others reach an output.
  static int weight(const Operation& row, Type wanted, Specialty specialty) {
    int choices = 0;
    bool special = row.result == specialty, masked = false;
    for (const Parameter& parameter : row.parameters) {
      choices += int(parameter.choices.size());
      special |= parameter.type == specialty;
      masked |= parameter.type == Type::Mask || parameter.type == Type::Layer;
    }
    const bool loose = wanted != row.result && (wanted == Type::Layer || wanted == Type::Measure);
    const int base = std::max(1, 7 - int(row.cost)) * (4 + std::min(choices, 12));
    const bool paints =
        masked && row.result == Type::Picture && row.parameters[0].type == Type::Picture;
    const int boost = (special ? 3 : 1) * (paints ? 4 : 1);
    return std::max(1, base * boost / (loose ? 48 : 4));
  }

  std::array<std::array<std::vector<const Operation*>, kMaxDepth + 1>, kTypes> urns_;
};

Grower::Grower(Random& random, std::span<const int> colors, Specialty specialty)
    : random_(random), colors_(colors), vocabulary_(Vocabulary::of(specialty)) {}

Program Grower::argument(const Parameter& parameter, const Program& subject, int depth) {
  const Type type = parameter.type;
  if (type == Type::Function) return nullptr;
  if (parameter.fallback && random_.percent(60)) return literal(type, *parameter.fallback);
  const bool has_leaf = is_literal(type) || takes_picture(type);
  if (!has_leaf || (depth > 0 && random_.percent(call_percent(type)))) {
    if (random_.percent(20))
      if (Program branch = reuse(type)) return branch;
    if (Program grown = call(type, subject, depth); grown || !has_leaf) return grown;
  }
  if (is_literal(type)) return constant(parameter);
  return random_.percent(75) ? subject : input_grid();
}

Program Grower::call(Type wanted, const Program& subject, int depth, std::vector<Program> kept) {
  const auto urn = vocabulary_.urn(wanted, depth);
  for (int draw = 0; draw < kDraws && !urn.empty(); ++draw) {
    const Operation& row = *random_.pick(urn);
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
    if (!old && random_.percent(50)) number = random_.below(number + 1);
  } else if (type == Type::Int) {
    const auto* before = std::get_if<std::int64_t>(old);
    const bool may_grow = before && *before == parameter.high && random_.percent(30);
    number = may_grow ? *before + 1 + random_.below(4)
                      : parameter.low + random_.below(parameter.high - parameter.low + 1);
  } else {
    return nullptr;
  }
  return literal(type, number);
}

Program Grower::reuse(Type wanted) {
  for (int draw = 0; draw < 4 && !branches_.empty(); ++draw)
    if (const Program& branch = random_.pick(branches_); accepts(wanted, branch->type))
      return branch;
  return nullptr;
}

// Sets one entry. Keys stay sorted, so that equal tables are equal trees.
Table Grower::table_near(Table table) {
  const int key = random_.percent(50) ? random_.pick(colors_) : random_.below(5);
  std::erase_if(table, [&](auto entry) { return entry.first == key; });
  table.emplace_back(key, random_.pick(colors_));
  std::ranges::sort(table);
  return table;
}

}  // namespace arcfast
