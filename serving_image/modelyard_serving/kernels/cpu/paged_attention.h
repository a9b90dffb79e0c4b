// Attention for prefill and decode, read straight from the paged KV cache.
#pragma once
#include "vector.h"

constexpr int BLOCK_SIZE = 16, BLOCK_VECTORS = BLOCK_SIZE / LANES;

// Keys are in the order: block, head, head size, token. So a score needs no sum across a register.
// Values are in the order: block, head, token, head size.
struct PagedLayer {
  void *keys, *values;
  const float* sinks;
  int64_t is_bfloat16, kv_heads, repeats, key_size, value_size, window;
  float scale, softcap;
};

struct Step {
  const int64_t *slots, *positions, *query_starts, *block_tables;
  // The slots to copy from, and then those to copy to.
  const int64_t* copies;
  int64_t tokens, sequences, table_width, copy_count;
};

// A step's queries, keys or values. The heads of a token are side by side.
struct Heads {
  const float* start;
  int64_t token_stride;
};

template <class Value> struct Cache {
  const PagedLayer& layer;
  int64_t first_row(int64_t head, int64_t slot) const { return (slot / BLOCK_SIZE * layer.kv_heads + head) * BLOCK_SIZE; }
  Value* key(int64_t head, int64_t slot) const {
    return static_cast<Value*>(layer.keys) + first_row(head, slot) * layer.key_size + slot % BLOCK_SIZE;
  }
  Value* value(int64_t head, int64_t slot) const {
    return static_cast<Value*>(layer.values) + (first_row(head, slot) + slot % BLOCK_SIZE) * layer.value_size;
  }
};

template <class Value> static void store(Cache<Value> cache, const Step& step, Heads keys, Heads values) {
  const PagedLayer& layer = cache.layer;
#pragma omp for collapse(2) schedule(static)
  for (int64_t head = 0; head < layer.kv_heads; head++)
    for (int64_t token = 0; token < step.tokens; token++) {
      const float* key = keys.start + token * keys.token_stride + head * layer.key_size;
      const float* value = values.start + token * values.token_stride + head * layer.value_size;
      Value *to_key = cache.key(head, step.slots[token]), *to_value = cache.value(head, step.slots[token]);
      for (int64_t i = 0; i < layer.key_size; i++) narrow(key[i], to_key[i * BLOCK_SIZE]);
      for (int64_t i = 0; i < layer.value_size; i++) narrow(value[i], to_value[i]);
    }
  if (!step.copy_count) return;
#pragma omp for schedule(static)
  for (int64_t head = 0; head < layer.kv_heads; head++)
    for (int64_t at = 0; at < step.copy_count; at++) {
      const int64_t from = step.copies[at], to = step.copies[step.copy_count + at];
      for (int64_t i = 0; i < layer.key_size * BLOCK_SIZE; i += BLOCK_SIZE)
        cache.key(head, to)[i] = cache.key(head, from)[i];
      std::copy_n(cache.value(head, from), layer.value_size, cache.value(head, to));
    }
}

// Adds `left` times 16 columns of `right` to `sums`. Blocks are scattered, so the CPU cannot guess the `next`.
template <int ROWS, class Value>
INLINE void accumulate(const float* left, int64_t left_stride, const Value* right, int64_t right_stride,
                       int64_t count, float* sums, int64_t sums_stride, bool adds, const Value* next) {
  Floats own[ROWS][BLOCK_VECTORS];
  UNROLLED for (int r = 0; r < ROWS; r++)
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++)
      own[r][v] = adds ? load(sums + r * sums_stride + v * LANES) : Floats{};
  for (int64_t at = 0; at < count; at++, right += right_stride) {
    __builtin_prefetch(next + at * BLOCK_SIZE);
    Floats columns[BLOCK_VECTORS];
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) columns[v] = load(right + v * LANES);
    UNROLLED for (int r = 0; r < ROWS; r++)
      UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) own[r][v] += left[r * left_stride + at] * columns[v];
  }
  UNROLLED for (int r = 0; r < ROWS; r++)
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) write(sums + r * sums_stride + v * LANES, own[r][v]);
}

// Turns scores into weights, which are 0 outside `first` to `last`, and returns their sum with the sink's.
static float softmax(float* scores, int64_t length, int64_t first, int64_t last, float softcap, float sink) {
  for (int64_t at = 0; softcap && at < length; at += LANES)
    write(scores + at, softcap - 2 * softcap / (exponential(load(scores + at) * (2 / softcap)) + 1));
  std::fill(scores, scores + first, -INFINITY);
  std::fill(scores + last + 1, scores + length, -INFINITY);
  Floats peaks = all(sink), totals = {};
  for (int64_t at = 0; at < length; at += LANES) peaks = load(scores + at) > peaks ? load(scores + at) : peaks;
  const float peak = largest(peaks);
  for (int64_t at = 0; at < length; at += LANES) {
    const Floats weights = exponential(load(scores + at) - peak);
    write(scores + at, weights), totals += weights;
  }
  return sum(totals) + std::exp(sink - peak);
}

