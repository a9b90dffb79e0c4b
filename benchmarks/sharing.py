"""Many models on room for two, with skewed traffic: the waits. Run it with `hack/sandbox exec`."""

import argparse
import json
import random
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median, quantiles
from urllib.request import urlopen

from modelyard.quantities import format_size, parse_size
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.schema import Json
from modelyard_common.standby import STANDBY_MEMORY

NAMESPACE, REPO = "sharing", "HuggingFaceTB/SmolLM2-135M-Instruct"
URL = f"http://modelyard-gateway.modelyard.svc/{NAMESPACE}/v1/chat/completions"


def kubectl(*arguments: str, stdin: str | None = None) -> str:
    return subprocess.check_output(["kubectl", "--namespace", NAMESPACE, *arguments], input=stdin, text=True)


def _apply(kind: str, name: str, spec: Json) -> None:
    document = {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}
    kubectl("apply", "-f", "-", stdin=json.dumps(document))


def wait_until(reason: str, *names: str) -> None:
    condition = f'--for=jsonpath={{.status.conditions[?(@.type=="Ready")].reason}}={reason}'
    kubectl("wait", condition, "modeldeployments", *(names or ["--all"]), "--timeout=900s")


@contextmanager
def deployed(repo: str, count: int, room: int, rules: Json) -> Iterator[list[str]]:
    """Models of which `room` fit the node at once. They have each run, and all sleep or are on standby."""
    memory = parse_size(kubectl("get", "nodes", "-o=jsonpath={.items[0].status.allocatable.memory}"))
    on_standby = (count - room) * STANDBY_MEMORY if rules.get("standbySeconds") else 0
    names = [f"model-{rank}" for rank in range(1, count + 1)]
    kubectl("create", "namespace", NAMESPACE)
    try:
        _apply("ModelImport", "model", {"source": {"huggingFace": {"repo": repo}}})
        for number, name in enumerate(names):
            spec = {
                "modelRef": "model",
                # So that each has a workload of its own.
                "config": {"maxTotalTokens": 1024 + number, "speculation": {"method": "none"}},
                "requirements": {"memory": format_size((memory - on_standby) / (room + 0.4))},
                "autoscaling": {"minReplicas": 0, **rules},
            }
            _apply("ModelDeployment", name, spec)
        wait_until("Standby" if rules.get("standbySeconds") else "Sleeping")
        yield names
    finally:
        kubectl("delete", "namespace", NAMESPACE)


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
    cells = (title, len(outcomes), len(outcomes) - len(waits), *(f"{one:.2f}" for one in figures))
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=60)
    parser.add_argument("--mean-gap", type=float, default=3, help="seconds between requests")
    parser.add_argument("--idle-seconds", type=int, default=30)
    parser.add_argument("--models", type=int, default=6)
    parser.add_argument("--standby-seconds", type=int, default=0)
    arguments, draw = parser.parse_args(), random.Random(0)
    rules = {"idleSeconds": arguments.idle_seconds, "standbySeconds": arguments.standby_seconds}
    with deployed(REPO, arguments.models, 2, rules) as models, ThreadPoolExecutor(arguments.requests) as pool:
        # Zipf's law: the second model gets half of what the first gets, and the third a third.
        called = draw.choices(models, [1 / rank for rank in range(1, len(models) + 1)], k=arguments.requests)
        answers = []
        for model in called:
            answers.append(pool.submit(_ask, model))
            time.sleep(draw.expovariate(1 / arguments.mean_gap))
        pool.shutdown()
        print("| model | requests | lost | median wait, s | p90 | longest |\n|---|---|---|---|---|---|")
        for model in models:
            _row(model, [one.result() for name, one in zip(called, answers, strict=True) if name == model])
        _row("all", [one.result() for one in answers])


if __name__ == "__main__":
    main()
