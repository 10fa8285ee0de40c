#include "sandbox/confine.hpp"

#include <stdexcept>

#if defined(__linux__) && defined(__LP64__) && (defined(__x86_64__) || defined(__AARCH64EL__))

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <system_error>
#include <vector>

namespace arcfast {
namespace {

#ifdef __x86_64__
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#endif

// None of these makes a descriptor or a process, or names a file or another process.
constexpr std::uint32_t kAllowed[] = {
    SYS_write,         SYS_read,         SYS_mmap,         SYS_munmap,
    SYS_mremap,        SYS_brk,          SYS_futex,        SYS_getrandom,
    SYS_clock_gettime, SYS_gettimeofday, SYS_nanosleep,    SYS_clock_nanosleep,
    SYS_exit,          SYS_exit_group,   SYS_rt_sigreturn, SYS_restart_syscall,
    SYS_ppoll,         SYS_sched_yield,
};

std::vector<sock_filter> allow_list() {
  std::vector<sock_filter> filter = {
      // Another calling convention, such as 32-bit x86's, gives the numbers other meanings.
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
  };
  // Of madvise, only the advice that gives a process's own free memory back.
  const sock_filter advice[] = {
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 2),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MADV_DONTNEED, 1, 0),
  };
  // A jump counts the instructions that it skips, and every match goes to the last one.
  std::uint8_t to_allow = std::size(kAllowed) + std::size(advice);
  for (const std::uint32_t call : kAllowed)
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, to_allow--, 0));
  filter.insert(filter.end(), std::begin(advice), std::end(advice));
  // An error rather than death, since harmless library code tries to look at files.
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM));
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  return filter;
}

}  // namespace

std::optional<std::string> confinement_obstacle() {
  // A kernel that has filters gets as far as reading the null one.
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr, 0, 0);
  if (errno == EFAULT) return std::nullopt;
  return "this kernel or emulator refuses seccomp filters (" +
         std::generic_category().message(errno) + ")";
}

void confine() {
  auto filter = allow_list();
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  if (prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0))
    throw std::system_error(errno, std::generic_category(), "cannot install the seccomp filter");
}

}  // namespace arcfast

#else

namespace arcfast {

std::optional<std::string> confinement_obstacle() {
  return "confinement needs seccomp, on Linux for x86-64 or aarch64";
}

void confine() { throw std::runtime_error(*confinement_obstacle()); }

}  // namespace arcfast

#endif
