// A fast 64-bit hash, the same on every platform, for merging equal results.
#pragma once

#include <cstring>

#include "core/grid.hpp"

namespace arcfast {

// Folds the two halves of a 128-bit product together. The multiplier is 2^64 over the golden ratio;
// the other constant keeps zeros from hashing to zero.
inline std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  const auto product = static_cast<unsigned __int128>(hash ^ word ^ 0x2545f4914f6cdd1d) *
                       std::uint64_t{0x9e3779b97f4a7c15};
  return std::uint64_t(product) ^ std::uint64_t(product >> 64);
}

inline std::uint64_t hash_bytes(std::uint64_t hash, const void* data, std::size_t size) {
  const auto* bytes = static_cast<const unsigned char*>(data);
  std::uint64_t word;
  if (size >= 64) {  // four chains, since each step waits for a product
    std::uint64_t chains[4] = {hash, hash + 1, hash + 2, hash + 3};
    for (; size >= 32; size -= 32)
      for (std::uint64_t& chain : chains) {
        std::memcpy(&word, bytes, 8);
        chain = mix(chain, word);
        bytes += 8;
      }
    for (std::uint64_t chain : chains) hash = mix(hash, chain);
  }
  for (; size >= 8; size -= 8, bytes += 8) {
    std::memcpy(&word, bytes, 8);
    hash = mix(hash, word);
  }
  for (word = 0; size > 0; --size) word = word << 8 | *bytes++;
  return mix(hash, word);
}

inline std::uint64_t hash_of(const Grid& grid) {
  return hash_bytes(mix(grid.height(), std::uint64_t(grid.width()) << 32), grid.begin(),
                    grid.size());
}

}  // namespace arcfast
