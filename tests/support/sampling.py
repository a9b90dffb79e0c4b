"""What the sampling kernels of both devices are compared with."""

import math

import torch
from transformers import MinPLogitsWarper, TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

# top_k, top_p and min_p.
SETTINGS = [
    (0, 1, 0),
    (50, 0.9, 0),
    (0, 0.9, 0),
    (0, 1, 0.1),
    (7, 0.5, 0.3),
    (1, 1, 0),
    (0, 1e-60, 0),
    (10**6, 1, 0),
]
SIZE, DRAWS = 5003, [0.0, 0.31, 0.77, 0.9995]


def drawn_by_transformers(spread, top_k, top_p, min_p):
    """Returns a row of logits and of settings for each draw, and the token that it falls on."""
    logits = spread * torch.randn(1, SIZE, generator=torch.Generator().manual_seed(0))
    logits[0, ::7] = -torch.inf
    kept = logits.double()
    for step in [
        TemperatureLogitsWarper(0.7),
        TopKLogitsWarper(top_k or SIZE),
        TopPLogitsWarper(top_p),
        MinPLogitsWarper(min_p),
    ]:
        kept = step(None, kept)
    edges = kept[0].softmax(0).cumsum(0)
    settings = [[0.7, top_k, top_p, math.log(min_p) if min_p else -math.inf, one] for one in DRAWS]
    tokens = torch.searchsorted(edges, edges.new_tensor(DRAWS), right=True).tolist()
    return logits.expand(len(DRAWS), -1), torch.tensor(settings), tokens
