// Byte vectors, and the run-time choice between AVX2 and the 16-byte baseline (SSE2, NEON).
//
// Vectors cross function boundaries only by reference: by value, their calling convention would
// depend on the instruction set.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>

#ifdef __x86_64__
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace arcfast::simd {

using Bytes16 = std::uint8_t __attribute__((vector_size(16)));
using Bytes32 = std::uint8_t __attribute__((vector_size(32)));

using Words16 = std::uint64_t __attribute__((vector_size(16)));
using Words32 = std::uint64_t __attribute__((vector_size(32)));
// As a vector, not an array, which would make GCC keep the loop's totals in memory.
template <class Bytes>
using Words = std::conditional_t<sizeof(Bytes) == 16, Words16, Words32>;

// 16, 32 (AVX2) or 64 (AVX-512, which only fitness uses): the most that the processor has and
// that the environment variable ARCFAST_VECTOR_BYTES allows.
extern const int vector_bytes;

template <class To, class From>
[[gnu::always_inline]] inline void load(To& to, const From* from) {
  std::memcpy(&to, from, sizeof to);
}

// Joins the words of a vector in halves, since taking each one out costs far more.
template <class Vector>
[[gnu::always_inline]] inline std::uint64_t fold_words(const Vector& words, auto join) {
  Words16 half{words[0], words[1]};
  if constexpr (sizeof words == 32) half = join(half, Words16{words[2], words[3]});
  return join(half, Words16{half[1], half[0]})[0];
}

template <class Bytes>
[[gnu::always_inline]] inline int sum_lanes(const Bytes& lanes) {
  constexpr std::uint64_t kEven = 0x00ff00ff00ff00ff;
  const auto pairs = (Words<Bytes>(lanes) & kEven) + (Words<Bytes>(lanes) >> 8 & kEven);
  // The product adds a word's four 16-bit sums into its top 16 bits.
  return fold_words(pairs, std::plus{}) * 0x0001000100010001 >> 48;
}

// The lowest `count` bits, for any count.
inline std::uint64_t first_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << std::max(count, 0)) - 1;
}

#ifdef __x86_64__

#define ARCFAST_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")

// One bit for each lane of a comparison's result.
inline std::uint32_t lane_bits(const Bytes16& lanes) { return _mm_movemask_epi8(__m128i(lanes)); }
[[ARCFAST_AVX2]] inline std::uint32_t lane_bits(const Bytes32& lanes) {
  using Chars = char __attribute__((vector_size(32)));
  return __builtin_ia32_pmovmskb256(Chars(lanes));
}

template <class Kernel>
[[ARCFAST_AVX2, gnu::flatten]] auto with_avx2(const Kernel& kernel) {
  return kernel.template operator()<Bytes32>();
}

#else

inline std::uint32_t lane_bits(const Bytes16& lanes) {
  std::uint64_t halves[2];
  load(halves, &lanes);
  // The product gathers the top bit of each byte into the top byte.
  const auto gather = [](std::uint64_t half) {
    return (half & 0x8080808080808080) * 0x0002040810204081 >> 56;
  };
  return gather(halves[0]) | gather(halves[1]) << 8;
}

#endif

// Calls `[]<class Bytes>() {...}` compiled for the widest vectors in use. Plain loops that it
// inlines are vectorised at that width too.
template <class Kernel>
auto widest(const Kernel& kernel) {
#ifdef __x86_64__
  if (vector_bytes >= 32) return with_avx2(kernel);
#endif
  return kernel.template operator()<Bytes16>();
}

}  // namespace arcfast::simd
