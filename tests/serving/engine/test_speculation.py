"""N-gram lookup and a draft model save steps, back off, and change no reply."""

from collections import Counter
from itertools import pairwise

import pytest
import torch
from transformers import AutoModelForCausalLM

from modelyard.errors import ModelError
from tests.support import tiny_models
from tests.support.engines import drive, generate, load, sequence

PROMPTS, COUNT = [[7] * 270 + [1], [7] * 270 + [2, 3], [4], list(range(40))], 40
NGRAM, DRAFT = {"method": "ngram"}, {"method": "draft", "modelRef": "small"}


def counts(core):
    told = core.describe()["speculation"]
    return told["drafted_tokens"], told["accepted_tokens"]


@pytest.fixture(scope="module")
def repeating(tmp_path_factory):
    """Its next token depends on the last one alone, and is one of four."""
    model = AutoModelForCausalLM.from_pretrained(
        folder := tiny_models.save("llama", tmp_path_factory.mktemp("m"))
    )
    for layer in model.model.layers:
        layer.self_attn.o_proj.weight.data.zero_()
    head = model.lm_head.weight.data
    head[4:], head[:4] = 0, head[:4] / 2
    model.save_pretrained(folder)
    return folder


def test_ngram_is_on_by_default_only_where_it_costs_nothing(tiny_llama, tmp_path):
    def method(folder, **config):
        return load(folder, **config).describe()["speculation"]["method"]

    mixture, hybrid = (tiny_models.save(family, tmp_path / family) for family in ("mixtral", "lfm2"))
    assert [method(tiny_llama), method(tiny_llama, speculation={"method": "none"})] == ["ngram", "none"]
    assert [method(mixture), method(mixture, speculation=NGRAM)] == ["none", "ngram"]
    assert method(hybrid, speculation=NGRAM) == "none"


def test_a_reply_that_repeats_is_drafted_unless_the_batch_is_full(repeating):
    core = load(repeating)
    assert generate(core, [[1]] * 8, COUNT) == (expected := tiny_models.greedy(repeating, [[1]], COUNT)) * 8
    assert counts(core) == (0, 0)
    assert generate(core, [[1]], COUNT) == expected
    assert counts(core)[1] > COUNT / 2


@pytest.mark.parametrize("speculation", [NGRAM, DRAFT], ids=["ngram", "draft"])
def test_sampling_keeps_its_distribution(repeating, speculation):
    core = load(repeating, speculation=speculation, draft=repeating if speculation is DRAFT else None)
    options = {"temperature": 1, "seed": 0, "logit_bias": dict.fromkeys(range(4), 50)}
    [reply] = drive(core, [sequence([0], 1000, **options)])
    with torch.no_grad():
        shares = tiny_models.reference(repeating)(torch.arange(4)[:, None]).logits[:, 0, :4].softmax(-1)
    pairs, firsts = Counter(pairwise(reply)), Counter(reply[:-1])
    expected = {(one, two): firsts[one] * float(shares[one, two]) for one in range(4) for two in range(4)}
    # Chi-squared with 12 degrees of freedom is under this 999 times in 1,000.
    assert sum((pairs[pair] - count) ** 2 / count for pair, count in expected.items()) < 32.9
    assert 100 < counts(core)[1] < counts(core)[0]


@pytest.mark.parametrize("family", ["llama", "gemma2"])
def test_a_model_that_drafts_for_itself_is_always_right_even_after_preemption(family, tmp_path):
    folder = tiny_models.save(family, tmp_path)
    core = load(folder, speculation=DRAFT, draft=folder, max_total_tokens=320, cache_tokens=320)
    assert generate(core, PROMPTS, COUNT, steps_between=1) == tiny_models.greedy(folder, PROMPTS, COUNT)
    drafted, accepted = counts(core)
    assert drafted == accepted > COUNT


def test_a_bad_draft_model_with_a_smaller_vocabulary_is_soon_hardly_asked(tiny_llama, tmp_path):
    model = AutoModelForCausalLM.from_pretrained(tiny_models.save("qwen2", tmp_path))
    model.resize_token_embeddings(200)
    model.save_pretrained(tmp_path)
    core, prompts = load(tiny_llama, speculation=DRAFT, draft=tmp_path), [[250, 3]]
    assert generate(core, prompts, 100) == tiny_models.greedy(tiny_llama, prompts, 100)
    assert 0 < counts(core)[0] < 50


def test_a_draft_model_that_keeps_a_state_is_refused(tiny_llama, tmp_path):
    with pytest.raises(ModelError, match="cannot draft, since its layers keep a state"):
        load(tiny_llama, speculation=DRAFT, draft=tiny_models.save("lfm2", tmp_path))
