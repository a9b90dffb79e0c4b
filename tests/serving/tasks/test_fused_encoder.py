"""The encoder kernel gives transformers' states, and a lone text the library's vector."""

import copy

import numpy as np
import pytest
import torch
import transformers as hf
from sentence_transformers import SentenceTransformer

from modelyard_serving.models.fused_encoder import FusedLayers, fuse_encoders
from tests.support import tiny_tasks
from tests.support.server import in_process

# Sizes that fill no vector or tile.
SIZES = {"vocab_size": 50, "num_hidden_layers": 2, "num_attention_heads": 3, "initializer_range": 0.2}
BERT = SIZES | {"hidden_size": 42, "intermediate_size": 75}


def model_of(family, **settings):
    torch.manual_seed(0)
    model = hf.AutoModel.from_config(hf.AutoConfig.for_model(family, **settings)).eval()
    for weight in model.parameters():
        weight.data += 0.1 * torch.randn_like(weight)
    return model


def fused(model):
    fuse_encoders(other := copy.deepcopy(model))
    return other if any(isinstance(one, FusedLayers) for one in other.modules()) else None


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "camembert", "electra", "distilbert"])
@torch.no_grad()
def test_a_batch_with_padding_on_either_side_has_the_states_of_transformers(family):
    model = model_of(family, **SIZES | {"dim": 42, "hidden_dim": 75} if family == "distilbert" else BERT)
    ids, mask = torch.randint(3, 50, (4, 301)), torch.ones(4, 301, dtype=torch.long)
    mask[1, 1:] = mask[2, 70:] = mask[3, :290] = 0
    for given in (mask, torch.ones_like(mask)):
        actual, expected = (one(ids, given).last_hidden_state[given.bool()] for one in (fused(model), model))
        torch.testing.assert_close(actual, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("settings", [{"hidden_act": "relu"}, {"is_decoder": True}])
def test_an_encoder_that_computes_something_else_keeps_its_layers(settings):
    assert fused(model_of("bert", **BERT | settings)) is None


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_a_lone_text_has_the_vector_of_the_library(tmp_path, pooling):
    folder = tiny_tasks.save_embedder(tmp_path, pooling, prompts={"query": "query: "})
    library = SentenceTransformer(str(folder))
    with in_process(folder) as server:
        for text in ["a", " Where do CATS sleep? ", "é [SEP] \n猫"]:
            for fields in ({}, {"prompt_name": "query"}):
                [answer] = server.post("/v1/embeddings", input=text, **fields)["data"]
                expected = library.encode(text, normalize_embeddings=True, **fields)
                np.testing.assert_allclose(answer["embedding"], expected, atol=1e-4, rtol=0)
