// Confines a process to computing, and to the descriptors that it already holds.
#pragma once

#include <optional>
#include <string>

namespace arcfast {

// Why `confine` cannot work on this system, if it cannot.
std::optional<std::string> confinement_obstacle();

// Has the kernel kill the caller when its parent ends, and refuse it every system call outside a
// short allow-list. It cannot be undone. The caller must have one thread. Throws on failure.
void confine();

}  // namespace arcfast
