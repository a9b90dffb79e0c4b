"""Which engine `auto` picks, and the settings that only vLLM has."""

import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import Scenario, container_of, order_of

ALLOWED = ("--max-num-seqs", "--enable-prefix-caching")


def with_vllm(gpus=1, **settings):
    return Scenario(gpus, vllm_image="vllm", allowed_vllm_args=ALLOWED, allowed_images=("*",), **settings)


def engine_of(scenario):
    return scenario.says("Serving")["config"]["engine"]


@pytest.mark.parametrize(
    ("model", "spec", "engine"),
    [
        ({}, {}, "vllm"),
        ({}, {"accelerator": "cpu"}, "builtin"),
        ({}, {"config": {"engine": "builtin"}}, "builtin"),
        ({"config": {"engine": "builtin"}}, {"config": {"engine": "auto"}}, "vllm"),
        ({}, {"config": {"quantization": "int4"}}, "builtin"),
        ({}, {"requirements": {"memory": "4Gi"}}, "builtin"),
        ({"facts": {"task": "embedding"}}, {}, "builtin"),
        ({"facts": {"whyNotVllm": "it is new"}}, {}, "builtin"),
        ({"image": "own"}, {}, "builtin"),
        ({"facts": {"quantization": "awq"}}, {}, "vllm"),
        ({"facts": {"whyNotVllm": "it is new"}}, {"config": {"vllmArgs": ["--max-num-seqs=8"]}}, "vllm"),
    ],
)
def test_auto_is_vllm_on_a_gpu_where_that_serves_the_model(model, spec, engine):
    scenario = with_vllm().imported(**model).serving(**spec)
    [container] = map(container_of, scenario.servers())
    assert engine_of(scenario) == order_of(container)["config"]["engine"] == engine
    assert (container["image"] == "vllm") == (engine == "vllm")


def test_an_adapter_that_vllm_cannot_load_keeps_its_model_on_the_built_in_engine():
    scenario = with_vllm().imported().imported("law", facts={"task": "adapter", "whyNotVllm": "ranks"})
    status = scenario.serving(adapters=[{"name": "law", "modelRef": "law"}]).says("Checking")
    assert status["config"]["engine"] == "builtin"


def test_a_model_stays_on_the_built_in_engine_when_the_chart_gets_vllm():
    scenario = Scenario(2).serving()
    before = scenario.replicas()
    scenario.set_chart(vllm_image="vllm").says("Serving", "set config.engine to vllm")
    assert scenario.replicas() == before
    assert engine_of(scenario.edit(config={"dtype": "float16"}).start_pods()) == "builtin"
    assert engine_of(scenario.edit(config={"engine": "vllm"}).start_pods()) == "vllm"
    assert engine_of(scenario.edit(config={"engine": None}).start_pods()) == "vllm"


def test_a_model_moves_to_vllm_when_what_ruled_it_out_is_gone():
    scenario = with_vllm(2).serving(config={"quantization": "int8"})
    assert engine_of(scenario.edit(config={"quantization": None}).start_pods()) == "vllm"


@pytest.mark.parametrize(
    ("gpus", "spec", "compile_", "cpu"),
    [
        (0, {}, False, "250m"),
        (1, {"config": {"engine": "builtin"}}, None, "1"),
        (2, {"config": {"engine": "builtin"}, "requirements": {"gpus": 2}}, False, "1"),
        (2, {"requirements": {"gpus": 2}}, None, "3"),
        (1, {"config": {"compile": False}}, False, "2"),
    ],
)
def test_compile_is_left_to_the_server_only_where_it_is_on_by_default(gpus, spec, compile_, cpu):
    status = with_vllm(gpus).serving(**spec).status()
    assert (status["config"].get("compile"), status["requirements"]["cpu"]) == (compile_, cpu)


def test_a_server_is_sent_no_field_that_is_not_set():
    [pod] = with_vllm().imported(image="own").serving().servers()
    spec = order_of(container_of(pod))
    assert not {"nodes", "vramBytes", "draftFolder", "speculation", "vllmArgs"} & {*spec, *spec["config"]}


