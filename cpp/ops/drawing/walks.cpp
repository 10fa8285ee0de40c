// Walkers that leave objects along their headings, and react to what they meet.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Reaction { Flow, Corridor, Detour, DetourRight, Split, Tinted, Within, Beyond, Wall };

class Walker {
 public:
  Walker(Grid& layer, const Scene& scene, const Object& object, Reaction reaction)
      : layer_(layer), scene_(scene), grid_(scene.grid), object_(object), reaction_(reaction) {}

  void leave(Point start, Point step) {
    color_ = grid_[start] == scene_.background ? object_.color : grid_[start];
    if (reaction_ >= Reaction::Tinted) return go_straight(start, step);
    if (visited_.empty()) visited_ = Grid(grid_.height(), grid_.width(), 0);
    for (waiting_ = {{start, step}}; !waiting_.empty();) {
      auto [p, way] = waiting_.back();
      waiting_.pop_back();
      const Headings heading = heading_of(way);
      if (visited_[p] & heading) continue;
      visited_[p] |= heading;
      if (is_free(p + way))
        move(p + way, way);
      else if (p != start || reaction_ != Reaction::Corridor)
        react(p, way);
    }
  }

 private:
  bool is_free(Point p) const {
    return grid_.contains(p) &&
           (grid_[p] == scene_.background || scene_.owners[p] == object_.index);
  }
  int free_run(Point p, Point step) const {
    int length = 0;
    while (is_free(p = p + step)) ++length;
    return length;
  }
  void draw(Point p) {
    if (scene_.owners[p] != object_.index) layer_[p] = color_;
  }
  void move(Point to, Point way) {
    draw(to);
    waiting_.emplace_back(to, way);
  }

  void react(Point p, Point way) {
    const Point left = turned(way, Turn::Left), right = left * -1;
    if (!grid_.contains(p + way)) return;
    if (reaction_ == Reaction::Corridor) {
      if (const int balance = free_run(p, left) - free_run(p, right); balance != 0)
        waiting_.emplace_back(p, balance > 0 ? left : right);
      return;
    }
    for (Point side : {left, right}) {
      if (reaction_ == (side == left ? Reaction::DetourRight : Reaction::Detour)) continue;
      if (!is_free(p + side)) continue;
      move(p + side, reaction_ == Reaction::Split ? side : way);
    }
  }

  void go_straight(Point start, Point step) {
    const Cell ground = cell_or_none(grid_, start + step);
    bool met = false;
    Point p = start;
    while (grid_.contains(p + step)) {
      p = p + step;
      if (reaction_ == Reaction::Within && grid_[p] != ground) return;
      met |= !is_free(p);
      if (reaction_ == Reaction::Tinted && !is_free(p)) color_ = grid_[p];
      if (reaction_ == Reaction::Beyond ? met && is_free(p) : reaction_ != Reaction::Wall) draw(p);
    }
    if (reaction_ != Reaction::Wall) return;
    const Box whole = bounds(grid_);
    if (!grid_.contains({p.row + step.row, 0}))
      for_each_point({p.row, 0, p.row, whole.right}, [&](Point q) { draw(q); });
    if (!grid_.contains({0, p.col + step.col}))
      for_each_point({0, p.col, whole.bottom, p.col}, [&](Point q) { draw(q); });
  }

  Grid& layer_;
  const Scene& scene_;
  const Grid& grid_;
  const Object& object_;
  Reaction reaction_;
  Cell color_ = 0;
  Grid visited_;  // the headings with which each cell has been left
  std::vector<std::pair<Point, Point>> waiting_;
};

Grid walk(const ObjectSet& things, Reaction reaction) {
  return along_headings(things, [&](Grid& layer, const Object& object, Point step) {
    Walker walker(layer, *things.scene, object, reaction);
    for_each_tip(object, step, [&](Point tip) { walker.leave(tip, step); });
  });
}

}  // namespace

Section walk_operations() {
  return {
      {"walk",
       call<walk>,
       {object_set(),
        choice("reaction",
               {{"flow", 0, "It runs along ink to both sides, and goes on wherever it can."},
                {"corridor", 1.3, "At ink it turns to the side with the longer free run."},
                {"detour_left", 2.1, "It steps to its left along ink until it can go on."},
                {"detour_right", 2.1, "It steps to its right along ink until it can go on."},
                {"split", 2.6, "At ink it turns both ways."},
                {"tinted", 2.6, "It passes over ink, and takes its colour."},
                {"within", 2.6, "It stays on the colour of its first step."},
                {"beyond", 3, "It draws only on the background behind the first ink."},
                {"wall", 3.4, "It draws only the whole edge of the grid that it reaches."}})},
       Type::Layer,
       3.5,
       "The tracks of walkers that leave the objects' tips along their headings.",
       {.uses = {{Sort::Aimed, Sort::Drawing, {kSubject, kEach}}}, .work = 14}},
  };
}

}  // namespace arcfast
