#include "search/canvases/canvases.hpp"

#include <cmath>

#include "search/canvases/crops.hpp"
#include "search/grammar/prior.hpp"

namespace arcfast::search {
namespace {

// The share of cells that are wrong: as they are, under the best renaming of colours for all the
// examples, and under the best for each. It is the mean of the three.
float share_wrong(const NodeData& grid, std::span<const Grid> targets) {
  using Counts = std::array<std::array<int, kColors>, kColors>;
  Counts overall{};
  int right = 0, cells = 0;
  for (int sample = 0; sample < std::ssize(targets); ++sample) {
    Counts own{};
    const Grid &given = grid.grid(sample), &target = targets[sample];
    for (int i = 0; i < target.size(); ++i) ++own[given[i]][target[i]];
    for (int from = 0; from < kColors; ++from) {
      right += own[from][from] + std::ranges::max(own[from]);
      for (int to = 0; to < kColors; ++to) overall[from][to] += own[from][to];
    }
    cells += target.size();
  }
  for (const auto& row : overall) right += std::ranges::max(row);
  return 1 - right / (3.0f * cells);
}

}  // namespace

Canvases::Canvases(std::shared_ptr<Bank> bank, std::vector<Grid> targets, Components components)
    : bank_(std::move(bank)),
      grids_(*bank_, std::move(targets)),
      components_(components),
      enumerator_(bank_->environment, Stage::Canvases, bank_->pass, *this) {}

std::span<const Node> Canvases::pool(Sort sort) const {
  return sort == Sort::Cutout ? grids_.cutouts.nodes() : bank_->pool(sort);
}

// The square root makes the first wrong cells the dearest: even a few need a rule of their own.
float Canvases::mismatch_bits(const Node& canvas) {
  if (const float* known = mismatches_.find(canvas->hash())) return *known;
  for (const Grid& target : grids_.targets) grids_.store.meter().spend(80 + target.size());
  return mismatches_
      .insert(canvas->hash(), kAllWrongBits * std::sqrt(share_wrong(*canvas, grids_.targets)))
      .first;
}

void Canvases::grow(Breadth breadth) {
  constexpr int kMostNearest = 300;
  if (breadth.level <= level_ || !components_.canvases) return;
  // Where the input has the right size already, the cutouts serve only as pictures and layers.
  const bool resized = !grids_.has_target_size(grids_.root);
  const double passes = resized ? breadth.canvases() : breadth.pictures();
  if (std::exchange(level_, breadth.level) < 0) {
    grids_.add(grids_.root);
    add_subject(grids_.root, sort_bits(Stage::Canvases, Sort::Cutout));
    if (resized) split_into_blocks(grids_);
  }
  bank_->grow(breadth);
  add_subjects(passes);
  enumerator_.run(passes);
  if (resized)
    for (const Segmentation& segmentation : bank_->segmentations) {
      learn_crops(grids_, segmentation.things);
      learn_summaries(grids_, segmentation, seen_[int(Sort::Canvas)]);
    }
  resizer_.grow(resized ? breadth.resized_cutouts() : breadth.kept_pictures(), resized);
  nearest_ = grids_.canvases.lowest(
      kMostNearest, [&](const Node& canvas) { return canvas->cost + mismatch_bits(canvas); });
}

void Canvases::add_subjects(double passes) {
  const auto add_all = [&](Sort sort, std::span<const Node> nodes) {
    for (int position = 0; position < std::ssize(nodes); ++position)
      if (seen_[int(sort)].admit(nodes[position]))
        enumerator_.add_ranked(sort, nodes[position], position);
  };
  // A selection further down than this allows would not get its turn at this level.
  constexpr double kPassesForASelection = 5;
  const auto selections = bank_->selections.cheapest(
      int(std::min<double>(passes / kPassesForASelection, bank_->selections.size())));
  add_all(Sort::Selection, selections);
  add_all(Sort::Sequence, selections);
  add_all(Sort::ColorCells, bank_->pool(Sort::ColorCells));
  add_all(Sort::Segmentation, bank_->pool(Sort::Segmentation));
  if (!grids_.has_target_size(grids_.root)) add_all(Sort::Patch, find_patches(grids_, selections));
  // Learners add cutouts too.
  for (int position = 0; const Node& cutout : grids_.cutouts.cheapest(grids_.cutouts.size()))
    add_subject(cutout, sort_bits(Stage::Canvases, Sort::Cutout) + rank_bits(position++));
}

void Canvases::add_subject(const Node& cutout, float order) {
  if (!seen_[int(Sort::Cutout)].admit(cutout)) return;
  enumerator_.add(Sort::Cutout, cutout, order);
  if (grids_.has_target_size(cutout) || grids_.has_target_size(cutout, true))
    enumerator_.add(Sort::Sized, cutout, order);
}

void Canvases::derive(const Derivation& derivation) {
  // Most cutouts are ends in themselves, so building on one is less likely than making it.
  constexpr float kBuildingBits = 2;
  const float deeper = derivation.order() + kBuildingBits;
  switch (derivation.gives()) {
    case Sort::Canvas:
      return grids_.offer(derivation.make(grids_.sized));
    case Sort::Colors:
      grids_.lists.add(derivation.make());
      return;
    case Sort::Sequence:
      if (const Node things = derivation.make(); seen_[int(Sort::Sequence)].admit(things))
        enumerator_.add(Sort::Sequence, things, derivation.order());
      return;
    default:
      assert(derivation.gives() == Sort::Cutout || derivation.gives() == Sort::Sized);
      const Screen same_area = [this](int sample, const Value& value) {
        return sample >= std::ssize(grids_.targets) ||
               std::get<Grid>(value).size() == grids_.targets[sample].size();
      };
      const Node cutout = derivation.make(derivation.gives() == Sort::Sized ? same_area : Screen{});
      grids_.add(cutout);
      add_subject(cutout, deeper);
  }
}

}  // namespace arcfast::search
