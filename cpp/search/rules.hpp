// Learns a short stack of rules, each painting the cells that meet a condition.
#pragma once

#include "search/survey.hpp"

namespace arcfast::search {

// What a rule paints with: a colour or a layer, perhaps only where a stencil shows something.
struct Brush {
  Node paint, stencil;
  float cost;
  Bits right, wrong;  // the examples' cells that it would get right, and wrong
};

struct Painting {
  Node node;
  float doubt;  // bits against it that its length does not show
  int wrong_cells;
};

class RuleLearner {
 public:
  // The targets have the sizes of the survey's grids.
  RuleLearner(Survey& survey, std::span<const Grid> targets);

  void add_brush(const Node& paint, const Node& stencil = {});
  // A layer in its own colours, and as a stencil for the colours that suit it.
  void add_drawing(const Node& layer);
  // Stacks that fit, and the most promising ones that do not.
  std::vector<Painting> learn(int width, int brushes);

  const Bits& changed() const { return changed_; }

 private:
  struct Rule {
    int brush;
    Conjunction condition;
    Separation goal;
  };
  struct Stack {
    std::vector<Rule> rules;  // the lowest first
    Bits wrong, painted;
    float cost = 0, doubt = 0, outlook = 0;
  };

  void add_tables(const Node& values);
  void discount_for(const Stack& stack);
  float price(const Brush& brush) const;
  float bits_left(int wrong_cells) const;
  std::vector<int> promising_brushes(const Stack& stack, int count) const;

  void extend(const Stack& stack, int brush, int width, std::vector<Stack>& longer);
  Painting paint(const Stack& stack);
  void add_variants(const Stack& stack, std::vector<Painting>& paintings);

  Survey& survey_;
  std::span<const Grid> targets_;
  Bits changed_, blank_;
  int changes_;
  std::vector<Bits> by_color_;
  std::vector<Brush> brushes_, colors_;
  std::vector<Node> paid_;
  std::unordered_map<std::uint64_t, int> positions_;
};

}  // namespace arcfast::search
