"""A plain model starts without the large parts of torch that it does not use, and gives the same tokens."""

import json
import subprocess
import sys

import pytest

from modelyard_serving.lean_imports import PLAIN_FAMILIES
from tests.support import tiny_models
from tests.support.machine import ROOT

PROGRAM = """
import json, sys
from prometheus_client import CollectorRegistry
from modelyard._internal.launch import ServingSpec
from modelyard_serving.apps.text2text import Text2Text

config = {"dtype": "float32"}
spec = ServingSpec(model="m", task="text2text", folder=sys.argv[1], accelerator="cpu", config=config)
(app := Text2Text(spec, CollectorRegistry())).load()
loaded = [name for name in ("torch._dynamo", "torch.distributed.tensor", "scipy") if name in sys.modules]
from tests.support.engines import generate
tokens = generate(app.model.engine._model.core, [[5, 6, 7]], 8)
import torch._dynamo.utils
print(json.dumps([loaded, tokens]))
"""


SCALED = {"rope_theta": 1e4, "factor": 4.0, "original_max_position_embeddings": 2**15}
ROPES = {
    "llama": SCALED | {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0},
    "qwen2": {"rope_type": "dynamic", "rope_theta": 1e4, "factor": 2.0},
    "qwen3": SCALED | {"rope_type": "yarn"},
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "family",
    [pytest.param(one, marks=() if one == "llama" else pytest.mark.long) for one in sorted(PLAIN_FAMILIES)],
)
def test_it_loads_with_no_dynamo_which_can_be_imported_later(family, tmp_path):
    file = (folder := tiny_models.save(family, tmp_path)) / "config.json"
    if family in ROPES:
        file.write_text(json.dumps(json.loads(file.read_text()) | {"rope_parameters": ROPES[family]}))
    done = subprocess.run([sys.executable, "-c", PROGRAM, folder], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [[], tiny_models.greedy(folder, [[5, 6, 7]], 8)]
