"""Runs each comparison and each timing, and prints them as tables."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
import transformers
import triton

from benchmarks.gpu import accuracy, models, speed, standby
from modelyard.quantities import GIB
from modelyard.resources.settings import Config
from modelyard.wire.sampling import Sampling
from modelyard_common.sizing import RUNTIME_BYTES, Sizes
from modelyard_serving.device import computes_in_bfloat16

# The least VRAM for each shape.
SHAPE_BY_VRAM = {"Qwen3-8B": 20 * GIB, "Qwen3-1.7B": 12 * GIB, "Qwen3-0.6B": 0}
COMPARED_LAYERS = 4
SECONDS = 570
TIMED = {
    "default": Config(),
    "compile: false": Config(compile=False),
    "int8": Config(quantization="int8"),
    "int4": Config(quantization="int4"),
}
GREEDY, SAMPLED = Sampling(temperature=0), Sampling(temperature=0.7, top_p=0.9)


def _row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def _table(*titles: str) -> None:
    print()
    _row(*titles)
    _row(*["---"] * len(titles))


class Report:
    def __init__(self, scratch: Path, *, tiny: bool) -> None:
        self._scratch, self._deadline = scratch, time.monotonic() + SECONDS
        self._device = torch.device("cpu" if tiny else "cuda")
        vram = 0 if tiny else torch.cuda.get_device_properties(0).total_memory
        self._name = "tiny" if tiny else next(name for name, least in SHAPE_BY_VRAM.items() if vram >= least)
        self._lengths = [20, 1] if tiny else [2500, 300, 40, 17, 1]
        self._workload = speed.Workload([2], 4, 1) if tiny else speed.Workload([1, 32, 128], 1000, 48)
        self._lacks_bfloat16 = not (tiny or computes_in_bfloat16(self._device))
        self.failures: list[str] = []
        where = (
            "Triton's interpreter, on a CPU"
            if tiny
            else f"{torch.cuda.get_device_name()}, {vram / GIB:.0f} GiB"
        )
        versions = ", ".join(f"{one.__name__} {one.__version__}" for one in (torch, triton, transformers))
        print(f"{where}. {versions}. Random weights of the shape {self._name}.")

    @contextmanager
    def _case(self, name: str) -> Iterator[None]:
        """One that fails does not keep the others from running."""
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            self.failures.append(name)
            _row(name, f"FAILED: {error!r}"[:300])
        models.free_memory()

    def _can_run(self, name: str, config: Config) -> bool:
        if self._lacks_bfloat16 and (config.dtype == "bfloat16" or config.quantization != "none"):
            _row(name, "left out: this GPU has no bfloat16")
        elif time.monotonic() > self._deadline - 45:
            self.failures.append(name)
            _row(name, "FAILED: no time was left for it")
        else:
            return True
        return False

    def compare(self) -> None:
        layers = min(COMPARED_LAYERS, models.shape_of(self._name)["num_hidden_layers"])
        shape, adapter = models.shape_of(self._name, num_hidden_layers=layers), self._scratch / "adapter"
        folder = models.write_model(self._scratch / "compared", shape, self._device)
        added = models.write_adapter(adapter, shape)
        _table(f"logits of {layers} layers", "error against transformers", "at most")
        for name, case in accuracy.CASES.items():
            with self._case(name):
                if self._can_run(name, case.config):
                    error = accuracy.error_of(case, folder, adapter, added, self._lengths, self._device)
                    _row(name, f"{error:.2g}", case.tolerance)
                    self.failures += [] if error <= case.tolerance else [name]

    def _peak_without_cache(self, cache_bytes: int) -> str:
        if self._device.type != "cuda":
            return "not on a CPU"
        free, total = torch.cuda.mem_get_info()
        outside = total - free - torch.cuda.memory_reserved()
        return f"{(torch.cuda.max_memory_reserved() + outside - cache_bytes) / GIB:.1f}"

    def _time(self, name: str, config: Config, folder: Path, bandwidth: float) -> dict[int, float]:
        shape, workload, rates = models.shape_of(self._name), self._workload, {}
        config = config.model_copy(update={"dtype": "float16"} if self._lacks_bfloat16 else {})
        sizes, core = Sizes(speed.facts_of(shape), config, "gpu"), models.load(folder, config, self._device)
        cache = core.describe()["cache"]
        if self._device.type == "cuda":
            torch.cuda.reset_peak_memory_stats()
        # Those that came first go on decoding while the others are prefilled.
        for rows in (one for one in workload.batches if 1.2 * one * workload.prompt_tokens < cache["tokens"]):
            greedy, sampled = (speed.step_seconds(core, rows, workload, one) for one in (GREEDY, SAMPLED))
            share = speed.step_bytes(sizes, shape, rows * workload.prompt_tokens) / greedy / bandwidth
            rates[rows] = rows / greedy
            memory = self._peak_without_cache(cache["bytes"]), f"{(sizes.weights + RUNTIME_BYTES) / GIB:.1f}"
            _row(
                name,
                rows,
                f"{rates[rows]:.0f}",
                f"{rows / sampled:.0f}",
                f"{share:.0%}",
                *memory,
                cache["tokens"],
            )
        return rates

    def time(self) -> None:
        folder = models.write_model(self._scratch / "timed", models.shape_of(self._name), self._device)
        bandwidth, ours = speed.copy_bandwidth(self._device), dict[str, dict[int, float]]()
        print(
            f"\nDecodes after {self._workload.prompt_tokens} tokens. A copy moves {bandwidth / 1e9:.0f} GB/s."
        )
        _table(
            *("config", "rows", "tokens/s", "with top_p", "of the bandwidth"),
            *("peak GiB but for the cache", "estimate", "cache tokens"),
        )
        for name, config in TIMED.items():
            with self._case(name):
                if self._can_run(name, config):
                    ours[name] = self._time(name, config, folder, bandwidth)
        with self._case("standby"):
            self._standby(folder)
        with self._case("vLLM"):
            self._beside_vllm(folder, ours.get("default", {}))

    def _standby(self, folder: Path) -> None:
        _table("standby", "VRAM freed, GiB", "to sleep, s", "to wake, s", "logits afterwards")
        if self._can_run("standby", config := Config(dtype="float16") if self._lacks_bfloat16 else Config()):
            freed, *seconds, are_same = standby.round_trip(folder, config, self._device)
            cells = (f"{one:.2f}" for one in (freed / GIB, *seconds))
            _row("default", *cells, "the same" if are_same else "FAILED: others")
            self.failures += [] if are_same else ["standby"]

    def _beside_vllm(self, folder: Path, ours: dict[int, float]) -> None:
        workload = speed.Workload(list(ours), self._workload.prompt_tokens, self._workload.steps)
        seconds = max(1, self._deadline - time.monotonic())
        if (rates := speed.vllm_rates(folder, workload, seconds, self._device.type == "cuda")) is None:
            print("\nvLLM is not installed.")
            return
        _table("rows", "vLLM's tokens/s", "ours by default, as a ratio")
        for rows, rate in zip(ours, rates, strict=True):
            _row(rows, f"{rate:.0f}", f"{ours[rows] / rate:.2f}")
