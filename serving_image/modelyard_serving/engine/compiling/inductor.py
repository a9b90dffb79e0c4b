"""Compiles a model for the CPU in the background, and switches to the result."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers
from torch import Tensor

from modelyard.launch import cache_folder
from modelyard_serving.engine.batching.attention import PagedLayer
from modelyard_serving.engine.batching.layout import lay_out
from modelyard_serving.engine.batching.scheduler import Chunk
from modelyard_serving.engine.batching.setup import agree
from modelyard_serving.engine.batching.stepper import BatchingStepper
from modelyard_serving.engine.compiling.attention_kernel import SOURCE, build_kernels, compiler, with_kernel
from modelyard_serving.engine.compiling.program import CompileOrder, ProgramRunner
from modelyard_serving.engine.weights.loading import Weights

ENGINE_SOURCE = Path(__file__).parent.parent


class CompileError(Exception):
    """There is no compiled model, or it is wrong."""


def _cached_at(order: CompileOrder) -> Path:
    """A program depends on the architecture, the code and the CPU, and not on the weights."""
    versions = (torch.__version__, transformers.__version__, sorted(torch.cpu.get_capabilities().items()))
    digest = hashlib.sha256(repr((order.dtype, order.groups, versions)).encode())
    for file in (Path(order.folder, "config.json"), *sorted(ENGINE_SOURCE.rglob("*.py")), SOURCE):
        digest.update(file.read_bytes())
    return cache_folder() / "compiled" / digest.hexdigest()[:16]


def _build(order: CompileOrder, layers: list[PagedLayer], destination: Path) -> None:
    if not shutil.which(compiler()):
        raise CompileError(f"the C++ compiler {compiler()} is not installed")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent) as scratch, Path(scratch, "log").open("w+") as log:
        built = Path(scratch, "program")
        built.mkdir()
        build_kernels(layers, built)
        with subprocess.Popen(
            ["nice", sys.executable, "-m", __package__],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env=os.environ | {"TORCHINDUCTOR_CACHE_DIR": scratch, "TMPDIR": scratch},
            process_group=0,
            bufsize=0,
        ) as process:
            assert process.stdin
            process.stdin.write(
                order.model_copy(update={"destination": str(built)}).model_dump_json().encode() + b"\n"
            )
            code = process.wait()
        if code:
            log.seek(0)
            errors = [line for line in log if re.match(r"[\w.]+(Error|Exception|SymNode)\b", line)]
            raise CompileError(errors[-1].strip() if errors else f"the compiler ended with code {code}")
        # Another server may have compiled the same meanwhile.
        if not destination.exists():
            built.rename(destination)


class _CheckedStep:
    """Compares the program with the eager model, on the first single token and the first larger step."""

    def __init__(self, program: ProgramRunner, stepper: BatchingStepper) -> None:
        self._program, self._stepper = program, stepper
        self._checked: set[bool] = set()

    def __call__(self, chunks: list[Chunk]) -> tuple[Tensor, list[Chunk]]:
        batch, sampled = lay_out(chunks, self._stepper.device)
        logits = self._program(batch)
        if (single := batch.tokens.shape[1] == 1) not in self._checked:
            expected = self._stepper.run_eagerly(batch)
            if expected.isfinite().all():
                if not agree(logits, expected):
                    raise CompileError("the compiled model gives other results")
                self._checked.add(single)
        return logits, sampled


def compile_in_background(stepper: BatchingStepper, weights: Weights, folder: str) -> None:
    dtype = str(weights.model.dtype).removeprefix("torch.")
    order = CompileOrder(folder=folder, dtype=dtype, groups=list(weights.products), destination="")

    def work() -> None:
        try:
            if not (place := _cached_at(order)).exists():
                _build(order, stepper.cache.layers, place)
            layers = [with_kernel(layer, place) for layer in stepper.cache.layers]
            program = ProgramRunner(place, weights.model, list(weights.products.values()), layers)
            stepper.compiled.use(_CheckedStep(program, stepper))
        except Exception as error:
            stepper.compiled.fail(str(error))

    stepper.compiled.state = "compiling"
    threading.Thread(target=work, name="compile", daemon=True).start()