// A row is one query head of one token. These ROWS rows read the same KV head.
template <int ROWS, class Value>
static void attend_rows(Cache<Value> cache, const int64_t* table, const int64_t* positions, int64_t head,
                        int64_t first_row, Heads queries, float* results) {
  const PagedLayer& layer = cache.layer;
  const int64_t key_size = layer.key_size, value_size = layer.value_size;
  auto token = [&](int r) { return (first_row + r) / layer.repeats; };
  auto query_head = [&](int r) { return head * layer.repeats + (first_row + r) % layer.repeats; };
  auto earliest = [&](int r) { return layer.window ? std::max<int64_t>(0, positions[token(r)] - layer.window + 1) : 0; };
  const int64_t start = earliest(0) / BLOCK_SIZE * BLOCK_SIZE, count = positions[token(ROWS - 1)] + 1 - start;
  const int64_t length = (count + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
  auto slot = [&](int64_t at) { return table[(start + std::min(at, count - 1)) / BLOCK_SIZE] * BLOCK_SIZE; };

  thread_local std::vector<float> scratch;
  scratch.resize(std::max<size_t>(scratch.size(), ROWS * (length + key_size + value_size)));
  float *scores = scratch.data(), *scaled = scores + ROWS * length, *sums = scaled + ROWS * key_size, totals[ROWS];
  for (int r = 0; r < ROWS; r++) {
    const float* query = queries.start + token(r) * queries.token_stride + query_head(r) * key_size;
    for (int64_t i = 0; i < key_size; i++) scaled[r * key_size + i] = query[i] * layer.scale;
  }
  for (int64_t at = 0; at < length; at += BLOCK_SIZE) {
    const Value* next = at + BLOCK_SIZE < length ? cache.key(head, slot(at + BLOCK_SIZE)) : cache.value(head, slot(0));
    accumulate<ROWS>(scaled, key_size, cache.key(head, slot(at)), BLOCK_SIZE, key_size, scores + at, length, false, next);
  }
  for (int r = 0; r < ROWS; r++)
    totals[r] = softmax(scores + r * length, length, earliest(r) - start, positions[token(r)] - start, layer.softcap,
                        layer.sinks ? layer.sinks[query_head(r)] : -INFINITY);

  std::fill_n(sums, ROWS * value_size, 0.f);
  for (int64_t at = 0; at < length; at += BLOCK_SIZE) {
    const Value *values = cache.value(head, slot(at)), *next = cache.value(head, slot(at + BLOCK_SIZE));
    const int64_t tokens = std::min<int64_t>(BLOCK_SIZE, count - at);
    int64_t i = 0;
    for (; i + BLOCK_SIZE <= value_size; i += BLOCK_SIZE)
      accumulate<ROWS>(scores + at, length, values + i, value_size, tokens, sums + i, value_size, true, next + i * BLOCK_SIZE);
    for (; i < value_size; i++)
      for (int64_t one = 0; one < tokens * ROWS; one++)
        sums[one % ROWS * value_size + i] +=
            scores[one % ROWS * length + at + one / ROWS] * widen(values[one / ROWS * value_size + i]);
  }
  for (int r = 0; r < ROWS; r++) {
    float* result = results + (token(r) * layer.kv_heads * layer.repeats + query_head(r)) * value_size;
    for (int64_t i = 0; i < value_size; i++) result[i] = sums[r * value_size + i] / totals[r];
  }
}

template <class Value>
static void attend_as(Cache<Value> cache, const Step& step, Heads queries, Heads keys, Heads values, float* results) {
  const PagedLayer& layer = cache.layer;
  if (keys.start) store(cache, step, keys, values);
  for (int64_t sequence = 0; sequence < step.sequences; sequence++) {
    const int64_t* table = step.block_tables + sequence * step.table_width;
    const int64_t first = step.query_starts[sequence] * layer.repeats, end = step.query_starts[sequence + 1] * layer.repeats;
#pragma omp for collapse(2) schedule(dynamic) nowait
    for (int64_t head = 0; head < layer.kv_heads; head++)
      for (int64_t row = first; row < end; row += MOST_ROWS)
        with_rows(end - row, [&](auto rows) { attend_rows<rows>(cache, table, step.positions, head, row, queries, results); });
  }
#pragma omp barrier
}

// Writes the step's keys and values, if it has any, and then attends.
// Every thread of a parallel region calls it.
static void attend(const PagedLayer& layer, const Step& step, Heads queries, Heads keys, Heads values, float* results) {
  if (layer.is_bfloat16)
    attend_as(Cache<uint16_t>{layer}, step, queries, keys, values, results);
  else
    attend_as(Cache<float>{layer}, step, queries, keys, values, results);
}
