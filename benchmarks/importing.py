"""The importer's peak memory while it downloads a made-up model from a hub on loopback."""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from hack.control_plane import ROOT
from hack.processes import free_port, running
from modelyard.quantities import GIB
from modelyard.resources.sources import HuggingFaceSource
from modelyard_common.launch import IMPORTER_MODULE, SPEC_VARIABLE, ImporterSpec

REPO, COMMIT, SHARDS = "made-up/large", "a" * 40, 4


def publish(cache: Path, gibibytes: float) -> None:
    """Its weights are zeros, in sparse files."""
    repo = cache / f"models--{REPO.replace('/', '--')}"
    for folder in (snapshot := repo / "snapshots" / COMMIT, repo / "refs"):
        folder.mkdir(parents=True)
    (repo / "refs/main").write_text(COMMIT)
    size, shards = (
        int(gibibytes * GIB / SHARDS),
        {f"t{number}": f"{number}.safetensors" for number in range(SHARDS)},
    )
    for tensor, name in shards.items():
        header = json.dumps({tensor: {"dtype": "U8", "shape": [size], "data_offsets": [0, size]}}).encode()
        with (snapshot / name).open("wb") as file:
            file.truncate(file.write(len(header).to_bytes(8, "little") + header) + size)
    documents = {
        "config.json": {"model_type": "llama", "architectures": ["LlamaForCausalLM"]},
        "model.safetensors.index.json": {"weight_map": shards},
        "tokenizer.json": {},
    }
    for name, document in documents.items():
        (snapshot / name).write_text(json.dumps(document))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gibibytes", type=float, nargs="+", default=[0.25, 4])
    for gibibytes in parser.parse_args().gibibytes:
        with TemporaryDirectory() as name:
            folder, port = Path(name), free_port()
            publish(folder / "hub", gibibytes)
            spec = ImporterSpec(hugging_face=HuggingFaceSource(repo=REPO), destination=str(folder / "volume"))
            variables = {SPEC_VARIABLE: spec.model_dump_json(), "HF_ENDPOINT": f"http://127.0.0.1:{port}"}
            hub = [sys.executable, str(ROOT / "hack/hub.py"), f"--port={port}"]
            with running(hub, folder / "log", HF_HUB_CACHE=str(folder / "hub")):
                time.sleep(3)
                began = time.perf_counter()
                with running(
                    [sys.executable, "-m", IMPORTER_MODULE], folder / "log", **variables
                ) as importer:
                    _, status, usage = os.wait4(importer.pid, 0)
            if status:
                raise SystemExit((folder / "log").read_text())
            seconds = time.perf_counter() - began
            print(f"{gibibytes:g} GiB: {usage.ru_maxrss // 1024} MiB at the peak, {seconds:.0f} s")


if __name__ == "__main__":
    main()
