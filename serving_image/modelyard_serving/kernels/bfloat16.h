#include <cstdint>

static inline float widen(float value) { return value; }
static inline float widen(uint16_t value) { return __builtin_bit_cast(float, uint32_t(value) << 16); }

static inline void narrow(float value, float& result) { result = value; }
// To the nearest, and on a tie to the even one.
static inline void narrow(float value, uint16_t& result) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, value);
  result = value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
