// Decode attention, read straight from the paged KV cache. torch has no such kernel for a CPU,
// and inductor's attempt at one is slower than eager code.
// The build defines BFLOAT16, BLOCK_SIZE, KV_HEADS, REPEATS, KEY_SIZE and VALUE_SIZE.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <vector>

#include "bfloat16.h"

using Value = std::conditional_t<BFLOAT16, uint16_t, float>;

struct Layer {
  Value *keys, *values;
  int64_t tokens_per_head, window;
  float scale, softcap;
};

// The REPEATS query heads that share one KV head, over the positions from `first` to `last`.
static void attend_head(const Layer& layer, int64_t head, const int64_t* blocks, int64_t first, int64_t last,
                        const Value* queries, Value* result, float* scores) {
  const int64_t length = last - first + 1;
  auto slot = [&](int64_t at) {
    const uint64_t position = first + std::min(at, length - 1);
    return head * layer.tokens_per_head + blocks[position / BLOCK_SIZE] * BLOCK_SIZE + position % BLOCK_SIZE;
  };
  float query[REPEATS][KEY_SIZE], sum[REPEATS][VALUE_SIZE] = {}, total[REPEATS] = {};
  for (int r = 0; r < REPEATS; r++)
    for (int i = 0; i < KEY_SIZE; i++) query[r][i] = widen(queries[r * KEY_SIZE + i]) * layer.scale;

  for (int64_t at = 0; at < length; at++) {
    const Value* key = layer.keys + slot(at) * KEY_SIZE;
    // Blocks are scattered, so the CPU cannot guess the next one.
    for (size_t i = 0; i < KEY_SIZE; i += 64 / sizeof(Value))
      __builtin_prefetch(layer.keys + slot(at + BLOCK_SIZE) * KEY_SIZE + i);
    for (size_t i = 0; i < VALUE_SIZE; i += 64 / sizeof(Value))
      __builtin_prefetch(layer.values + slot(at) * VALUE_SIZE + i, 0, 2);
    for (int r = 0; r < REPEATS; r++) {
      float score = 0;
      for (int i = 0; i < KEY_SIZE; i++) score += query[r][i] * widen(key[i]);
      scores[r * length + at] = score;
    }
  }
  for (int r = 0; r < REPEATS; r++) {
    float* row = scores + r * length;
    if (layer.softcap)
      for (int64_t at = 0; at < length; at++) row[at] = std::tanh(row[at] / layer.softcap) * layer.softcap;
    const float peak = *std::max_element(row, row + length);
    for (int64_t at = 0; at < length; at++) total[r] += row[at] = std::exp(row[at] - peak);
  }
  for (int64_t at = 0; at < length; at++) {
    const Value* value = layer.values + slot(at) * VALUE_SIZE;
    for (int r = 0; r < REPEATS; r++)
      for (int i = 0; i < VALUE_SIZE; i++) sum[r][i] += scores[r * length + at] * widen(value[i]);
  }
  for (int r = 0; r < REPEATS; r++)
    for (int i = 0; i < VALUE_SIZE; i++) narrow(sum[r][i] / total[r], result[r * VALUE_SIZE + i]);
}

extern "C" void store(const Layer* layer, int64_t count, const int64_t* slots, const Value* keys,
                      const Value* values) {
  for (int64_t at = 0; at < count * KV_HEADS; at++) {
    const int64_t slot = at % KV_HEADS * layer->tokens_per_head + slots[at / KV_HEADS];
    std::memcpy(layer->keys + slot * KEY_SIZE, keys + at * KEY_SIZE, KEY_SIZE * sizeof(Value));
    std::memcpy(layer->values + slot * VALUE_SIZE, values + at * VALUE_SIZE, VALUE_SIZE * sizeof(Value));
  }
}

extern "C" void attend(const Layer* layer, int64_t rows, int64_t width, const int64_t* blocks,
                       const int64_t* positions, const Value* queries, Value* result) {
#pragma omp parallel
  {
    std::vector<float> scores(REPEATS * width * BLOCK_SIZE);
#pragma omp for schedule(dynamic) nowait
    for (int64_t at = 0; at < rows * KV_HEADS; at++) {
      const int64_t row = at / KV_HEADS, last = positions[row];
      const int64_t first = layer->window ? std::max<int64_t>(0, last - layer->window + 1) : 0;
      attend_head(*layer, at % KV_HEADS, blocks + row * width, first, last, queries + at * REPEATS * KEY_SIZE,
                  result + at * REPEATS * VALUE_SIZE, scores.data());
    }
  }
}
