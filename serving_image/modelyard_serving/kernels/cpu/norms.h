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
