// Rows of float32 times a packed matrix. Weights stay small in memory, and are widened in registers.
#pragma once
#include <omp.h>

#include "pairs.h"

// The packed order is: outputs / TILE, the words of one output, TILE. 64 is also oneDNN's tile for bfloat16.
constexpr int TILE = LANES == 16 ? 64 : 16, TILE_VECTORS = TILE / LANES;
// So many words of each output are widened at once, so that they stay in the core's own caches.
constexpr int PANEL_WORDS = 16384 / TILE;
// Widening takes registers too.
constexpr int DIRECT_ROWS = MOST_ROWS - 1;
// With fewer, reading a tile twice costs more than it saves.
constexpr int SHARED_TILE_ROWS = 32;
constexpr int LINE_WORDS = 16, PREFETCH_WORDS = 768;

struct Matrix {
  const uint32_t* words;
  // One for each output, or null.
  const float *scales, *bias;
  // One for each input, or null.
  const float* input_scales;
  int64_t outputs, inputs, format;
  // Whether inputs may be rounded to bfloat16.
  int64_t narrows;
};

// A format has WORDS words for each run of INPUTS inputs.
struct Float32 {
  static constexpr int INPUTS = 1, WORDS = 1;
  INLINE Floats weights(const uint32_t* run, int) { return read<Floats>(run); }
};
// Here an input is a pair too.
struct Pairs : Float32 {};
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
  int64_t first_output, row_stride;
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
template <class Format, int ROWS, bool FILLS_PANEL = false>
static __attribute__((noinline)) void multiply(const Block& block, const uint32_t* words, int64_t inputs,
                                               const char* ahead, int64_t pace, float* __restrict panel = nullptr) {
  // With few rows, each sum would wait for its own last addition.
  constexpr int CHAINS = std::min(Format::INPUTS, ROWS * TILE_VECTORS < 6 ? 2 : 1);
  const int64_t stride = block.row_stride;
  Floats sums[CHAINS][ROWS][TILE_VECTORS] = {};
  for (const float *values = block.values, *end = values + inputs; values < end; values += Format::INPUTS) {
    __builtin_prefetch(ahead, 0, 2);
    if (Format::WORDS * pace > 4 * LINE_WORDS)
      UNROLLED for (int line = 1; line < Format::WORDS * TILE / LINE_WORDS; line++)
        __builtin_prefetch(ahead + line * 4 * LINE_WORDS, 0, 2);
    UNROLLED for (int input = 0; input < Format::INPUTS; input++) {
      Floats weights[TILE_VECTORS];
      UNROLLED for (int v = 0; v < TILE_VECTORS; v++) weights[v] = Format::weights(words + v * LANES, input);
      if constexpr (FILLS_PANEL)
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) write(panel, weights[v]), panel += LANES;
      UNROLLED for (int r = 0; r < ROWS; r++)
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) {
          Floats& own = sums[input % CHAINS][r][v];
          const float* value = values + r * stride + input;
          own = std::is_same_v<Format, Pairs> ? add_pair_products(own, value, weights[v]) : own + *value * weights[v];
        }
    }
    words += Format::WORDS * TILE, ahead += Format::WORDS * pace;
  }
  Floats totals[ROWS * TILE_VECTORS];
  UNROLLED for (int r = 0; r < ROWS; r++)
    UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
      totals[r * TILE_VECTORS + v] = CHAINS > 1 ? sums[0][r][v] + sums[CHAINS - 1][r][v] : sums[0][r][v];
  finish(block, ROWS, totals);
}

// STEP inputs share a word of the panel.
template <class Format, int STEP> static void widen_panel(const uint32_t* words, int64_t inputs, float* __restrict panel) {
  for (int64_t at = 0; at < inputs; at += Format::INPUTS, words += Format::WORDS * TILE)
    UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
      UNROLLED for (int input = 0; input < Format::INPUTS; input += STEP) {
        const Floats first = Format::weights(words + v * LANES, input);
        write(panel + (at + input) / STEP * TILE + v * LANES,
              STEP == 1 ? first : pair(first, Format::weights(words + v * LANES, input + 1)));
      }
}

