#include "search/views.hpp"

#include "search/resizing.hpp"

namespace arcfast::search {
namespace {

constexpr int kMostTurnedViews = 3;

// How hard it is to tell which cells change from the directions in which they see ink.
float disorder(const Problem& problem) {
  std::array<std::array<int, 2>, 512> outcomes{};
  for (int sample = 0; sample < std::ssize(problem.targets); ++sample) {
    const Grid &before = problem.root->grid(sample), &after = problem.targets[sample];
    if (!before.same_shape(after)) return 1;
    const auto is_ink = [&](Point p) { return before[p] != problem.background->number(sample); };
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
  float impurity = 1;
  for (auto [kept, changed] : outcomes)
    impurity += (kept + 0.5f) * (changed + 0.5f) / (kept + changed + 1) - 0.25f;
  return impurity;
}

class ViewFinder {
 public:
  ViewFinder(Workspace& workspace, const Problem& problem)
      : workspace_(workspace), problem_(problem), root_(problem.root) {
    outputs_ = from_outputs([](const Grid& output, const Grid&) { return output; });
    seen_.add(root_);
  }

  std::vector<Problem> run() {
    shrink_outputs();
    const bool same_size = for_all(workspace_.examples(), [&](int i) {
      return root_->grid(i).same_shape(problem_.targets[i]);
    });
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
    std::vector<Value> values;
    for (int i = 0; i < workspace_.samples(); ++i)
      values.push_back(convert(i < workspace_.examples() ? problem_.targets[i] : root_->grid(i),
                               root_->grid(i)));
    return std::make_shared<NodeData>(NodeData{root_->program, std::move(values)});
  }

  // Keeps a view if restoring its targets gives back the outputs.
  bool add(const Node& root, const Node& outputs, const Node& background,
           std::function<Node(const Node&)> undo) {
    if (!root || !outputs) return false;
    const Node restored = undo(outputs);
    if (!restored || !for_all(workspace_.examples(),
                              [&](int i) { return restored->grid(i) == problem_.targets[i]; }))
      return false;
    if (root != root_ && !seen_.add(root)) return false;
    Problem view{root, background, {}, [undo, outer = problem_.restore](const Node& answer) {
                   return outer(undo(answer));
                 }};
    for (int i = 0; i < workspace_.examples(); ++i) view.targets.push_back(outputs->grid(i));
    views_.push_back(std::move(view));
    return true;
  }

  Node other_than(const Node& color) {
    return workspace_.negation(workspace_.cells_colored(root_, color));
  }

  // The cells of each colour that every sample shows, and of the rarest and the second commonest.
  std::vector<Node> color_masks() {
    std::vector<Node> masks;
    for (int color = 0; color < kColors; ++color)
      if (for_all(workspace_.samples(),
                  [&](int i) { return std::ranges::count(root_->grid(i), color) > 0; }))
        masks.push_back(workspace_.cells_colored(root_, color));
    for (int position : {-1, 1})
      if (const Node mask =
              workspace_.cells_colored(root_, workspace_.make("common_color", {root_, position})))
        masks.push_back(mask);
    return masks;
  }

  void turn_upright() {
    std::vector<Node> masks = color_masks();
    masks.insert(masks.begin(), other_than(problem_.background));
    // Turning every sample alike would change nothing.
    for (int turn = 1; turn < kTurns; ++turn) seen_.add(workspace_.make("turn", {root_, turn}));

    const auto earlier = std::ssize(views_);
    for (int cue : workspace_.choices("upright", 2))
      for (const Node& mask : masks)
        add(workspace_.make("upright", {root_, mask, cue}),
            workspace_.make("upright", {outputs_, mask, cue}), problem_.background,
            [&workspace = workspace_, mask, cue](const Node& answer) {
              return workspace.make("turn_back", {answer, mask, cue});
            });

    // The turns that make the examples most alike are kept.
    std::vector<std::pair<float, Problem>> turned;
    const float as_given = disorder(problem_);
    for (Problem& view : std::span(views_).subspan(earlier))
      if (const float bits = disorder(view); bits <= as_given)
        turned.emplace_back(bits / as_given + 0.01f * view.root->cost, std::move(view));
    views_.resize(earlier);
    keep_lowest(turned, kMostTurnedViews, &std::pair<float, Problem>::first);
    for (auto& [bits, view] : turned) views_.push_back(std::move(view));
  }

  void rename_colors() {
    for (int order = 0; order < 2; ++order)
      add(workspace_.make("number_colors", {root_, root_, order}),
          workspace_.make("number_colors", {outputs_, root_, order}),
          workspace_.constant(Type::Color, 0),
          [&workspace = workspace_, like = root_, order](const Node& answer) {
            return workspace.make("restore_colors", {answer, like, order});
          });
  }

  // Walls and noise that never change may be no more than a distraction.
  void ignore_colors() {
    constexpr int kMostIgnored = 2;
    const auto earlier = std::ssize(views_);
    for (const Node& mask : color_masks()) {
      const Node &background = problem_.background, color = mask->arguments[1];
      const Node cleared = workspace_.make("fill", {root_, mask, background});
      const bool leaves_ink = for_all(
          workspace_.samples(), [&](int i) { return Tally(cleared->grid(i)).colors().size() > 1; });
      if (!leaves_ink || std::ssize(views_) - earlier == kMostIgnored) continue;
      if (!add(cleared, workspace_.make("fill", {outputs_, mask, background}), background,
               [&workspace = workspace_, mask, color](const Node& answer) {
                 return workspace.make("fill", {answer, mask, color});
               }))
        continue;
      for (int i = 0; i < workspace_.examples(); ++i)
        views_.back().relevant.push_back(map_cells(mask->grid(i), std::logical_not{}));
    }
  }

  void drop_lines() {
    const auto shrinks = [&](const Node& small) {
      return small && for_all(workspace_.samples(), [&](int i) {
               return 10 * small->grid(i).size() <= 8 * root_->grid(i).size();
             });
    };
    const auto keep = [&](const Node& mask) {
      if (const Node small = workspace_.make("keep_lines", {root_, mask}); shrinks(small))
        add(small, workspace_.make("keep_lines", {outputs_, mask}), problem_.background,
            [&workspace = workspace_, mask, like = root_](const Node& answer) {
              return workspace.make("restore_lines", {answer, mask, like});
            });
    };
    if (const Node small = workspace_.make("deduplicate", {root_}); shrinks(small))
      add(small, from_outputs(deduplicated), problem_.background,
          [&workspace = workspace_, like = root_](const Node& answer) {
            return workspace.make("redouble", {answer, like});
          });
    keep(workspace_.make("cells_of",
                         {workspace_.make("objects", {root_, "panels", problem_.background})}));
    const Node whole = workspace_.make(
        "unite", {workspace_.make("objects", {root_, "colors", problem_.background})});
    keep(workspace_.make("above", {workspace_.make("draw", {whole, "box"}), -1}));
  }

  // Outputs that are all enlarged, tiled or mirrored from a smaller core.
  void shrink_outputs() {
    for (Point parts : {Point{3, 3}, {2, 2}, {1, 2}, {2, 1}, {4, 4}}) {
      const auto& targets = problem_.targets;
      if (!for_all(workspace_.examples(), [&](int i) {
            return targets[i].height() % parts.row == 0 && targets[i].width() % parts.col == 0 &&
                   !targets[i].same_shape(root_->grid(i));
          }))
        continue;
      const auto core = [&](bool sampled) {
        return from_outputs([&](const Grid& output, const Grid&) {
          return generate(std::max(1, output.height() / parts.row),
                          std::max(1, output.width() / parts.col), [&](Point p) {
                            return sampled ? output(p.row * parts.row, p.col * parts.col)
                                           : output[p];
                          });
        });
      };
      add(root_, core(true), problem_.background,
          [&workspace = workspace_, parts](const Node& answer) {
            return workspace.make("scale", {answer, parts.row});
          });
      const Node first = core(false);
      add(root_, first, problem_.background,
          [&workspace = workspace_, turns = fit_mosaic(*first, targets)](const Node& answer) {
            return workspace.make("mosaic", {answer, turns});
          });
    }
  }

  Workspace& workspace_;
  const Problem& problem_;
  const Node root_;
  Node outputs_;
  NodeSet seen_;
  std::vector<Problem> views_;
};

}  // namespace

std::vector<Problem> find_views(Workspace& workspace, const Problem& problem) {
  return ViewFinder(workspace, problem).run();
}

std::optional<Problem> view_around(Workspace& workspace, const Problem& problem, const Node& crop) {
  if (crop->program->operation != &workspace.find("crop_to") ||
      crop->arguments[0]->hash != problem.root->hash)
    return {};
  const Node where = crop->arguments[1], margin = crop->arguments[2];
  Problem view{problem.root,
               problem.background,
               {},
               [&workspace, where, margin, outer = problem.restore](const Node& answer) {
                 return outer(workspace.make("crop_to", {answer, where, margin}));
               }};
  for (int i = 0; i < workspace.examples(); ++i) {
    const Box box = grown(*box_around(where->grid(i)), margin->number(i));
    paste(view.targets.emplace_back(problem.root->grid(i)), problem.targets[i], corner(box));
    view.relevant.push_back(generate(where->grid(i), [&](Point p) { return box.contains(p); }));
  }
  return view;
}

}  // namespace arcfast::search
