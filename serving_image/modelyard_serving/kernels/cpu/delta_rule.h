// Qwen3.5's linear attention: a short convolution, the gated delta rule, and a gated norm.
#pragma once
#include "norms.h"

struct DeltaLayer {
  // The convolution's are in the order: tap, channel.
  const float *convolution, *decay_rates, *time_biases, *gains;
  // A slot has the convolution's last inputs, and then a matrix of keys by values for each value head.
  float* states;
  int64_t key_heads, value_heads, key_size, value_size, taps;
  float epsilon;

  int64_t channels() const { return 2 * key_heads * key_size + value_heads * value_size; }
  // A row has queries, keys and values, which are the channels, then the gates, and two numbers for each value head.
  int64_t row_size() const { return channels() + value_heads * (value_size + 2); }
  int64_t history_size() const { return (taps - 1) * channels(); }
  float* slot(int64_t number) const { return states + number * (history_size() + value_heads * key_size * value_size); }
};

// Rows of one sequence, which lead from the state in one slot to that in another. Later ones may read that.
struct Segment {
  int64_t row, rows, source, destination;
};
struct Segments {
  const Segment* first;
  int64_t count;
  const Segment* begin() const { return first; }
  const Segment* end() const { return first + count; }
};

// In place, for `count` channels. It ends with a SiLU.
static void convolve(const DeltaLayer& layer, const Segment& segment, float* rows, int64_t first, int64_t count) {
  const int64_t channels = layer.channels(), kept = layer.taps - 1;
  float* history = layer.slot(segment.destination) + first;
  for (int64_t tap = 0; tap < kept && segment.source != segment.destination; tap++)
    std::copy_n(layer.slot(segment.source) + first + tap * channels, count, history + tap * channels);
  for (int64_t row = segment.row; row < segment.row + segment.rows; row++)
    for (int64_t at = 0; at < count; at += LANES) {
      float* own = rows + row * layer.row_size() + first + at;
      const float* weights = layer.convolution + first + at;
      Floats later = load(own, count - at), total = later * load(weights + kept * channels, count - at);
      for (int64_t tap = kept - 1; tap >= 0; tap--) {
        const Floats earlier = load(history + tap * channels + at, count - at);
        write(history + tap * channels + at, later, count - at);
        total += earlier * load(weights + tap * channels, count - at), later = earlier;
      }
      write(own, total * sigmoid(total), count - at);
    }
}

// One token's update of VECTORS registers of a state's columns. The last register has `last` columns.
template <int VECTORS>
INLINE void update_columns(const float* from, float* to, int64_t stride, const float* query, const float* key,
                           int64_t key_size, const float* value, float decay, float beta, float* results, int64_t last) {
  auto width = [&](int v) { return v == VECTORS - 1 ? last : LANES; };
  Floats deltas[VECTORS] = {}, sums[VECTORS] = {};
  for (int64_t k = 0; k < key_size; k++)
    UNROLLED for (int v = 0; v < VECTORS; v++) deltas[v] += load(from + k * stride + v * LANES, width(v)) * key[k];
  UNROLLED for (int v = 0; v < VECTORS; v++) deltas[v] = (load(value + v * LANES, width(v)) - deltas[v] * decay) * beta;
  for (int64_t k = 0; k < key_size; k++)
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      const Floats own = load(from + k * stride + v * LANES, width(v)) * decay + deltas[v] * key[k];
      write(to + k * stride + v * LANES, own, width(v)), sums[v] += own * query[k];
    }
  UNROLLED for (int v = 0; v < VECTORS; v++) write(results + v * LANES, sums[v], width(v));
}

static void run_head(const DeltaLayer& layer, const Segment& segment, const float* rows, int64_t head, float* results) {
  constexpr int VECTORS = LANES == 16 ? 8 : 4;
  const int64_t keys = layer.key_size, size = layer.value_size, offset = layer.history_size() + head * keys * size;
  const float* from = layer.slot(segment.source) + offset;
  float* to = layer.slot(segment.destination) + offset;
  if (!segment.rows && from != to) std::copy_n(from, keys * size, to);
  for (int64_t row = segment.row; row < segment.row + segment.rows; row++, from = to) {
    const float* own = rows + row * layer.row_size();
    const float *query = own + head / (layer.value_heads / layer.key_heads) * keys, *key = query + layer.key_heads * keys;
    const float *value = own + 2 * layer.key_heads * keys + head * size, *gates = own + layer.channels() + head * size;
    const float* numbers = own + layer.channels() + layer.value_heads * size + head;
    const float beta = 1 / (1 + std::exp(-numbers[0])), time = numbers[layer.value_heads] + layer.time_biases[head];
    const float decay = std::exp(-layer.decay_rates[head] * (time > 20 ? time : std::log1p(std::exp(time))));
    float* result = results + (row * layer.value_heads + head) * size;
    int64_t at = 0;
    for (; at + VECTORS * LANES <= size; at += VECTORS * LANES)
      update_columns<VECTORS>(from + at, to + at, size, query, key, keys, value + at, decay, beta, result + at, LANES);
    for (; at < size; at += LANES)
      update_columns<1>(from + at, to + at, size, query, key, keys, value + at, decay, beta, result + at, size - at);
    rms_norm(result, layer.gains, size, layer.epsilon, result);
    swiglu(gates, result, size, result);
  }
}

// Changes `rows`. Every thread of a parallel region calls it.
static void delta_rule(const DeltaLayer& layer, Segments segments, int64_t tokens, float* rows, float* results) {
  constexpr int64_t CHANNELS = 256;
#pragma omp for schedule(static)
  for (int64_t first = 0; first < layer.channels(); first += CHANNELS)
    for (const Segment& segment : segments) convolve(layer, segment, rows, first, std::min(CHANNELS, layer.channels() - first));
#pragma omp for collapse(2) schedule(static)
  for (int64_t row = 0; row < tokens; row++)
    for (int64_t head = 0; head < 2 * layer.key_heads; head++) {
      float* own = rows + row * layer.row_size() + head * layer.key_size;
      const float scale = head < layer.key_heads ? 1 / std::sqrt(float(layer.key_size)) : 1;
      const float factor = scale / std::sqrt(sum_of_squares(own, layer.key_size) + 1e-6f);
      for (int64_t at = 0; at < layer.key_size; at++) own[at] *= factor;
    }
#pragma omp for schedule(static)
  for (int64_t head = 0; head < layer.value_heads; head++)
    for (const Segment& segment : segments) run_head(layer, segment, rows, head, results);
}
