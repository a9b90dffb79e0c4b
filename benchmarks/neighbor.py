"""One stream beside a process that keeps a core busy, against one thread with no such process."""

import argparse
import asyncio
import os
import subprocess
import sys
from statistics import median

from benchmarks import servers
from benchmarks.throughput import CONFIGS
from benchmarks.workloads import BY_NAME, measure
from hack.hub import fetch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    folder, config, ratios = fetch(arguments.model), CONFIGS["no-speculation"], []
    with servers.modelyard(folder, config) as default:
        os.environ["OMP_NUM_THREADS"] = "1"
        with servers.modelyard(folder, config) as one_thread:
            for _ in range(arguments.rounds):
                alone = asyncio.run(measure(one_thread.url, BY_NAME["single"])).tokens_per_second
                with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as neighbor:
                    try:
                        beside = asyncio.run(measure(default.url, BY_NAME["single"])).tokens_per_second
                    finally:
                        neighbor.kill()
                print(f"{beside:.1f} tokens/s beside it, and {alone:.1f} with one thread alone", flush=True)
                ratios.append(beside / alone)
    print(f"The median ratio is {median(ratios):.2f}.")


if __name__ == "__main__":
    main()
