"""Compiles a model for the CPU with AOTInductor, in the background, and then switches to it."""

import hashlib
import os
import shutil
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers

from modelyard._internal.launch import ServingSpec, cache_folder
from modelyard_serving.device import dtype_name
from modelyard_serving.engines.builtin.compilation.program import CompileSpec, ProgramRunner
from modelyard_serving.engines.builtin.model_runner.base import ModelRunner
from modelyard_serving.engines.builtin.model_runner.batching_check import logits_agree
from modelyard_serving.engines.builtin.postprocess import ModelRunnerOutput
from modelyard_serving.engines.builtin.scheduler import Chunk
from modelyard_serving.engines.child_process import exception_in, start_child_process
from modelyard_serving.kernels.cpu.build import compiler

PACKAGE_SOURCE = Path(__file__).parents[3]


class CompileError(Exception):
    """Compiling failed, or its result is wrong."""


def _cached_at(compile_spec: CompileSpec) -> Path:
    """A program depends on the architecture, the code and the CPU, and not on the weights."""
    versions = (torch.__version__, transformers.__version__, sorted(torch.cpu.get_capabilities().items()))
    digest = hashlib.sha256(repr((compile_spec.dtype, compile_spec.groups, versions)).encode())
    for file in (Path(compile_spec.folder, "config.json"), *sorted(PACKAGE_SOURCE.rglob("*.py"))):
        digest.update(file.read_bytes())
    return cache_folder() / "compiled" / digest.hexdigest()[:16]


def _build(compile_spec: CompileSpec, destination: Path) -> None:
    if not shutil.which(compiler()):
        raise CompileError(f"the C++ compiler {compiler()} is not installed")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=destination.parent) as scratch:
        built = Path(scratch, "program")
        built.mkdir()
        command = ["nice", sys.executable, "-m", __package__, str(Path(scratch, "spec.json")), str(built)]
        Path(scratch, "spec.json").write_text(compile_spec.model_dump_json())
        with start_child_process(
            command, os.environ | {"TORCHINDUCTOR_CACHE_DIR": scratch, "TMPDIR": scratch}
        ) as process:
            errors = list(filter(None, map(exception_in, process.stdout or ())))
            code = process.wait()
        if code:
            raise CompileError(errors[-1] if errors else f"the compiler ended with code {code}")
        # Another server may have compiled the same meanwhile.
        if not destination.exists():
            built.rename(destination)


class _CheckedForward:
    """Runs the program, and compares it with eager mode on the first single token and the first batch."""

    def __init__(self, program: ProgramRunner, runner: ModelRunner) -> None:
        self._program, self._runner = program, runner
        self._checked: set[bool] = set()

    def __call__(self, chunks: list[Chunk]) -> ModelRunnerOutput:
        batch, ordered = self._runner.prepare_batch(chunks)
        logits = self._program(batch)
        if (single := batch.tokens.shape[1] == 1) not in self._checked:
            expected = self._runner.forward_eager(batch)
            if expected.isfinite().all():
                if not logits_agree(logits, expected):
                    raise CompileError("the compiled model gives other results")
                self._checked.add(single)
        return ModelRunnerOutput(ordered, logits)


def compile_in_background(runner: ModelRunner, spec: ServingSpec) -> None:
    weights = runner.weights
    compile_spec = CompileSpec(
        folder=spec.folder,
        trust_remote_code=spec.config.trust_remote_code,
        dtype=dtype_name(weights.model.dtype),
        groups=list(weights.linears),
    )

    def work() -> None:
        try:
            if not (place := _cached_at(compile_spec)).exists():
                _build(compile_spec, place)
            program = ProgramRunner(
                place, weights.model, list(weights.linears.values()), runner.kv_cache.layers
            )
            runner.compiled.use(_CheckedForward(program, runner))
        except Exception as error:
            runner.compiled.fail(str(error))

    runner.compiled.state = "compiling"
    threading.Thread(target=work, name="compile", daemon=True).start()
