#include "ops/common/objects.hpp"

#include "core/components.hpp"
#include "core/hash.hpp"
#include "ops/common/lines.hpp"

namespace arcfast {
namespace {

// The hash of a shape with one more cell, at this offset from the corner of its box.
std::uint64_t with_cell(std::uint64_t shape, Point offset) {
  return mix(shape, offset.row * kMaxSide + offset.col);
}

Object describe(const Scene& scene, std::span<const Point> cells, int index) {
  assert(!cells.empty() && std::ranges::is_sorted(cells));
  Object object{};
  object.cells = cells;
  object.box = box_at(cells[0]);
  object.index = index;
  for (Point p : cells) {
    object.box.include(p);
    if (scene.grid[p] != scene.background) object.ink.add(scene.grid[p]);
  }
  if (object.ink.colors().empty()) object.ink.add(scene.background, int(cells.size()));
  object.color = object.ink.commonest();
  object.minor_color = object.ink.rarest(object.color);
  for (Point p : cells) {
    if (!scene.is_ink(object, p)) continue;
    ++object.ink_cells;
    object.shape = with_cell(object.shape, p - corner(object.box));
    object.pattern = mix(object.pattern, object.shape + scene.grid[p]);
  }
  return object;
}

}  // namespace

Raster<int> components(const Grid& grid, int connectivity, Cell background) {
  assert(connectivity == 4 || connectivity == 8);
  auto labels = Raster<int>::unfilled(grid.height(), grid.width());
  label_components(grid, connectivity, background, labels.begin());
  for (int& label : labels) --label;
  return labels;
}

Objects group_cells(const Grid& grid, Cell background, Raster<int> labels) {
  assert(grid.same_shape(labels));
  // Pairing objects, or drawing from each of them, takes time that grows with the area squared.
  constexpr int kLargestSide = 128;
  if (std::max(grid.height(), grid.width()) > kLargestSide)
    throw std::invalid_argument("objects are found in grids of at most 128 by 128");
  auto scene = std::make_shared<Scene>(Scene{grid, background, std::move(labels), {}, {}});
  int highest = -1;
  for (int label : scene->owners) highest = std::max(highest, label);

  std::vector<int> renamed(highest + 1, -1), sizes;
  for (int& label : scene->owners) {
    if (label < 0) continue;
    if (renamed[label] < 0) {
      renamed[label] = int(sizes.size());
      sizes.push_back(0);
    }
    label = renamed[label];
    ++sizes[label];
  }
  std::vector<int> ends;  // of each object's cells so far, within the scene's
  int total = 0;
  for (int size : sizes) {
    ends.push_back(total);
    total += size;
  }
  scene->cells.resize(total);
  for_each_point(bounds(grid), [&](Point p) {
    if (scene->owners[p] >= 0) scene->cells[ends[scene->owners[p]]++] = p;
  });

  std::vector<Member> members;
  scene->objects.reserve(sizes.size());
  for (int i = 0; i < int(sizes.size()); ++i) {
    const auto cells = std::span(scene->cells).subspan(ends[i] - sizes[i], sizes[i]);
    members.push_back({&scene->objects.emplace_back(describe(*scene, cells, i))});
  }
  return std::make_shared<ObjectSet>(ObjectSet{std::move(scene), std::move(members)});
}

Grid sprite(const Scene& scene, const Object& object) {
  Grid result(object.box.height(), object.box.width(), kNone);
  draw_ink(result, scene, object, [&](Point p) { return p - corner(object.box); });
  return result;
}

std::uint64_t outline(const Scene& scene, const Object& object) {
  const Grid ink = ink_mask(sprite(scene, object), kNone);
  const Grid shape = deduplicated(ink, ink);
  std::uint64_t least = UINT64_MAX;
  for (int turn = 0; turn < kTurns; ++turn)
    least = std::min(least, hash_of(turned(shape, Turn(turn))));
  return least;
}

void draw_fitted(Grid& layer, const Grid& image, Box box, Fit fit) {
  if (fit == Fit::Corner) return paste(layer, image, corner(box));
  if (fit == Fit::Centered)
    return paste(layer, image, halved(double_center(box) - double_center(bounds(image))));
  if (image.empty()) return;
  assert(encloses(bounds(layer), box) || box.area() == 0);
  if (fit == Fit::Inside) box = grown(box, -1);
  for_each_point(box, [&](Point at) {
    const Point p = at - corner(box);
    const Cell color = fit == Fit::Tiled ? image(p.row % image.height(), p.col % image.width())
                                         : image(p.row * image.height() / box.height(),
                                                 p.col * image.width() / box.width());
    if (color != kNone) layer[at] = color;
  });
}

Grid holes_in(const Grid& ink) {
  const Raster<int> regions = components(ink, 4, 1);
  std::vector<bool> outside(regions.size());
  for_each_point(bounds(ink), [&](Point p) {
    if (!ink[p] && depth_in(bounds(ink), p) == 0) outside[regions[p]] = true;
  });
  return generate(ink, [&](Point p) { return !ink[p] && !outside[regions[p]]; });
}

Grid holes(const Scene& scene, const Object& object) {
  const Box box = object.box;
  if (box.height() < 3 || box.width() < 3 || box.area() == object.ink_cells)
    return Grid(box.height(), box.width(), 0);
  return holes_in(ink_mask(sprite(scene, object), kNone));
}

int count_holes(const Scene& scene, const Object& object) {
  return std::ranges::max(components(holes(scene, object), 4, 0)) + 1;
}

std::uint64_t shape_of_holes(const Scene& scene, const Object& object) {
  const Grid inside = holes(scene, object);
  std::uint64_t shape = 0;
  if (const auto box = box_around(inside))
    for_each_point(*box, [&](Point p) {
      if (inside[p]) shape = with_cell(shape, p - corner(*box));
    });
  return shape;
}

Tally contents(const Scene& scene, const Object& object) {
  Tally tally;
  for_each_point(object.box, [&](Point p) {
    if (scene.grid[p] != scene.background && scene.grid[p] != object.color)
      tally.add(scene.grid[p]);
  });
  return tally;
}

Point largest_size(const ObjectSet& things) {
  Point size;
  for (Member thing : things)
    size = {std::max(size.row, thing->box.height()), std::max(size.col, thing->box.width())};
  return size;
}

}  // namespace arcfast
