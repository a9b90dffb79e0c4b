"""The server process: listen, load the model, serve, and drain on SIGTERM."""

import asyncio
import gc
import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import gettempdir
from types import FrameType
from typing import Any, NoReturn

import uvicorn
from prometheus_client import CollectorRegistry, ProcessCollector
from starlette.types import ASGIApp

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard.tasks import APPS, HOSTED_APPS, Task
from modelyard_common.body_limits import drop_when_unread
from modelyard_common.heap import trim_heap
from modelyard_common.launch import Report, ServingSpec
from modelyard_common.served import SERVED_VARIABLE
from modelyard_common.tracing import TRACER
from modelyard_serving.gpu_metrics import GPU_UNUSABLE
from modelyard_serving.load_failures import load_failure
from modelyard_serving.memory import limit_allocations, trim_heap_forever
from modelyard_serving.server.api import Lifecycle, create_api
from modelyard_serving.server.bounded_headers import BoundedHeaders
from modelyard_serving.server.standby.turns import Turns
from modelyard_serving.store.file_checks import checking_files
from modelyard_serving.store.fingerprint import fingerprint
from modelyard_serving.task_app import TaskApp, app_class

logger = logging.getLogger(__name__)

# Longer than the idle timeout of common proxies and connection pools, so that they close first.
KEEP_ALIVE_SECONDS = 650
LAST_ANSWERS_SECONDS = 0.5
SHORT_BATCHES = (Task.EMBEDDING, Task.RERANK, Task.CLASSIFICATION)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, lifecycle: Lifecycle) -> None:
        super().__init__(config)
        self._lifecycle, self._loop = lifecycle, Future[asyncio.AbstractEventLoop]()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._loop.set_result(asyncio.get_running_loop())
        if updates := self._lifecycle.updates:
            self._following = asyncio.create_task(updates.run())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # No order can reach it from here on. A gateway sends the requests that it cuts to another pod.
        if (turns := self._lifecycle.turns) and not turns.stop():
            _exit(0)
        await super().shutdown(sockets)

    def run_on_loop(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop.result()).result()

    def stop_soon(self, failure: ModelError) -> None:
        """After a failed wake. The waiting requests get their errors, and the paused ones are cut."""
        self._lifecycle.draining = True
        Report.of_error(failure).send()
        self._loop.result().call_later(LAST_ANSWERS_SECONDS, _exit, 1)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Replaces uvicorn's handler, which raises the signal again and so turns a clean stop into a failure.
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = self._lifecycle.draining = True


def _exit(code: int) -> NoReturn:
    """Exits without the interpreter's cleanup, which a thread inside torch can crash or stall."""
    TRACER.flush()
    logging.shutdown()
    os._exit(code)


def _fail(error: Exception, spec: ServingSpec) -> NoReturn:
    failure = load_failure(error)
    # A traceback helps only the code's author, so it is shown only for a user's own app.
    shows_traceback = bool(spec.app) and not isinstance(error, ModelError)
    logger.error("The model did not load: %s", failure, exc_info=shows_traceback)
    Report.of_error(failure).send()
    _exit(1)


def _create(spec: ServingSpec, lifecycle: Lifecycle, metrics_port: int | None) -> tuple[TaskApp, ASGIApp]:
    metrics = CollectorRegistry()
    ProcessCollector(registry=metrics)
    metrics.register(GPU_UNUSABLE)
    try:
        if problem := spec.conflict():
            raise ModelError(Reason.UNSUPPORTED_CONFIG, problem)
        app = app_class(spec.app or (HOSTED_APPS if spec.hosted else APPS)[spec.task])(spec, metrics)
        return app, create_api(app, lifecycle, metrics_port, os.environ.get(SERVED_VARIABLE))
    except Exception as error:
        _fail(error, spec)


def _check(spec: ServingSpec, lifecycle: Lifecycle, server: _Server) -> None:
    from modelyard_serving.server.checks import run_checks

    assert lifecycle.routes
    checking = run_checks(lifecycle.routes, spec, spec.checks or (), [one.name for one in spec.adapters])
    try:
        server.run_on_loop(checking)
    except Exception as error:
        _fail(error, spec)
    lifecycle.checking = False
    logger.info("Every check has passed.")


def _wait_for_room(spec: ServingSpec, turns: Turns, server: _Server) -> None:
    gpus = {}
    if spec.vram_bytes:
        # Imported here, since it takes seconds and the probes must answer meanwhile.
        from modelyard_serving.device import shared_gpus

        gpus = shared_gpus(spec)
    # A container that restarts may do so in a pod whose requests have shrunk. The file outlasts it.
    must_wait = bool(gpus) or (marker := Path(gettempdir(), "has-started")).exists()
    if not must_wait:
        marker.touch()
    server.run_on_loop(turns.room(gpus, must_wait=must_wait))


def _load(app: TaskApp, lifecycle: Lifecycle, server: _Server, address: str) -> None:
    began = time.monotonic()
    # Loading makes millions of objects that live for good; collecting among them only costs time.
    gc.disable()
    try:
        TRACER.start("modelyard-serving")
        if turns := lifecycle.turns:
            turns.on_failure = server.stop_soon
            _wait_for_room(app.spec, turns, server)
        with checking_files(app.spec), ThreadPoolExecutor(1, "fingerprint") as pool:
            hashing = pool.submit(fingerprint, app.spec)
            app.start()
            lifecycle.fingerprint = hashing.result()
        if turns:
            server.run_on_loop(turns.loaded())
    except Exception as error:
        _fail(error, app.spec)
    trim_heap()
    if app.caps_memory:
        limit_allocations()
    gc.freeze()
    gc.enable()
    lifecycle.loaded = True
    if lifecycle.checking:
        _check(app.spec, lifecycle, server)
    logger.info("Loaded in %.1f s. Serving %s at %s", time.monotonic() - began, app.spec.model, address)


def _listen(host: str | None, port: int) -> socket.socket:
    if host is None and socket.has_dualstack_ipv6():
        return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
    return socket.create_server((host or "", port))


def serve(
    spec: ServingSpec, host: str | None, port: int, metrics_port: int | None, linger_seconds: int
) -> NoReturn:
    if spec.task in SHORT_BATCHES:
        # torch reads this as it loads. Its threads would spin for milliseconds after a batch, and hold the
        # cores on which the answer is sent.
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    lifecycle = Lifecycle(checking=bool(spec.checks))
    app, api = _create(spec, lifecycle, metrics_port)
    listener = _listen(host, port)
    # Accepted sockets inherit this. Without it, Nagle's algorithm delays a stream's small writes.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    drop_when_unread(listener)
    config = uvicorn.Config(
        api,
        interface="asgi3",
        http=BoundedHeaders,
        loop="uvloop",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_lame_duck=linger_seconds,
    )
    address = f"http://{host or 'localhost'}:{listener.getsockname()[1]}"
    server = _Server(config, lifecycle)
    threading.Thread(target=_load, args=(app, lifecycle, server, address), name="load", daemon=True).start()
    threading.Thread(target=trim_heap_forever, name="trim", daemon=True).start()
    server.run([listener, *([_listen(host, metrics_port)] if metrics_port else [])])
    # The kubelet stops a server that fails its liveness probe, and the status should say why it failed.
    if lifecycle.loaded and (problem := app.problem()):
        Report.of_error(ModelError(Reason.CRASHED, problem)).send()
        _exit(1)
    _exit(0)
