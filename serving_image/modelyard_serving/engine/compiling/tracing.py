"""Traces the stock model into one graph for any number of tokens. It reads no weights."""

from functools import partial

import torch
from torch import Tensor, fx, nn
from torch.export import Dim
from transformers import AutoConfig
from transformers.initialization import no_init_weights

from modelyard_serving.engine.batching.stock_model import IMPLEMENTATION, run_model, set_text_attention
from modelyard_serving.engine.compiling.program import CompileOrder
from modelyard_serving.engine.vision.family import model_class
from modelyard_serving.engine.weights.linears import replace_group, weight_of
from modelyard_serving.engine.weights.products import Product

# Inductor tunes its loops for these sizes. They differ, so that it does not take one for the other.
EXAMPLE_TOKENS, EXAMPLE_SAMPLED = 19, 11

torch.library.define("modelyard::product", "(Tensor values, int number, int outputs) -> Tensor")
torch.library.define(
    "modelyard::attend", "(Tensor queries, Tensor keys, Tensor values, int number) -> Tensor"
)
PRODUCT, ATTEND = torch.ops.modelyard.product.default, torch.ops.modelyard.attend.default
torch.library.register_fake(PRODUCT, lambda values, _, outputs: values.new_empty(*values.shape[:-1], outputs))
torch.library.register_fake(
    ATTEND, lambda queries, _, values, __: queries.new_empty(*queries.shape[:2], values.shape[2])
)


class _Step(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor, positions: Tensor, sampled: Tensor) -> Tensor:
        return run_model(
            self.model, tokens, positions, sampled, lambda number, *tensors: ATTEND(*tensors, number)
        )


def _placeholder(number: int, layers: list[nn.Module]) -> Product:
    outputs = sum(len(weight_of(layer)) for layer in layers)
    return lambda values: PRODUCT(values, number, outputs)


def trace(order: CompileOrder) -> tuple[fx.GraphModule, set[str]]:
    """Returns the graph, and the names by which it knows the model's parameters and buffers."""
    config = AutoConfig.from_pretrained(order.folder, trust_remote_code=order.trust_remote_code)
    # Weights that are never written take no memory.
    with no_init_weights():
        model = model_class(order.folder, config).from_config(
            config, dtype=getattr(torch, order.dtype), trust_remote_code=order.trust_remote_code
        )
    set_text_attention(model.eval().requires_grad_(False), IMPLEMENTATION)
    for number, names in enumerate(order.groups):
        replace_group(model, list(names), partial(_placeholder, number))
    examples = [
        torch.zeros(shape, dtype=torch.long) for shape in [(1, EXAMPLE_TOKENS)] * 2 + [(EXAMPLE_SAMPLED,)]
    ]
    tokens = Dim("tokens")
    with torch.no_grad():
        exported = torch.export.export(
            _Step(model), tuple(examples), dynamic_shapes=({1: tokens}, {1: tokens}, {0: Dim("sampled")})
        )
    # With no table, this only rewrites in-place operations, so that a node's result is all that it does.
    graph = exported.run_decompositions({}).module(check_guards=False)
    return graph, {*exported.graph_signature.parameters, *exported.graph_signature.buffers}
