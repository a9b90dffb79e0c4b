// A decoder's layers, all in one call, so that a step's time goes to reading weights and not to Python.
#pragma once
#include "delta_rule.h"
#include "linear.h"
#include "paged_attention.h"

// `models/decoder/model.py` says what the fields mean. Those that a model lacks are null or 0.
struct DecoderLayer {
  const Matrix *qkv, *output, *gate_up, *down, *input_gate, *input_projection;
  const PagedLayer* cache;
  const DeltaLayer* delta;
  const float *attention_norm, *mlp_norm, *query_norm, *key_norm, *attention_output_norm, *mlp_output_norm, *input_norm;
  int64_t uses_window_tables, rope, has_output_gate, normalizes_values, has_keys, has_values;
  float scale;
};

struct DecoderLayers {
  const DecoderLayer* layers;
  int64_t count, uses_gelu;
  float epsilon;
};

// For each token, the angles of the first `size` dimensions of a head.
struct Angles {
  const float *cosines, *sines;
  int64_t size;
};

struct DecoderStep {
  const Step *step, *in_window;
  const Angles* angles;
  Segments segments;
  // `hidden` changes in place. `layer_inputs` is in the order: layer, token. The other three are scratch.
  const float* layer_inputs;
  float *hidden, *inputs, *outputs, *heads;
};

static void rope(float* head, const Angles& angles, int64_t row) {
  const float *cosines = angles.cosines + row * angles.size, *sines = angles.sines + row * angles.size;
  for (int64_t at = 0, half = angles.size / 2; at < half; at++) {
    const float first = head[at], second = head[half + at];
    head[at] = first * cosines[at] - second * sines[at];
    head[half + at] = second * cosines[half + at] + first * sines[half + at];
  }
}

// From the merged matmul's `outputs` to the `inputs` of the next one.
static void self_attention(const DecoderLayer& layer, const DecoderStep& own, float epsilon) {
  const Step& step = layer.uses_window_tables ? *own.in_window : *own.step;
  const int64_t kv_heads = layer.cache->kv_heads, query_heads = kv_heads * layer.cache->repeats, size = layer.cache->key_size;
  const int64_t heads = query_heads + 2 * kv_heads * layer.has_keys, query_width = size << layer.has_output_gate;
#pragma omp for collapse(2) schedule(static)
  for (int64_t row = 0; row < step.tokens; row++)
    for (int64_t number = 0; number < heads; number++) {
      const bool is_query = number < query_heads, is_value = number >= query_heads + kv_heads;
      const int64_t other = number - query_heads - (is_value && !layer.has_values ? kv_heads : 0);
      const float* from = own.outputs + row * layer.qkv->outputs;
      from += is_query ? number * query_width : query_heads * query_width + other * size;
      float* head = own.heads + (row * heads + number) * size;
      const float* gains = is_value ? nullptr : is_query ? layer.query_norm : layer.key_norm;
      if (gains || (is_value && layer.normalizes_values))
        rms_norm(from, gains, size, epsilon, head);
      else
        std::copy_n(from, size, head);
      if (!is_value) rope(head, own.angles[layer.rope], row);
    }
  const float *keys = layer.has_keys ? own.heads + query_heads * size : nullptr, *values = keys ? keys + kv_heads * size : keys;
  attend(*layer.cache, step, {own.heads, heads * size}, {keys, heads * size}, {values, heads * size}, own.inputs);
  if (!layer.has_output_gate) return;
#pragma omp for collapse(2) schedule(static)
  for (int64_t row = 0; row < step.tokens; row++)
    for (int64_t number = 0; number < query_heads; number++) {
      const float* gates = own.outputs + row * layer.qkv->outputs + number * query_width + size;
      float* head = own.inputs + (row * query_heads + number) * size;
      for (int64_t at = 0; at < size; at += LANES)
        write(head + at, load(head + at, size - at) * sigmoid(load(gates + at, size - at)), size - at);
    }
}

static void run_layer(const DecoderLayers& decoder, int64_t number, const DecoderStep& own) {
  const DecoderLayer& layer = decoder.layers[number];
  const int64_t rows = own.step->tokens, size = layer.qkv->inputs, inner = layer.down->inputs;
  auto for_rows = [&](auto work) {
#pragma omp for schedule(static)
    for (int64_t row = 0; row < rows; row++) work(row);
  };
  auto normalize = [&](const float* gains) {
    for_rows([&](int64_t row) { rms_norm(own.hidden + row * size, gains, size, decoder.epsilon, own.inputs + row * size); });
  };
  auto add_to_hidden = [&](const Matrix& matrix, const float* gains) {
    if (!gains) return linear(matrix, own.inputs, rows, own.hidden, true);
    linear(matrix, own.inputs, rows, own.outputs, false);
    for_rows([&](int64_t row) {
      float *added = own.outputs + row * size, *hidden = own.hidden + row * size;
      rms_norm(added, gains, size, decoder.epsilon, added);
      for (int64_t at = 0; at < size; at += LANES) write(hidden + at, load(hidden + at, size - at) + load(added + at, size - at), size - at);
    });
  };
  const auto activate = decoder.uses_gelu ? geglu : swiglu;

  normalize(layer.attention_norm);
  linear(*layer.qkv, own.inputs, rows, own.outputs, false);
  if (layer.delta)
    delta_rule(*layer.delta, own.segments, rows, own.outputs, own.inputs);
  else
    self_attention(layer, own, decoder.epsilon);
  add_to_hidden(*layer.output, layer.attention_output_norm);

  normalize(layer.mlp_norm);
  linear(*layer.gate_up, own.inputs, rows, own.outputs, false);
  for_rows([&](int64_t row) {
    activate(own.outputs + 2 * row * inner, own.outputs + (2 * row + 1) * inner, inner, own.inputs + row * inner);
  });
  add_to_hidden(*layer.down, layer.mlp_output_norm);

  if (layer.input_gate) {
    const int64_t width = layer.input_gate->outputs;
    linear(*layer.input_gate, own.hidden, rows, own.outputs, false);
    for_rows([&](int64_t row) {
      activate(own.outputs + row * width, own.layer_inputs + (number * rows + row) * width, width, own.inputs + row * width);
    });
    add_to_hidden(*layer.input_projection, layer.input_norm);
  }
  if (layer.scale != 1)
    for_rows([&](int64_t row) {
      for (int64_t at = 0; at < size; at++) own.hidden[row * size + at] *= layer.scale;
    });
}
