"""Compiles a model for the CPU in the background, and switches to the result."""

import hashlib
import os
import shutil
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers
from torch import Tensor

from modelyard.launch import ServingSpec, cache_folder
from modelyard_serving.engine.batching.layout import lay_out
from modelyard_serving.engine.batching.scheduler import Chunk
from modelyard_serving.engine.batching.setup import agree
from modelyard_serving.engine.batching.stepper import BatchingStepper
from modelyard_serving.engine.compiling.program import CompileOrder, ProgramRunner
from modelyard_serving.engine.device import dtype_name
from modelyard_serving.engine.kernels.building import compiler
from modelyard_serving.engine.tethered import exception_in, start_tethered
from modelyard_serving.engine.weights.loading import Weights

ENGINE_SOURCE = Path(__file__).parent.parent


class CompileError(Exception):
    """There is no compiled model, or it is wrong."""


def _cached_at(order: CompileOrder) -> Path:
    """A program depends on the architecture, the code and the CPU, and not on the weights."""
    versions = (torch.__version__, transformers.__version__, sorted(torch.cpu.get_capabilities().items()))
    digest = hashlib.sha256(repr((order.dtype, order.groups, versions)).encode())
    for file in (Path(order.folder, "config.json"), *sorted(ENGINE_SOURCE.rglob("*.py"))):
        digest.update(file.read_bytes())
    return cache_folder() / "compiled" / digest.hexdigest()[:16]


def _build(order: CompileOrder, destination: Path) -> None:
    if not shutil.which(compiler()):
        raise CompileError(f"the C++ compiler {compiler()} is not installed")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent) as scratch:
        built = Path(scratch, "program")
        built.mkdir()
        command = ["nice", sys.executable, "-m", __package__, str(Path(scratch, "order.json")), str(built)]
        Path(scratch, "order.json").write_text(order.model_dump_json())
        with start_tethered(
            command, os.environ | {"TORCHINDUCTOR_CACHE_DIR": scratch, "TMPDIR": scratch}
        ) as process:
            errors = list(filter(None, map(exception_in, process.stdout or ())))
            code = process.wait()
        if code:
            raise CompileError(errors[-1] if errors else f"the compiler ended with code {code}")
        # Another server may have compiled the same meanwhile.
        if not destination.exists():
            built.rename(destination)


class _CheckedStep:
    """Compares the program with the eager model, on the first single token and the first larger step."""

    def __init__(self, program: ProgramRunner, stepper: BatchingStepper) -> None:
        self._program, self._stepper = program, stepper
        self._checked: set[bool] = set()

    def __call__(self, chunks: list[Chunk]) -> tuple[Tensor, list[Chunk]]:
        batch, ordered = lay_out(chunks, self._stepper.device)
        logits = self._program(batch)
        if (single := batch.tokens.shape[1] == 1) not in self._checked:
            expected = self._stepper.run_eagerly(batch)
            if expected.isfinite().all():
                if not agree(logits, expected):
                    raise CompileError("the compiled model gives other results")
                self._checked.add(single)
        return logits, ordered


def compile_in_background(stepper: BatchingStepper, weights: Weights, spec: ServingSpec) -> None:
    order = CompileOrder(
        folder=spec.folder,
        trust_remote_code=spec.config.trust_remote_code,
        dtype=dtype_name(weights.model.dtype),
        groups=list(weights.products),
    )

    def work() -> None:
        try:
            if not (place := _cached_at(order)).exists():
                _build(order, place)
            program = ProgramRunner(
                place, weights.model, list(weights.products.values()), stepper.cache.layers
            )
            stepper.compiled.use(_CheckedStep(program, stepper))
        except Exception as error:
            stepper.compiled.fail(str(error))

    stepper.compiled.state = "compiling"
    threading.Thread(target=work, name="compile", daemon=True).start()
