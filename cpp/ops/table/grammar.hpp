// The words in which a row of the operation table says how the search may use it.
//
// A use reads "on each subject of this sort, call the operation with these arguments, and treat the
// result as that sort". The search tries every combination, the likeliest first.
#pragma once

#include <cstdint>
#include <vector>

namespace arcfast {

// The role that a value plays in the search. Each sort is listed under the stage that makes it.
enum class Sort : std::uint8_t {
  // Facts about one grid, whatever the outputs are.
  Root,          // the grid itself
  Palette,       // the Root, when its colours are read, which comes before all else
  Background,    // its background colour
  Ink,           // the cells of other colours
  Color,         // a colour that a rule may paint with or compare with
  SharedColor,   // a Color, other than the background, that every sample shows
  ColorCells,    // the cells of a SharedColor
  Region,        // Ink or ColorCells, as something to measure from
  Segmentation,  // all the objects of one way of cutting the grid up
  Whole,         // a Segmentation into whole objects, rather than rows, runs and the like
  Selection,     // some of the objects of a Segmentation
  Single,        // a Selection of one object in every sample
  Property,      // a number for each object, which names a kind
  Amount,        // a number for each object, whose order matters too
  Shade,         // a colour for each object
  Label,         // a number for each cell, which names a kind
  Quantity,      // a number for each cell, whose order matters too
  Layer,         // a colour for some of the cells
  Mask,          // a condition on cells
  Presence,      // a layer of which only the outline matters
  Number,        // a count
  // Whole grids, which may have other sizes.
  Cutout,    // a grid to build on
  Canvas,    // kept only if it has the outputs' sizes
  Sized,     // a Cutout that has the outputs' sizes, or would if it were transposed
  Sequence,  // a Selection in some order
  Colors,    // a column of colours, to be poured into the outputs' sizes
  Patch,     // cells whose box has the outputs' sizes, and may hide the output
  // Layers to paint with, chosen by comparing them with the cells that change.
  Anchor,   // a Selection to draw from
  Model,    // an Anchor of a few small objects, to look for elsewhere
  Figure,   // an Anchor of small objects near which something changes
  Row,      // an Anchor of a few objects that mostly change
  Legend,   // an Anchor with an object of several colours in every sample
  Slots,    // a Row in some order
  Aimed,    // objects with headings
  Facing,   // Aimed objects, each with one heading that was read from the grid
  Pairing,  // objects with partners: `aim_at` of two sets and a relation
  Grains,   // single cells with headings
  Intact,   // the grid without cells that look like damage
  Picture,  // a small Cutout that the outputs may show
  Count,    // a Number that may say how far to go
  Index,    // a number for each cell, on which the new colours depend
  Ordinal,  // an Index whose numbers are low, and give several colours
  Drawing,  // kept if it lands on cells that change
  Overlay,  // always kept, and tested as a condition too
  Repair,   // an Overlay that is slow to make, so the first example must show that it helps
};
inline constexpr int kSorts = int(Sort::Repair) + 1;

// Sets some of a parameter's choices apart, so that a use can take them as a family.
enum class Tag : std::uint8_t {
  Plain,     // any choice that is not set apart
  Kind,      // gives a number that names a kind, and whose order means nothing
  Slow,      // takes long to work out, or seldom matters
  Diagonal,  // follows a diagonal
  Position,  // gives a number for a row and a column together
  ByName,    // belongs to no family, so a use must name it
};

// Where an argument comes from. A number or the name of a choice stands for itself, and a sort for
// the first value of that sort.
struct Source {
  enum class Kind { Subject, Inherited, Pool, Number, Name, Each, Tagged, Call, OneOf };

  Source(Kind how) : kind(how) {}
  Source(int value) : kind(Kind::Number), number(value) {}
  Source(const char* choice) : kind(Kind::Name), name(choice) {}
  Source(Sort pool) : kind(Kind::Pool), sort(pool), number(1) {}

  Kind kind;
  Sort sort = {};
  Tag tag = {};
  int number = 0;
  const char* name = nullptr;
  std::vector<Source> parts = {};
};

struct Use {
  Sort on, gives;                 // the subject's sort, and the result's
  std::vector<Source> arguments;  // parameters that are left out take their defaults
};

// How the search treats an operation.
struct Usage {
  std::vector<Use> uses = {};
  float work = 1;  // the time for each cell of its arguments, where copying one takes 1
};

// The value that the use is applied to.
inline constexpr auto kSubject = Source::Kind::Subject;
// The argument that the subject itself was given at this position.
inline constexpr auto kInherited = Source::Kind::Inherited;
// Each of the parameter's choices, or each number in its range.
inline constexpr auto kEach = Source::Kind::Each;

// Each choice with this tag.
Source tagged(Tag tag);
// Each of the first `count` values of a sort.
Source from(Sort sort, int count);
Source one_of(std::vector<Source> options);
// The result of another operation.
Source made_by(const char* operation, std::vector<Source> arguments);

// Phrases that several rows share.
Source ink_of(Source grid);
Source cells_colored(Source grid, Source color);
Source outside(Source mask);
Source segmented(Source kind);
// The subject as it is, and in rising order of each property; with `both_ways`, in falling too.
Source ordered_by(std::vector<Source> properties, bool both_ways);
// Numbers of each of the subject's objects, or of the grid, that may say how far to go.
Source lengths();
// The subject's objects as they are, and as one.
Source apart_or_united();

}  // namespace arcfast
