// Operations in which each object acts on a partner from a second set.
#include "ops/common/objects.hpp"

namespace arcfast {
namespace {

// Calls `act(layer, object, partner)` for each object that has one.
Grid with_partners(const ObjectSet& things, const ObjectSet& others, Relation relation, auto act) {
  Grid layer = empty_layer(things.grid());
  const auto found = partners(things, others, relation);
  for (int i = 0; i < things.size(); ++i)
    if (found[i]) act(layer, things.members[i], *found[i]);
  return layer;
}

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
          pivot = part_box(source, other, color), goal = part_box(*things.scene, *thing, color);
        }
        paste(layer, image, corner(other.box) + halved(double_center(goal) - double_center(pivot)));
      });
}

enum class Align { Center, Top, Left, Bottom, Right, Mark };

Grid align_with(const ObjectSet& things, const ObjectSet& others, Relation relation, Align side) {
  return with_partners(
      things, others, relation, [&](Grid& layer, Member thing, const Object& other) {
        const Box from = thing->box, to = other.box;
        const std::array moves{
            halved(double_center(to) - double_center(from)),
            Point{to.top - from.top, 0},
            Point{0, to.left - from.left},
            Point{to.bottom - from.bottom, 0},
            Point{0, to.right - from.right},
            side == Align::Mark ? corner(to) - corner(part_box(*things.scene, *thing, other.color))
                                : Point{}};
        draw_ink(layer, *things.scene, *thing, [&](Point p) { return p + moves[int(side)]; });
      });
}

Grid move_to(const ObjectSet& things, const ObjectSet& others, Relation relation, Level rows,
             Level columns, bool partner_moves) {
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

// The colours that the keys set side by side: in rows of two, in columns of two, or as main and
// minor.
std::vector<std::pair<Cell, Cell>> key_pairs(const ObjectSet& keys) {
  std::vector<std::pair<Cell, Cell>> pairs;
  for (Member key : keys) {
    const Box box = key->box;
    if (box.width() != 2 && box.height() != 2) {
      pairs.emplace_back(key->color, key->minor_color);
      continue;
    }
    const Point across = box.width() == 2 ? Point{0, 1} : Point{1, 0};
    for (Point p : key->cells)
      if (box.contains(p + across)) pairs.emplace_back(keys.grid()[p], keys.grid()[p + across]);
  }
  return pairs;
}

enum class Reading { Forward, Backward, Both };

Grid apply_key(const Grid& layer, const ObjectSet& keys, Reading reading) {
  std::array<Cell, 256> colors;
  colors.fill(kNone);
  for (auto [first, second] : key_pairs(keys)) {
    if (second == kNone || first == keys.background() || second == keys.background()) continue;
    if (reading != Reading::Backward) colors[first] = second;
    if (reading != Reading::Forward) colors[second] = first;
  }
  require_same_shape(layer, keys.grid());
  Grid result = map_cells(layer, [&](Cell color) { return colors[color]; });
  for (Member key : keys)
    for (Point p : key->cells) result[p] = kNone;
  return result;
}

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

enum class Route { RowFirst, ColumnFirst, DiagonalFirst, StraightFirst, Clear, Direct };

void for_each_on_route(Point start, Point goal, Route route, auto visit) {
  const Point way = goal - start;
  const int steps = std::max(std::abs(way.row), std::abs(way.col));
  for (int i = 0; i < steps && route == Route::Direct; ++i) {
    const auto part = [&](int length) {
      return sign(length) * ((2 * i * std::abs(length) + steps) / (2 * steps));
    };
    visit(start + Point{part(way.row), part(way.col)});
  }
  for (Point p = start; p != goal && route != Route::Direct;) {
    visit(p);
    const Point left = goal - p;
    Point step = sign(left);
    const int excess = std::abs(left.row) - std::abs(left.col);
    if ((route == Route::RowFirst && step.col) || (route == Route::StraightFirst && excess < 0))
      step.row = 0;
    if ((route == Route::ColumnFirst && step.row) || (route == Route::StraightFirst && excess > 0))
      step.col = 0;
    p = p + step;
  }
}

Grid path_to(const ObjectSet& things, const ObjectSet& others, Relation relation, Route route) {
  const Grid& grid = things.grid();
  return with_partners(
      things, others, relation, [&](Grid& layer, Member thing, const Object& other) {
        const Point start = halved(double_center(thing->box)),
                    goal = halved(double_center(other.box));
        const auto obstacles = [&](Route way) {
          int count = 0;
          for_each_on_route(start, goal, way,
                            [&](Point p) { count += grid[p] != things.background(); });
          return count;
        };
        const Route taken = route != Route::Clear ? route
                            : obstacles(Route::ColumnFirst) < obstacles(Route::RowFirst)
                                ? Route::ColumnFirst
                                : Route::RowFirst;
        for_each_on_route(start, goal, taken, [&](Point p) {
          if (grid[p] == things.background()) layer[p] = thing->color;
        });
      });
}

}  // namespace

