#include "search/ranking.hpp"

#include <cmath>
#include <limits>

namespace arcfast::search {
namespace {

constexpr int kMostAnswers = 16;

int palette(const Grid& grid) {
  int colors = 0;
  for (Cell color : grid) colors |= 1 << color;
  return colors;
}

// Whether each part of a layer is a full rectangle: no square of four has just three alike.
bool all_solid(const Grid& layer) {
  bool solid = true;
  for_each_point(bounds(layer), [&](Point p) {
    for (Point diagonal : std::span(kSteps).last(4)) {
      const auto alike = [&](Point step) { return cell_or_none(layer, p + step) == layer[p]; };
      solid &= layer[p] == kNone || !alike({diagonal.row, 0}) || !alike({0, diagonal.col}) ||
               alike(diagonal);
    }
  });
  return solid;
}

bool has_speck(const Grid& grid) {
  bool found = false;
  for_each_point(bounds(grid), [&](Point p) {
    found |= std::ranges::none_of(
        kSteps, [&](Point step) { return cell_or_none(grid, p + step) == grid[p]; });
  });
  return found;
}

int count_parts(const Grid& grid) {
  return std::ranges::max(components(grid, 8, Tally(grid).commonest())) + 1;
}

// The bits that an output takes given its input: a run of one colour is nearly free.
float plain_bits(const Grid& input, const Grid& output) {
  const bool aligned = input.same_shape(output);
  float bits = aligned ? 0 : 3;
  for_each_point(bounds(output), [&](Point p) {
    if (aligned && input[p] == output[p]) return;
    const auto continues = [&](Point q) {
      return cell_or_none(output, q) == output[p] && !(aligned && input[q] == output[q]);
    };
    bits += continues(p + kSteps[0]) || continues(p + kSteps[2]) ? 0.7f : aligned ? 5 : 3;
  });
  return bits;
}

}  // namespace

Ranking::Ranking(const Workspace& workspace, std::span<const Grid> targets)
    : workspace_(workspace), targets_(targets) {
  const auto expect = [&](float bits, Regularity holds) {
    if (for_all(workspace.examples(),
                [&](int i) { return holds(workspace.input()->grid(i), targets[i]); }))
      regularities_.emplace_back(std::move(holds), bits);
  };
  expect(25, [](const Grid& in, const Grid& out) { return in != out; });
  expect(20,
         [](const Grid&, const Grid& out) { return std::ranges::count(out, out[0]) < out.size(); });
  expect(10, [](const Grid& in, const Grid& out) { return in.same_shape(out); });
  expect(4, [first = targets[0]](const Grid&, const Grid& out) { return out.same_shape(first); });
  expect(3, [](const Grid&, const Grid& out) { return out.height() == out.width(); });
  expect(8, [](const Grid& in, const Grid& out) { return std::ranges::is_permutation(in, out); });
  expect(4, [](const Grid& in, const Grid& out) { return (palette(in) & ~palette(out)) == 0; });
  expect(4, [](const Grid& in, const Grid& out) { return (palette(out) & ~palette(in)) == 0; });
  expect(3, [n = std::popcount(unsigned(palette(targets[0])))](const Grid&, const Grid& out) {
    return std::popcount(unsigned(palette(out))) == n;
  });
  for (Turn turn : {Turn::LeftRight, Turn::UpDown, Turn::Half, Turn::Transpose})
    expect(4, [turn](const Grid&, const Grid& out) { return out == turned(out, turn); });
  for (Cell color = 0; color < kColors; ++color) {
    const auto shows = [color](const Grid& grid) { return palette(grid) >> color & 1; };
    expect(3, [shows](const Grid&, const Grid& out) { return shows(out); });
    if (!for_all(workspace.examples(), [&](int i) { return shows(workspace.input()->grid(i)); }))
      continue;
    expect(6, [shows](const Grid&, const Grid& out) { return !shows(out); });
    expect(3, [color](const Grid& in, const Grid& out) {
      return std::ranges::count(in, color) == std::ranges::count(out, color);
    });
  }
  const auto changes_spare = [](bool ink) {
    return [ink](const Grid& in, const Grid& out) {
      const Cell background = Tally(in).commonest();
      return in.same_shape(out) && for_all(in.size(), [&](int i) {
               return in[i] == out[i] || (in[i] != background) != ink;
             });
    };
  };
  expect(5, changes_spare(true)), expect(5, changes_spare(false));
  expect(5, [](const Grid& in, const Grid& out) {
    return in.same_shape(out) &&
           all_solid(generate(in, [&](Point p) { return in[p] == out[p] ? kNone : out[p]; }));
  });
  expect(5, [](const Grid& in, const Grid& out) {
    return in.same_shape(out) &&
           all_solid(generate(in, [&](Point p) { return in[p] == out[p] ? kNone : 0; }));
  });
  expect(5, [](const Grid& in, const Grid& out) { return count_parts(in) == count_parts(out); });
  expect(4, [](const Grid&, const Grid& out) { return !has_speck(out); });
  expect(4, [](const Grid& in, const Grid& out) {
    return in.same_shape(out) && !has_speck(generate(in, [&](Point p) { return in[p] != out[p]; }));
  });
  for (int i = 0; i < workspace.examples(); ++i)
    evidence_ += plain_bits(workspace.input()->grid(i), targets[i]);
}

void Ranking::offer(const Node& node, float doubt) {
  if (!node) return;
  int wrong_cells = 0, wrong_examples = 0;
  for (int i = 0; i < workspace_.examples(); ++i) {
    const Grid& grid = node->grid(i);
    if (!grid.same_shape(targets_[i])) return;
    const int wrong = count_differences(grid, targets_[i]);
    wrong_cells += wrong, wrong_examples += wrong > 0;
  }
  // A slip in one example is plausible; slips in all of them are not.
  float bits = doubt + (wrong_cells > 0) * 10 + 8 * std::log2(1.0f + wrong_cells) +
               120 * std::pow(float(wrong_examples) / workspace_.examples(), 2.0f);
  if (std::ssize(answers_) == kMostAnswers && bits + node->cost / 2 >= answers_.back().bits) return;

  std::vector<Grid> predictions;
  for (int i = workspace_.examples(); i < workspace_.samples(); ++i) {
    const Grid& grid = predictions.emplace_back(node->grid(i));
    if (std::max(grid.height(), grid.width()) > kLargestOutput) return;
  }
  bits += cost(node->program);
  if (std::ssize(answers_) == kMostAnswers && bits >= answers_.back().bits) return;
  for (std::size_t i = 0; i < predictions.size(); ++i)
    for (const auto& [holds, penalty] : regularities_)
      if (!holds(workspace_.input()->grid(workspace_.examples() + int(i)), predictions[i]))
        bits += penalty / predictions.size();

  const auto twin = std::ranges::find(answers_, predictions, &Answer::predictions);
  if (twin != answers_.end() && twin->bits <= bits) return;
  if (twin != answers_.end()) answers_.erase(twin);
  answers_.push_back({node->program, std::move(predictions), bits, wrong_cells});
  keep_lowest(answers_, kMostAnswers, &Answer::bits);
}

float Ranking::best_fit() const {
  return !answers_.empty() && answers_[0].wrong_cells == 0 ? answers_[0].bits
                                                           : std::numeric_limits<float>::infinity();
}

bool Ranking::sure() const { return best_fit() <= std::min(45.0f, evidence_ / 2); }

}  // namespace arcfast::search