// For more rows than the registers hold: widens each weight once, and fetches the next panel meanwhile.
template <class Format, class Panel>
static void multiply_by_panels(const Block& tile, const uint32_t* words, int64_t rows) {
  constexpr int STEP = std::is_same_v<Panel, Pairs> ? 2 : 1;
  constexpr bool IS_READY = STEP == Format::INPUTS;
  // The first block of rows fills the panel as it multiplies, which hides the time of the stores.
  // For int4, only AVX-512 has the registers.
  constexpr bool FIRST_WIDENS = STEP == 1 && !IS_READY && (LANES == 16 || !std::is_same_v<Format, Int4>);
  // Pairs are read where they lie, which leaves the caches room for more of them.
  constexpr int DEPTH = std::is_same_v<Format, BFloat16> && IS_READY ? 2 * PANEL_WORDS : PANEL_WORDS;
  alignas(64) float panel[PANEL_WORDS * TILE];
  const Matrix& matrix = tile.matrix;
  const int64_t blocks = (rows + FIRST_WIDENS + MOST_ROWS - 1) / MOST_ROWS;
  const int64_t pace = (4 * TILE * Format::WORDS * STEP / Format::INPUTS + blocks - 1) / blocks;
  // The panels are of about one depth, since a short one has too little time to fetch a long one.
  const int64_t runs = (tile.row_stride + DEPTH - 1) / DEPTH * Int4::INPUTS;
  const int64_t depth = (tile.row_stride + runs - 1) / runs * Int4::INPUTS;
  for (int64_t first = 0; first < tile.row_stride; first += depth) {
    const int64_t count = std::min(depth, tile.row_stride - first);
    const uint32_t *weights = IS_READY ? words : reinterpret_cast<const uint32_t*>(panel),
                   *next = words + count * STEP / Format::INPUTS * Format::WORDS * TILE;
    if constexpr (!IS_READY && !FIRST_WIDENS) widen_panel<Format, STEP>(words, count * STEP, panel);
    for (int64_t at = 0; at < blocks; at++) {
      const int64_t row = rows * at / blocks, height = rows * (at + 1) / blocks - row;
      const Block block{matrix, tile.values + row * tile.row_stride + first, tile.results + row * matrix.outputs,
                        tile.first_output, tile.row_stride, tile.adds || first, !first};
      const char* ahead = reinterpret_cast<const char*>(next) + at * count * pace;
      if (FIRST_WIDENS && !at)
        with_rows<DIRECT_ROWS>(height, [&](auto own_rows) {
          multiply<Format, own_rows, true>(block, words, count, ahead, pace * Format::INPUTS / Format::WORDS, panel);
        });
      else
        with_rows(height, [&](auto own_rows) { multiply<Panel, own_rows>(block, weights, count, ahead, pace); });
    }
    words = next;
  }
}

// Each thread prepares a few rows for itself, which saves a barrier. More rows are shared.
static const float* prepare_rows(const Matrix& matrix, const float* values, int64_t rows, bool in_pairs) {
  const int64_t inputs = matrix.inputs, stride = in_pairs ? inputs / 2 : inputs;
  thread_local std::vector<float> own;
  float* prepared;
  auto reserve = [&] { own.resize(std::max<size_t>(own.size(), rows * stride)), prepared = own.data(); };
  auto prepare = [&](int64_t row) {
    if (in_pairs) return narrow_row(values + row * inputs, matrix.input_scales, inputs, prepared + row * stride);
    for (int64_t at = 0; at < inputs; at++) prepared[row * stride + at] = values[row * inputs + at] * matrix.input_scales[at];
  };
  if (rows <= DIRECT_ROWS) {
    reserve();
    for (int64_t row = 0; row < rows; row++) prepare(row);
    return prepared;
  }
#pragma omp single copyprivate(prepared)
  reserve();
#pragma omp for schedule(static)
  for (int64_t row = 0; row < rows; row++) prepare(row);
  return prepared;
}

template <class Format>
static void linear_as(const Matrix& matrix, const float* values, int64_t rows, float* results, bool adds) {
  constexpr bool CAN_PAIR = HAS_PAIRS && Format::INPUTS > 1;
  const bool in_pairs = CAN_PAIR && matrix.narrows && (std::is_same_v<Format, BFloat16> || rows > DIRECT_ROWS);
  const int64_t inputs = matrix.inputs, row_stride = in_pairs ? inputs / 2 : inputs;
  if (in_pairs || matrix.input_scales) values = prepare_rows(matrix, values, rows, in_pairs);
  // The work is each tile's rows in turn. With many rows, two threads share a tile so that neither waits.
  const int64_t tiles = (matrix.outputs + TILE - 1) / TILE, unit = rows >= SHARED_TILE_ROWS ? 1 : rows;
  auto start_of = [&](int64_t thread) { return tiles * rows / unit * thread / omp_get_num_threads() * unit; };
  for (int64_t at = start_of(omp_get_thread_num()), end = start_of(omp_get_thread_num() + 1); at < end;) {
    const int64_t first = at / rows * TILE, row = at % rows, own_rows = std::min(rows - row, end - at);
    at += own_rows;
    const uint32_t* words = matrix.words + first * (inputs / Format::INPUTS * Format::WORDS);
    const Block tile{matrix, values + row * row_stride, results + row * matrix.outputs, first, row_stride, adds, true};
    const char* ahead = reinterpret_cast<const char*>(words + PREFETCH_WORDS);
    if (in_pairs && rows > DIRECT_ROWS)
      multiply_by_panels<Format, std::conditional_t<CAN_PAIR, Pairs, Float32>>(tile, words, own_rows);
    else if (rows > DIRECT_ROWS)
      multiply_by_panels<Format, Float32>(tile, words, own_rows);
    else
      with_rows<DIRECT_ROWS>(rows, [&](auto count) {
        (in_pairs ? multiply<Pairs, count> : multiply<Format, count>)(tile, words, row_stride, ahead, 4 * TILE, nullptr);
      });
  }
#pragma omp barrier
}

// Every thread of a parallel region calls it. `adds` adds to what `results` holds.
static void linear(const Matrix& matrix, const float* values, int64_t rows, float* results, bool adds) {
  constexpr decltype(&linear) FORMATS[] = {linear_as<Float32>, linear_as<BFloat16>, linear_as<Int8>, linear_as<Int4>};
  FORMATS[matrix.format](matrix, values, rows, results, adds);
}
