#include "sandbox/forks.hpp"

#include <stdexcept>

#include "sandbox/confine.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace arcfast {
namespace {

constexpr int kOrphanCheckMilliseconds = 250;  // how long the server may outlive its caller
constexpr std::chrono::microseconds kLongestLoneYield{10};  // any longer, and another process ran
constexpr std::size_t kUsualMostWorkers = 1024;  // reserved, so that the heap stays as it is

// Nothing once the caller has gone. A fork of the caller may hold the socket open after that.
std::optional<std::int32_t> await_request(int channel, int caller) {
  pollfd waiting{channel, POLLIN, 0};
  while (poll(&waiting, 1, kOrphanCheckMilliseconds) <= 0)
    if (getppid() != caller) return std::nullopt;
  std::int32_t request;
  if (recv(channel, &request, sizeof request, MSG_WAITALL) != sizeof request) return std::nullopt;
  return request;
}

void answer(int channel, std::int32_t value, std::optional<std::array<int, 2>> files = {}) {
  iovec body{&value, sizeof value};
  alignas(cmsghdr) char extra[CMSG_SPACE(sizeof *files)] = {};
  msghdr message{};
  message.msg_iov = &body;
  message.msg_iovlen = 1;
  if (files) {
    message.msg_control = extra;
    message.msg_controllen = sizeof extra;
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof *files);
    std::memcpy(CMSG_DATA(header), files->data(), sizeof *files);
  }
  sendmsg(channel, &message, MSG_NOSIGNAL);
}

int end_worker(pid_t worker) {
  int status = 0;
  kill(worker, SIGKILL);
  waitpid(worker, &status, 0);
  return status;
}

// A hard limit that is already lower stays in force.
void set_limit(int kind, rlim_t soft, rlim_t hard) {
  rlimit limit;
  getrlimit(kind, &limit);
  limit = {std::min(soft, limit.rlim_max), std::min(hard, limit.rlim_max)};
  setrlimit(kind, &limit);
}

void become_worker(int control, const WorkerLimits& limits) {
  dup2(STDOUT_FILENO, STDERR_FILENO);  // both then lead to /dev/null
  set_limit(RLIMIT_AS, limits.memory, limits.memory);
  set_limit(RLIMIT_STACK, limits.stack, limits.stack);
  // The soft limit sends SIGXCPU, which names the cause; the hard one kills a second later.
  set_limit(RLIMIT_CPU, limits.cpu_seconds, limits.cpu_seconds + 1);
  set_limit(RLIMIT_CORE, 0, 0);
  try {
    confine();
  } catch (const std::exception& error) {
    send(control, error.what(), std::strlen(error.what()), MSG_NOSIGNAL);
    std::_Exit(EXIT_FAILURE);
  }
  if (write(control, "", 1) != 1) std::_Exit(EXIT_FAILURE);
}

}  // namespace

std::optional<std::pair<int, int>> serve_forks(int channel, int caller,
                                               const WorkerLimits& limits) {
  std::vector<pid_t> workers;
  workers.reserve(kUsualMostWorkers);
  while (const auto request = await_request(channel, caller)) {
    if (const pid_t worker = std::abs(*request)) {
      const int status = std::erase(workers, worker) ? end_worker(worker) : SIGKILL;
      if (*request > 0) answer(channel, status);
      continue;
    }
    int control[2] = {-1, -1}, results[2] = {-1, -1};
    pid_t worker = -1;
    if (!socketpair(AF_UNIX, SOCK_STREAM, 0, control) && !pipe(results)) {
      // This fails past the user's quota, and a small pipe is only slower.
      fcntl(results[1], F_SETPIPE_SZ, limits.pipe_bytes);
      worker = fork();
    }
    if (worker == 0) {
      for (const int file : {channel, control[0], results[0]}) close(file);
      become_worker(control[1], limits);
      return std::pair(control[1], results[1]);
    }
    if (worker > 0) {
      workers.push_back(worker);
      answer(channel, worker, std::array{control[0], results[0]});
    } else {
      answer(channel, -errno);
    }
    for (const int file : {control[0], control[1], results[0], results[1]}) close(file);
  }
  for (const pid_t worker : workers) end_worker(worker);
  return std::nullopt;
}

bool linger(int file, int microseconds) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::microseconds(microseconds);
  pollfd waiting{file, POLLIN, 0};
  const timespec no_wait{};
  for (auto before = Clock::now(); before < end; before = Clock::now()) {
    sched_yield();
    if (Clock::now() - before > kLongestLoneYield) return false;
    if (ppoll(&waiting, 1, &no_wait, nullptr)) break;
  }
  return true;
}

bool fix_addresses(bool fixed) {
  const int before = personality(0xffffffff);  // this value only asks
  if (before < 0) return false;
  personality(fixed ? before | ADDR_NO_RANDOMIZE : before & ~ADDR_NO_RANDOMIZE);
  return before & ADDR_NO_RANDOMIZE;
}

}  // namespace arcfast

#else

namespace arcfast {

std::optional<std::pair<int, int>> serve_forks(int, int, const WorkerLimits&) {
  throw std::runtime_error(*confinement_obstacle());
}

bool linger(int, int) { return false; }

bool fix_addresses(bool) { return false; }

}  // namespace arcfast

#endif
