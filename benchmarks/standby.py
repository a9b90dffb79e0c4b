"""Waking from standby: the time, the memory, the speed, and many turns. Run it with `hack/sandbox exec`."""

import argparse
import asyncio
import json
import shlex
import subprocess
import time
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from benchmarks.servers import answers
from benchmarks.sharing import NAMESPACE, REPO, URL, deployed, kubectl, wait_until
from benchmarks.workloads import Workload, measure
from hack.processes import free_port
from modelyard.quantities import MIB

SPEED = Workload("single", clients=1, requests=1, shared_tokens=0, own_tokens=32, output_tokens=128)
# Longer than a model takes to count as idle.
PAUSE_SECONDS = 0.25


def _ask(model: str, url: str = URL, tokens: int = 1) -> tuple[float, str]:
    body = {"model": model, "messages": [{"role": "user", "content": "Hello"}], "max_tokens": tokens}
    began = time.perf_counter()
    with urlopen(url, json.dumps(body | {"temperature": 0}).encode(), timeout=400) as response:
        text = json.load(response)["choices"][0]["message"]["content"]
    return time.perf_counter() - began, text


def _launch(command: str) -> float:
    port, began = free_port(), time.perf_counter()
    arguments, url = [*shlex.split(command), "--port", str(port)], f"http://127.0.0.1:{port}"
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not answers(f"{url}/health"):
                time.sleep(0.005)
            _ask("model", f"{url}/v1/chat/completions")
            return time.perf_counter() - began
        finally:
            server.kill()


def _held_mebibytes(model: str) -> int:
    """What its pod's cgroup holds, less the page cache that the kernel can drop."""
    selector = kubectl("get", "modeldeployment", model, "-o=jsonpath={.status.selector}")
    uid = kubectl("get", "pods", "-l", selector, "-o=jsonpath={.items[0].metadata.uid}")
    [stat] = Path("/sys/fs/cgroup").glob(f"**/pod{uid}/memory.stat")
    values = {name: int(value) for name, value in map(str.split, stat.read_text().splitlines())}
    # The files of cgroup v1, and else those of v2.
    if (usage := stat.with_name("memory.usage_in_bytes")).exists():
        cache = values["total_cache"] - values["total_shmem"] - values["total_dirty"]
    else:
        usage, cache = (
            stat.with_name("memory.current"),
            values["file"] - values["shmem"] - values["file_dirty"],
        )
    return (int(usage.read_text()) - cache) // MIB


def _speed(model: str) -> float:
    address = kubectl("get", "service", model, "-o=jsonpath={.spec.clusterIP}")
    return 1 / asyncio.run(measure(f"http://{address}", SPEED)).seconds_between_tokens[0]


def _row(title: str, values: list[float]) -> None:
    print(f"| {title} | {median(values):.2f} ({min(values):.2f} to {max(values):.2f}) |", flush=True)


def _wakes(model: str, rounds: int, peer: str | None) -> None:
    ours, theirs, ratios, noise = [], [], [], []
    for _ in range(rounds):
        first, before = _speed(model), _speed(model)
        noise.append(before / first)
        wait_until("Standby", model)
        time.sleep(2)
        held = _held_mebibytes(model)
        ours.append(_ask(model)[0])
        ratios.append(_speed(model) / before)
        theirs += [_launch(peer)] if peer else []
    _row("from standby to a first token, s", ours)
    if theirs:
        _row("llama-server, from its launch, s", theirs)
    _row("speed after a wake, against before", ratios)
    _row("the same with no standby between", noise)
    print(f"| held on standby, MiB | {held} |")


def _turns(models: list[str], count: int) -> None:
    seconds, texts, held = [], set(), []
    for number in range(count):
        time.sleep(PAUSE_SECONDS + 0.5 * (number < 10))
        took, text = _ask(models[number % 2], tokens=1 if number < 10 else 4)
        seconds += [took] * (0 < number < 10)
        texts |= {text} if number >= 10 else set()
        if number % 2 == 0 and number in (20, count - 2):
            held.append(_held_mebibytes(models[1]))
    _row("the same when another model gives way first, s", seconds)
    restarts = kubectl("get", "pods", "-l", "modelyard.dev/workload", "-o=jsonpath={..restartCount}")
    print(
        f"{count} turns in {NAMESPACE}: {len(texts)} distinct replies, {held} MiB held, restarts: {restarts}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=REPO)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--turns", type=int, default=1000, help="an even number")
    parser.add_argument("--llama-server", metavar="COMMAND", help="launched by turns, with --port added")
    arguments = parser.parse_args()
    rules = {"idleSeconds": 2, "standbySeconds": 3600}
    with deployed(arguments.model, 2 if arguments.turns else 1, 1, rules) as models:
        _wakes(models[0], arguments.rounds, arguments.llama_server)
        if arguments.turns:
            _turns(models, arguments.turns)


if __name__ == "__main__":
    main()
