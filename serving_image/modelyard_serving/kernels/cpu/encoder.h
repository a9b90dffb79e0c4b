// The layers of BERT's and Whisper's encoders, all in one call, for sequences that lie end to end with no padding.
#pragma once
#include "linear.h"
#include "norms.h"
#include "paged_attention.h"

struct EncoderLayer {
  const Matrix *qkv, *output, *up, *down;
  LayerNorm attention_norm, mlp_norm;
};

struct EncoderLayers {
  const EncoderLayer* layers;
  int64_t count, heads;
  // Whether a norm comes before each half of a layer, as in Whisper, or after it.
  int64_t normalizes_first;
};

// So many rows go through a layer's matmuls together, so that their values stay in the cores' own caches.
constexpr int64_t ENCODER_ROWS = 192;
// A long sequence's queries are shared out in parts of this many.
constexpr int64_t QUERY_ROWS = 768;

// ROWS rows of `left` times VECTORS registers of columns of `right`.
template <int ROWS, int VECTORS>
INLINE void product(const float* left, int64_t left_stride, const float* right, int64_t right_stride, int64_t depth,
                    float* results, int64_t stride) {
  Floats sums[ROWS][VECTORS] = {};
  for (int64_t at = 0; at < depth; at++, right += right_stride) {
    Floats columns[VECTORS];
    UNROLLED for (int v = 0; v < VECTORS; v++) columns[v] = load(right + v * LANES);
    UNROLLED for (int r = 0; r < ROWS; r++)
      UNROLLED for (int v = 0; v < VECTORS; v++) sums[r][v] += left[r * left_stride + at] * columns[v];
  }
  UNROLLED for (int r = 0; r < ROWS; r++)
    UNROLLED for (int v = 0; v < VECTORS; v++) write(results + r * stride + v * LANES, sums[r][v]);
}

// `width` is a whole number of registers, and at most TILE.
template <int ROWS>
static void tile_product(const float* left, int64_t left_stride, const float* right, int64_t right_stride, int64_t depth,
                         int64_t width, float* results, int64_t stride) {
  with_rows<TILE_VECTORS>(width / LANES, [&](auto vectors) {
    product<ROWS, vectors>(left, left_stride, right, right_stride, depth, results, stride);
  });
}

// One head of one sequence, for the queries from `first` to `end`.
static void attend_to_all(const float* queries, int64_t hidden, int64_t size, int64_t tokens, int64_t first, int64_t end,
                          float* results) {
  auto padded = [](int64_t count, int64_t step) { return (count + step - 1) / step * step; };
  const int64_t stride = 3 * hidden, length = padded(tokens, LANES), width = padded(size, LANES);
  thread_local std::vector<float> scratch;
  const int64_t key_values = padded(tokens, TILE) * size, value_values = tokens * width;
  scratch.resize(std::max<size_t>(scratch.size(), LINE_WORDS + key_values + value_values + MOST_ROWS * (length + width)));
  // Keys are in the order: tile, head size, token.
  float* keys = reinterpret_cast<float*>(padded(reinterpret_cast<intptr_t>(scratch.data()), 4 * LINE_WORDS));
  float *values = keys + key_values, *scores = values + value_values, *sums = scores + MOST_ROWS * length;
  const float scale = 1 / std::sqrt(float(size));
  for (int64_t token = 0; token < length; token++) {
    float* key = keys + token / TILE * TILE * size + token % TILE;
    for (int64_t at = 0; at < size; at++) key[at * TILE] = token < tokens ? queries[token * stride + hidden + at] * scale : 0;
    for (int64_t at = 0; at < size && token < tokens; at += LANES)
      write(values + token * width + at, load(queries + token * stride + 2 * hidden + at, size - at));
  }
  for (int64_t row = first; row < end; row += MOST_ROWS)
    with_rows(end - row, [&](auto rows) {
      float totals[MOST_ROWS];
      for (int64_t at = 0; at < length; at += TILE)
        tile_product<rows>(queries + row * stride, stride, keys + at * size, TILE, size, length - at, scores + at, length);
      for (int r = 0; r < rows; r++) totals[r] = softmax(scores + r * length, length, 0, tokens - 1, 0, -INFINITY);
      for (int64_t at = 0; at < width; at += TILE)
        tile_product<rows>(scores, length, values + at, width, tokens, width - at, sums + at, width);
      for (int r = 0; r < rows; r++)
        for (int64_t at = 0; at < size; at += LANES)
          write(results + (row + r) * hidden + at, load(sums + r * width + at) / totals[r], size - at);
    });
}

// `hidden` changes in place. `starts` has each sequence's first row, and the end. The rest is scratch.
static void encode(const EncoderLayers& encoder, const int64_t* starts, int64_t sequences, float* hidden, float* qkv,
                   float* attended, float* inner) {
  const int64_t tokens = starts[sequences], size = encoder.layers->qkv->inputs, head_size = size / encoder.heads;
  const int64_t parts = (tokens + ENCODER_ROWS - 1) / ENCODER_ROWS;
  auto in_parts = [&](auto work) {
    for (int64_t part = 0; part < parts; part++) {
      const int64_t row = tokens * part / parts;
      work(row, tokens * (part + 1) / parts - row);
    }
  };
  auto normalize = [&](const LayerNorm& norm, int64_t first, int64_t rows, float* results) {
#pragma omp for schedule(static)
    for (int64_t row = first; row < first + rows; row++) layer_norm(hidden + row * size, norm, size, results + row * size);
  };
  float* inputs = encoder.normalizes_first ? attended : hidden;
  for (const EncoderLayer* layer = encoder.layers; layer < encoder.layers + encoder.count; layer++) {
    in_parts([&](int64_t row, int64_t rows) {
      if (encoder.normalizes_first) normalize(layer->attention_norm, row, rows, attended);
      linear(*layer->qkv, inputs + row * size, rows, qkv + 3 * row * size, false);
    });
    for (const int64_t* start = starts; start < starts + sequences; start++) {
      const int64_t length = start[1] - *start;
#pragma omp for collapse(2) schedule(dynamic) nowait
      for (int64_t head = 0; head < encoder.heads; head++)
        for (int64_t first = 0; first < length; first += QUERY_ROWS)
          attend_to_all(qkv + 3 * *start * size + head * head_size, size, head_size, length, first,
                        std::min(length, first + QUERY_ROWS), attended + *start * size + head * head_size);
    }
#pragma omp barrier
    in_parts([&](int64_t row, int64_t rows) {
      linear(*layer->output, attended + row * size, rows, hidden + row * size, true);
      normalize(encoder.normalizes_first ? layer->mlp_norm : layer->attention_norm, row, rows, inputs);
      linear(*layer->up, inputs + row * size, rows, inner, false);
#pragma omp for schedule(static)
      for (int64_t own = 0; own < rows; own++) gelu(inner + own * layer->up->outputs, layer->up->outputs);
      linear(*layer->down, inner, rows, hidden + row * size, true);
      if (!encoder.normalizes_first) normalize(layer->mlp_norm, row, rows, hidden);
    });
  }
}
