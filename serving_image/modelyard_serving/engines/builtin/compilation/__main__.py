"""The compiler's entry point. It runs as a child process, to take neither the server's GIL nor its memory."""

import sys
from pathlib import Path

import torch
from torch.export import Dim

from modelyard_serving.engines.builtin.compilation.partition import Subgraph, partition
from modelyard_serving.engines.builtin.compilation.program import PROGRAM_FILE, CompileSpec, subgraph_path
from modelyard_serving.engines.builtin.compilation.tracing import trace


def _compile(subgraph: Subgraph, path: Path) -> None:
    examples = tuple(
        torch.empty(
            [size if isinstance(size, int) else size.node.hint for size in one.shape], dtype=one.dtype
        )
        for one in subgraph.inputs
    )
    varying = [
        {at: Dim.DYNAMIC for at, size in enumerate(one.shape) if not isinstance(size, int)}
        for one in subgraph.inputs
    ]
    exported = torch.export.export(subgraph.module, examples, dynamic_shapes=tuple(varying))
    options = {"cpp.dynamic_threads": True, "compile_threads": 1}
    torch._inductor.aoti_compile_and_package(exported, package_path=str(path), inductor_configs=options)


def main() -> None:
    compile_spec, destination = map(Path, sys.argv[1:])
    program, subgraphs = partition(*trace(CompileSpec.model_validate_json(compile_spec.read_bytes())))
    with torch.no_grad():
        for number, subgraph in enumerate(subgraphs):
            _compile(subgraph, subgraph_path(destination, number))
    (destination / PROGRAM_FILE).write_text(program.model_dump_json())


if __name__ == "__main__":
    main()
