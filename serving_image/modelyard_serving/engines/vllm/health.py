"""Waits for vLLM's first answer, and from then on notices when it hangs.

vLLM's own /health says only that its processes exist, so this asks it for a token whenever it is silent.
"""

import time
from collections.abc import Callable
from contextlib import suppress

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard_serving.engines.vllm import wire
from modelyard_serving.engines.vllm.process import VllmProcess
from modelyard_serving.errors import nan_error

SILENT_SECONDS = 10
HUNG_SECONDS = 60
# In tokens per second. It extends the hang timeout, since a long prefill produces no token.
SLOWEST_PREFILL = {"cpu": 10, "cuda": 200}
KV_CACHE_USAGE = "vllm:kv_cache_usage_perc"


class Watchdog:
    def __init__(self, process: VllmProcess, socket: str) -> None:
        self._process = process
        limits = httpx2.Limits(max_keepalive_connections=0)
        self._http = httpx2.Client(transport=httpx2.HTTPTransport(uds=socket, limits=limits))
        # When vLLM last sent a token, by the monotonic clock. VllmEngine updates this too.
        self.last_heard = time.monotonic()
        self.kv_cache_usage = 0.0
        # VllmEngine sets this when a reply was NaN.
        self.suspects_cache = False
        # A sleeping vLLM gives no token, and has not hung.
        self.is_asleep = False

    def post(self, url: str, body: Json | None, seconds: float) -> Json:
        document: Json = self._http.post(url, json=body, timeout=seconds).raise_for_status().json()
        self.last_heard = time.monotonic()
        return document

    def _read_metrics(self) -> None:
        with suppress(httpx2.TransportError):
            lines = self._http.get(wire.METRICS_URL, timeout=1).text.splitlines()
            # Filtered first, since the parser is slow and most lines are histogram buckets.
            families = text_string_to_metric_families(
                "\n".join(one for one in lines if one.startswith(KV_CACHE_USAGE))
            )
            self.kv_cache_usage = max((one.value for family in families for one in family.samples), default=0)

    def _ask(self, seconds: float) -> httpx2.Response:
        return self._http.post(wire.URL, json=wire.PROBE, timeout=seconds)

    def wait_until_ready(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._process.problem():
            if (left := deadline - time.monotonic()) <= 0:
                self._process.stop(f"vLLM was not ready within {seconds:.0f} s.")
                break
            try:
                # Generates once before the server is ready, since some kernels are built on first use.
                answer = self._ask(left)
            except httpx2.TransportError:
                time.sleep(0.2)
                continue
            if answer.is_success:
                self._process.forget_errors()
                return
            said = self._process.first_error or answer.text
            self._process.stop(f"vLLM answered its first request with {answer.status_code}. {said}")
        raise ModelError(Reason.LOAD_FAILED, self._process.wait())

    def max_model_len(self) -> int:
        return int(self._http.get(wire.MODELS_URL, timeout=HUNG_SECONDS).json()["data"][0]["max_model_len"])

    def _check_cache(self) -> None:
        """Stops vLLM if a probe gives NaN: blocks are reused uncleared, so NaN can spoil later requests."""
        self.suspects_cache = False
        with suppress(httpx2.TransportError):
            if (answer := self._ask(HUNG_SECONDS)).is_success and wire.has_nan(answer.json()):
                self._process.stop(f"A reply has left NaN in vLLM's KV cache. {nan_error()}")

    def watch(self, prefill_seconds: Callable[[], float]) -> None:
        """Returns once vLLM has ended, or has been stopped for hanging or for NaN."""
        while not self._process.problem():
            time.sleep(min(1, SILENT_SECONDS))
            self._read_metrics()
            if self.is_asleep:
                continue
            if self.suspects_cache:
                self._check_cache()
            if (asked := time.monotonic()) - self.last_heard < SILENT_SECONDS:
                continue
            patience = HUNG_SECONDS + prefill_seconds()
            while self.last_heard < asked and not (self.is_asleep or self._process.problem()):
                if (left := asked + patience - time.monotonic()) <= 0:
                    self._process.stop(f"vLLM hung: it gave no token for {patience:.0f} s.")
                elif self._answers(left):
                    self._process.forget_errors()
                    self.last_heard = time.monotonic()

    def _answers(self, seconds: float) -> bool:
        try:
            if self._ask(seconds).is_success:
                return True
        except httpx2.TransportError:
            pass
        time.sleep(0.2)
        return False
