// Picks a token from a row of logits with no sort: top_k and top_p each become a lowest weight to keep.
#pragma once
#include "vector.h"

constexpr int64_t NO_TOKEN = -1;

struct SamplingSettings {
  // A temperature of 0 is greedy, and a top_k of 0 is all.
  float temperature, top_k, top_p, log_min_p, draw;
};

// The count or the sum of the weights from `floor` up.
template <bool COUNTS> static float amount(const float* weights, int64_t size, float floor) {
  Floats totals = {};
  for (int64_t at = 0; at < size; at += LANES) {
    const Floats own = load(weights + at, size - at);
    totals += own >= floor ? (COUNTS ? all(1) : own) : Floats{};
  }
  return sum(totals);
}

// The highest weight that, with those above it, has the wanted amount. Positive floats sort as their bits do.
template <bool COUNTS> static float floor_for(const float* weights, int64_t size, float wanted) {
  uint32_t low = 1, high = __builtin_bit_cast(uint32_t, 1.f);
  while (low < high) {
    const uint32_t middle = (low + high + 1) / 2;
    if (amount<COUNTS>(weights, size, __builtin_bit_cast(float, middle)) >= wanted)
      low = middle;
    else
      high = middle - 1;
  }
  return __builtin_bit_cast(float, low);
}

static int64_t choose(const float* logits, int64_t size, const SamplingSettings& settings) {
  Floats peaks = all(-INFINITY);
  Integers nans = {};
  for (int64_t at = 0; at < size; at += LANES) {
    const Floats own = load(logits + at, size - at, -INFINITY);
    peaks = own > peaks ? own : peaks, nans |= own != own;
  }
  const float peak = largest(nans ? all(INFINITY) : peaks);
  if (std::isinf(peak)) return NO_TOKEN;
  if (!settings.temperature) return std::find(logits, logits + size, peak) - logits;

  thread_local std::vector<float> all_weights;
  thread_local std::vector<int32_t> all_tokens;
  all_weights.resize(size), all_tokens.resize(size);
  float* weights = all_weights.data();
  int32_t* tokens = all_tokens.data();
  for (int64_t at = 0; at < size; at += LANES)
    write(weights + at, exponential((load(logits + at, size - at) - peak) / settings.temperature), size - at);
  float floor = settings.top_k ? floor_for<true>(weights, size, settings.top_k) : 0x1p-126f;
  const float total = amount<false>(weights, size, floor), lowest = std::exp(settings.log_min_p);
  // All the weights below this add up to less than what top_p drops, and most of a vocabulary is below it.
  floor = std::max(floor, std::min(1.f, (1 - settings.top_p) * total / size));
  int64_t count = 0;
  for (int64_t at = 0; at < size; at++) {
    const float weight = weights[at];
    weights[count] = weight, tokens[count] = at, count += weight >= floor;
  }
  if (settings.top_p < 1) floor = std::max(floor, floor_for<false>(weights, count, settings.top_p * total));
  floor = std::max(floor, lowest);

  double left = settings.draw * double(amount<false>(weights, count, floor));
  int64_t token = NO_TOKEN;
  for (int64_t at = 0; at < count && left >= 0; at++)
    if (weights[at] >= floor) token = tokens[at], left -= weights[at];
  return token;
}
