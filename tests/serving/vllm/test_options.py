"""What we pass to vLLM, and say of it, against the pinned vLLM itself."""

import json
import subprocess
from types import SimpleNamespace

import pytest
import torch
import yaml
from transformers import AutoConfig, Qwen2Config

from modelyard.quantities import GIB
from modelyard_common.engines import VLLM_QUANTIZATIONS
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.vllm.options import SPARE_TOKENS, ServedModel, options
from modelyard_serving.engines.vllm.process import VARIABLES, vllm_python
from modelyard_serving.engines.vllm.ranks import Ranks
from modelyard_serving.importer.inspection.vllm_support import ARCHITECTURES
from tests.support import tiny_vision
from tests.support.machine import ROOT

pytestmark = pytest.mark.vllm

ASK = """
import json, sys
from vllm import envs
from vllm.entrypoints.launchers.cli_args import make_arg_parser, validate_parsed_serve_args
from vllm.model_executor.layers.quantization import QUANTIZATION_METHODS
from vllm.model_executor.models import registry
from vllm.utils.argparse_utils import FlexibleArgumentParser

parser, parsed = make_arg_parser(FlexibleArgumentParser()), {}
for name, arguments in json.loads(sys.argv[1]).items():
    validate_parsed_serve_args(parsed.setdefault(name, parser.parse_args(arguments)))
text = registry._TEXT_GENERATION_MODELS, registry._MULTIMODAL_MODELS, registry._TRANSFORMERS_SUPPORTED_MODELS
current = [one for one in parser._actions if not getattr(one, "deprecated", False)]
answer = {
    "parsed": {name: vars(one) for name, one in parsed.items()},
    "options": [name for one in current for name in one.option_strings],
    "variables": list(envs.environment_variables),
    "quantizations": QUANTIZATION_METHODS,
    "architectures": sorted(set().union(*text)),
}
print("ANSWER", json.dumps(answer, default=str))
"""


@pytest.fixture(scope="module")
def asked(tiny_llama, tiny_adapters, tmp_path_factory):
    """The arguments of each case, and vLLM's answer."""

    def on_gpu(folder=tiny_llama, ranks=None, **fields):
        spec = ServingSpec(model="m", task="text2text", folder=str(folder), **fields)
        model = ServedModel(spec, AutoConfig.from_pretrained(folder), torch.device("cuda"), torch.bfloat16)
        return [*options(model), *(ranks.options() if ranks else ["--uds=/tmp/vllm.sock"])]

    adapters = [{"name": name, "folder": str(folder)} for name, folder in tiny_adapters.items()]
    tuned = {
        "compile": False,
        "cacheTokens": 8192,
        "trustRemoteCode": True,
        "vllmArgs": ["--max-num-seqs", "7"],
    }
    draft = {"speculation": {"method": "draft", "modelRef": "small", "tokens": 3}}
    tiny_vision.save("llava", seeing := tmp_path_factory.mktemp("llava"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(total_memory=80 * GIB))
        cases = {
            "default": on_gpu(),
            "tuned": on_gpu(config=tuned, adapters=adapters, vram_bytes=20 * GIB),
            "images": on_gpu(seeing),
            "ngram": on_gpu(config={"speculation": {"method": "ngram"}}),
            "draft": on_gpu(config=draft, draft_folder=str(tiny_llama)),
            "worker": on_gpu(gpus=4, nodes=2, ranks=Ranks(2, 1, "10.0.0.1")),
        }
    done = subprocess.run([vllm_python(), "-c", ASK, json.dumps(cases)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return cases, json.loads(done.stdout.partition("ANSWER")[2])


def test_every_option_that_we_pass_or_allow_is_one_of_vllms_and_not_deprecated(asked):
    cases, answer = asked
    passed = {
        one.partition("=")[0].partition(".")[0] for case in cases.values() for one in case if one[:2] == "--"
    }
    allowed = yaml.safe_load((ROOT / "helm/modelyard/values.yaml").read_text())["serving"]["allowedVllmArgs"]
    assert {*passed, *allowed} - set(answer["options"]) == set()
    assert {*VARIABLES.keys() - {"MAX_JOBS"}, "VLLM_ENGINE_READY_TIMEOUT_S", "VLLM_HOST_IP"} - set(
        answer["variables"]
    ) == set()


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("default", {"enforce_eager": False, "language_model_only": True, "kv_cache_memory_bytes": None}),
        (
            "tuned",
            {"enforce_eager": True, "max_num_seqs": 7, "gpu_memory_utilization": 0.2427, "max_loras": 4},
        ),
        ("images", {"language_model_only": False, "limit_mm_per_prompt": {"video": 0, "audio": 0}}),
        (
            "worker",
            {"tensor_parallel_size": 4, "pipeline_parallel_size": 2, "node_rank": 1, "headless": True},
        ),
    ],
)
def test_vllm_reads_them_as_they_are_meant(asked, case, expected):
    assert {name: asked[1]["parsed"][case][name] for name in expected} == expected


def test_auto_knows_vllms_architectures_and_quantizations(asked):
    assert ARCHITECTURES.read_text().split() == asked[1]["architectures"]
    # vLLM hands AutoRound's checkpoints to its method inc.
    assert (VLLM_QUANTIZATIONS - {"auto-round"} | {"inc"}) <= set(asked[1]["quantizations"])


def test_a_draft_model_bounds_the_tensor_parallel_size_and_is_whole_on_the_last_stage(tmp_path):
    shape = {"head_dim": 64, "num_key_value_heads": 2, "num_hidden_layers": 4}
    Qwen2Config(**shape, num_attention_heads=14).save_pretrained(tmp_path)
    config = {"cacheTokens": 4096, "speculation": {"method": "draft", "modelRef": "small"}}
    spec = ServingSpec(
        model="m", task="text2text", folder="", draft_folder=str(tmp_path), gpus=4, config=config
    )
    model = ServedModel(
        spec, Qwen2Config(**shape, num_attention_heads=28), torch.device("cuda"), torch.bfloat16
    )
    # Two of the model's layers and the draft's four, each with keys and values of one head.
    cache = (4096 + SPARE_TOKENS) * (2 + 4) * 2 * 64 * 2
    expected = {"--tensor-parallel-size=2", "--pipeline-parallel-size=2", f"--kv-cache-memory-bytes={cache}"}
    assert expected <= set(options(model))
