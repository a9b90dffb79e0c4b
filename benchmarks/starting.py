"""From a server's launch to its first token, by turns with an earlier release. Each has an empty cache."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import servers
from hack.control_plane import ROOT
from hack.hub import fetch
from hack.releases import check_out
from modelyard.resources.settings import Config


def seconds_to_first_token(folder: Path, tree: Path | None) -> float:
    with TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        began = time.perf_counter()
        with servers.modelyard(folder, Config(), tree=tree) as server:
            server.post(
                "/v1/chat/completions", {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}
            )
            return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--beside", metavar="RELEASE", default="0.2.0")
    arguments = parser.parse_args()
    folder = fetch(arguments.model)
    with TemporaryDirectory() as scratch:
        tree = check_out(arguments.beside, Path(scratch))
        # As the image's build does.
        for root in (ROOT, tree):
            path = os.pathsep.join(str(root / part) for part in ("sdk", "serving_image"))
            build = [sys.executable, "-m", "modelyard_serving.kernels.cpu.build"]
            subprocess.run(build, check=True, env=os.environ | {"PYTHONPATH": path})
        subprocess.run([sys.executable, "-m", "compileall", "-q", tree, "sdk", "serving_image"], check=True)
        rounds = [
            [seconds_to_first_token(folder, one) for one in (None, tree)] for _ in range(arguments.rounds)
        ]
    today, earlier = map(median, zip(*rounds, strict=True))
    ratio = median(ours / theirs for ours, theirs in rounds)
    print(f"{today:.2f} s, against {earlier:.2f} s for {arguments.beside}. The median ratio is {ratio:.2f}.")


if __name__ == "__main__":
    main()
