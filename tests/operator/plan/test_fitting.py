"""What follows from the model and the nodes: the context, the number of GPUs, and the engine."""

import pytest

from modelyard.quantities import GIB, parse_size
from modelyard_operator.observed.kinds import Kind
from tests.support.project import spec_of
from tests.support.scenario import Scenario, container_of, order_of

# 15 GiB of weights, and 128 KiB of KV cache for a token.
LLAMA_8B = {"parameters": 8_030_261_248, "contextTokens": 131_072, "cacheValuesPerToken": 65_536}
LLAMA_70B = {"parameters": 70_553_706_496, "contextTokens": 131_072, "cacheValuesPerToken": 163_840}
TURING = {"nvidia.com/gpu.compute.major": "7"}


def served(scenario, facts, **spec):
    status = scenario.imported(facts=facts).serving(**spec).says("Serving")
    [pod] = scenario.servers()
    assert spec_of(pod)["config"]["maxTotalTokens"] == status["config"]["maxTotalTokens"]
    return status["config"]["maxTotalTokens"], status["requirements"]


@pytest.mark.parametrize(
    ("gpus", "vram", "facts", "spec", "tokens"),
    [
        (1, 80, {}, {}, 131_072),
        (1, 24, {}, {}, 37_888),
        (1, 80, {}, {"requirements": {"vram": "24Gi"}}, 37_888),
        (1, 80, {}, {"config": {"maxTotalTokens": 4096}}, 4096),
        (1, 80, {}, {"config": {"cacheTokens": 20_000}}, 20_000),
        (1, 80, {"contextTokens": 2048}, {}, 2048),
        (1, 80, {"task": "embedding"}, {}, 4096),
        (1, 80, {"features": {"batchedTokens": 8192}}, {}, 8192),
        (1, 80, {"features": {"whySerial": "it is so"}}, {}, 4096),
        (0, 0, {}, {}, 16_384),
        (0, 0, {}, {"requirements": {"memory": "35Gi"}}, 4096),
        (0, 0, {}, {"requirements": {"memory": "51Gi"}}, 65_536),
    ],
)
def test_the_context_is_what_the_memory_holds(gpus, vram, facts, spec, tokens):
    found, needs = served(Scenario(gpus, vram), LLAMA_8B | facts, **spec)
    assert found == tokens
    assert parse_size(needs.get("vram", "0")) <= vram * GIB


def test_a_longer_context_takes_no_more_of_a_cpu_than_4096_tokens_did():
    assert served(Scenario(), LLAMA_8B)[1] == served(Scenario(), LLAMA_8B, config={"maxTotalTokens": 4096})[1]


@pytest.mark.parametrize(("vram", "count"), [(192, 1), (141, 2), (80, 4), (24, 8)])
def test_a_large_model_gets_as_few_gpus_as_fit_it(vram, count):
    scenario = Scenario(8, vram)
    assert served(scenario, LLAMA_70B)[1]["gpus"] == count
    assert container_of(*scenario.servers())["resources"]["limits"]["nvidia.com/gpu"] == str(count)


def test_nodes_that_come_and_go_start_no_rollout():
    scenario = Scenario(8, 80)
    served(scenario, LLAMA_70B)
    before = scenario.replicas()
    assert scenario.add_node("larger", gpus=1, vram=192).replicas() == before
    for name in ("larger", "node"):
        scenario.delete(Kind.NODE, name)
    assert scenario.replicas() == before


def test_on_gpus_with_no_bfloat16_the_model_is_sized_in_float32():
    scenario = Scenario(4).add_node("node", gpus=4, vram=15, **TURING)
    _, needs = served(scenario, LLAMA_8B)
    assert (needs["gpus"], parse_size(needs["memory"]) > 4 * LLAMA_8B["parameters"]) == (4, True)


def test_sized_in_bfloat16_it_avoids_the_gpus_that_lack_it():
    scenario = Scenario(1, 24).add_node("v100", gpus=1, vram=32, **TURING)
    assert served(scenario, LLAMA_8B)[1]["bfloat16"]
    assert "gpu.compute.major" in str(scenario.servers()[0]["spec"]["affinity"])


AWQ = {"quantization": "awq", "weightBytes": 5 * GIB, **LLAMA_8B}


def test_what_no_engine_of_this_installation_serves_is_not_downloaded():
    scenario = Scenario(1).imported(facts=AWQ)
    scenario.says("UnsupportedModel", "serving.vllmImage.repository", name="model")
    assert scenario.names(Kind.CLAIM) == []
    assert scenario.set_chart(vllm_image="vllm").says("Downloading", name="model")


def test_a_checkpoint_is_sized_as_its_engine_holds_it():
    scenario = Scenario(1, 80, vllm_image="vllm").imported(facts=AWQ)
    scenario.add_deployment(config={"engine": "builtin"}).says(
        "UnsupportedConfig", "Set config.engine to vllm"
    )

    def vram(method, engine):
        scenario = Scenario(1, 80, vllm_image="vllm")
        facts, config = AWQ | {"quantization": method}, {"engine": engine, "maxTotalTokens": 4096}
        return parse_size(served(scenario, facts, config=config)[1]["vram"]) / GIB

    assert [vram("awq", "vllm"), vram("mxfp4", "builtin")] == pytest.approx([8.25, 20.7], abs=0.01)


@pytest.mark.parametrize("own", [{"image": "own"}, {"image": "own", "app": "own:App"}, {"app": "own:App"}])
@pytest.mark.parametrize(("slices", "is_capped"), [("4", True), ("1", False)])
def test_a_users_own_code_keeps_to_its_vram_on_a_shared_gpu(own, slices, is_capped):
    scenario = Scenario(4, allowed_images=["own"]).add_node(
        "node", gpus=4, **{"nvidia.com/gpu.replicas": slices}
    )
    vram = scenario.imported(**own).serving().says("Serving")["requirements"]["vram"]
    cap = order_of(container_of(scenario.servers()[0])).get("vramBytes")
    assert cap == (parse_size(vram) if is_capped else None)
