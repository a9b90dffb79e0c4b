"""Traces the transformers model into one graph for any number of tokens. It loads no weights."""

from functools import partial

import torch
from torch import Tensor, fx, nn
from torch.export import Dim
from transformers import AutoConfig
from transformers.initialization import no_init_weights

from modelyard_serving.engines.builtin.compilation.program import CompileSpec
from modelyard_serving.engines.builtin.model_runner.transformers_model import (
    IMPLEMENTATION,
    run_model,
    set_text_attention,
)
from modelyard_serving.engines.builtin.weights.merged_linear import replace_group
from modelyard_serving.kernels.linear import LinearKernel
from modelyard_serving.models.pretrained import model_class, weight_of

# Inductor tunes its loops for these sizes. They differ, so that it does not take one for the other.
EXAMPLE_TOKENS, EXAMPLE_LOGITS = 19, 11

torch.library.define("modelyard::linear", "(Tensor values, int number, int outputs) -> Tensor")
torch.library.define(
    "modelyard::attend", "(Tensor queries, Tensor keys, Tensor values, int number) -> Tensor"
)
LINEAR, ATTEND = torch.ops.modelyard.linear.default, torch.ops.modelyard.attend.default
torch.library.register_fake(LINEAR, lambda values, _, outputs: values.new_empty(*values.shape[:-1], outputs))
torch.library.register_fake(
    ATTEND, lambda queries, _, values, __: queries.new_empty(*queries.shape[:2], values.shape[2])
)


class _Forward(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor, positions: Tensor, logits_indices: Tensor) -> Tensor:
        return run_model(
            self.model, tokens, positions, logits_indices, lambda number, *tensors: ATTEND(*tensors, number)
        )


def _placeholder(number: int, layers: list[nn.Module]) -> LinearKernel:
    outputs = sum(len(weight_of(layer)) for layer in layers)
    return lambda values: LINEAR(values, number, outputs)


def trace(compile_spec: CompileSpec) -> tuple[fx.GraphModule, set[str]]:
    """Returns the graph, and the names by which it knows the model's parameters and buffers."""
    config = AutoConfig.from_pretrained(compile_spec.folder, trust_remote_code=compile_spec.trust_remote_code)
    # Weights that are never written take no memory.
    with no_init_weights():
        model = model_class(compile_spec.folder, config).from_config(
            config, dtype=getattr(torch, compile_spec.dtype), trust_remote_code=compile_spec.trust_remote_code
        )
    set_text_attention(model.eval().requires_grad_(False), IMPLEMENTATION)
    for number, names in enumerate(compile_spec.groups):
        replace_group(model, list(names), partial(_placeholder, number))
    examples = [
        torch.zeros(shape, dtype=torch.long) for shape in [(1, EXAMPLE_TOKENS)] * 2 + [(EXAMPLE_LOGITS,)]
    ]
    tokens = Dim("tokens")
    with torch.no_grad():
        exported = torch.export.export(
            _Forward(model), tuple(examples), dynamic_shapes=({1: tokens}, {1: tokens}, {0: Dim("logits")})
        )
    # With no table, this only rewrites in-place operations, so that a node's result is all that it does.
    graph = exported.run_decompositions({}).module(check_guards=False)
    return graph, {*exported.graph_signature.parameters, *exported.graph_signature.buffers}
