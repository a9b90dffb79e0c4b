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

from modelyard_serving.engine.batching.attention import PagedLayer
from modelyard_serving.engine.batching.batch import Batch
from modelyard_serving.engine.weights.products import Product

PROGRAM_FILE = "program.json"

Call = Callable[[list[Any]], Sequence[Tensor]]


class CompileOrder(BaseModel):
    folder: str
    trust_remote_code: bool = False
    dtype: str
    groups: list[tuple[str, ...]]


class Instruction(BaseModel):
    kind: Literal["product", "attend", "piece", "reshape"]
    # Which product, attention layer or piece.
    number: int = 0
    shape: list[int] = []
    inputs: list[int]
    outputs: list[int]


class Program(BaseModel):
    """The first registers hold the tokens, positions and sampled rows; then come `weights`, by name."""

    weights: list[str]
    registers: int
    pieces: int
    instructions: list[Instruction]
    result: int


def piece_path(folder: Path, number: int) -> Path:
    return folder / f"piece-{number}.pt2"


class ProgramRunner:
    def __init__(
        self, folder: Path, model: nn.Module, products: list[Product], layers: list[PagedLayer]
    ) -> None:
        program = Program.model_validate_json((folder / PROGRAM_FILE).read_bytes())
        # torch's public loader would import the whole compiler, which takes seconds and holds the GIL.
        self._pieces = [
            torch._C._aoti.AOTIModelPackageLoader(str(piece_path(folder, number)), "model", True, 1, -1)
            for number in range(program.pieces)
        ]
        self._products, self._layers, self._result = products, layers, program.result
        self._initial: list[Any] = [attrgetter(name)(model).contiguous() for name in program.weights]
        self._initial += [None] * (program.registers - 3 - len(self._initial))
        self._steps = [(self._call(one), one.inputs, one.outputs) for one in program.instructions]

    def _call(self, instruction: Instruction) -> Call:
        if instruction.kind == "piece":
            return self._pieces[instruction.number].boxed_run
        if instruction.kind == "product":
            product = self._products[instruction.number]
            return lambda inputs: (product(inputs[0]),)
        if instruction.kind == "attend":
            layer = self._layers[instruction.number]
            return lambda inputs: (layer.attend(self._batch, *inputs).contiguous(),)
        return lambda inputs: (inputs[0].view(instruction.shape),)

    def __call__(self, batch: Batch) -> Tensor:
        self._batch = batch
        registers: list[Any] = [batch.tokens, batch.positions, batch.sampled, *self._initial]
        for call, inputs, outputs in self._steps:
            for register, value in zip(outputs, call([registers[one] for one in inputs]), strict=True):
                registers[register] = value
        logits: Tensor = registers[self._result]
        return logits
