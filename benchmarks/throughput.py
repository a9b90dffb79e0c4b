"""Runs the workloads against Modelyard, the baseline and any peers, taking turns."""

import argparse
import asyncio
import sys
import time
import uuid
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import servers
from benchmarks.servers import Server
from benchmarks.workloads import BY_NAME, WORKLOADS, Run, Workload, measure
from hack.hub import fetch
from hack.releases import check_out
from modelyard.resources.settings import Config, Speculation

# Random prompts make a model repeat itself, which flatters speculation.
NO_SPECULATION = Speculation(method="none")
CONFIGS = {
    "default": Config(),
    "no-speculation": Config(speculation=NO_SPECULATION),
    "int8": Config(speculation=NO_SPECULATION, quantization="int8"),
    "int4": Config(speculation=NO_SPECULATION, quantization="int4"),
}
OTHER_TASKS = ("embeddings", "reranking", "speech")
WARM_UP = Workload("warm-up", clients=4, requests=4, shared_tokens=0, own_tokens=128, output_tokens=8)
# Some servers spin for a moment after their last request.
PAUSE_SECONDS = 1.5

Results = dict[tuple[str, str], list[Run]]


def run_rounds(
    measured: dict[str, Server], rounds: int, workloads: Sequence[Workload] = WORKLOADS
) -> Results:
    results: Results = defaultdict(list)
    for server in measured.values():
        asyncio.run(measure(server.url, WARM_UP))
    for number in range(rounds):
        for workload in workloads:
            seed = uuid.uuid4().hex
            # The order turns, so that no server always follows the same one.
            for name in [*measured][:: -1 if number % 2 else 1]:
                # The baseline takes minutes, and is far from the others.
                if name != "baseline" or number == 0:
                    time.sleep(PAUSE_SECONDS)
                    results[name, workload.name].append(
                        run := asyncio.run(measure(measured[name].url, workload, seed))
                    )
                    print(
                        f"round {number + 1}, {workload.name}, {name}: {run.tokens_per_second:.1f}",
                        flush=True,
                    )
    return results


def report(measured: dict[str, Server], results: Results, peers: list[str]) -> None:
    against = (
        peers
        or [name for name in ("baseline", "no-speculation", "default") if name in measured][:1]
        or [*measured][:1]
    )
    print(f"\nMedians. A ratio is to the faster of {', '.join(against)} in the same round.\n")
    print("| workload | server | tokens/s (range) | ratio | first token, ms | between tokens, ms |")
    print("|---|---|---|---|---|---|")
    for workload in dict.fromkeys(workload for _, workload in results):
        speeds = {name: [run.tokens_per_second for run in results[name, workload]] for name in measured}
        best = [max(round_) for round_ in zip(*(speeds[name] for name in against), strict=False)]
        for name, own in speeds.items():
            runs = results[name, workload]
            ratio = median(ours / theirs for ours, theirs in zip(own, best, strict=False))
            first = median(seconds for run in runs for seconds in run.first_token_seconds)
            between = median(seconds for run in runs for seconds in run.seconds_between_tokens)
            speed = f"{median(own):.0f} ({min(own):.0f} to {max(own):.0f})"
            times = f"{first * 1e3:.0f} | {between * 1e3:.1f}"
            print(f"| {workload} | {name} | {speed} | {ratio:.2f} | {times} |")
    print("\n| server | ready after, s | peak memory, MiB | of which cache |\n|---|---|---|---|")
    for name, server in measured.items():
        if server.pid:
            cache = server.get("/info").get("cache", {}).get("bytes", 0) // 2**20
            print(f"| {name} | {server.start_seconds:.1f} | {server.peak_mebibytes()} | {cache} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a repo or a folder")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--servers", nargs="+", choices=[*CONFIGS, "baseline"], default=["default", "no-speculation"]
    )
    parser.add_argument("--workloads", nargs="+", choices=[*BY_NAME, *OTHER_TASKS], default=list(BY_NAME))
    parser.add_argument(
        "--peer", action="append", default=[], metavar="NAME=URL", help="serves the same model"
    )
    parser.add_argument("--beside", metavar="RELEASE", help="also measures this release or commit, by turns")
    parser.add_argument("--peer-python", default=sys.executable, help="has onnxruntime and faster-whisper")
    parser.add_argument(
        "--speech", nargs=2, metavar=("FOLDER", "FILE"), help="whisper-base for CTranslate2, and a recording"
    )
    arguments = parser.parse_args()
    if "speech" in arguments.workloads and not arguments.speech:
        parser.error("the workload speech needs --speech")
    if others := [name for name in arguments.workloads if name in OTHER_TASKS]:
        # Imported here, since it needs torch.
        from benchmarks import tasks

        tasks.run(others, arguments.rounds, arguments.peer_python, arguments.speech or ())
    if not (workloads := [BY_NAME[name] for name in arguments.workloads if name in BY_NAME]):
        return
    if wrong := [peer for peer in arguments.peer if "=http" not in peer]:
        parser.error(f"--peer {wrong[0]}: write NAME=http://HOST:PORT")
    peers = {name: Server(url.rstrip("/")) for name, url in (peer.split("=", 1) for peer in arguments.peer)}
    folder = Path(arguments.model) if Path(arguments.model).is_dir() else fetch(arguments.model)
    with ExitStack() as stack:
        ours = {
            name: stack.enter_context(
                servers.modelyard(folder, CONFIGS[name]) if name in CONFIGS else servers.baseline(folder)
            )
            for name in arguments.servers
        }
        if release := arguments.beside:
            tree = check_out(release, Path(stack.enter_context(TemporaryDirectory())))
            for name in (name for name in arguments.servers if name in CONFIGS):
                ours[f"{name} of {release}"] = stack.enter_context(
                    servers.modelyard(folder, CONFIGS[name], tree=tree)
                )
        report(ours | peers, run_rounds(ours | peers, arguments.rounds, workloads), list(peers))


if __name__ == "__main__":
    main()
