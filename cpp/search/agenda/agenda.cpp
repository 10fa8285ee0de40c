#include "search/agenda/agenda.hpp"

#include <bit>

#include "core/hash.hpp"
#include "search/split/views.hpp"

namespace arcfast::search {
namespace {

// Far more than get a step, even in a long search.
constexpr int kMostEntries = 600;
// Above this, the least promising jobs are dropped, down to a share of it. On large grids, a few
// are kept for as long as there is any room.
constexpr std::int64_t kCrowdedBytes = 128 << 20;
constexpr float kShareLeftFull = 0.7f;
constexpr int kLeastJobsKept = 6;
constexpr std::size_t kMostRemembered = 1 << 20;

// All that is done for a goal that another job made counts under the way that it was made.
const char* part_of(Origin origin) {
  switch (origin) {
    case Origin::Task:
    case Origin::Background:
    case Origin::Canvas:
      return nullptr;
    case Origin::Part:
    case Origin::Residual:
      return "chaining";
    case Origin::Start:
      return "starts";
    default:
      return "views";
  }
}

}  // namespace

Agenda::Agenda(Workshop& workshop, Ranking& ranking, Components components,
               std::vector<Grid> targets, const Starts& starts, Accounts& accounts,
               std::vector<Step>* log)
    : workshop_(workshop),
      store_(workshop.store),
      ranking_(ranking),
      components_(components),
      accounts_(accounts),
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

void Agenda::add(Goal goal, Materials materials, Promise promise) {
  std::uint64_t hash = mix(goal.root->hash(), goal.background->hash());
  for (const Grid& target : goal.targets) hash = mix(hash, hash_of(target));
  if (goals_.size() > kMostRemembered) goals_ = {};
  // A goal is taken up again only by a far shorter way, since all its work is done anew.
  constexpr float kShareOfLength = 0.25f;
  if (!goals_.admit(hash, kShareOfLength * length_of(*goal.root))) return;
  if (components_.views && goal.origin != Origin::Residual) enter(Method::Split, goal, {}, promise);
  const Method method = goal.keeps_size() ? Method::Paint : Method::Resize;
  enter(method, std::move(goal), std::move(materials), promise);
}

void Agenda::add_parts(const Goal& goal, Parts parts, Promise promise) {
  enter(Method::Parts, goal, {.parts = std::move(parts)}, promise);
}

void Agenda::enter(Method method, Goal goal, Materials materials, Promise promise) {
  int cells = 0;
  for (int i = 0; i < store_.samples(); ++i) cells += goal.root->grid(i).size();
  const Prospect prospect{.method = method,
                          .origin = goal.origin,
                          .parent = current_ ? current_->goal.origin : Origin::Task,
                          .depth = current_ ? current_->prospect.depth + 1 : 0,
                          .promise = promise,
                          .length = goal.origin == Origin::Start ? 0 : length_of(*goal.root),
                          .cells = cells};
  entries_.push_back(std::make_unique<Entry>(
      Entry{std::move(goal), std::move(materials), prospect, entered_++, steps_ - 1}));
  store_.meter().spend(2000 + cells / 2);
}

void Agenda::offer(const Node& answer, float doubt) {
  ranking_.offer(answer, doubt, {store_.meter().charged(), steps_ - 1, current_->number});
  store_.meter().spend(400);
}

std::shared_ptr<Bank> Agenda::bank_for(const Goal& goal) {
  std::weak_ptr<Bank>& known = banks_.insert(mix(goal.root->key, goal.background->key)).first;
  std::shared_ptr<Bank> bank = known.lock();
  // Not make_shared, which would keep a dropped bank's memory for as long as the weak pointer.
  if (!bank) known = bank = std::shared_ptr<Bank>(new Bank(workshop_, goal.root, goal.background));
  return bank;
}

void Agenda::charge_to(const char* part) {
  const std::int64_t now = store_.meter().charged();
  if (part_ && now > charged_) accounts_[part_] += now - charged_;
  charged_ = now;
  const char* whole_job = current_ ? part_of(current_->goal.origin) : nullptr;
  part_ = whole_job ? whole_job : part;
}

void Agenda::sort_entries() {
  situation_.shortest_fit = ranking_.shortest_fit();
  std::vector<std::pair<float, int>> order;
  for (int i = 0; const auto& entry : entries_)
    order.emplace_back(-entry->evidence.total() - weigh(entry->prospect, situation_), i++);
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

bool Agenda::step() {
  sort_entries();
  make_room();
  if (entries_.empty()) return false;
  current_ = std::move(entries_.front());
  entries_.erase(entries_.begin());
  Entry& entry = *current_;
  const std::int64_t before = store_.meter().spent();
  if (log_)
    weigh(entry.prospect, situation_,
          &log_->emplace_back(Step{entry.evidence, entry.after, entry.number}).evidence);
  entry.after = workshop_.step = steps_++;
  const Progress progress = advance(entry);
  if (log_) log_->back().work = store_.meter().spent() - before;

  situation_.steps[int(entry.goal.origin)] += entry.prospect.method <= Method::Resize;
  ++entry.prospect.level;
  entry.prospect.undone = progress.undone;
  entry.evidence = weigh(entry.prospect);
  if (!progress.finished) entries_.push_back(std::move(current_));
  current_.reset();
  charge_to("ranking");
  return true;
}

Progress Agenda::advance(Entry& entry) {
  const Method method = entry.prospect.method;
  charge_to(method == Method::Split ? "views" : "facts");
  if (method == Method::Split) {
    split(entry);
    return {true};
  }
  if (!entry.job) entry.job = job_for(entry);
  return entry.job ? entry.job->step({entry.prospect.level}) : Progress{true};
}

std::unique_ptr<Job> Agenda::job_for(Entry& entry) {
  const float doubt = entry.prospect.promise.doubt;
  switch (entry.prospect.method) {
    case Method::Paint:
      return paint_job(*this, entry.goal, std::move(entry.materials), doubt);
    case Method::Resize:
      return resize_job(*this, entry.goal, std::move(entry.materials));
    case Method::Edit:
      return edit_job(*this, entry.goal, ranking_);
    default:
      return parts_job(*this, store_, entry.goal, std::move(entry.materials.parts), doubt);
  }
}

void Agenda::split(const Entry& entry) {
  std::array<int, kOrigins> ranks{};
  for (Goal& view : find_views(store_, entry.goal)) {
    Promise promise = entry.prospect.promise;
    promise.rank += ranks[int(view.origin)]++;
    offer(view.keeps_size() ? view.lift(view.root) : nullptr, 0);
    add(std::move(view), {}, promise);
  }
}

}  // namespace arcfast::search
