// Forks confined workers on request.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

namespace arcfast {

struct WorkerLimits {
  std::uint64_t memory, stack, cpu_seconds;
  int pipe_bytes;
};

// Answers requests on the socket `channel`, each an int32, until the process `caller` has gone:
//
//   0     forks a worker; the answer is its pid (or -errno), with its socket and its pipe
//   pid   kills that worker; the answer is its wait status
//   -pid  kills it with no answer
//
// It returns in each worker, confined, with that worker's ends of the socket and the pipe, and at
// last in the server, with nothing. A worker's first message is a zero byte, or else the reason why
// it could not be confined. The loop is native so that every worker starts from the same heap.
std::optional<std::pair<int, int>> serve_forks(int channel, int caller, const WorkerLimits& limits);

// Stays awake until the file can be read, but for at most this long: waking a core that has
// gone idle takes longer than a short program. False, at once, if another process wanted the core.
bool linger(int file, int microseconds);

// Whether the programs that this thread starts get the same addresses each time. Gives the setting
// that it replaces. Does nothing where that is not allowed, as in most containers.
bool fix_addresses(bool fixed);

}  // namespace arcfast
