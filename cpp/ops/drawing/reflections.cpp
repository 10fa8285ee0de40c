// Mirror images and rotations of each object about its partner.
#include "ops/common/partners.hpp"

namespace arcfast {
namespace {

enum class Mirror { Across, Fourfold, Rotations, Half, Left, Right };

Grid mirror_about(const ObjectSet& things, const ObjectSet& others, Relation relation,
                  Mirror style) {
  return with_partners(
      things, others, relation, [&](Grid& layer, Member thing, const Object& other) {
        const Point center = double_center(other.box), apart = gap(thing->box, other.box);
        const auto draw = [&](std::initializer_list<Turn> turns) {
          for (Turn turn : turns)
            draw_ink(layer, *things.scene, *thing,
                     [&](Point p) { return turned_about(center, p, turn); });
        };
        if (style == Mirror::Fourfold)
          draw({Turn::LeftRight, Turn::UpDown, Turn::Half});
        else if (style == Mirror::Rotations)
          draw({Turn::Left, Turn::Right, Turn::Half});
        else if (style >= Mirror::Left)
          draw({style == Mirror::Left ? Turn::Left : Turn::Right});
        else if (style == Mirror::Half || (apart.row != 0 && apart.col != 0))
          draw({Turn::Half});
        else if (apart != Point{})
          draw({apart.row != 0 ? Turn::UpDown : Turn::LeftRight});
        else
          draw({other.box.width() > other.box.height() ? Turn::UpDown : Turn::LeftRight});
      });
}

}  // namespace

Section reflection_operations() {
  return {
      {"mirror_about",
       call<mirror_about>,
       pair_and({choice("style", {{"across", 0, "One mirror image, on the partner's far side."},
                                  {"fourfold", 1.3, "Both mirror images and the half turn."},
                                  {"rotations", 2.1, "The three rotations."},
                                  {"half", 2.6, "The half turn."},
                                  {"left", 3, "The quarter turn counter-clockwise."},
                                  {"right", 3, "The quarter turn clockwise."}})}),
       Type::Layer,
       4,
       "Each object's mirror images or rotations about the centre of its partner.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 3}},
  };
}

}  // namespace arcfast
