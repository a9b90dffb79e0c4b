"""Embeds one text with a fused encoder. For a query, the libraries' Python takes as long as the model."""

from collections.abc import Callable
from typing import Any

import torch
from sentence_transformers.sentence_transformer.modules import Dense, Pooling
from torch import Tensor

from modelyard_serving.models.fused_encoder import FusedLayers
from modelyard_serving.models.sentences.text_input import TextInput, TransformerInput

# With capitals, accents, spaces at the ends and a special token, which a library may treat in its own way.
SAMPLE = "  Héllo, WORLD [SEP] </s>  again\n"

# Takes a prompt and a text, and gives a batch of one vector.
EmbedText = Callable[[str, str], Tensor]


def lone_text(model: Any, text_input: TextInput, by_library: EmbedText) -> EmbedText | None:
    """None unless the model is an encoder with a pooling, and gives the library's vector this way."""
    first, *later = model
    is_plain = all(type(one) is Dense or (type(one) is Pooling and one.include_prompt) for one in later)
    if not (is_plain and isinstance(text_input, TransformerInput) and not text_input.uses_template):
        return None
    encoder = getattr(first, "model", first)
    layers = next((one for one in encoder.modules() if isinstance(one, FusedLayers)), None)
    # A larger model around the encoder computes more, and Electra may project its embeddings.
    if layers is None or not hasattr(encoder, "embeddings") or hasattr(encoder, "embeddings_project"):
        return None

    def embed(prompt: str, text: str) -> Tensor:
        ids = torch.tensor([text_input.counter.ids(prompt + text)])
        features = {
            "token_embeddings": layers(encoder.embeddings(ids)),
            "attention_mask": torch.ones_like(ids),
        }
        for module in later:
            features = module(features)
        vectors: Tensor = features["sentence_embedding"]
        return vectors

    agrees = all(
        torch.allclose(embed(one, SAMPLE), by_library(one, SAMPLE), atol=1e-5) for one in ("", "Query: ")
    )
    return embed if agrees else None
