#include "core/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <future>
#include <mutex>
#include <vector>

namespace arcfast {
namespace {

int usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1u, std::thread::hardware_concurrency());
}

}  // namespace

// Threads last for one call: a pool would not survive the fork of a multiprocessing worker.
void parallel_for(std::size_t count, std::size_t grain, int threads,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  assert(threads >= 0);
  grain = std::max<std::size_t>(grain, 1);
  const std::size_t pieces = count / grain;
  if (pieces < 2 || threads == 1) return work(0, count);

  std::atomic<std::size_t> next = 0;
  std::mutex failing;
  std::exception_ptr failure;
  std::size_t failed_at = count;
  const auto take_pieces = [&] {
    for (std::size_t begin; (begin = next.fetch_add(grain)) < count;) {
      try {
        work(begin, std::min(begin + grain, count));
      } catch (...) {
        const std::lock_guard lock(failing);
        if (begin < failed_at) {
          failed_at = begin;
          failure = std::current_exception();
        }
        next = count;
      }
    }
  };
  std::vector<std::future<void>> others(
      std::min<std::size_t>(threads ? threads : usable_cores(), pieces) - 1);
  for (auto& other : others) other = std::async(std::launch::async, take_pieces);
  take_pieces();
  others.clear();  // waits for them
  if (failure) std::rethrow_exception(failure);
}

}  // namespace arcfast
