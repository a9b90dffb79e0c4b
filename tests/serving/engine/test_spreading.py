"""A model on several cards."""

import pytest
import torch
from torch._subclasses import FakeTensorMode
from transformers import AutoConfig, AutoModelForCausalLM

from modelyard.launch import ServingSpec
from modelyard.resources.settings import Config
from modelyard_serving.engine.adapters.applying import Adapters
from modelyard_serving.engine.batching import layout
from modelyard_serving.engine.batching.cache import Cache
from modelyard_serving.engine.batching.scheduler import Chunk
from modelyard_serving.engine.batching.stepper import MOST_RUNNING, STEP_TOKENS, BatchingStepper
from modelyard_serving.engine.batching.stock_model import take_over_attention
from modelyard_serving.engine.builtin import load_model
from modelyard_serving.engine.weights import loading
from modelyard_serving.engine.weights.spreading import Spread
from modelyard_serving.shell.server import load_failure
from tests.support import tiny_models
from tests.support.engines import generate, sequence

PROMPTS = [list(range(5, 45)), [7, 8, 9]]
CARDS = [torch.device("cuda", number) for number in range(4)]


def test_each_card_gets_about_its_share_of_the_weights(tiny_llama):
    config = AutoConfig.from_pretrained(tiny_llama, num_hidden_layers=80, vocab_size=4000)
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(config)
    spread, shares = Spread(model, CARDS), dict.fromkeys(CARDS, 0)
    for name, parameter in model.named_parameters():
        shares[spread.device_of(name)] += parameter.numel() / model.num_parameters()
    assert list(shares.values()) == pytest.approx([0.25] * 4, abs=0.015)
    assert spread.device_of("lm_head") == spread.device_of("model.embed_tokens") == CARDS[0]


def test_no_operation_of_a_step_mixes_two_cards(tiny_llama, monkeypatch):
    """Tensors with no values, on devices that need no hardware, fail on a mix as CUDA's do."""
    cards = [torch.device("lazy", number) for number in range(2)]
    for table in (MOST_RUNNING, STEP_TOKENS, layout.TILE_TOKENS, layout.GATHER_TOKENS):
        monkeypatch.setitem(table, "lazy", table["cuda"])
    config = AutoConfig.from_pretrained(tiny_llama, num_hidden_layers=8)
    model = AutoModelForCausalLM.from_config(config, dtype=torch.float16).requires_grad_(False)
    with FakeTensorMode(allow_non_fake_inputs=True):
        Spread(model, cards).move(model)
        cache = Cache(take_over_attention(model, 1024), 8, model.dtype, model.device)
        stepper = BatchingStepper(model, Adapters(model, {}), cache)
        long, short = (sequence(prompt, 1) for prompt in PROMPTS)
        long.blocks, short.blocks = [1, 2, 3], [4]
        logits = stepper.run_eagerly(
            layout.lay_out([Chunk(long, 0, 40), Chunk(short, 2, 3)], model.device)[0]
        )
    assert ({layer.memory.device for layer in cache.layers}, logits.device) == (set(cards), cards[0])


@pytest.mark.parametrize("on_gpus", [False, True])
def test_a_spread_model_answers_as_transformers_does(tiny_llama, monkeypatch, on_gpus):
    if on_gpus and torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    if not on_gpus:
        monkeypatch.setattr(loading, "cards", lambda device, gpus: [device] * gpus)
    config = Config(dtype="float32", max_total_tokens=1024)
    accelerator = "gpu" if on_gpus else "cpu"
    spec = ServingSpec(
        model="m", task="text2text", folder=str(tiny_llama), accelerator=accelerator, gpus=2, config=config
    )
    stepper = load_model(spec).stepper
    assert stepper.model.model.layers[-1]._forward_pre_hooks
    assert generate(stepper, PROMPTS, 8) == tiny_models.greedy(tiny_llama, PROMPTS, 8)


def test_a_full_card_is_told_from_other_failures():
    full = load_failure(torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB."))
    assert (full.reason, "requirements.vram" in str(full), "2.00 GiB" in str(full)) == (
        "GpuOutOfMemory",
        True,
        True,
    )
    other = load_failure(KeyError("rope"))
    assert (other.reason, str(other)) == ("LoadFailed", "KeyError: 'rope'")
