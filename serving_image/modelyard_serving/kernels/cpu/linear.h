// Rows of float32 times a packed matrix. Weights stay small in memory, and are widened in registers.
#pragma once
#include "vector.h"

// The packed order is: outputs / TILE, the words of one output, TILE. 64 is also oneDNN's tile for bfloat16.
constexpr int TILE = LANES == 16 ? 64 : 16, TILE_VECTORS = TILE / LANES;
// The inputs of a tile that are widened at once, so that they stay in the core's own caches.
constexpr int PANEL_INPUTS = 16384 / TILE;
// Widening takes registers too.
constexpr int DIRECT_ROWS = MOST_ROWS - 1;
constexpr int LINE_WORDS = 16, PREFETCH_WORDS = 768;

struct Matrix {
  const uint32_t* words;
  // One for each output, or null.
  const float *scales, *bias;
  // One for each input, or null.
  const float* input_scales;
  int64_t outputs, inputs, format;
};

// A format has WORDS words for each run of INPUTS inputs.
struct Float32 {
  static constexpr int INPUTS = 1, WORDS = 1;
  INLINE Floats weights(const uint32_t* run, int) { return read<Floats>(run); }
};
struct BFloat16 {
  static constexpr int INPUTS = 2, WORDS = 1;
  INLINE Floats weights(const uint32_t* run, int input) {
    return Floats(input ? read<Words>(run) & 0xffff0000 : read<Words>(run) << 16);
  }
};
template <int BITS> INLINE Floats code(const uint32_t* words, int at) {
  return __builtin_convertvector(Integers(read<Words>(words) << (32 - BITS * (at + 1))) >> (32 - BITS), Floats);
}
struct Int8 {
  static constexpr int INPUTS = 4, WORDS = 1;
  INLINE Floats weights(const uint32_t* run, int input) { return code<8>(run, input); }
};
// The first word has the run's scale and middle.
struct Int4 {
  static constexpr int INPUTS = 32, WORDS = 5;
  INLINE Floats weights(const uint32_t* run, int input) {
    const Floats codes = code<4>(run + (1 + input / 8) * TILE, input % 8);
    return codes * BFloat16::weights(run, 0) + BFloat16::weights(run, 1);
  }
};

// Some rows of the input and of the result, for one tile.
struct Block {
  const Matrix& matrix;
  const float* values;
  float* results;
  int64_t first_output;
  bool adds, has_bias;
};

static void finish(const Block& block, int rows, const Floats* sums) {
  const Matrix& matrix = block.matrix;
  for (int v = 0; v < TILE_VECTORS; v++) {
    const int64_t at = block.first_output + v * LANES, left = matrix.outputs - at;
    if (left <= 0) return;
    const Floats scales = matrix.scales ? load(matrix.scales + at, left) : all(1);
    const Floats bias = matrix.bias && block.has_bias ? load(matrix.bias + at, left) : Floats{};
    for (int r = 0; r < rows; r++) {
      float* results = block.results + r * matrix.outputs + at;
      const Floats own = sums[r * TILE_VECTORS + v] * scales + bias;
      write(results, block.adds ? load(results, left) + own : own, left);
    }
  }
}

// Meanwhile it prefetches from `ahead`, `pace` bytes further on for each row of words that it reads.
template <class Format, int ROWS>
static __attribute__((noinline)) void multiply(const Block& block, const uint32_t* words, int64_t inputs,
                                               const char* ahead, int64_t pace) {
  // With few rows, each sum would wait for its own last addition.
  constexpr int CHAINS = std::min(Format::INPUTS, ROWS * TILE_VECTORS < 6 ? 2 : 1);
  const int64_t stride = block.matrix.inputs;
  Floats sums[CHAINS][ROWS][TILE_VECTORS] = {};
  for (const float *values = block.values, *end = values + inputs; values < end; values += Format::INPUTS) {
    UNROLLED for (int line = 0; line < Format::WORDS * TILE / LINE_WORDS; line++)
      __builtin_prefetch(ahead + line * 4 * LINE_WORDS, 0, 2);
    UNROLLED for (int input = 0; input < Format::INPUTS; input++) {
      Floats weights[TILE_VECTORS];
      UNROLLED for (int v = 0; v < TILE_VECTORS; v++) weights[v] = Format::weights(words + v * LANES, input);
      UNROLLED for (int r = 0; r < ROWS; r++)
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
          sums[input % CHAINS][r][v] += values[r * stride + input] * weights[v];
    }
    words += Format::WORDS * TILE, ahead += Format::WORDS * pace;
  }
  Floats totals[ROWS * TILE_VECTORS];
  UNROLLED for (int r = 0; r < ROWS; r++)
    UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
      totals[r * TILE_VECTORS + v] = CHAINS > 1 ? sums[0][r][v] + sums[CHAINS - 1][r][v] : sums[0][r][v];
  finish(block, ROWS, totals);
}

