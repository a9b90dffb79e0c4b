"""A pod's copy of a volume, beside curl from the same static file server."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import servers
from hack.processes import eventually, free_port, running
from modelyard.quantities import MIB
from modelyard.resources.model_import import ModelFacts
from modelyard.tasks import Task
from modelyard_common.launch import (
    COPIER_MODULE,
    FILE_SERVER_MODULE,
    SPEC_VARIABLE,
    CopierSpec,
    FileServerSpec,
)
from modelyard_common.served import Served
from modelyard_serving.store.record import RECORD, Record, checksum_of


def _fill(folder: Path, mebibytes: int) -> None:
    folder.mkdir()
    block = os.urandom(MIB)
    with (weights := folder / "model.safetensors").open("wb") as file:
        file.writelines([block] * mebibytes)
    facts = ModelFacts(task=Task.TEXT2TEXT, weight_bytes=mebibytes * MIB, total_bytes=mebibytes * MIB)
    record = Record(repo="benchmark", facts=facts, files={weights.name: checksum_of(weights)})
    (folder / RECORD).write_text(record.model_dump_json())


def _seconds(command: list[str], target: Path, **variables: str) -> float:
    shutil.rmtree(target, ignore_errors=True)
    os.sync()
    began = time.perf_counter()
    subprocess.run(command, env=os.environ | variables, check=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mebibytes", type=int, default=4096)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch, port = Path(name), free_port()
        url, target = f"http://127.0.0.1:{port}/token", scratch / "copy"
        _fill(scratch / "volume", arguments.mebibytes)
        (served := scratch / "served.json").write_text(Served(urls={"id": url}).model_dump_json())
        server = FileServerSpec(folder=str(scratch / "volume"), token="token", port=port)
        copier = CopierSpec(id="id", folder=str(target), served_file=str(served), progress_port=0)
        curl = [
            "curl",
            "--silent",
            "--fail",
            "--create-dirs",
            "--output",
            str(target / "weights"),
            f"{url}/1",
        ]
        own, variables = [sys.executable, "-m", COPIER_MODULE], {SPEC_VARIABLE: copier.model_dump_json()}
        with running(
            [sys.executable, "-m", FILE_SERVER_MODULE],
            scratch / "log",
            **{SPEC_VARIABLE: server.model_dump_json()},
        ):
            eventually(lambda: servers.answers(url))
            times = [
                (_seconds(own, target, **variables), _seconds(curl, target)) for _ in range(arguments.rounds)
            ]
    speeds = [f"{arguments.mebibytes / median(column):.0f}" for column in zip(*times, strict=True)]
    print(f"{speeds[0]} MiB/s, against curl's {speeds[1]}: {median(b / a for a, b in times):.2f}")


if __name__ == "__main__":
    main()
