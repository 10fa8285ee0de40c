#include "search/split/views.hpp"

#include "ops/common/lines.hpp"
#include "search/canvases/sizes.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostTurnedViews = 3;
constexpr float kDisorderForABit = 0.01f;  // only breaks ties

// How hard it is to tell which cells change from the directions in which they see ink.
float disorder(const Goal& goal, Meter& meter) {
  // A context has a bit for the cell, and two for each of four directions.
  std::array<std::array<int, 2>, 1 << 9> outcomes{};
  for (int sample = 0; sample < std::ssize(goal.targets); ++sample) {
    const Grid &before = goal.root->grid(sample), &after = goal.targets[sample];
    if (!before.same_shape(after)) return 1;
    meter.spend(25 * before.size());
    const auto is_ink = [&](Point p) { return before[p] != goal.background->number(sample); };
    for_each_point(bounds(before), [&](Point p) {
      int context = is_ink(p);
      for (Point step : kStraightSteps) {
        int n = 1;
        while (before.contains(p + step * n) && !is_ink(p + step * n)) ++n;
        context = 4 * context + 2 * before.contains(p + step * n) + (n == 1);
      }
      ++outcomes[context][before[p] != after[p]];
    });
  }
  // The Gini impurity of each context, with half an imagined cell of each outcome.
  float impurity = 1;
  for (auto [kept, changed] : outcomes)
    impurity += (kept + 0.5f) * (changed + 0.5f) / (kept + changed + 1) - 0.25f;
  return impurity;
}

class ViewFinder {
 public:
  ViewFinder(Store& store, const Goal& goal) : store_(store), goal_(goal), root_(goal.root) {
    outputs_ = from_outputs([](const Grid& output, const Grid&) { return output; });
    seen_.add(root_);
  }

  std::vector<Goal> run() {
    shrink_outputs();
    const bool same_size = goal_.keeps_size();
    if (same_size) drop_lines();
    turn_upright();
    rename_colors();
    if (same_size) ignore_colors();
    return std::move(views_);
  }

 private:
  // Something made from each output and its input, as a node that a view's operations can work on.
  // A test input stands in for its unknown output, and the node never becomes part of a program.
  Node from_outputs(const std::function<Grid(const Grid&, const Grid&)>& convert) const {
    std::vector<Grid> values;
    for (int i = 0; i < store_.samples(); ++i)
      values.push_back(
          convert(i < store_.examples() ? goal_.targets[i] : root_->grid(i), root_->grid(i)));
    return store_.given(std::move(values), input_grid());
  }

  // Keeps a view if restoring its targets gives back the outputs.
  bool add(Origin origin, const Node& root, const Node& outputs, const Node& background,
           std::function<Node(const Node&)> undo) {
    if (!root || !outputs) return false;
    const Node restored = undo(outputs);
    if (!restored ||
        !for_all(store_.examples(), [&](int i) { return restored->grid(i) == goal_.targets[i]; }))
      return false;
    if (root != root_ && !seen_.add(root)) return false;
    Goal view{origin, root, background, {}, [undo, outer = goal_.lift](const Node& answer) {
                return outer(undo(answer));
              }};
    for (int i = 0; i < store_.examples(); ++i) view.targets.push_back(outputs->grid(i));
    views_.push_back(std::move(view));
    return true;
  }

  Node other_than(const Node& color) { return store_.negation(store_.cells_colored(root_, color)); }

  // The cells of each colour that every sample shows, and of the rarest and the second commonest.
  std::vector<Node> color_masks() {
    std::vector<Node> masks;
    for (int color = 0; color < kColors; ++color)
      if (for_all(store_.samples(),
                  [&](int i) { return std::ranges::count(root_->grid(i), color) > 0; }))
        masks.push_back(store_.cells_colored(root_, color));
    for (int position : {-1, 1})
      if (const Node mask =
              store_.cells_colored(root_, store_.make("common_color"_op, {root_, position})))
        masks.push_back(mask);
    return masks;
  }

  void turn_upright() {
    std::vector<Node> masks = color_masks();
    masks.insert(masks.begin(), other_than(goal_.background));
    // Turning every sample alike would change nothing.
    for (int turn = 1; turn < kTurns; ++turn) seen_.add(store_.make("turn"_op, {root_, turn}));

    const auto earlier = std::ssize(views_);
    for (const Choice& choice : "upright"_op.parameters.back().choices) {
      const char* cue = choice.name;
      for (const Node& mask : masks)
        add(Origin::Upright, store_.make("upright"_op, {root_, mask, cue}),
            store_.make("upright"_op, {outputs_, mask, cue}), goal_.background,
            [&store = store_, mask, cue](const Node& answer) {
              return store.make("turn_back"_op, {answer, mask, cue});
            });
    }

    // The turns that make the examples most alike are kept.
    std::vector<std::pair<float, Goal>> turned;
    const float as_given = disorder(goal_, store_.meter());
    for (Goal& view : std::span(views_).subspan(earlier))
      if (const float bits = disorder(view, store_.meter()); bits <= as_given)
        turned.emplace_back(bits / as_given + kDisorderForABit * view.root->cost, std::move(view));
    views_.resize(earlier);
    keep_lowest(turned, kMostTurnedViews, &std::pair<float, Goal>::first);
    for (auto& [bits, view] : turned) views_.push_back(std::move(view));
  }