@pytest.mark.parametrize(
    ("arguments", "refused"),
    [
        (["--max-num-seqs", "8", "--no-enable-prefix-caching", "--max_num_seqs=9"], None),
        (["--max-num-seqs=8", "--trust-remote-code"], "--trust-remote-code"),
        (["--max-num-seqs=8", "--max"], "--max"),
        (["--max-num-seqs=8", "-cc", "{}"], "-cc"),
        (["--max-num-seqs.x=1"], "--max-num-seqs.x"),
        (["--config", "/mnt/model/evil.yaml"], "--config"),
    ],
)
def test_vllm_args_are_those_that_the_chart_lists(arguments, refused):
    scenario = with_vllm().serving(config={"vllmArgs": arguments})
    if refused:
        scenario.says("NotAllowed", f"serving.allowedVllmArgs has no entry for {refused}.")
    else:
        assert scenario.says("Serving")["config"]["vllmArgs"] == arguments


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"engine": "builtin", "vllmArgs": ["--max-num-seqs=8"]}, "config.vllmArgs needs vLLM"),
        ({"quantization": "int4", "vllmArgs": ["--max-num-seqs=8"]}, "does not quantize"),
        ({"speculation": {"method": "draft", "modelRef": "vectors"}}, "must name a text2text model"),
    ],
)
def test_settings_that_no_engine_has_together_are_refused(config, words):
    scenario = with_vllm().imported("vectors", facts={"task": "embedding"})
    scenario.serving(config=config).says("UnsupportedConfig", words)


def test_a_draft_model_is_waited_for_mounted_and_sized():
    scenario = with_vllm(2).serving("plain", config={"maxTotalTokens": 4096})
    scenario.serving(config={"maxTotalTokens": 4096, "speculation": {"method": "draft", "modelRef": "small"}})
    scenario.says("ImportMissing", "small")
    scenario.imported("small").start_pods()
    [spec] = [one for pod in scenario.servers() if "draftFolder" in (one := order_of(container_of(pod)))]
    assert spec["draftFolder"] == "/mnt/adapter-0/model"
    vram = [int(scenario.status(name)["requirements"]["vram"][:-2]) for name in ("plain", "chat")]
    assert vram[1] - vram[0] > 900
    assert scenario.store.find(Kind.IMPORT, "small")["metadata"]["finalizers"]


@pytest.mark.parametrize(("gpus", "kept"), [(0, {"method": "none"}), (1, None)])
def test_no_speculation_is_spelt_out_only_where_it_is_not_the_default(gpus, kept):
    status = with_vllm(gpus).serving(config={"speculation": {"method": "none"}}).status()
    assert status["config"].get("speculation") == kept


def test_each_workload_that_compiles_keeps_a_cache_of_its_own_while_it_exists():
    def caches():
        return {name for name in scenario.names(Kind.CLAIM) if "-cache-" in name}

    scenario = with_vllm(8, compile_cache={"storageClassName": "shared"}).serving().serving("same")
    scenario.serving("eager", config={"compile": False})
    [first] = caches()
    scenario.serving("other", config={"maxTotalTokens": 512})
    writable = [
        [
            claim["claimName"]
            for volume in pod["spec"]["volumes"]
            if (claim := volume.get("persistentVolumeClaim")) and not claim.get("readOnly")
        ]
        for pod in scenario.servers()
    ]
    assert sorted(writable) == [[], *([name] for name in sorted(caches()))]
    scenario.edit("other", replicas=0)
    scenario.delete(Kind.DEPLOYMENT, "chat")
    assert len(caches()) == 2
    scenario.edit("same", config={"compile": False})
    scenario.start_pods()
    assert (len(caches()), first in caches()) == (1, False)


def test_status_shows_the_context_that_vllm_found_and_keeps_it_with_no_pod():
    scenario = with_vllm().serving()
    [pod] = scenario.servers()
    assert order_of(container_of(pod))["fitsContext"]
    scenario.operator.cache.measurements.contexts[pod["metadata"]["uid"]] = 12_345
    for replicas in (1, 0):
        assert scenario.edit(replicas=replicas).status()["config"]["maxTotalTokens"] == 12_345
    [given] = with_vllm().serving(config={"maxTotalTokens": 4096}).servers()
    assert "fitsContext" not in order_of(container_of(given))


def test_mtp_needs_vllm():
    mtp = {"speculation": {"method": "mtp"}}
    assert engine_of(with_vllm().serving(config=mtp)) == "vllm"
    with_vllm().serving(config=mtp | {"engine": "builtin"}).says("UnsupportedConfig", "mtp needs vLLM")
