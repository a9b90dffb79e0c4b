// One row times a bfloat16 weight that oneDNN has packed. For a single row, oneDNN spends a third of
// its time setting up the call.
#include "bfloat16.h"

// The packed order is: outputs / TILE, inputs / 2, TILE, 2.
constexpr int TILE = 64;
constexpr int AHEAD = 16 * TILE;

struct Weight {
  const uint32_t* pairs;
  const uint16_t* bias;
  int64_t outputs, inputs;
};

extern "C" void gemv(const Weight* weight, const uint16_t* row, uint16_t* result) {
#pragma omp parallel for
  for (int64_t first = 0; first < weight->outputs; first += TILE) {
    const uint32_t* pairs = weight->pairs + first * weight->inputs / 2;
    float even[TILE] = {}, odd[TILE] = {};
    for (int64_t at = 0; at < weight->inputs; at += 2, pairs += TILE) {
      for (int i = 0; i < TILE; i += 16) __builtin_prefetch(pairs + AHEAD + i);
      const float left = widen(row[at]), right = widen(row[at + 1]);
      for (int i = 0; i < TILE; i++) {
        even[i] += left * __builtin_bit_cast(float, pairs[i] << 16);
        odd[i] += right * __builtin_bit_cast(float, pairs[i] & 0xffff0000);
      }
    }
    for (int i = 0; i < TILE && first + i < weight->outputs; i++)
      narrow(even[i] + odd[i] + (weight->bias ? widen(weight->bias[first + i]) : 0), result[first + i]);
  }
}
