#include "ops/table/grammar.hpp"

#include <utility>

namespace arcfast {

Source tagged(Tag tag) {
  Source source(Source::Kind::Tagged);
  source.tag = tag;
  return source;
}

Source from(Sort sort, int count) {
  Source source(sort);
  source.number = count;
  return source;
}

Source one_of(std::vector<Source> options) {
  Source source(Source::Kind::OneOf);
  source.parts = std::move(options);
  return source;
}

Source made_by(const char* operation, std::vector<Source> arguments) {
  Source source(Source::Kind::Call);
  source.name = operation;
  source.parts = std::move(arguments);
  return source;
}

Source cells_colored(Source grid, Source color) { return made_by("is_color", {grid, color}); }
Source outside(Source mask) { return made_by("negate", {mask}); }
Source ink_of(Source grid) { return outside(cells_colored(grid, Sort::Background)); }
Source segmented(Source kind) { return made_by("objects", {Sort::Root, kind, Sort::Background}); }

Source ordered_by(std::vector<Source> properties, bool both_ways) {
  const Source values = made_by("measure", {kSubject, one_of(std::move(properties))});
  std::vector<Source> orders{kSubject, made_by("sort_by", {kSubject, values})};
  if (both_ways)
    orders.push_back(made_by("sort_by", {kSubject, made_by("rank", {values, "descending"})}));
  return one_of(std::move(orders));
}

Source apart_or_united() { return one_of({kSubject, made_by("unite", {kSubject})}); }

Source lengths() {
  return one_of(
      {made_by("measure", {kSubject, one_of({"size", "length", "thickness", "marks", "colors"})}),
       made_by("everywhere", {Sort::Root, from(Sort::Count, 6)})});
}

}  // namespace arcfast
