// Norms and activations, each for one row.
#pragma once
#include "vector.h"

static float sum_of_squares(const float* values, int64_t size) {
  Floats squares = {};
  for (int64_t at = 0; at < size; at += LANES) squares += load(values + at, size - at) * load(values + at, size - at);
  return sum(squares);
}

// `gains` may be null.
static void rms_norm(const float* values, const float* gains, int64_t size, float epsilon, float* results) {
  const float factor = 1 / std::sqrt(sum_of_squares(values, size) / size + epsilon);
  for (int64_t at = 0; at < size; at += LANES)
    write(results + at, load(values + at, size - at) * factor * (gains ? load(gains + at, size - at) : all(1)), size - at);
}

static void swiglu(const float* gates, const float* values, int64_t size, float* results) {
  for (int64_t at = 0; at < size; at += LANES) {
    const Floats gate = load(gates + at, size - at);
    write(results + at, gate * sigmoid(gate) * load(values + at, size - at), size - at);
  }
}

// With GELU's approximation by tanh.
static void geglu(const float* gates, const float* values, int64_t size, float* results) {
  for (int64_t at = 0; at < size; at += LANES) {
    const Floats gate = load(gates + at, size - at), inner = 1.5957691f * (gate + 0.044715f * gate * gate * gate);
    write(results + at, gate * sigmoid(inner) * load(values + at, size - at), size - at);
  }
}

struct LayerNorm {
  const float *gains, *biases;
  float epsilon;
};

static void layer_norm(const float* values, const LayerNorm& norm, int64_t size, float* results) {
  Floats totals = {};
  for (int64_t at = 0; at < size; at += LANES) totals += load(values + at, size - at);
  const float mean = sum(totals) / size;
  for (int64_t at = 0; at < size; at += LANES) write(results + at, load(values + at, size - at) - mean, size - at);
  const float factor = 1 / std::sqrt(sum_of_squares(results, size) / size + norm.epsilon);
  for (int64_t at = 0; at < size; at += LANES) {
    const int64_t left = size - at;
    write(results + at, load(results + at, left) * factor * load(norm.gains + at, left) + load(norm.biases + at, left), left);
  }
}

// In place. The error function is by formula 7.1.26 of Abramowitz and Stegun, within 1.5e-7.
static void gelu(float* values, int64_t size) {
  for (int64_t at = 0; at < size; at += LANES) {
    const Floats x = load(values + at, size - at), distance = (x < 0 ? -x : x) * 0.70710678f;
    const Floats t = 1 / (1 + 0.3275911f * distance);
    Floats series = all(1.061405429f);
    UNROLLED for (float factor : {-1.453152027f, 1.421413741f, -0.284496736f, 0.254829592f}) series = series * t + factor;
    const Floats tail = 0.5f * series * t * exponential(-distance * distance);
    write(values + at, x * (x < 0 ? tail : 1 - tail), size - at);
  }
}
