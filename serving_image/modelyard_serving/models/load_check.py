"""Checks that a checkpoint gave a model all its weights. Libraries fill missing ones with random numbers."""

import math
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason

# Runs the model as it will be served, and returns the output tensors that a response would use.
Probe = Callable[[], Iterable[Tensor]]


def _is_computed(model: nn.Module, name: str) -> bool:
    """Whether the weight follows from the config, like the position tables that Pegasus omits."""
    owner = model.get_submodule(name.rpartition(".")[0])
    return "Sinusoidal" in type(owner).__name__


def _are_unused(model: nn.Module, names: Collection[str], probe: Probe) -> bool:
    """Whether the probe never reads these weights. They stay filled with NaN, so that any later use fails."""
    weights = model.state_dict()
    if not all(weights[name].is_floating_point() and not weights[name].is_meta for name in names):
        return False
    for name in names:
        weights[name].fill_(math.nan)
    with torch.no_grad(), suppress(RuntimeError, ValueError):
        return not any(output.isnan().any() for output in probe())
    return False


def check_weights(
    model: nn.Module, unloaded: Collection[str], probe: Probe | None = None, title: str = "The checkpoint"
) -> None:
    """Refuses a model whose checkpoint lacks weights, unless `probe` shows that they are unused."""
    made_up = sorted(name for name in unloaded if not _is_computed(model, name))
    if not made_up or (probe and _are_unused(model, made_up, probe)):
        return
    count = "a weight" if len(made_up) == 1 else f"{len(made_up)} weights"
    raise ModelError(
        Reason.LOAD_FAILED,
        f"{title} lacks {count} of the name and shape that its config calls for, such as {made_up[0]}. "
        "The files may be incomplete, of two models, or meant for the model's own code.",
    )


def unloaded_weights(model: nn.Module) -> set[str]:
    """The missing weights of a sentence-transformers or diffusers model, which gives no load report.

    Call it before the model moves to another device.
    """
    # diffusers leaves a missing weight on the meta device.
    names = {name for name, weight in model.state_dict().items() if weight.is_meta}
    for prefix, part in model.named_modules():
        if isinstance(part, PreTrainedModel):
            weights = dict(part.named_parameters(prefix))
            # Only this private flag tells which weights transformers read from a file.
            loaded = {name for name, one in weights.items() if getattr(one, "_is_hf_initialized", False)}
            # A repo's remote code may load weights without setting the flag.
            if loaded or not part.is_remote_code():
                names |= weights.keys() - loaded
    return names
