"""What adapters cost the base model, and how soon a new one answers."""

import argparse
import asyncio
import json
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.error import HTTPError

import torch
from huggingface_hub import constants
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM

from benchmarks import servers
from benchmarks.workloads import WORKLOADS, measure
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard_common.launch import ServedAdapter
from modelyard_common.sizing import ADAPTER_SLOTS, LORA_RANK

REPO, RANK = "modelyard-benchmarks/lora", 16
GATEWAY = "http://modelyard-gateway.modelyard.svc/default"
QUESTION = {"messages": [{"role": "user", "content": "What is the capital of France?"}], "max_tokens": 1}


def _save_adapter(model: Path, folder: Path) -> None:
    """Its updates are zero, so it passes the base model's checks."""
    base = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
    get_peft_model(base, LoraConfig(r=RANK, target_modules="all-linear")).save_pretrained(str(folder))


def _speed(model: Path, engine: str, rounds: int) -> None:
    config = Config.model_validate({"engine": engine, "speculation": {"method": "none"}, "compile": False})
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        _save_adapter(model, Path(scratch))
        adapters = [ServedAdapter(name=f"a{number}", folder=scratch) for number in range(ADAPTER_SLOTS)]
        plain = stack.enter_context(servers.modelyard(model, config))
        with_rank = config.model_copy(update={"max_lora_rank": LORA_RANK})
        adapted = stack.enter_context(servers.modelyard(model, with_rank, adapters=adapters))
        for one in adapters:
            adapted.post("/v1/chat/completions", QUESTION | {"model": one.name})
        print("| workload | tokens a second, with no adapters | with adapters, as a ratio |\n|---|---|---|")
        for workload in WORKLOADS:
            rates = [
                [asyncio.run(measure(one.url, workload)).tokens_per_second for one in (plain, adapted)]
                for _ in range(rounds + 1)
            ][1:]
            ratio = median(own / base for base, own in rates)
            print(f"| {workload.name} | {median(base for base, _ in rates):.0f} | {ratio:.2f} |", flush=True)


def _kubectl(*arguments: str, stdin: str | None = None) -> None:
    subprocess.run(["kubectl", *arguments], input=stdin, text=True, check=True, stdout=subprocess.DEVNULL)


def _apply(kind: str, name: str, spec: Json) -> None:
    document = {
        "apiVersion": "modelyard.dev/v1alpha1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": spec,
    }
    _kubectl("apply", "-f", "-", stdin=json.dumps(document))


def _seconds_to_answer(name: str) -> float:
    """From the import being Ready to the first token of the adapter, which has a check to pass."""
    request = QUESTION | {"model": name, "max_tokens": 12}
    check = {"name": "capital", "request": request, "expect": {"contains": "Paris"}}
    spec = {"modelRef": "base", "adapters": [{"name": name, "modelRef": name}], "checks": [check]}
    _apply("ModelDeployment", "chat", spec | {"config": {"maxLoraRank": LORA_RANK}})
    _apply("ModelImport", name, {"source": {"huggingFace": {"repo": REPO}}})
    _kubectl("wait", "--for=condition=Ready", f"modelimport/{name}", "--timeout=2m")
    began = time.perf_counter()
    while True:
        try:
            servers.Server(GATEWAY).post("/v1/chat/completions", QUESTION | {"model": f"chat:{name}"})
        except HTTPError:
            if time.perf_counter() > began + 60:
                raise
            time.sleep(0.05)
        else:
            return time.perf_counter() - began


def _shipping(repo: str, model: Path, rounds: int) -> None:
    cached, commit = Path(constants.HF_HUB_CACHE, f"models--{REPO.replace('/', '--')}"), "0" * 40
    _save_adapter(model, cached / "snapshots" / commit)
    (cached / "refs").mkdir(exist_ok=True)
    (cached / "refs/main").write_text(commit)
    names = [f"lora-{number}" for number in range(rounds)]
    try:
        _apply("ModelImport", "base", {"source": {"huggingFace": {"repo": repo}}})
        _apply("ModelDeployment", "chat", {"modelRef": "base", "config": {"maxLoraRank": LORA_RANK}})
        _kubectl("wait", "--for=condition=Ready", "modeldeployment/chat", "--timeout=5m")
        seconds = list(map(_seconds_to_answer, names))
    finally:
        _kubectl("delete", "modeldeployment/chat")
        _kubectl("delete", "--ignore-not-found", "modelimports", "base", *names)
        shutil.rmtree(cached)
    print(f"{median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "shipping"], help="run shipping with hack/sandbox exec")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--engine", default="builtin", help="for speed")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.what == "speed":
        _speed(fetch(arguments.model), arguments.engine, arguments.rounds)
    else:
        _shipping(arguments.model, fetch(arguments.model), arguments.rounds)


if __name__ == "__main__":
    main()
