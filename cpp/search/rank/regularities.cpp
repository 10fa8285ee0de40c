#include "search/rank/regularities.hpp"

#include <bit>
#include <cmath>

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

using Motifs = PairSummary::Motifs;

// For each set of the eight neighbours, one number for it and all its turns.
const std::array<Cell, 256>& in_any_turn() {
  static const auto table = [] {
    std::array<Cell, 256> least;
    least.fill(kNone);
    for (int turn = 0; turn < kTurns; ++turn)
      for (int bits = 0; bits < 256; ++bits) {
        int image = 0;
        for (int i = 0; i < 8; ++i)
          if (bits >> i & 1) image |= heading_of(turned(kSteps[i], Turn(turn)));
        least[bits] = std::min(least[bits], Cell(image));
      }
    return least;
  }();
  return table;
}

// For each cell, which neighbours have its colour, in any turn. The grid's rim is repeated beyond
// it.
Grid textures_of(const Grid& grid) {
  const Grid framed = generate(grid.height() + 2, grid.width() + 2, [&](Point p) {
    return grid(std::clamp(p.row - 1, 0, grid.height() - 1),
                std::clamp(p.col - 1, 0, grid.width() - 1));
  });
  Grid alike(grid.height(), grid.width(), 0);
  for (int i = 0; i < 8; ++i)
    for (int row = 0; row < grid.height(); ++row) {
      const Cell *own = grid.row(row),
                 *next = framed.row(row + 1 + kSteps[i].row) + 1 + kSteps[i].col;
      Cell* bits = alike.row(row);
      for (int col = 0, width = grid.width(); col < width; ++col)
        bits[col] |= (own[col] == next[col]) << i;
    }
  return map_cells(alike, [&table = in_any_turn()](Cell bits) { return table[bits]; });
}

// What is read from one grid.
struct GridFacts {
  GridFacts(const Grid& cells, Cell background_color)
      : grid(cells), background(background_color), textures(textures_of(cells)) {
    for (Cell color : grid) ++counts[color];
    for (int color = 0; color < kColors; ++color) palette |= (counts[color] > 0) << color;
    ink = grid.size() - counts[background];
    things = group_cells(grid, background, components(grid, 8, background));
    objects = things->size();
    for (Member thing : *things) {
      shapes.set(thing->shape % shapes.size());
      all_solid &= thing->ink_cells == thing->box.area();
      has_speck |= thing->ink_cells == 1;
    }
    for_each_point(bounds(grid), [&](Point p) {
      surfaces.set(2 * textures[p] + (grid[p] == background));
      for (Point next : {p + Point{0, 1}, p + Point{1, 0}})
        if (grid.contains(next))
          borders.set(kColors * std::min(grid[p], grid[next]) + std::max(grid[p], grid[next]));
    });
  }

  const Grid& grid;
  Cell background;
  Grid textures;
  Objects things;
  std::array<int, kColors> counts{};
  unsigned palette = 0;
  int ink, objects;
  bool all_solid = true, has_speck = false;
  Motifs shapes, surfaces, borders;
};

// The colours of the cells that change, on a background that stands for those that do not.
Grid strokes_of(const Grid& input, const Grid& output, bool colored) {
  constexpr Cell kUnchanged = 0;
  if (!input.same_shape(output)) return Grid(1, 1, kUnchanged);
  return generate(input, [&](Point p) {
    return input[p] == output[p] ? kUnchanged : colored ? std::max<Cell>(output[p], 1) : 1;
  });
}

struct Pair {
  Pair(const Grid& input, const Grid& output)
      : outline_grid(strokes_of(input, output, false)),
        strokes_grid(strokes_of(input, output, true)),
        in(input, Tally(input).commonest()),
        out(output, in.background),
        outline(outline_grid, 0),
        strokes(strokes_grid, 0) {
    if (!input.same_shape(output)) return;
    for (int i = 0; i < input.size(); ++i) {
      const bool changed = input[i] != output[i], blank = input[i] == in.background;
      contexts.set(4 * in.textures[i] + 2 * blank + changed);
      if (!changed) continue;
      transitions.set(kColors * input[i] + output[i]);
      (blank ? changes_blank : changes_ink) = true;
    }
    for (Member thing : *in.things) note_fate(*thing);
    for (Member stroke : *strokes.things) note_ends(*stroke);
  }