Section relation_operations() {
  const auto pair_and = [](std::vector<Parameter> more) {
    more.insert(more.begin(), {object_set(), object_set("others"), relation_choice()});
    return more;
  };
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
       "Each object in the colour of its partner: the nearest of `others` in that relation to it.",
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
       pair_and({choice("style",
                        {{"centered", 0, "With the centres together."},
                         {"recolored", 1.3, "Centred, in the object's colour."},
                         {"on_color", 2.1, "With the cells of a colour that both have together."},
                         {"on_color_recolored", 2.6, "The same, in the object's colour."},
                         {"corner", 3, "With the top left corners together."},
                         {"stretched", 3.4, "Resampled to the object's box."},
                         {"tiled", 3.6, "Repeated over the object's box."},
                         {"inside", 3.9, "Resampled to the box without its rim."}})}),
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
                            std::int64_t{0})}),
       Type::Layer,
       3,
       "Each object moved to a place at its partner's box, chosen for each axis.",
       {.work = 2.4}},
      {"extrapolate",
       call<extrapolate>,
       pair_and(
           {choice("shape", {{"own", 0, "Copies of the object."},
                             {"partner", 1.3, "Copies of the partner, in the object's colour."}})}),
       Type::Layer,
       4,
       "The step from its partner to each object, repeated to the edge.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 3}},
      {"apply_key",
       call<apply_key>,
       {{"layer", Type::Layer},
        object_set("keys"),
        choice("reading", {{"forward", 0, "The first colour of a pair becomes the second."},
                           {"backward", 1.3, "The second becomes the first."},
                           {"both", 2.1, "The two are exchanged."}})},
       Type::Layer,
       3,
       "The layer's colours translated by the pairs of colours that the keys show.",
       {.uses = {{Sort::Legend,
                  Sort::Drawing,
                  {one_of(
                       {Sort::Root, made_by("draw", {segmented(one_of({"connected", "colors"})),
                                                     one_of({"box", "halo", "holes", "frame"})})}),
                   kSubject, kEach}}}}},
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
       "Each object's images about the centre of its partner.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 3}},
      {"path_to",
       call<path_to>,
       pair_and({choice("route", {{"row_first", 0, "Along the row, then the column."},
                                  {"column_first", 1.3, "Along the column, then the row."},
                                  {"diagonal_first", 2.1, "Diagonally, then straight."},
                                  {"straight_first", 2.6, "Straight, then diagonally."},
                                  {"clear", 2.1, "Whichever of the first two crosses less ink."},
                                  {"direct", 2.6, "As nearly straight as cells allow."}})}),
       Type::Layer,
       5,
       "A line from each object's centre to its partner's.",
       {.uses = {{Sort::Pairing, Sort::Drawing, {kInherited, kInherited, kInherited, kEach}}},
        .work = 2}},
  };
}

}  // namespace arcfast
