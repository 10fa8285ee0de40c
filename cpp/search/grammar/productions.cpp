#include "search/grammar/productions.hpp"

namespace arcfast::search {
namespace {

using Kind = Source::Kind;

constexpr const char* kSortNames[]{
    "Root",    "Palette",      "Background", "Ink",       "Color",  "SharedColor", "ColorCells",
    "Region",  "Segmentation", "Whole",      "Selection", "Single", "Property",    "Amount",
    "Shade",   "Label",        "Quantity",   "Layer",     "Mask",   "Presence",    "Number",
    "Cutout",  "Canvas",       "Sized",      "Sequence",  "Colors", "Patch",       "Anchor",
    "Model",   "Figure",       "Row",        "Legend",    "Slots",  "Aimed",       "Facing",
    "Pairing", "Grains",       "Intact",     "Picture",   "Count",  "Index",       "Ordinal",
    "Drawing", "Overlay",      "Repair"};
static_assert(std::size(kSortNames) == kSorts);
constexpr const char* kTagNames[]{"Plain", "Kind", "Slow", "Diagonal", "Position", "ByName"};

const char* name_of(Sort sort) { return kSortNames[int(sort)]; }
const char* name_of(Tag tag) { return kTagNames[int(tag)]; }

Stage stage_of(Sort made) {
  return made < Sort::Cutout   ? Stage::Facts
         : made < Sort::Anchor ? Stage::Canvases
                               : Stage::Drawings;
}

std::string describe(std::span<const Source> sources, const char* between);

std::string describe(const Source& source) {
  switch (source.kind) {
    case Kind::Subject:
      return "subject";
    case Kind::Inherited:
      return "_";
    case Kind::Pool:
      return name_of(source.sort);
    case Kind::Number:
      return std::to_string(source.number);
    case Kind::Name:
      return source.name;
    case Kind::Each:
      return "*";
    case Kind::Tagged:
      return std::string("*") + name_of(source.tag);
    case Kind::Call:
      return source.name + ('(' + describe(source.parts, ", ") + ')');
    default:
      return describe(source.parts, "|");
  }
}

std::string describe(std::span<const Source> sources, const char* between) {
  std::string text;
  for (const Source& source : sources) text += (text.empty() ? "" : between) + describe(source);
  return text;
}

}  // namespace

std::span<const Production> productions() {
  static const auto all = [] {
    std::vector<Production> found;
    for (const Operation& row : operations())
      for (const Use& use : row.search.uses)
        found.push_back({name_of(use.on) + std::string(": ") + row.name + '(' +
                             describe(use.arguments, ", ") + ") -> " + name_of(use.gives),
                         &row, &use, stage_of(use.gives)});
    return found;
  }();
  return all;
}

}  // namespace arcfast::search