  void note_fate(const Object& thing) {
    bool altered = false, touched = false;
    for (Point p : thing.cells) {
      altered |= outline_grid[p];
      for (Point step : kSteps) touched |= cell_or_none(outline_grid, p + step) == 1;
    }
    const int fate = altered ? 2 : touched;
    untouched += fate == 0;
    fates_by_color.set(3 * thing.color + fate);
    const int kind = 4 * (thing.ink_cells == 1) + 2 * (thing.ink_cells == thing.box.area()) +
                     !encloses(grown(bounds(in.grid), -1), thing.box);
    fates_by_kind.set(3 * kind + fate);
  }

  // What a stroke lies against: the edge, old ink of its own colour, and other old ink.
  void note_ends(const Object& stroke) {
    int against = 0;
    for (Point p : stroke.cells)
      for (Point step : kSteps) {
        const Cell color = cell_or_none(in.grid, p + step);
        against |= color == kNone ? 1 : color == in.background ? 0 : color == out.grid[p] ? 2 : 4;
      }
    ends.set(2 * against + (std::min(stroke.box.height(), stroke.box.width()) == 1));
  }

  const Grid outline_grid, strokes_grid;
  const GridFacts in, out, outline, strokes;
  bool changes_blank = false, changes_ink = false;
  int untouched = 0;  // of the input's objects
  Motifs contexts, transitions, fates_by_color, fates_by_kind, ends;
};

bool is_symmetric(const Pair& p, Turn turn) { return p.out.grid == turned(p.out.grid, turn); }
int colors_in(unsigned palette) { return std::popcount(palette); }
// A number that stands for a ratio.
int ratio(int a, int b) { return 1000 * a / std::max(b, 1); }

// A prediction is doubted where the examples agree on a trait and it does not. For a question, it
// matters which answer they gave.
struct Trait {
  Trait(const std::string& name, int (*reader)(const Pair&))
      : read(reader), always("rank: breaks " + name), never("rank: breaks not " + name) {}

  int (*read)(const Pair&);
  Weight always, never;
};

const std::vector<Trait>& traits() {
  using P = const Pair&;
  static const std::vector<Trait> all{
      {"same size", [](P p) -> int { return p.in.grid.same_shape(p.out.grid); }},
      {"height", [](P p) { return p.out.grid.height(); }},
      {"width", [](P p) { return p.out.grid.width(); }},
      {"height ratio", [](P p) { return ratio(p.out.grid.height(), p.in.grid.height()); }},
      {"width ratio", [](P p) { return ratio(p.out.grid.width(), p.in.grid.width()); }},
      {"square", [](P p) -> int { return p.out.grid.height() == p.out.grid.width(); }},
      {"smaller", [](P p) -> int { return p.out.grid.size() < p.in.grid.size(); }},
      {"left-right symmetry", [](P p) -> int { return is_symmetric(p, Turn::LeftRight); }},
      {"up-down symmetry", [](P p) -> int { return is_symmetric(p, Turn::UpDown); }},
      {"half-turn symmetry", [](P p) -> int { return is_symmetric(p, Turn::Half); }},
      {"diagonal symmetry", [](P p) -> int { return is_symmetric(p, Turn::Transpose); }},
      {"as many objects", [](P p) -> int { return p.in.objects == p.out.objects; }},
      {"more objects", [](P p) -> int { return p.in.objects < p.out.objects; }},
      {"objects", [](P p) { return p.out.objects; }},
      {"objects gained", [](P p) { return p.out.objects - p.in.objects; }},
      {"specks", [](P p) -> int { return p.out.has_speck; }},
      {"solid objects", [](P p) -> int { return p.out.all_solid; }},
      {"only known shapes", [](P p) -> int { return (p.out.shapes & ~p.in.shapes).none(); }},
      {"every shape kept", [](P p) -> int { return (p.in.shapes & ~p.out.shapes).none(); }},
      {"several colours", [](P p) -> int { return colors_in(p.out.palette) > 1; }},
      {"colours", [](P p) { return colors_in(p.out.palette); }},
      {"colours gained", [](P p) { return colors_in(p.out.palette & ~p.in.palette); }},
      {"colours lost", [](P p) { return colors_in(p.in.palette & ~p.out.palette); }},
      {"colour counts kept", [](P p) -> int { return p.in.counts == p.out.counts; }},
      {"ink ratio", [](P p) { return ratio(p.out.ink, p.in.ink); }},
      {"ink", [](P p) { return p.out.ink; }},
      {"unchanged", [](P p) -> int { return p.in.grid == p.out.grid; }},
      {"changes background", [](P p) -> int { return p.changes_blank; }},
      {"changes ink", [](P p) -> int { return p.changes_ink; }},
      {"solid strokes", [](P p) -> int { return p.strokes.all_solid; }},
      {"solid changes", [](P p) -> int { return p.outline.all_solid; }},
      {"lone changes", [](P p) -> int { return p.outline.has_speck; }},
      {"changed cells", [](P p) { return p.outline.ink; }},
      {"changed areas", [](P p) { return p.outline.objects; }},
      {"strokes for each object", [](P p) { return ratio(p.strokes.objects, p.in.objects); }},
      {"untouched objects", [](P p) { return p.untouched; }},
      {"one untouched object", [](P p) -> int { return p.untouched > 0; }},
      {"ink kept", [](P p) -> int { return p.out.ink == p.in.ink; }},
      {"strokes", [](P p) { return p.strokes.objects; }},
      {"stroke colours", [](P p) { return colors_in(p.strokes.palette); }},
  };
  return all;
}