  void rename_colors() {
    for (const char* order : {"frequency", "appearance"})
      add(Origin::Renamed, store_.make("number_colors"_op, {root_, root_, order}),
          store_.make("number_colors"_op, {outputs_, root_, order}),
          store_.constant(Type::Color, 0),
          [&store = store_, like = root_, order](const Node& answer) {
            return store.make("restore_colors"_op, {answer, like, order});
          });
  }

  // Walls and noise that never change may be no more than a distraction.
  void ignore_colors() {
    constexpr int kMostIgnored = 2;
    const auto earlier = std::ssize(views_);
    for (const Node& mask : color_masks()) {
      const Node &background = goal_.background, color = mask->arguments[1];
      const Node cleared = store_.make("fill"_op, {root_, mask, background});
      const bool leaves_ink = for_all(
          store_.samples(), [&](int i) { return Tally(cleared->grid(i)).colors().size() > 1; });
      if (!leaves_ink || std::ssize(views_) - earlier == kMostIgnored) continue;
      if (!add(Origin::Cleared, cleared, store_.make("fill"_op, {outputs_, mask, background}),
               background, [&store = store_, mask, color](const Node& answer) {
                 return store.make("fill"_op, {answer, mask, color});
               }))
        continue;
      for (int i = 0; i < store_.examples(); ++i)
        views_.back().relevant.push_back(map_cells(mask->grid(i), std::logical_not{}));
    }
  }

  // A reduction must take away a fifth of the cells.
  void drop_lines() {
    const auto shrinks = [&](const Node& small) {
      return small && for_all(store_.samples(), [&](int i) {
               return 5 * small->grid(i).size() <= 4 * root_->grid(i).size();
             });
    };
    const auto keep = [&](const Node& mask) {
      if (const Node small = store_.make("keep_lines"_op, {root_, mask}); shrinks(small))
        add(Origin::Reduced, small, store_.make("keep_lines"_op, {outputs_, mask}),
            goal_.background, [&store = store_, mask, like = root_](const Node& answer) {
              return store.make("restore_lines"_op, {answer, mask, like});
            });
    };
    if (const Node small = store_.make("deduplicate"_op, {root_}); shrinks(small))
      add(Origin::Reduced, small, from_outputs(deduplicated), goal_.background,
          [&store = store_, like = root_](const Node& answer) {
            return store.make("redouble"_op, {answer, like});
          });
    keep(store_.make("cells_of"_op,
                     {store_.make("objects"_op, {root_, "panels", goal_.background})}));
    const Node whole =
        store_.make("unite"_op, {store_.make("objects"_op, {root_, "colors", goal_.background})});
    keep(store_.make("above"_op, {store_.make("draw"_op, {whole, "box"}), -1}));
  }

  // Outputs that are all enlarged, tiled or mirrored from a smaller core.
  void shrink_outputs() {
    for (Point blocks : {Point{3, 3}, {2, 2}, {1, 2}, {2, 1}, {4, 4}}) {
      const auto& targets = goal_.targets;
      if (!for_all(store_.examples(), [&](int i) {
            return targets[i].height() % blocks.row == 0 && targets[i].width() % blocks.col == 0 &&
                   !targets[i].same_shape(root_->grid(i));
          }))
        continue;
      const auto core = [&](bool sampled) {
        return from_outputs([&](const Grid& output, const Grid&) {
          return generate(std::max(1, output.height() / blocks.row),
                          std::max(1, output.width() / blocks.col), [&](Point p) {
                            return sampled ? output(p.row * blocks.row, p.col * blocks.col)
                                           : output[p];
                          });
        });
      };
      add(Origin::Core, root_, core(true), goal_.background,
          [&store = store_, blocks](const Node& answer) {
            return store.make("scale"_op, {answer, blocks.row});
          });
      const Node first = core(false);
      add(Origin::Core, root_, first, goal_.background,
          [&store = store_, turns = fit_mosaic(store_, *first, targets)](const Node& answer) {
            return store.make("mosaic"_op, {answer, turns});
          });
    }
  }

  Store& store_;
  const Goal& goal_;
  const Node root_;
  Node outputs_;
  Pool seen_;
  std::vector<Goal> views_;
};

}  // namespace

std::vector<Goal> find_views(Store& store, const Goal& goal) {
  return ViewFinder(store, goal).run();
}

std::optional<Goal> view_around(Store& store, const Goal& goal, const Node& crop) {
  if (crop->operation != &"crop_to"_op || crop->arguments[0]->hash() != goal.root->hash())
    return {};
  const Node where = crop->arguments[1], margin = crop->arguments[2];
  Goal view{Origin::Around,
            goal.root,
            goal.background,
            {},
            [&store, where, margin, outer = goal.lift](const Node& answer) {
              return outer(store.make("crop_to"_op, {answer, where, margin}));
            }};
  for (int i = 0; i < store.examples(); ++i) {
    const Box box = grown(*box_around(where->grid(i)), margin->number(i));
    paste(view.targets.emplace_back(goal.root->grid(i)), goal.targets[i], corner(box));
    view.relevant.push_back(generate(where->grid(i), [&](Point p) { return box.contains(p); }));
  }
  return view;
}

}  // namespace arcfast::search