template <class Format, bool SCALES>
static void widen_panel(const uint32_t* words, int64_t inputs, const float* scales, float* __restrict panel) {
  for (int64_t at = 0; at < inputs; at += Format::INPUTS, words += Format::WORDS * TILE)
    UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
      UNROLLED for (int input = 0; input < Format::INPUTS; input++)
        write(panel + (at + input) * TILE + v * LANES,
              Format::weights(words + v * LANES, input) * (SCALES ? scales[at + input] : 1));
}

// For more rows than the registers hold: widens each weight once, and fetches the next panel meanwhile.
template <class Format> static void multiply_by_panels(const Block& tile, const uint32_t* words, int64_t rows) {
  alignas(64) float panel[PANEL_INPUTS * TILE];
  const Matrix& matrix = tile.matrix;
  const int64_t blocks = (rows + MOST_ROWS - 1) / MOST_ROWS;
  const int64_t pace = (4 * TILE * Format::WORDS / Format::INPUTS + blocks - 1) / blocks;
  for (int64_t first = 0; first < matrix.inputs; first += PANEL_INPUTS) {
    const int64_t inputs = std::min<int64_t>(PANEL_INPUTS, matrix.inputs - first);
    if (matrix.input_scales)
      widen_panel<Format, true>(words, inputs, matrix.input_scales + first, panel);
    else
      widen_panel<Format, false>(words, inputs, nullptr, panel);
    words += inputs / Format::INPUTS * Format::WORDS * TILE;
    for (int64_t at = 0; at < blocks; at++) {
      const int64_t row = rows * at / blocks;
      const Block block{matrix, tile.values + row * matrix.inputs + first, tile.results + row * matrix.outputs,
                        tile.first_output, tile.adds || first, !first};
      const char* ahead = reinterpret_cast<const char*>(words) + at * inputs * pace;
      with_rows(rows * (at + 1) / blocks - row, [&](auto count) {
        multiply<Float32, count>(block, reinterpret_cast<const uint32_t*>(panel), inputs, ahead, pace);
      });
    }
  }
}

template <class Format>
static void linear_as(const Matrix& matrix, const float* values, int64_t rows, float* results, bool adds) {
  thread_local std::vector<float> scaled;
  if (matrix.input_scales && rows <= DIRECT_ROWS) {
    scaled.resize(rows * matrix.inputs);
    for (int64_t row = 0; row < rows; row++)
      std::transform(matrix.input_scales, matrix.input_scales + matrix.inputs, values + row * matrix.inputs,
                     scaled.data() + row * matrix.inputs, [](float scale, float value) { return scale * value; });
    values = scaled.data();
  }
#pragma omp for schedule(static)
  for (int64_t first = 0; first < matrix.outputs; first += TILE) {
    const uint32_t* words = matrix.words + first * (matrix.inputs / Format::INPUTS * Format::WORDS);
    const Block tile{matrix, values, results, first, adds, true};
    const char* ahead = reinterpret_cast<const char*>(words + PREFETCH_WORDS);
    if (rows > DIRECT_ROWS)
      multiply_by_panels<Format>(tile, words, rows);
    else
      with_rows<DIRECT_ROWS>(rows, [&](auto count) { multiply<Format, count>(tile, words, matrix.inputs, ahead, 4 * TILE); });
  }
}

// Every thread of a parallel region calls it. `adds` adds to what `results` holds.
static void linear(const Matrix& matrix, const float* values, int64_t rows, float* results, bool adds) {
  constexpr decltype(&linear) FORMATS[] = {linear_as<Float32>, linear_as<BFloat16>, linear_as<Int8>, linear_as<Int4>};
  FORMATS[matrix.format](matrix, values, rows, results, adds);
}
