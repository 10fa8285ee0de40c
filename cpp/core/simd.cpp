#include "core/simd.hpp"

#include <cstdlib>
#include <string_view>

namespace arcfast::simd {

const int vector_bytes = [] {
  const char* wanted = std::getenv("ARCFAST_VECTOR_BYTES");
  if (wanted && std::string_view(wanted) == "16") return 16;
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return 32;
#endif
  return 16;
}();

}  // namespace arcfast::simd