// A prediction is doubted by how far it lies outside the examples' range.
struct Size {
  Size(const std::string& name, float (*reader)(const Pair&))
      : read(reader), below("rank: fewer " + name), above("rank: more " + name) {}

  float (*read)(const Pair&);
  Weight below, above;
};

float log_ratio(int a, int b) { return std::log2((a + 1.0f) / (b + 1.0f)); }

const std::vector<Size>& sizes() {
  using P = const Pair&;
  static const std::vector<Size> all{
      {"changes", [](P p) { return log_ratio(p.outline.ink, 0); }},
      {"changes for each cell of ink", [](P p) { return log_ratio(p.outline.ink, p.in.ink); }},
      {"strokes for each object", [](P p) { return log_ratio(p.strokes.objects, p.in.objects); }},
      {"objects for each object", [](P p) { return log_ratio(p.out.objects, p.in.objects); }},
      {"untouched objects for each object",
       [](P p) { return 2.0f * p.untouched / std::max(p.in.objects, 1); }},
      {"cells for each stroke", [](P p) { return log_ratio(p.strokes.ink, p.strokes.objects); }},
      {"cells for each output object", [](P p) { return log_ratio(p.out.ink, p.out.objects); }},
      {"cells for each cell", [](P p) { return log_ratio(p.out.grid.size(), p.in.grid.size()); }},
  };
  return all;
}

// A prediction is doubted for motifs that no example shows, and for lacking those that all show.
struct Family {
  Family(const std::string& name, Motifs (*reader)(const Pair&))
      : read(reader), unseen("rank: unseen " + name), missing("rank: missing " + name) {}

  Motifs (*read)(const Pair&);
  Weight unseen, missing;
};

const std::vector<Family>& families() {
  using P = const Pair&;
  static const std::vector<Family> all{
      {"transitions", [](P p) { return p.transitions; }},
      {"borders", [](P p) { return p.out.borders & ~p.in.borders; }},
      {"surfaces", [](P p) { return p.out.surfaces; }},
      {"new surfaces", [](P p) { return p.out.surfaces & ~p.in.surfaces; }},
      {"shapes", [](P p) { return p.out.shapes & ~p.in.shapes; }},
      {"stroke shapes", [](P p) { return p.strokes.shapes & ~p.in.shapes; }},
      {"stroke surfaces", [](P p) { return p.outline.surfaces; }},
      {"fates by colour", [](P p) { return p.fates_by_color; }},
      {"fates by kind", [](P p) { return p.fates_by_kind; }},
      {"ends", [](P p) { return p.ends; }},
      {"contexts", [](P p) { return p.contexts; }},
  };
  return all;
}

PairSummary summary_of(const Grid& input, const Grid& output, Meter& meter) {
  meter.spend(3000 + 32 * (input.size() + output.size()));
  const Pair pair(input, output);
  PairSummary summary{{}, {}, {}, pair.in.counts, pair.out.counts};
  for (const Trait& trait : traits()) summary.traits.push_back(trait.read(pair));
  for (const Size& size : sizes()) summary.sizes.push_back(size.read(pair));
  for (const Family& family : families()) summary.motifs.push_back(family.read(pair));
  return summary;
}

// How many motifs of one family no other example shows, and how many that all show it lacks.
std::pair<int, int> strangeness(const PairSummary& given, std::span<const PairSummary> examples,
                                int family) {
  Motifs any, all = ~any;
  for (const PairSummary& example : examples) {
    if (&example == &given) continue;
    any |= example.motifs[family];
    all &= example.motifs[family];
  }
  return {(given.motifs[family] & ~any).count(), (all & any & ~given.motifs[family]).count()};
}

