"""The perplexity of each dtype and quantization, through the engine's own attention."""

import argparse
import math
from pathlib import Path
from pydoc_data.topics import topics

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

from hack.hub import fetch
from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard.wire.sampling import Sampling
from modelyard_common.launch import ServingSpec
from modelyard_serving.engines.builtin.core import BatchingCore
from modelyard_serving.engines.builtin.load import load_model
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence

WINDOW, WINDOWS = 512, 16
CONFIGS = {
    "float32": Config(dtype="float32"),
    "bfloat16": Config(dtype="bfloat16"),
    "int8": Config(quantization="int8"),
    "int4": Config(quantization="int4"),
}


def loss(logits: Tensor, window: list[int]) -> float:
    return float(torch.nn.functional.cross_entropy(logits[:-1].float().cpu(), torch.tensor(window[1:])))


def engine_losses(folder: Path, config: Config, windows: list[list[int]]) -> list[float]:
    spec = ServingSpec(model="measured", task=Task.TEXT2TEXT, folder=str(folder), config=config)
    core = load_model(spec).core
    assert isinstance(core, BatchingCore)
    losses = []
    for window in windows:
        request = EngineRequest(window, 1, Sampling(), frozenset(), prompt_logprobs_from=1)
        chunk = Chunk(Sequence(request, block_table=list(range(1, WINDOW))), 0, WINDOW)
        losses.append(loss(core.runner.run([chunk]).logits, window))
    return losses


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    folder = fetch(parser.parse_args().model)
    # Python's language reference: English prose that every installation has.
    tokens = AutoTokenizer.from_pretrained(folder).encode(
        "".join(dict.fromkeys(topics.values())), verbose=False
    )
    starts = range(0, len(tokens) - WINDOW, len(tokens) // WINDOWS)
    windows = [tokens[start : start + WINDOW] for start in starts[:WINDOWS]]

    def show(name: str, losses: list[float]) -> None:
        print(f"{name}: {math.exp(sum(losses) / len(losses)):.2f}", flush=True)

    reference = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    show(
        "plain transformers, float32",
        [loss(reference(torch.tensor([one])).logits[0], one) for one in windows],
    )
    for name, config in CONFIGS.items():
        show(name, engine_losses(folder, config, windows))


if __name__ == "__main__":
    main()
