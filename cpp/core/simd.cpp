#include "core/simd.hpp"

#include <cstdlib>

namespace arcfast::simd {

const int vector_bytes = [] {
#ifdef __x86_64__
  const char* limit = std::getenv("ARCFAST_VECTOR_BYTES");
  const int most = limit && *limit ? std::atoi(limit) : 64;
  __builtin_cpu_init();
  if (most >= 32 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return most >= 64 && __builtin_cpu_supports("avx512bw") ? 64 : 32;
#endif
  return 16;
}();

}  // namespace arcfast::simd
