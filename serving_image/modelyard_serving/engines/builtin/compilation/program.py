"""A compiled model: a list of instructions over numbered tensors.

Linear layers and attention stay calls into the running engine, so the program holds no weights and
fits any cache and quantization. What lies between them is compiled, once for all layers that are alike.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from modelyard_serving.engines.builtin.attention.backend import AttentionBackend
from modelyard_serving.engines.builtin.attention.metadata import Batch
from modelyard_serving.kernels.linear import LinearKernel

PROGRAM_FILE = "program.json"

Call = Callable[[list[Any]], Sequence[Tensor]]


class CompileSpec(BaseModel):
    folder: str
    trust_remote_code: bool = False
    dtype: str
    groups: list[tuple[str, ...]]


class Instruction(BaseModel):
    kind: Literal["linear", "attend", "subgraph", "reshape"]
    # Which linear kernel, attention layer or subgraph.
    number: int = 0
    shape: list[int] = []
    inputs: list[int]
    outputs: list[int]


class Program(BaseModel):
    """The first registers hold the tokens, positions and logits indices; then come `weights`, by name."""

    weights: list[str]
    registers: int
    subgraphs: int
    instructions: list[Instruction]
    result: int


def subgraph_path(folder: Path, number: int) -> Path:
    return folder / f"subgraph-{number}.pt2"


class ProgramRunner:
    def __init__(
        self, folder: Path, model: nn.Module, linears: list[LinearKernel], layers: list[AttentionBackend]
    ) -> None:
        program = Program.model_validate_json((folder / PROGRAM_FILE).read_bytes())
        # torch's public loader would import the whole compiler, which takes seconds and holds the GIL.
        self._subgraphs = [
            torch._C._aoti.AOTIModelPackageLoader(str(subgraph_path(folder, number)), "model", True, 1, -1)
            for number in range(program.subgraphs)
        ]
        self._linears, self._layers, self._result = linears, layers, program.result
        self._initial: list[Any] = [attrgetter(name)(model).contiguous() for name in program.weights]
        self._initial += [None] * (program.registers - 3 - len(self._initial))
        self._calls = [(self._call(one), one.inputs, one.outputs) for one in program.instructions]

    def _call(self, instruction: Instruction) -> Call:
        if instruction.kind == "subgraph":
            return self._subgraphs[instruction.number].boxed_run
        if instruction.kind == "linear":
            linear = self._linears[instruction.number]
            return lambda inputs: (linear(inputs[0]),)
        if instruction.kind == "attend":
            layer = self._layers[instruction.number]
            return lambda inputs: (layer.attend(self._batch, *inputs).contiguous(),)
        return lambda inputs: (inputs[0].view(instruction.shape),)

    def __call__(self, batch: Batch) -> Tensor:
        self._batch = batch
        registers: list[Any] = [batch.tokens, batch.positions, batch.logits_indices, *self._initial]
        for call, inputs, outputs in self._calls:
            for register, value in zip(outputs, call([registers[one] for one in inputs]), strict=True):
                registers[register] = value
        logits: Tensor = registers[self._result]
        return logits