// The doublings by which a count passes that of the examples, each held out in turn. It says less
// where they have many themselves.
float surprise(int count, float usual) {
  return std::max(0.0f, std::log2((1 + count) / (1 + usual))) / std::sqrt(1 + usual);
}

}  // namespace

Regularities::Regularities(Store& store, std::span<const Grid> targets) : store_(store) {
  for (int i = 0; i < store.examples(); ++i)
    examples_.push_back(summary_of(store.input()->grid(i), targets[i], store.meter()));
}

void Regularities::weigh(int sample, const Grid& prediction, Evidence& evidence) const {
  const PairSummary given = summary_of(store_.input()->grid(sample), prediction, store_.meter());
  const int count = int(examples_.size());
  // The agreement of a few examples may be chance, so it counts in proportion to them.
  constexpr int kUsualExamples = 4, kMostCounted = 5;
  const float support = std::min(count, kMostCounted) / float(kUsualExamples);
  for (std::size_t i = 0; i < traits().size(); ++i) {
    const int usual = examples_[0].traits[i];
    if (given.traits[i] != usual &&
        for_all(count, [&](int j) { return examples_[j].traits[i] == usual; }))
      evidence.add(usual == 0 ? traits()[i].never : traits()[i].always, support);
  }
  for (std::size_t i = 0; i < sizes().size(); ++i) {
    const auto [least, most] = std::ranges::minmax_element(
        examples_, {}, [i](const PairSummary& each) { return each.sizes[i]; });
    // In units of the range itself, widened by one doubling.
    const float unit = 1 + most->sizes[i] - least->sizes[i];
    evidence.add(sizes()[i].below, std::max(0.0f, least->sizes[i] - given.sizes[i]) / unit);
    evidence.add(sizes()[i].above, std::max(0.0f, given.sizes[i] - most->sizes[i]) / unit);
  }
  for (int i = 0; i < std::ssize(families()); ++i) {
    float usually_unseen = 0, usually_missing = 0;
    for (const PairSummary& example : examples_) {
      const auto [unseen, missing] = strangeness(example, examples_, i);
      usually_unseen += float(unseen) / count;
      usually_missing += float(missing) / count;
    }
    const auto [unseen, missing] = strangeness(given, examples_, i);
    evidence.add(families()[i].unseen, surprise(unseen, usually_unseen));
    evidence.add(families()[i].missing, surprise(missing, usually_missing));
  }
  weigh_colors(given, evidence);
}

void Regularities::weigh_colors(const PairSummary& given, Evidence& evidence) const {
  static const Weight kLacks("rank: lacks a colour that outputs have"),
      kKeeps("rank: keeps a colour that outputs lose"), kAlters("rank: alters a colour that stays"),
      kLeaves("rank: leaves a colour that changes");
  for (int color = 0; color < kColors; ++color) {
    const auto breaks = [&](auto holds) {
      return std::ranges::all_of(examples_, holds) && !holds(given);
    };
    evidence.add(kLacks,
                 breaks([color](const PairSummary& each) { return each.after[color] > 0; }) &&
                     (given.before[color] > 0 || examples_[0].before[color] == 0));
    if (given.before[color] == 0) continue;
    evidence.add(kKeeps, breaks([color](const PairSummary& each) {
                   return each.before[color] > 0 && each.after[color] == 0;
                 }));
    evidence.add(kAlters, breaks([color](const PairSummary& each) {
                   return each.before[color] > 0 && each.before[color] == each.after[color];
                 }));
    evidence.add(kLeaves, breaks([color](const PairSummary& each) {
                   return each.before[color] > 0 && each.before[color] != each.after[color];
                 }));
  }
}

// A run of one colour is nearly free. Beside an input, a cell must be placed as well as coloured.
float plain_bits(const Grid& input, const Grid& output) {
  constexpr float kSizeBits = 3, kRunBits = 0.7f, kCellBits = 3, kPlacedCellBits = 5;
  const bool aligned = input.same_shape(output);
  float bits = aligned ? 0 : kSizeBits;
  for_each_point(bounds(output), [&](Point p) {
    if (aligned && input[p] == output[p]) return;
    const auto continues = [&](Point q) {
      return cell_or_none(output, q) == output[p] && !(aligned && input[q] == output[q]);
    };
    bits += continues(p - Point{1, 0}) || continues(p - Point{0, 1}) ? kRunBits
            : aligned                                                ? kPlacedCellBits
                                                                     : kCellBits;
  });
  return bits;
}

}  // namespace arcfast::search
