import pytest

from modelyard.quantities import GIB, format_cpu, format_size, parse_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.settings import Config, Requirements
from modelyard_common.sizing import effective_config, estimate
from tests.support.project import FACTS

QWEN = ModelFacts.model_validate(FACTS)


def test_half_a_billion_parameters_in_16_bits():
    needs = estimate(QWEN, Config(), "gpu")
    assert (needs.gpus, round(parse_size(needs.vram) / GIB, 1)) == (1, 3.2)
    assert parse_size(needs.memory) >= 3.0 * GIB


def test_on_a_cpu_memory_holds_the_cache_too():
    short, long = (estimate(QWEN, Config(max_total_tokens=tokens), "cpu") for tokens in (1024, 32768))
    assert (short.gpus, short.vram) == (0, None)
    assert parse_size(long.memory) > parse_size(short.memory) > 4 * QWEN.parameters


def test_values_set_by_hand_win_key_by_key():
    needs = estimate(QWEN, Config(), "gpu", Requirements(memory="1Gi", cpu=4), Requirements(cpu="0.5"))
    assert (needs.memory, needs.cpu, needs.vram) == ("1Gi", "500m", estimate(QWEN, Config(), "gpu").vram)


def test_config_is_layered_and_capped_by_the_context():
    config = effective_config(QWEN, Config(dtype="float16", max_total_tokens=10**6), Config(dtype="auto"))
    assert (config.dtype, config.max_total_tokens) == ("auto", 32768)


@pytest.mark.parametrize(("written", "spelt"), [("1.5Gi", "1536Mi"), ("2048Mi", "2Gi"), ("1G", "954Mi")])
def test_sizes_are_spelt_as_the_api_server_spells_them(written, spelt):
    assert format_size(parse_size(written)) == spelt


def test_so_are_cpu_shares():
    assert [format_cpu(cpu) for cpu in (2, "2000m", "1.5", "0.0001")] == ["2", "2", "1500m", "1m"]


def test_quantizing_and_more_gpus_each_need_less_of_a_gpu():
    facts = QWEN.model_copy(update={"linear_parameters": 357_826_560})

    def vram(config, *requirements):
        return parse_size(estimate(facts, config, "gpu", *requirements).vram)

    assert vram(Config(quantization="int4")) < vram(Config(quantization="int8")) < vram(Config())
    assert vram(Config(engine="vllm"), Requirements(gpus=2)) < vram(Config(engine="vllm"))
