// The compiler's own vector types, so that one source serves every instruction set.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

// The build defines LANES, the floats in a register.
using Floats = float __attribute__((vector_size(4 * LANES)));
using Words = uint32_t __attribute__((vector_size(4 * LANES)));
using Integers = int32_t __attribute__((vector_size(4 * LANES)));
using Halves = uint16_t __attribute__((vector_size(2 * LANES)));

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

// The sums of this many rows fit the registers.
constexpr int MOST_ROWS = 6;

template <class Vector> INLINE Vector read(const void* from) {
  Vector result;
  std::memcpy(&result, from, sizeof result);
  return result;
}
INLINE void write(float* to, Floats values) { std::memcpy(to, &values, sizeof values); }
INLINE Floats all(float value) { return value - Floats{}; }

// A uint16_t holds a bfloat16.
INLINE Floats load(const float* from) { return read<Floats>(from); }
INLINE Floats load(const uint16_t* from) {
  return Floats(__builtin_convertvector(read<Halves>(from), Words) << 16);
}
INLINE float widen(float value) { return value; }
INLINE float widen(uint16_t value) { return __builtin_bit_cast(float, uint32_t(value) << 16); }
INLINE void narrow(float value, float& result) { result = value; }
// To the nearest, and on a tie to the even one.
INLINE void narrow(float value, uint16_t& result) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, value);
  result = value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// For the end of a row, which may not fill a register.
INLINE Floats load(const float* from, int64_t count, float filler = 0) {
  if (count >= LANES) return load(from);
  Floats result = all(filler);
  std::memcpy(&result, from, 4 * count);
  return result;
}
INLINE void write(float* to, Floats values, int64_t count) {
  if (count >= LANES) return write(to, values);
  std::memcpy(to, &values, 4 * count);
}

INLINE float sum(Floats values) {
  float result = 0;
  for (int i = 0; i < LANES; i++) result += values[i];
  return result;
}
INLINE float largest(Floats values) {
  float result = values[0];
  for (int i = 1; i < LANES; i++) result = std::max(result, values[i]);
  return result;
}

// e^x = 2^n * e^rest, with the second by its series. A NaN stays one.
INLINE Floats exponential(Floats x) {
  constexpr float ROUNDER = 0x1.8p23f;
  x = x > 88 ? all(88) : x;
  const Floats shifted = x * 1.44269504f + ROUNDER, n = shifted - ROUNDER;
  const Floats rest = x - n * 0.693359375f + n * 2.12194440e-4f;
  Floats series = all(1.f / 720);
  UNROLLED for (float factor : {1.f / 120, 1.f / 24, 1.f / 6, 0.5f, 1.f, 1.f}) series = series * rest + factor;
  return x < -87 ? Floats{} : series * Floats((Words(shifted) + 127) << 23);
}

INLINE Floats sigmoid(Floats x) { return 1 / (1 + exponential(-x)); }

// Calls `work` with the number of rows as a constant.
template <int ROWS = MOST_ROWS, class Work> INLINE void with_rows(int64_t rows, Work work) {
  if constexpr (ROWS > 1)
    if (rows < ROWS) return with_rows<ROWS - 1>(rows, work);
  work(std::integral_constant<int, ROWS>{});
}
