#include "search/rank/program_evidence.hpp"

#include <cmath>
#include <set>

#include "search/store/functions.hpp"

namespace arcfast::search {
namespace {

bool shows_anything(const NodeData& node, int sample) {
  if (node.type == Type::Objects) return node.objects(sample).size() > 0;
  const Cell nothing = node.type == Type::Mask ? 0 : kNone;
  return std::ranges::count(node.grid(sample), nothing) < node.grid(sample).size();
}

bool has_unseen_value(const NodeData& node, int examples, int sample) {
  const auto numbers_of = [&](int first, int end) {
    std::set<int> numbers{-1};
    for (int i = first, last = -1; i < end; ++i)
      Measure(node.value(i)).visit([&](const auto& cells) {
        for (auto cell : cells)
          if (number_in(cell) != last) numbers.insert(last = number_in(cell));
      });
    return numbers;
  };
  return !std::ranges::includes(numbers_of(0, examples), numbers_of(sample, sample + 1));
}

// Two bits for each simple question about an object: one for yes, one for no.
int traits(const ObjectSet& things, const Object& object) {
  const Box box = object.box;
  const bool each[]{object.ink_cells == box.area(),
                    object.ink_cells == 1,
                    object.minor_color == kNone,
                    box.height() == box.width(),
                    std::min(box.height(), box.width()) == 1,
                    encloses(grown(bounds(things.grid()), -1), box)};
  int bits = 0;
  for (bool trait : each) bits = 4 * bits + 1 + trait;
  return bits;
}

bool has_unseen_trait(const NodeData& node, int examples, int sample) {
  int seen = 0, count = 0;
  for (int i = 0; i < examples; ++i)
    for (Member thing : node.objects(i)) {
      seen |= traits(node.objects(i), *thing);
      ++count;
    }
  return count >= 2 * examples && std::ranges::any_of(node.objects(sample), [&](Member thing) {
           return traits(node.objects(sample), *thing) & ~seen;
         });
}

bool paints(const NodeData& step) {
  return step.operation == &"fill"_op || step.operation == &"paint"_op ||
         step.operation == &"cover"_op;
}

int cells_painted(const NodeData& step, int sample) {
  return count_differences(step.grid(sample), step.arguments[0]->grid(sample));
}

void weigh_novelty(const NodeData& step, int examples, int sample, Evidence& evidence) {
  static const Weight kEmpty("rank: a step is empty on a test"),
      kSeveral("rank: a single object is several"),
      kOtherCount("rank: a fixed count of objects differs"),
      kOtherValue("rank: a fixed value differs"), kTrait("rank: an object is of a new kind"),
      kUnheaded("rank: an object lacks a heading"), kNewKey("rank: a table meets a new value"),
      kNewValue("rank: an equality meets a new value"),
      kIdle("rank: a rule does nothing on a test"),
      kPaintsLess("rank: a rule paints less on a test"),
      kPaintsMore("rank: a rule paints more on a test");
  const auto breaks = [&](auto holds) { return for_all(examples, holds) && !holds(sample); };
  const Type type = step.type;
  if (type == Type::Objects || type == Type::Mask || type == Type::Layer)
    evidence.add(kEmpty, breaks([&](int i) { return shows_anything(step, i); }));
  if (type == Type::Color || type == Type::Int)
    evidence.add(kOtherValue, breaks([&](int i) { return step.number(i) == step.number(0); }));
  if (step.operation == &"objects"_op || step.operation == &"select"_op) {
    const int usual = step.objects(0).size();
    evidence.add(usual == 1 ? kSeveral : kOtherCount,
                 breaks([&](int i) { return step.objects(i).size() == usual; }));
    evidence.add(kTrait, has_unseen_trait(step, examples, sample));
  }
  if (step.operation == &"aim"_op || step.operation == &"aim_at"_op)
    evidence.add(kUnheaded, breaks([&](int i) {
                   return std::ranges::all_of(step.objects(i), &Member::headings);
                 }));
  if (step.operation == &"lookup"_op || step.operation == &"equals"_op)
    evidence.add(step.operation == &"lookup"_op ? kNewKey : kNewValue,
                 step.arguments[0]->operation != &"rank"_op &&
                     has_unseen_value(*step.arguments[0], examples, sample));
  if (!paints(step)) return;
  evidence.add(kIdle, breaks([&](int i) { return cells_painted(step, i) > 0; }));
  float least = INFINITY, most = -INFINITY;
  // Rules often paint lines, so the cells painted are set against the side of the grid.
  const auto amount = [&](int i) {
    return std::log2((1.0f + cells_painted(step, i)) / std::sqrt(float(step.grid(i).size())));
  };
  for (int i = 0; i < examples; ++i) {
    least = std::min(least, amount(i));
    most = std::max(most, amount(i));
  }
  evidence.add(kPaintsLess, std::max(0.0f, least - amount(sample)) / (1 + most - least));
  evidence.add(kPaintsMore, std::max(0.0f, amount(sample) - most) / (1 + most - least));
}

// A rule that mends a few cells of a few examples may be an accident of theirs.
void weigh_support(const NodeData& step, int examples, Evidence& evidence) {
  static const Weight kUnserved("rank: share of examples that a rule leaves"),
      kServesOne("rank: a rule serves one example"), kFewCells("rank: a rule paints few cells");
  int served = 0, cells = 0;
  for (int i = 0; i < examples; ++i) {
    const int painted = cells_painted(step, i);
    served += painted > 0;
    cells += painted;
  }
  evidence.add(kUnserved, float(examples - served) / examples);
  evidence.add(kServesOne, served == 1);
  // From 2 for no cells towards 0 for many.
  evidence.add(kFewCells, 2 / std::sqrt(1.0f + cells));
}

// Constants that fit the examples say less about a test input that is unlike them.
void weigh_constants(const NodeData& step, const Store& store, int sample, Evidence& evidence) {
  static const Weight kMissing("rank: named colours that a test lacks"),
      kPlaced("rank: places in the grid, with a new size in a test"), kLarge("rank: large numbers");
  constexpr int kLargestPlainNumber = 3;
  const NodeData& input = *store.input();
  const int examples = store.examples();
  if (step.operation == &"place_in_grid"_op)
    evidence.add(kPlaced, for_all(examples, [&](int i) {
                   return !input.grid(i).same_shape(input.grid(sample));
                 }));
  for (const Node& argument : step.arguments) {
    if (!argument || !argument->is_literal() ||
        !std::holds_alternative<std::int64_t>(argument->value(0)))
      continue;
    const int number = argument->number(0);
    const auto shows = [&](int i) { return std::ranges::count(input.grid(i), number) > 0; };
    if (argument->type == Type::Int) evidence.add(kLarge, std::abs(number) > kLargestPlainNumber);
    if (argument->type == Type::Color && number != 0)
      evidence.add(kMissing, !shows(sample) && for_all(examples, shows));
  }
}

// Each operation and choice has a correction to its bits, and so has each kind of constant.
void weigh_operation(const NodeData& step, Evidence& evidence) {
  struct Corrections {
    Weight own;
    std::vector<std::vector<Weight>> choices = {};  // for each parameter
  };
  static const Weight kNumbers("rank: bits of numbers"), kTables("rank: bits of tables"),
      kPatterns("rank: bits of patterns"), kColorsNamed("rank: bits of colours");
  static const auto all = [] {
    std::vector<Corrections> rows;
    for (const Operation& row : operations()) {
      const std::string name = std::string("rank: uses ") + row.name;
      Corrections& corrections = rows.emplace_back(Corrections{Weight(name)});
      for (const Parameter& parameter : row.parameters) {
        auto& weights = corrections.choices.emplace_back();
        for (const Choice& choice : parameter.choices)
          weights.emplace_back(name + ' ' + parameter.name + '=' + choice.name);
      }
    }
    return rows;
  }();
  const Corrections& corrections = all[step.operation - operations().data()];
  evidence.add(corrections.own);
  for (std::size_t i = 0; i < corrections.choices.size(); ++i) {
    const NodeData& argument = *step.arguments[i];
    if (!argument.is_literal()) continue;
    if (argument.type == Type::Function)
      evidence.add(static_cast<const MeteredFunction*>(subprogram_in(argument.value(0)))->evidence);
    else if (argument.type == Type::Choice)
      evidence.add(corrections.choices[i][argument.number(0)]);
    else
      evidence.add(argument.type == Type::Int     ? kNumbers
                   : argument.type == Type::Color ? kColorsNamed
                   : argument.type == Type::Table ? kTables
                                                  : kPatterns,
                   literal_cost(argument.value(0), step.operation->parameters[i]));
  }
}

}  // namespace

void weigh_steps(const NodeData& program, Store& store, Evidence& evidence) {
  static const Weight kSteps("rank: steps");
  const int examples = store.examples(), tests = store.samples() - examples;
  Evidence novelty;
  for (const NodeData* step : steps_of(program)) {
    if (!step->operation) continue;
    store.meter().spend(300 + store.samples() * (*step->values)[0].bulk / 2);
    evidence.add(kSteps);
    weigh_operation(*step, evidence);
    if (paints(*step)) weigh_support(*step, examples, evidence);
    for (int i = examples; i < store.samples(); ++i) {
      weigh_novelty(*step, examples, i, novelty);
      weigh_constants(*step, store, i, novelty);
    }
  }
  evidence.add(novelty, 1.0f / tests);
}

void weigh_length(const NodeData& program, Evidence& evidence) {
  static const Weight kLength("rank: length"), kLogLength("rank: log of length");
  const float length = length_of(program);
  evidence.add(kLength, length);
  // Ten bits say more between short programs than between long ones.
  constexpr float kShortLength = 8;
  evidence.add(kLogLength, std::log2(1 + length / kShortLength));
}

}  // namespace arcfast::search
