#include "search/agenda/agenda.hpp"

#include <bit>

#include "core/hash.hpp"
#include "search/split/views.hpp"

namespace arcfast::search {
namespace {

// Far more than are ever run, even in a long search.
constexpr int kMostEntries = 600;
// Above this, the least promising jobs are dropped, down to a share of it. On large grids, a few
// are kept for as long as there is any room.
constexpr std::int64_t kCrowdedBytes = 128 << 20;
constexpr float kShareLeftFull = 0.7f;
constexpr int kLeastJobsKept = 6;
constexpr std::size_t kMostRemembered = 1 << 20;

// All that is done for a goal that another job made counts under the way that it was made.
const char* component_of(Origin origin) {
  switch (origin) {
    case Origin::Task:
    case Origin::Background:
    case Origin::Canvas:
      return nullptr;
    case Origin::Cutout:
    case Origin::Residual:
      return "chaining";
    case Origin::Start:
      return "starts";
    default:
      return "views";
  }
}

}  // namespace

Agenda::Agenda(Environment& environment, Ranking& ranking, Components components,
               std::vector<Grid> targets, const Starts& starts, WorkByComponent& work,
               std::vector<Iteration>* log)
    : environment_(environment),
      store_(environment.store),
      ranking_(ranking),
      components_(components),
      work_by_component_(work),
      log_(log) {
  const Node& input = store_.input();
  std::vector<Node> colors = backgrounds(store_, input);
  // What happens may happen on the largest areas, rather than around them.
  colors.push_back(store_.make("common_color"_op, {input, 1}));
  const Goal task{Origin::Task, input, colors[0], std::move(targets)};
  if (!starts.alone) add(task, {.starts = starts.grids}, {});
  for (int rank = 0; const Node& start : starts.grids)
    add(task.from(Origin::Start, start), {.earlier = input}, {.rank = rank++});
  if (components_.edits) enter(Method::Edit, task, {}, {});
  if (starts.alone) return;
  for (int rank = 0; const Node& color : std::span(colors).subspan(1))
    if (color)
      add({Origin::Background, input, color, task.targets}, {},
          {.rank = rank++ + (color->cost > 0)});
}

Agenda::~Agenda() { charge_to(nullptr); }

void Agenda::add(Goal goal, JobInputs inputs, GoalFeatures features) {
  assert(goal.root && goal.background && std::ssize(goal.targets) == store_.examples());
  std::uint64_t hash = mix(goal.root->hash(), goal.background->hash());
  for (const Grid& target : goal.targets) hash = mix(hash, hash_of(target));
  if (goals_.size() > kMostRemembered) goals_ = {};
  // A goal is taken up again only by a far shorter way, since all its work is done anew.
  constexpr float kShareOfLength = 0.25f;
  if (!goals_.admit(hash, kShareOfLength * length_of(*goal.root))) return;
  if (components_.views && goal.origin != Origin::Residual)
    enter(Method::Split, goal, {}, features);
  const Method method = goal.keeps_size() ? Method::Paint : Method::Resize;
  enter(method, std::move(goal), std::move(inputs), features);
}

void Agenda::add_parts(const Goal& goal, Parts parts, GoalFeatures features) {
  enter(Method::Parts, goal, {.parts = std::move(parts)}, features);
}

void Agenda::enter(Method method, Goal goal, JobInputs inputs, GoalFeatures features) {
  int cells = 0;
  for (int i = 0; i < store_.samples(); ++i) cells += goal.root->grid(i).size();
  const JobFeatures job_features{.method = method,
                                 .origin = goal.origin,
                                 .parent = current_ ? current_->goal.origin : Origin::Task,
                                 .depth = current_ ? current_->job_features.depth + 1 : 0,
                                 .goal = features,
                                 .length = goal.origin == Origin::Start ? 0 : length_of(*goal.root),
                                 .cells = cells};
  entries_.push_back(std::make_unique<Entry>(
      Entry{std::move(goal), std::move(inputs), job_features, entered_++, iterations_ - 1}));
  store_.meter().spend(2000 + cells / 2);
}

void Agenda::offer(const Node& answer, float doubt) {
  assert(current_);
  ranking_.offer(answer, doubt, {store_.meter().charged(), iterations_ - 1, current_->number});
  store_.meter().spend(400);
}

std::shared_ptr<Bank> Agenda::bank_for(const Goal& goal) {
  std::weak_ptr<Bank>& known = banks_.insert(mix(goal.root->key, goal.background->key)).first;
  std::shared_ptr<Bank> bank = known.lock();
  // Not make_shared, which would keep a dropped bank's memory for as long as the weak pointer.
  if (!bank)
    known = bank = std::shared_ptr<Bank>(new Bank(environment_, goal.root, goal.background));
  return bank;
}

void Agenda::charge_to(const char* component) {
  const std::int64_t now = store_.meter().charged();
  if (component_ && now > charged_) work_by_component_[component_] += now - charged_;
  charged_ = now;
  const char* whole_job = current_ ? component_of(current_->goal.origin) : nullptr;
  component_ = whole_job ? whole_job : component;
}

void Agenda::sort_entries() {
  search_features_.shortest_fit = ranking_.shortest_fit();
  std::vector<std::pair<float, int>> order;
  for (int i = 0; const auto& entry : entries_)
    order.emplace_back(-entry->evidence.total() - weigh(entry->job_features, search_features_),
                       i++);
  std::ranges::sort(order);
  std::vector<std::unique_ptr<Entry>> sorted;
  for (auto [bits, i] : order) sorted.push_back(std::move(entries_[i]));
  entries_ = std::move(sorted);
  store_.meter().spend(40 * entries_.size());
}

void Agenda::make_room() {
  if (std::ssize(entries_) > kMostEntries) entries_.resize(kMostEntries);
  const Meter& meter = store_.meter();
  const auto too_full = [&](float share) {
    const auto begun =
        std::ranges::count_if(entries_, [](const auto& entry) { return bool(entry->job); });
    return meter.bytes > share * (begun > kLeastJobsKept ? kCrowdedBytes : kMostBytes);
  };
  if (!too_full(1)) return;
  store_.forget_unused();
  // Jobs that have not begun hold little, and may yet be the ones that are needed.
  for (bool begun : {true, false})
    for (auto i = std::ssize(entries_) - 1, dropped = 0L; i >= 0 && too_full(kShareLeftFull); --i) {
      if (bool(entries_[i]->job) != begun) continue;
      entries_.erase(entries_.begin() + i);
      // A sweep is slow, so it follows the first, second, fourth, eighth... drop.
      if (std::has_single_bit(std::size_t(++dropped))) store_.forget_unused();
    }
  store_.forget_unused();
  banks_.keep_if([](const std::weak_ptr<Bank>& bank) { return !bank.expired(); });
}

bool Agenda::iterate() {
  sort_entries();
  make_room();
  if (entries_.empty()) return false;
  current_ = std::move(entries_.front());
  entries_.erase(entries_.begin());
  Entry& entry = *current_;
  const std::int64_t before = store_.meter().spent();
  if (log_)
    weigh(entry.job_features, search_features_,
          &log_->emplace_back(Iteration{entry.evidence, entry.after, entry.number}).evidence);
  entry.after = environment_.iteration = iterations_++;
  const Progress progress = advance(entry);
  if (log_) log_->back().work = store_.meter().spent() - before;

  search_features_.iterations[int(entry.goal.origin)] +=
      entry.job_features.method <= Method::Resize;
  ++entry.job_features.level;
  entry.job_features.undone = progress.undone;
  entry.evidence = weigh(entry.job_features);
  if (!progress.finished) entries_.push_back(std::move(current_));
  current_.reset();
  charge_to("ranking");
  return true;
}

Progress Agenda::advance(Entry& entry) {
  const Method method = entry.job_features.method;
  charge_to(method == Method::Split ? "views" : "facts");
  if (method == Method::Split) {
    split(entry);
    return {true};
  }
  if (!entry.job) entry.job = job_for(entry);
  return entry.job ? entry.job->run_level({entry.job_features.level}) : Progress{true};
}

std::unique_ptr<Job> Agenda::job_for(Entry& entry) {
  const float doubt = entry.job_features.goal.doubt;
  switch (entry.job_features.method) {
    case Method::Paint:
      return paint_job(*this, entry.goal, std::move(entry.inputs), doubt);
    case Method::Resize:
      return resize_job(*this, entry.goal, std::move(entry.inputs));
    case Method::Edit:
      return edit_job(*this, entry.goal, ranking_);
    default:
      assert(entry.job_features.method == Method::Parts);
      return parts_job(*this, store_, entry.goal, std::move(entry.inputs.parts), doubt);
  }
}

void Agenda::split(const Entry& entry) {
  std::array<int, kOrigins> ranks{};
  for (Goal& view : find_views(store_, entry.goal)) {
    GoalFeatures features = entry.job_features.goal;
    features.rank += ranks[int(view.origin)]++;
    offer(view.keeps_size() ? view.lift(view.root) : nullptr, 0);
    add(std::move(view), {}, features);
  }
}

}  // namespace arcfast::search
