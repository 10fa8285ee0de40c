// Makes grids of the outputs' sizes from an input, and the pictures that drawings may use.
#pragma once

#include <memory>

#include "search/canvases/pictures.hpp"
#include "search/canvases/sizes.hpp"

namespace arcfast::search {

class Canvases final : Enumerator::Client {
 public:
  Canvases(std::shared_ptr<Bank> bank, std::vector<Grid> targets, Components components);

  // Does nothing at a level that it has reached.
  void grow(Breadth breadth);
  bool exhausted() const { return enumerator_.exhausted(); }
  // A grid to build on that the grammar does not give.
  void add_cutout(const Node& grid) { grids_.add(grid); }

  const std::shared_ptr<Bank>& bank() const { return bank_; }
  const Grids& grids() const { return grids_; }
  // Those nearest to the targets first.
  std::span<const Node> nearest() const { return nearest_; }
  std::vector<Node> pictures(int count) { return pictures_.likeliest(count); }
  // The bits needed to give the targets from a canvas, once each of its colours may stand for
  // another.
  float mismatch_bits(const Node& canvas);
  static constexpr float kAllWrongBits = 90;

 private:
  std::span<const Node> pool(Sort sort) const override;
  void derive(const Derivation& derivation) override;
  void add_subjects(double passes);
  void add_subject(const Node& cutout, float order);

  std::shared_ptr<Bank> bank_;
  Grids grids_;
  Components components_;
  Enumerator enumerator_;
  Resizer resizer_{grids_};
  Pictures pictures_{grids_};
  std::array<Seen, kSorts> seen_;
  HashMap<float> mismatches_;
  std::vector<Node> nearest_;
  int level_ = -1;
};

}  // namespace arcfast::search
