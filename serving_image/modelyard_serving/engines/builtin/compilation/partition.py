"""Splits a traced graph at its linear and attention calls, into a program and its distinct subgraphs."""

from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import cast

import torch
from torch import Tensor, fx

from modelyard_serving.engines.builtin.compilation.program import Instruction, Program
from modelyard_serving.engines.builtin.compilation.tracing import ATTEND, LINEAR

aten = torch.ops.aten
RESHAPES = {
    aten.view.default,
    aten._unsafe_view.default,
    aten.reshape.default,
    aten.unsqueeze.default,
    aten.clone.default,
    aten.alias.default,
}


@dataclass(frozen=True)
class Subgraph:
    module: fx.GraphModule
    # Fake tensors, whose shapes are symbolic where they vary.
    inputs: list[Tensor]


def _is_size(node: fx.Node) -> bool:
    return isinstance(node.meta.get("val"), torch.SymInt | int)


def _needed(graph: fx.Graph) -> set[fx.Node]:
    needed = {graph.output_node()}
    for node in reversed(graph.nodes):
        if node in needed:
            needed.update(node.all_input_nodes)
    return needed


def _extract(
    whole: fx.GraphModule, nodes: list[fx.Node], outputs: list[fx.Node], shared: set[fx.Node]
) -> tuple[Subgraph, list[fx.Node]]:
    """Copies `nodes` into a subgraph, with sizes and constants. Only `shared` tensors become inputs."""
    graph = fx.Graph()
    inputs: list[fx.Node] = []
    copies: dict[fx.Node, fx.Node] = {}
    start = graph.output(None)

    def copy(node: fx.Node) -> fx.Node:
        if node not in copies:
            if node in shared:
                with graph.inserting_before(next(one for one in graph.nodes if one.op != "placeholder")):
                    copies[node] = graph.placeholder(f"input{len(inputs)}")
                inputs.append(node)
            else:
                arguments = fx.map_arg(node.args, copy), fx.map_arg(node.kwargs, copy)
                with graph.inserting_before(start):
                    copies[node] = graph.create_node(node.op, node.target, *arguments, name="value")
        return copies[node]

    for node in nodes:
        copy(node)
    with graph.inserting_before(start):
        start.args = (tuple(graph.call_method("contiguous", (copies[node],)) for node in outputs),)
    return Subgraph(fx.GraphModule(whole, graph), [node.meta["val"] for node in inputs]), inputs


def _reuse_registers(instructions: list[Instruction], fixed: int, result: int) -> tuple[int, int]:
    """Renumbers in place, so that a step frees each tensor soon. Returns the count and the new `result`."""
    last_use = {value: at for at, one in enumerate(instructions) for value in one.inputs} | {result: -1}
    registers, count = {value: value for value in range(fixed)}, fixed
    free: list[int] = []
    for at, one in enumerate(instructions):
        free += [registers[value] for value in set(one.inputs) if value >= fixed and last_use[value] == at]
        for value in one.outputs:
            registers[value], count = (free.pop(), count) if free else (count, count + 1)
        one.inputs, one.outputs = (
            [registers[value] for value in values] for values in (one.inputs, one.outputs)
        )
    return count, registers[result]


def partition(whole: fx.GraphModule, weight_names: set[str]) -> tuple[Program, list[Subgraph]]:
    needed = _needed(whole.graph)
    weights = [
        node
        for node in whole.graph.find_nodes(op="get_attr")
        if node in needed and node.target in weight_names
    ]
    for node in weights:
        node.meta["val"] = attrgetter(str(node.target))(whole)
    values = {
        node: number for number, node in enumerate([*whole.graph.find_nodes(op="placeholder"), *weights])
    }
    fixed, instructions = len(values), []
    subgraphs: dict[str, Subgraph] = {}

    def emit(inputs: list[fx.Node], outputs: list[fx.Node], **what: object) -> None:
        values.update({node: len(values) + offset for offset, node in enumerate(outputs)})
        numbers = {"inputs": [values[node] for node in inputs], "outputs": [values[node] for node in outputs]}
        instructions.append(Instruction.model_validate(what | numbers))

    work = [
        node
        for node in whole.graph.nodes
        if node in needed and node.op == "call_function" and not _is_size(node)
    ]
    for is_call, run in groupby(work, lambda node: node.target in (LINEAR, ATTEND)):
        nodes = list(run)
        if is_call:
            for node in nodes:
                kind, count = ("linear", 1) if node.target is LINEAR else ("attend", 3)
                emit(cast(list[fx.Node], node.args[:count]), [node], kind=kind, number=node.args[count])
            continue
        outputs = [node for node in nodes if any(user in needed and user not in nodes for user in node.users)]
        subgraph, inputs = _extract(whole, nodes, outputs, set(values))
        if len(outputs) == 1 and all(node.target in RESHAPES for node in nodes):
            shape = [size if isinstance(size, int) else -1 for size in outputs[0].meta["val"].shape]
            emit(inputs[:1], outputs, kind="reshape", shape=shape)
        else:
            key = subgraph.module.code + str([(one.shape, one.dtype) for one in subgraph.inputs])
            subgraphs.setdefault(key, subgraph)
            emit(inputs, outputs, kind="subgraph", number=list(subgraphs).index(key))

    [logits] = whole.graph.output_node().all_input_nodes
    registers, result = _reuse_registers(instructions, fixed, values[logits])
    program = Program(
        weights=[str(node.target).removeprefix("model.") for node in weights],
        registers=registers,
        subgraphs=len(subgraphs),
        instructions=instructions,
        result=result,
    )
    return program, list(subgraphs.values())
