// What Python calls. The threads are those of torch's own OpenMP.
#include "decoder.h"
#include "encoder.h"
#include "sampling.h"

extern "C" int modelyard_tile() { return TILE; }

extern "C" int modelyard_has_pairs() { return HAS_PAIRS; }

extern "C" void modelyard_linear(const Matrix* matrix, const float* values, int64_t rows, float* results) {
#pragma omp parallel
  linear(*matrix, values, rows, results, false);
}

extern "C" void modelyard_attend(const PagedLayer* layer, const Step* step, const float* queries, const float* keys,
                                 const float* values, float* results) {
  const int64_t width = layer->kv_heads * layer->key_size;
#pragma omp parallel
  attend(*layer, *step, {queries, width * layer->repeats}, {keys, width}, {values, layer->kv_heads * layer->value_size},
         results);
}

extern "C" void modelyard_delta_rule(const DeltaLayer* layer, const Segments* segments, int64_t tokens, float* rows,
                                     float* results) {
#pragma omp parallel
  delta_rule(*layer, *segments, tokens, rows, results);
}

extern "C" void modelyard_decode(const DecoderLayers* decoder, const DecoderStep* step) {
#pragma omp parallel
  for (int64_t number = 0; number < decoder->count; number++) run_layer(*decoder, number, *step);
}

extern "C" int modelyard_encoder_rows() { return ENCODER_ROWS; }

extern "C" void modelyard_encode(const EncoderLayers* encoder, const int64_t* starts, int64_t sequences, float* hidden,
                                 float* qkv, float* attended, float* inner) {
#pragma omp parallel
  encode(*encoder, starts, sequences, hidden, qkv, attended, inner);
}

extern "C" void modelyard_choose(const float* logits, int64_t rows, int64_t size, const SamplingSettings* settings,
                                 int64_t* tokens) {
#pragma omp parallel for schedule(dynamic) if (rows > 1)
  for (int64_t row = 0; row < rows; row++) tokens[row] = choose(logits + row * size, size, settings[row]);
}
