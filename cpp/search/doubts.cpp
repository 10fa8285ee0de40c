#include "search/doubts.hpp"

#include <bitset>
#include <unordered_set>

namespace arcfast::search {
namespace {

std::array<int, kColors> histogram(const Grid& grid) {
  std::array<int, kColors> counts{};
  for (Cell color : grid) ++counts[color];
  return counts;
}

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

bool shows_anything(const NodeData& node, int sample) {
  if (node.type() == Type::Objects) return node.objects(sample).size() > 0;
  const Cell nothing = node.type() == Type::Mask ? 0 : kNone;
  return std::ranges::count(node.grid(sample), nothing) < node.grid(sample).size();
}

bool has_unseen_value(const NodeData& node, int examples, int sample) {
  std::bitset<256> seen;
  seen[kNone] = true;
  for (int i = 0; i < examples; ++i)
    for (Cell cell : node.grid(i)) seen[cell] = true;
  return std::ranges::any_of(node.grid(sample), [&](Cell cell) { return !seen[cell]; });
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
    for (Member thing : node.objects(i)) seen |= traits(node.objects(i), *thing), ++count;
  return count >= 2 * examples && std::ranges::any_of(node.objects(sample), [&](Member thing) {
           return traits(node.objects(sample), *thing) & ~seen;
         });
}

float step_novelty(const NodeData& node, int examples, int sample) {
  const std::string_view name = node.program->operation->name;
  const auto always = [&](auto holds) { return for_all(examples, holds) && !holds(sample); };
  const Type type = node.type();
  if ((type == Type::Objects || type == Type::Mask || type == Type::Layer) &&
      always([&](int i) { return shows_anything(node, i); }))
    return 3;
  if (name == "select" && always([&](int i) { return node.objects(i).size() == 1; })) return 3;
  if ((name == "objects" || name == "select") && has_unseen_trait(node, examples, sample)) return 1;
  if (name == "lookup" && has_unseen_value(*node.arguments[0], examples, sample)) return 4;
  const bool paints = name == "fill" || name == "paint" || name == "cover";
  return paints && always([&](int i) { return node.grid(i) != node.arguments[0]->grid(i); }) ? 4
                                                                                             : 0;
}

float sum_novelty(const NodeData& node, int examples, int sample,
                  std::unordered_set<std::uint64_t>& visited) {
  if (node.arguments.empty() || !visited.insert(node.program->hash).second) return 0;
  float bits = step_novelty(node, examples, sample);
  for (const Node& argument : node.arguments)
    bits += sum_novelty(*argument, examples, sample, visited);
  return bits;
}

}  // namespace

Regularities::Regularities(const Workspace& workspace, std::span<const Grid> targets)
    : workspace_(workspace), targets_(targets) {
  expect_of_shape();
  expect_of_colors();
  expect_of_changes();
}

void Regularities::expect(float bits, Test holds) {
  if (for_all(workspace_.examples(),
              [&](int i) { return holds(workspace_.input()->grid(i), targets_[i]); }))
    tests_.emplace_back(std::move(holds), bits);
}

void Regularities::expect_of_shape() {
  expect(10, [](const Grid& in, const Grid& out) { return in.same_shape(out); });
  expect(4, [first = targets_[0]](const Grid& in, const Grid& out) {
    return out.same_shape(first) || out.same_shape(in);
  });
  expect(3, [](const Grid& in, const Grid& out) {
    return out.height() == out.width() || in.height() != in.width();
  });
  for (Turn turn : {Turn::LeftRight, Turn::UpDown, Turn::Half, Turn::Transpose})
    expect(4, [turn](const Grid&, const Grid& out) { return out == turned(out, turn); });
  expect(5, [](const Grid& in, const Grid& out) { return count_parts(in) == count_parts(out); });
  expect(4, [](const Grid&, const Grid& out) { return !has_speck(out); });
}

void Regularities::expect_of_colors() {
  expect(20,
         [](const Grid&, const Grid& out) { return std::ranges::count(out, out[0]) < out.size(); });
  expect(8, [](const Grid& in, const Grid& out) { return histogram(in) == histogram(out); });
  expect(4, [](const Grid& in, const Grid& out) { return (palette(in) & ~palette(out)) == 0; });
  expect(4, [](const Grid& in, const Grid& out) { return (palette(out) & ~palette(in)) == 0; });
  for (Cell color = 0; color < kColors; ++color) {
    const auto shows = [color](const Grid& grid) { return std::ranges::count(grid, color) > 0; };
    if (!for_all(workspace_.examples(),
                 [&](int i) { return shows(workspace_.input()->grid(i)); })) {
      expect(3, [shows](const Grid&, const Grid& out) { return shows(out); });
      continue;
    }
    expect(3, [shows](const Grid& in, const Grid& out) { return shows(out) || !shows(in); });
    expect(6, [shows](const Grid&, const Grid& out) { return !shows(out); });
    expect(3, [color](const Grid& in, const Grid& out) {
      return histogram(in)[color] == histogram(out)[color];
    });
  }
}

void Regularities::expect_of_changes() {
  expect(25, [](const Grid& in, const Grid& out) { return in != out; });
  // The test sees the new colours of the cells that change, and kNone elsewhere.
  const auto expect_changes = [&](float bits, auto holds) {
    expect(bits, [holds](const Grid& in, const Grid& out) {
      return in.same_shape(out) &&
             holds(in, generate(in, [&](Point p) { return in[p] == out[p] ? kNone : out[p]; }));
    });
  };
  const auto outline = [](const Grid& changes) {
    return map_cells(changes, [](Cell cell) { return cell == kNone ? kNone : 0; });
  };
  for (bool ink : {false, true})
    expect_changes(5, [ink](const Grid& in, const Grid& changes) {
      const Cell background = Tally(in).commonest();
      return for_all(in.size(),
                     [&](int i) { return changes[i] == kNone || (in[i] != background) == ink; });
    });
  expect_changes(5, [](const Grid&, const Grid& changes) { return all_solid(changes); });
  expect_changes(
      5, [outline](const Grid&, const Grid& changes) { return all_solid(outline(changes)); });
  expect_changes(
      4, [outline](const Grid&, const Grid& changes) { return !has_speck(outline(changes)); });
}

float Regularities::broken(const Grid& input, const Grid& prediction) const {
  float bits = 0;
  for (const auto& [holds, penalty] : tests_)
    if (!holds(input, prediction)) bits += penalty;
  return bits;
}

float novelty(const NodeData& node, int examples, int sample) {
  std::unordered_set<std::uint64_t> visited;
  return sum_novelty(node, examples, sample, visited);
}

// A run of one colour is nearly free.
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

}  // namespace arcfast::search
