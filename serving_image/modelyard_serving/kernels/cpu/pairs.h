// Two bfloat16 in a word. AVX-512 BF16 multiplies both and adds them to a float32, in one instruction.
#pragma once
#include "vector.h"

#ifdef __AVX512BF16__
#include <immintrin.h>
#define HAS_PAIRS true

INLINE Floats add_pair_products(Floats sums, const float* pair, Floats pairs) {
  return _mm512_dpbf16_ps(sums, __m512bh(_mm512_set1_epi32(read<int32_t>(pair))), __m512bh(pairs));
}
// The numbers of `first`, and then those of `second`.
INLINE Floats narrow(Floats first, Floats second) { return Floats(_mm512_cvtne2ps_pbh(second, first)); }
INLINE Floats pair(Floats first, Floats second) {
  constexpr Words NUMBERS{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return Floats(_mm512_permutexvar_epi16(__m512i(NUMBERS | (NUMBERS + 16) << 16), __m512i(narrow(first, second))));
}
#else
// The same for any CPU, and slow. Only the tests turn it on.
#ifndef HAS_PAIRS
#define HAS_PAIRS false
#endif

INLINE Floats add_pair_products(Floats sums, const float* pair, Floats pairs) {
  const Words own = Words{} + read<uint32_t>(pair), others = Words(pairs);
  return sums + Floats(own & 0xffff0000) * Floats(others & 0xffff0000) + Floats(own << 16) * Floats(others << 16);
}
template <int STEP> INLINE Floats narrow_both(Floats first, Floats second) {
  uint16_t results[2 * LANES], *seconds = results + (STEP == 1 ? LANES : 1);
  for (int i = 0; i < LANES; i++) narrow(first[i], results[i * STEP]), narrow(second[i], seconds[i * STEP]);
  return read<Floats>(results);
}
INLINE Floats narrow(Floats first, Floats second) { return narrow_both<1>(first, second); }
INLINE Floats pair(Floats first, Floats second) { return narrow_both<2>(first, second); }
#endif

// `count` is even, and `scales` may be null.
static void narrow_row(const float* values, const float* scales, int64_t count, float* pairs) {
  auto scaled = [&](int64_t at) {
    if (at >= count) return Floats{};
    return load(values + at, count - at) * (scales ? load(scales + at, count - at) : all(1));
  };
  for (int64_t at = 0; at < count; at += 2 * LANES)
    write(pairs + at / 2, narrow(scaled(at), scaled(at + LANES)), (count - at) / 2);
}
