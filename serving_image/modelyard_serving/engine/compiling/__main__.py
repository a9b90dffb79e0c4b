"""The compiler's process. It is apart from the server's, so that it takes neither its GIL nor its memory."""

import sys
from pathlib import Path

import torch
from torch.export import Dim

from modelyard_serving.engine.compiling.pieces import Piece, cut
from modelyard_serving.engine.compiling.program import PROGRAM_FILE, CompileOrder, piece_path
from modelyard_serving.engine.compiling.tracing import trace


def _compile(piece: Piece, path: Path) -> None:
    examples = tuple(
        torch.empty(
            [size if isinstance(size, int) else size.node.hint for size in one.shape], dtype=one.dtype
        )
        for one in piece.inputs
    )
    varying = [
        {at: Dim.DYNAMIC for at, size in enumerate(one.shape) if not isinstance(size, int)}
        for one in piece.inputs
    ]
    exported = torch.export.export(piece.module, examples, dynamic_shapes=tuple(varying))
    options = {"cpp.dynamic_threads": True, "compile_threads": 1}
    torch._inductor.aoti_compile_and_package(exported, package_path=str(path), inductor_configs=options)


def main() -> None:
    order, destination = map(Path, sys.argv[1:])
    program, pieces = cut(*trace(CompileOrder.model_validate_json(order.read_bytes())))
    with torch.no_grad():
        for number, piece in enumerate(pieces):
            _compile(piece, piece_path(destination, number))
    (destination / PROGRAM_FILE).write_text(program.model_dump_json())


if __name__ == "__main__":
    main()
