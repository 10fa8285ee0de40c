#include "search/rules/brushes.hpp"

#include <bit>
#include <cmath>

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

// If the table is one cycle at least twice over, leaves just that, and gives its length.
int fold_repeats(Table& table) {
  if (table.size() < 3 || table.back().first - table.front().first >= kNone) return 0;
  const int first = table.front().first, span = table.back().first - first + 1;
  std::vector<int> colors(span, kNone);
  for (auto [key, color] : table) colors[key - first] = color;
  int period = 1;
  while (!std::equal(colors.begin() + period, colors.end(), colors.begin())) ++period;
  if (2 * period > span) return 0;
  std::erase_if(table, [&](auto entry) { return entry.first >= first + period; });
  for (auto& [key, color] : table) key %= period;
  std::ranges::sort(table);
  return period;
}

}  // namespace

// Estimates the length of the rules that are still to be found. Any wrong cell takes one short
// rule. Beyond that, a whole program is guessed to grow with the cells that change, up to a long
// one's length, and the wrong cells take a share of it. Averaging the share with its square root
// makes the last few cells the dearest.
float Brushes::bits_left(int wrong_cells) const {
  constexpr float kShortRuleBits = 12, kLeastWholeBits = 30, kBitsForACell = 4,
                  kMostWholeBits = 170;
  if (wrong_cells == 0) return 0;
  const float share = float(wrong_cells) / changes.total,
              whole = std::min(kLeastWholeBits + kBitsForACell * changes.total, kMostWholeBits);
  return kShortRuleBits + whole * (share + std::sqrt(share)) / 2;
}

void Brushes::catch_up() {
  const Bank& bank = changes.bank;
  const BitLayout& layout = bank.layout;
  if (changed_cells_.empty()) {
    for (int word = 0; word < std::ssize(changes.changed); ++word)
      for (Word bits = changes.changed[word]; bits; bits &= bits - 1)
        changed_cells_.push_back(kWordBits * word + std::countr_zero(bits));
    add_tables(bank.root, bank.cells);
  }
  for (const Node& color : bank.colors)
    if (seen_.admit(color)) {
      const int position =
          add(color, {}, layout.everything(), layout.equal(layout.plane(*color), changes.plane));
      if (position >= 0 && !std::ranges::count(colors_, position)) colors_.push_back(position);
    }
  for (const Pool* pool : {&bank.layers, &bank.measures})
    for (const Node& values : *pool) {
      if (!seen_.admit(values)) continue;
      const Plane plane = layout.plane(*values);
      if (pool == &bank.layers) add_layer(values, plane);
      add_tables(values, plane);
    }
}

int Brushes::add(const Node& paint, const Node& stencil, const Bits& shown, Bits right) {
  constexpr float kStencilBits = 1;
  changes.store.meter().spend(200 + 12 * shown.size());
  if (count_both(right, changes.changed) == 0) return -1;
  const float cost = (paint->is_literal() ? kColorBits : paint->cost) +
                     (stencil ? stencil->cost + kStencilBits : 0);
  const auto [position, added] = positions_.insert(
      hash_bytes(paint->hash(), shown.data(), sizeof(Word) * shown.size()), size());
  if (!added && cost >= brushes_[position].cost) return position;
  Bits wrong = (shown - right) & changes.relevant;
  if (added) {
    brushes_.emplace_back();
    memory_.add(3 * sizeof(Brush) + 2 * sizeof(Word) * shown.size());
  }
  brushes_[position] = {paint, stencil, cost, std::move(right), std::move(wrong)};
  return position;
}

void Brushes::add_layer(const Node& layer) {
  if (layer) add_layer(layer, changes.bank.layout.plane(*layer));
}

void Brushes::add_layer(const Node& layer, const Plane& plane) {
  const BitLayout& layout = changes.bank.layout;
  add(layer, {}, layout.other_than(plane, kNone), layout.equal(plane, changes.plane));
}

void Brushes::add_drawing(const Node& layer) {
  // Of colours that mend as many cells, the cheapest is taken.
  constexpr float kCellsForABit = 0.05f;
  const BitLayout& layout = changes.bank.layout;
  const Plane plane = layout.plane(*layer);
  const Bits shown = layout.other_than(plane, kNone), reached = shown & changes.changed;
  add(layer, {}, shown, layout.equal(plane, changes.plane));
  int best = -1;
  float best_score = 0;
  for (int color : colors_)
    if (const float score =
            count_both(brushes_[color].right, reached) - kCellsForABit * brushes_[color].cost;
        score > best_score) {
      best = color;
      best_score = score;
    }
  if (best >= 0) add(Node(brushes_[best].paint), layer, shown, brushes_[best].right & shown);
}

// A value gets an entry if all its cells that change get one colour.
void Brushes::add_tables(const Node& values, const Plane& plane) {
  constexpr std::size_t kMostEntries = 10;
  Store& store = changes.store;
  std::array<std::uint16_t, 256> colors{};  // a bit for each
  Cell highest = 0;
  for (int bit : changed_cells_) {
    colors[plane.cells[bit]] |= 1 << changes.plane.cells[bit];
    highest = std::max<Cell>(highest, plane.cells[bit] + 1);
  }
  store.meter().spend(150 + changes.total + changes.bank.pass / 20);
  Table table;
  for (Cell code = 0; code < highest; ++code)
    if (std::has_single_bit(colors[code]) && plane.is_exact(code))
      table.emplace_back(plane.number(code), std::countr_zero(colors[code]));
  if (table.size() < 2) return;
  const int mended = int(std::ranges::count_if(changed_cells_, [&](int bit) {
    return plane.cells[bit] != kNone && std::has_single_bit(colors[plane.cells[bit]]);
  }));
  const auto add_lookup = [&](const Node& keys) {
    // Even as the last rule, most tables would save less than they cost.
    if (keys->cost + literal_cost(table, "lookup"_op.parameters[1]) < bits_left(mended))
      add_layer(store.make("lookup"_op, {keys, store.constant(Type::Table, table)}));
  };
  if (table.size() <= kMostEntries) add_lookup(values);
  if (const int period = fold_repeats(table); period > 1)
    add_lookup(store.make("modulo"_op, {values, period}));
}

}  // namespace arcfast::search
