// Llama's decoder layers, all in one call, so that a step's time goes to reading weights and not to Python.
#pragma once
#include "linear.h"
#include "paged_attention.h"

struct DecoderLayer {
  const Matrix *qkv, *output, *gate_up, *down;
  const PagedLayer* cache;
  // The last two are Qwen3's, and else null.
  const float *attention_norm, *mlp_norm, *query_norm, *key_norm;
  int64_t uses_window_tables;
};

struct Decoder {
  const DecoderLayer* layers;
  int64_t count;
  float epsilon;
};

static void rms_norm(const float* values, const float* gains, int64_t size, float epsilon, float* results) {
  Floats squares = {};
  for (int64_t at = 0; at < size; at += LANES) squares += load(values + at, size - at) * load(values + at, size - at);
  const float factor = 1 / std::sqrt(sum(squares) / size + epsilon);
  for (int64_t at = 0; at < size; at++) results[at] = values[at] * factor * gains[at];
}

static void rope(float* head, const float* cosines, const float* sines, int64_t half) {
  for (int64_t at = 0; at < half; at++) {
    const float first = head[at], second = head[half + at];
    head[at] = first * cosines[at] - second * sines[at];
    head[half + at] = second * cosines[half + at] + first * sines[half + at];
  }
}

static void swiglu(const float* gates, const float* values, int64_t size, float* results) {
  for (int64_t at = 0; at < size; at += LANES) {
    const Floats gate = load(gates + at, size - at);
    write(results + at, gate / (1 + exponential(-gate)) * load(values + at, size - at), size - at);
  }
}

// Changes `hidden` in place. `inputs` and `outputs` are for those of the linear layers.
static void run_layer(const DecoderLayer& layer, const Step& step, float epsilon, const float* cosines,
                      const float* sines, float* hidden, float* inputs, float* outputs) {
  const int64_t rows = step.tokens, size = layer.qkv->inputs, stride = layer.qkv->outputs, inner = layer.down->inputs;
  const int64_t kv_heads = layer.cache->kv_heads, query_heads = kv_heads * layer.cache->repeats;
  const int64_t head_size = layer.cache->key_size;
  auto normalize = [&](const float* gains) {
#pragma omp for schedule(static)
    for (int64_t row = 0; row < rows; row++) rms_norm(hidden + row * size, gains, size, epsilon, inputs + row * size);
  };

  normalize(layer.attention_norm);
  linear(*layer.qkv, inputs, rows, outputs, false);
#pragma omp for collapse(2) schedule(static)
  for (int64_t row = 0; row < rows; row++)
    for (int64_t number = 0; number < query_heads + kv_heads; number++) {
      float* head = outputs + row * stride + number * head_size;
      if (const float* gains = number < query_heads ? layer.query_norm : layer.key_norm)
        rms_norm(head, gains, head_size, epsilon, head);
      rope(head, cosines + row * head_size, sines + row * head_size, head_size / 2);
    }
  const float *keys = outputs + query_heads * head_size, *values = keys + kv_heads * head_size;
  attend(*layer.cache, step, {outputs, stride}, {keys, stride}, {values, stride}, inputs);
  linear(*layer.output, inputs, rows, hidden, true);

  normalize(layer.mlp_norm);
  linear(*layer.gate_up, inputs, rows, outputs, false);
#pragma omp for schedule(static)
  for (int64_t row = 0; row < rows; row++)
    swiglu(outputs + 2 * row * inner, outputs + (2 * row + 1) * inner, inner, inputs + row * inner);
  linear(*layer.down, inputs, rows, hidden, true);
}
