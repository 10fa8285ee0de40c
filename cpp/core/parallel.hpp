// A loop over every core.
#pragma once

#include <cstddef>
#include <functional>

namespace arcfast {

// Calls `work(begin, end)` on consecutive pieces of [0, count), on up to `threads` threads (0 for
// every core that this process may use). A piece has `grain` items, which should take about
// 100 microseconds, several times the cost of starting a thread. Rethrows the exception of the
// earliest piece that throws.
void parallel_for(std::size_t count, std::size_t grain, int threads,
                  const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace arcfast
