"""Six models on room for two, with skewed traffic: the waits. Run it with `hack/sandbox exec`."""

import argparse
import json
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles
from urllib.request import urlopen

from modelyard.quantities import format_size, parse_size
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.schema import Json

NAMESPACE, REPO = "sharing", "HuggingFaceTB/SmolLM2-135M-Instruct"
URL = f"http://modelyard-gateway.modelyard.svc/{NAMESPACE}/v1/chat/completions"
MODELS = [f"model-{rank}" for rank in range(1, 7)]


def _kubectl(*arguments: str, stdin: str | None = None) -> str:
    return subprocess.check_output(["kubectl", "--namespace", NAMESPACE, *arguments], input=stdin, text=True)


def _apply(kind: str, name: str, spec: Json) -> None:
    document = {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}
    _kubectl("apply", "-f", "-", stdin=json.dumps(document))


def _deploy(idle_seconds: int) -> None:
    """Returns when each has run once, and all sleep."""
    memory = parse_size(_kubectl("get", "nodes", "-o=jsonpath={.items[0].status.allocatable.memory}"))
    _apply("ModelImport", "model", {"source": {"huggingFace": {"repo": REPO}}})
    for number, name in enumerate(MODELS):
        spec = {
            "modelRef": "model",
            # So that each has a workload of its own.
            "config": {"maxTotalTokens": 1024 + number},
            "requirements": {"memory": format_size(0.4 * memory)},
            "autoscaling": {"minReplicas": 0, "idleSeconds": idle_seconds},
        }
        _apply("ModelDeployment", name, spec)
    asleep = '--for=jsonpath={.status.conditions[?(@.type=="Ready")].reason}=Sleeping'
    _kubectl("wait", asleep, "modeldeployments", "--all", "--timeout=900s")


def _ask(model: str) -> float | None:
    """The seconds to its one token. None if it was lost."""
    body = {"model": model, "messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1}
    began = time.perf_counter()
    try:
        urlopen(URL, json.dumps(body).encode(), timeout=400).close()
    except OSError:
        return None
    return time.perf_counter() - began


def _row(title: str, outcomes: list[float | None]) -> None:
    waits = [one for one in outcomes if one is not None]
    figures = (median(waits), quantiles(waits, n=10, method="inclusive")[-1], max(waits)) if waits[1:] else ()
    cells = (title, len(outcomes), len(outcomes) - len(waits), *(f"{one:.1f}" for one in figures))
    print(f"| {' | '.join(map(str, cells))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=60)
    parser.add_argument("--mean-gap", type=float, default=3, help="seconds between requests")
    parser.add_argument("--idle-seconds", type=int, default=30)
    arguments, draw = parser.parse_args(), random.Random(0)
    # Zipf's law: the second model gets half of what the first gets, and the third a third.
    called = draw.choices(MODELS, [1 / rank for rank in range(1, len(MODELS) + 1)], k=arguments.requests)
    _kubectl("create", "namespace", NAMESPACE)
    try:
        _deploy(arguments.idle_seconds)
        with ThreadPoolExecutor(len(called)) as pool:
            answers = []
            for model in called:
                answers.append(pool.submit(_ask, model))
                time.sleep(draw.expovariate(1 / arguments.mean_gap))
    finally:
        _kubectl("delete", "namespace", NAMESPACE)
    print("| model | requests | lost | median wait, s | p90 | longest |\n|---|---|---|---|---|---|")
    for model in MODELS:
        _row(model, [one.result() for name, one in zip(called, answers, strict=True) if name == model])
    _row("all", [one.result() for one in answers])


if __name__ == "__main__":
    main()
