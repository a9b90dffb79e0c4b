"""The load check of every task. Libraries fill a weight that a checkpoint lacks with random numbers."""

import math
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason

# Runs the model as it will be served, and returns what the answer is made of.
Probe = Callable[[], Iterable[Tensor]]


def _is_computed(model: nn.Module, name: str) -> bool:
    """Pegasus and its kin are published without these tables, which follow from the config."""
    owner = model.get_submodule(name.rpartition(".")[0])
    return "Sinusoidal" in type(owner).__name__


def _are_unused(model: nn.Module, names: Collection[str], probe: Probe) -> bool:
    """Fills the weights with NaN for good, so that an input that does reach one fails."""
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
    """Refuses a model with weights that its files did not give. With a probe, unused ones may lack."""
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
    """For a model that sentence-transformers or diffusers loaded, since they drop the load's report.

    Call it before the model moves to another device.
    """
    # diffusers leaves such a weight with no values.
    names = {name for name, weight in model.state_dict().items() if weight.is_meta}
    for prefix, part in model.named_modules():
        if isinstance(part, PreTrainedModel):
            weights = dict(part.named_parameters(prefix))
            # Only this private mark tells what transformers read from a file.
            loaded = {name for name, one in weights.items() if getattr(one, "_is_hf_initialized", False)}
            # A repo's own loader leaves no marks.
            if loaded or not part.is_remote_code():
                names |= weights.keys() - loaded
    return names
