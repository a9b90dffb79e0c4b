"""Puts the built-in engine on standby and wakes it."""

import time
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from benchmarks.gpu import accuracy, models
from modelyard.resources.settings import Config
from modelyard.wire.sampling import Sampling
from modelyard_serving.engines.builtin.core import BatchingCore
from modelyard_serving.engines.builtin.standby import Standby
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence


class RoundTrip(NamedTuple):
    freed_bytes: int
    sleep_seconds: float
    wake_seconds: float
    has_same_logits: bool


def _logits(core: BatchingCore) -> Tensor:
    # Shorter than a block, so that the prefix cache has no part in it.
    request = EngineRequest([5, 8, 13, 21], accuracy.NEW_TOKENS, Sampling(temperature=0), frozenset())
    [rows] = accuracy.logits_by_step(core, [Sequence(request)]).values()
    return torch.stack(rows)


def round_trip(folder: Path, config: Config, device: torch.device) -> RoundTrip:
    def free_bytes() -> int:
        return torch.cuda.mem_get_info()[0] if device.type == "cuda" else 0

    core = models.load(folder, config, device)
    with torch.inference_mode():
        standby = Standby(models.spec_of(folder, config, device), core, [core.runner])
        before, free, began = _logits(core), free_bytes(), time.monotonic()
        standby.sleep()
        freed, asleep = free_bytes() - free, time.monotonic()
        standby.wake_up()
        standby.probe(())
        awake = time.monotonic()
        return RoundTrip(freed, asleep - began, awake - asleep, torch.equal(before, _logits(core)))
