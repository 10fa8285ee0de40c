// Operations in which each object takes a colour, a heading, a copy or a place from its partner.
#include "ops/common/partners.hpp"

namespace arcfast {
namespace {

Grid color_from(const ObjectSet& things, const ObjectSet& others, Relation relation) {
  return with_partners(things, others, relation,
                       [](Grid& layer, Member thing, const Object& other) {
                         const Cell different = other.ink.commonest(thing->color);
                         for (Point p : thing->cells)
                           layer[p] = different == kNone ? other.color : different;
                       });
}

Objects aim_at(const ObjectSet& things, const ObjectSet& others, Relation relation, bool away) {
  std::vector<Member> aimed = things.members;
  const auto found = partners(things, others, relation);
  for (int i = 0; i < things.size(); ++i) {
    aimed[i].headings = 0;
    if (!found[i]) continue;
    Point toward = gap(aimed[i]->box, found[i]->box);
    if (toward == Point{}) toward = double_center(found[i]->box) - double_center(aimed[i]->box);
    aimed[i].headings = heading_of(toward * (away ? -1 : 1));
  }
  return things.with(std::move(aimed));
}

Grid tinted(const Grid& layer, Cell color) {
  return map_cells(layer, [color](Cell cell) { return cell == kNone ? kNone : color; });
}

enum class Copy {
  Centered,
  Recolored,
  OnColor,
  OnColorRecolored,
  Corner,
  Stretched,
  Tiled,
  Inside
};

// The box around the object's cells of one colour, or else its whole box.
Box part_box(const Scene& scene, const Object& object, Cell color) {
  std::optional<Box> box;
  for (Point p : object.cells) {
    if (scene.grid[p] != color) continue;
    if (!box) box = box_at(p);
    box->include(p);
  }
  return box.value_or(object.box);
}

Grid copy_from(const ObjectSet& things, const ObjectSet& others, Relation relation, Copy style) {
  const Scene& source = *others.scene;
  return with_partners(
      things, others, relation, [&](Grid& layer, Member thing, const Object& other) {
        Grid image = sprite(source, other);
        if (style == Copy::Recolored || style == Copy::OnColorRecolored)
          image = tinted(image, thing->color);
        const Box box = thing->box;
        if (style >= Copy::Corner)
          return draw_fitted(layer, image, box,
                             Fit(int(style) - int(Copy::Corner) + int(Fit::Corner)));

        Box pivot = other.box, goal = box;
        if (style >= Copy::OnColor) {
          const auto shared =
              std::ranges::find_if(thing->ink.colors(), [&](Cell c) { return other.ink[c] > 0; });
          const Cell color = shared != thing->ink.colors().end() ? *shared : other.minor_color;
          pivot = part_box(source, other, color);
          goal = part_box(*things.scene, *thing, color);
        }
        paste(layer, image, corner(other.box) + halved(double_center(goal) - double_center(pivot)));
      });
}

enum class Align { Center, Top, Left, Bottom, Right, Mark };

Grid align_with(const ObjectSet& things, const ObjectSet& others, Relation relation, Align side) {
  return with_partners(
      things, others, relation, [&](Grid& layer, Member thing, const Object& other) {
        using enum Alignment;
        // Along the rows and along the columns, in the order of Align.
        constexpr std::pair<Alignment, Alignment> kAlignmentsOf[]{{Center, Center}, {Start, Keep},
                                                                  {Keep, Start},    {End, Keep},
                                                                  {Keep, End},      {Start, Start}};
        const auto [rows, columns] = kAlignmentsOf[int(side)];
        const Box from =
            side == Align::Mark ? part_box(*things.scene, *thing, other.color) : thing->box;
        const Point by = offset_to(from, other.box, rows, columns);
        draw_ink(layer, *things.scene, *thing, [&](Point p) { return p + by; });
      });
}

Grid move_to(const ObjectSet& things, const ObjectSet& others, Relation relation, Alignment rows,
             Alignment columns, bool partner_moves) {
  return with_partners(things, others, relation,
                       [&](Grid& layer, Member thing, const Object& other) {
                         const Object &mover = partner_moves ? other : *thing,
                                      &goal = partner_moves ? *thing : other;
                         const Point by = offset_to(mover.box, goal.box, rows, columns);
                         draw_ink(layer, *(partner_moves ? others : things).scene, mover,
                                  [&](Point p) { return p + by; });
                       });
}

Grid extrapolate(const ObjectSet& things, const ObjectSet& others, Relation relation,
                 bool partners_shape) {
  return with_partners(
      things, others, relation, [&](Grid& layer, Member thing, const Object& other) {
        const Point apart = gap(other.box, thing->box), way = sign(apart);
        const Point by = partners_shape ? apart + Point{way.row * (other.box.height() - 1),
                                                        way.col * (other.box.width() - 1)}
                                        : corner(thing->box) - corner(other.box);
        if (by == Point{}) return;
        const Object& model = partners_shape ? other : *thing;
        Grid image = sprite(partners_shape ? *others.scene : *things.scene, model);
        if (partners_shape) image = tinted(image, thing->color);
        for (int i = 1; i <= steps_across(layer, by); ++i)
          paste(layer, image, corner(model.box) + by * i);
      });
}

}  // namespace

Section relation_operations() {
  const auto level = [](const char* axis) {
    return choice(axis,
                  {{"keep", 0.6, "Where it is."},
                   {"near", 1, "Up against the side that it faces, unless it is level already."},
                   {"start", 1.3, "With the tops, or the left sides, level."},
                   {"center", 1.3, "With the centres level."},
                   {"end", 1.6, "With the bottoms, or the right sides, level."},
                   {"before", 2.1, "Just above it, or just to its left."},
                   {"after", 2.1, "Just below it, or just to its right."},
                   {"inside_start", 2.6, "One cell further in than `start`."},
                   {"inside_end", 2.6, "One cell further in than `end`."},
                   {"far", 2.6, "Up against the other side, unless it is level already."},
                   {"within", 2.6, "Just far enough not to stick out."}});
  };
  return {
      {"color_from",
       call<color_from>,
       pair_and({}),
       Type::Layer,
       3,
       "Each object in the colour of its partner, which is the nearest of `others` in that "
       "relation to it.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited}},
                 {Sort::Single,
                  Sort::Presence,
                  {from(Sort::Whole, 2), kSubject,
                   one_of({"same_shape", "same_outline", "same_size", "in_line", "around"})}}},
        .work = 4}},
      {"aim_at",
       call<aim_at>,
       pair_and({choice("sense",
                        {{"toward", 0, "To the partner."}, {"away", 1.3, "From the partner."}})}),
       Type::Objects,
       2,
       "The objects, each heading toward its partner or away from it.",
       {.uses = {{Sort::Anchor,
                  Sort::Pairing,
                  {kSubject, one_of({from(Sort::Anchor, 24), made_by("rest", {kSubject})}),
                   tagged(Tag::Plain), "toward"}},
                 {Sort::Anchor,
                  Sort::Pairing,
                  {one_of(
                       {from(Sort::Anchor, 12), Sort::Segmentation, made_by("rest", {kSubject})}),
                   kSubject, tagged(Tag::Plain), "toward"}},
                 {Sort::Row,
                  Sort::Pairing,
                  {ordered_by({"left", "top", "bearing", "area"}, false),
                   ordered_by({"left", "top", "size", "area"}, true), "same_rank", "toward"}},
                 {Sort::Row,
                  Sort::Pairing,
                  {ordered_by({"left", "top", "size", "area"}, true),
                   ordered_by({"left", "top", "bearing", "area"}, false), "same_rank", "toward"}},
                 {Sort::Slots,
                  Sort::Pairing,
                  {kSubject, kSubject, one_of({"next", "previous"}), "toward"}},
                 {Sort::Pairing, Sort::Aimed, {kInherited, kInherited, kInherited, kEach}}},
        .work = 2}},
      {"copy_from",
       call<copy_from>,
       pair_and({choice(
           "style", {{"centered", 0, "With the centres together."},
                     {"recolored", 1.3, "Centred, in the object's colour."},
                     {"on_color", 2.1, "So that their cells of a shared colour lie on each other."},
                     {"on_color_recolored", 2.6, "Like `on_color`, in the object's colour."},
                     {"corner", 3, "With the top left corners together."},
                     {"stretched", 3.4, "Stretched to the object's box."},
                     {"tiled", 3.6, "Repeated over the object's box."},
                     {"inside", 3.9, "Stretched to the object's box without its rim."}})}),
       Type::Layer,
       3,
       "A copy of each object's partner, drawn on the object.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 3}},
      {"align_with",
       call<align_with>,
       pair_and({choice(
           "side",
           {{"center", 0, "Onto the centre."},
            {"top", 1.3, "Up or down, until the tops are level."},
            {"left", 2.1, "Sideways, until the left sides are level."},
            {"bottom", 2.6, "Up or down, until the bottoms are level."},
            {"right", 3, "Sideways, until the right sides are level."},
            {"mark", 2.1, "So that its cells of the partner's colour lie on the partner."}})}),
       Type::Layer,
       3.5,
       "Each object moved onto its partner's centre, or level with one of its sides.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 1.8}},
      {"move_to",
       call<move_to>,
       pair_and({level("rows"), level("columns"),
                 defaulting(choice("mover",
                                   {{"own", 0, "The object goes to its partner."},
                                    {"partner", 1, "A copy of the partner comes to the object."}}),
                            0)}),
       Type::Layer,
       3,
       "Each object moved to its partner's box; `rows` and `columns` say where it ends up along "
       "each axis.",
       {.work = 2.4}},
      {"extrapolate",
       call<extrapolate>,
       pair_and(
           {choice("shape", {{"own", 0, "Copies of the object."},
                             {"partner", 1.3, "Copies of the partner, in the object's colour."}})}),
       Type::Layer,
       4,
       "Copies that continue the step from its partner to each object, up to the grid's edge.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 3}},
  };
}

}  // namespace arcfast
