"""What a stream's journal costs in throughput when no pod is lost."""

import argparse
import asyncio
from collections import defaultdict
from contextlib import ExitStack
from statistics import median, quantiles

from benchmarks import servers
from benchmarks.cluster import NAMESPACE, SOURCE, apply, deploy, operated_cluster, pod_address
from benchmarks.throughput import CONFIGS
from benchmarks.workloads import Workload, measure
from hack.components import Gateway
from hack.hub import fetch
from modelyard_common.resuming import RESUME_HEADER, Position

# Short, so that the machine's speed drifts little within a round.
WORKLOADS = (
    Workload("1 client", clients=1, requests=1, shared_tokens=0, own_tokens=4, output_tokens=24),
    Workload("16 clients", clients=16, requests=16, shared_tokens=0, own_tokens=4, output_tokens=16),
)


async def _compare(ways: dict[str, tuple[str, dict[str, str]]], workload: Workload, rounds: int) -> None:
    """Each ratio is to the first way."""
    names, speeds = [*ways], defaultdict(list)
    for number in range(rounds):
        for name in names[number % len(names) :] + names[: number % len(names)]:
            url, headers = ways[name]
            speeds[name].append((await measure(url, workload, headers=headers)).tokens_per_second)
    for name in names[1:]:
        ratios = [own / plain for own, plain in zip(speeds[name], speeds[names[0]], strict=True)]
        low, _, high = quantiles(ratios)
        print(f"{workload.name}, {name}: {median(ratios):.3f} (quartiles {low:.2f} and {high:.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--rounds", type=int, default=120)
    folder = fetch((arguments := parser.parse_args()).model)
    with operated_cluster(1) as (cluster, _), ExitStack() as stack:
        apply(cluster, "ModelImport", "model", SOURCE)
        deploy(cluster, "chat", {})
        stack.callback((gateway := Gateway(cluster, "127.0.9.1")).kill)
        gateway.start()
        pod = stack.enter_context(servers.modelyard(folder, CONFIGS["no-speculation"], pod=pod_address(0)))
        ways = {
            "plain": (pod.url, {}),
            "with a journal": (pod.url, {RESUME_HEADER: str(Position())}),
            "through the gateway": (f"{gateway.url}/{NAMESPACE}", {}),
        }
        for workload in WORKLOADS:
            asyncio.run(_compare(ways, workload, arguments.rounds))


if __name__ == "__main__":
    main()
