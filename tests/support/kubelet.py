"""Runs the pods of the Kubernetes in memory: the real server shell around a toy model, on a virtual loop."""

import asyncio
import itertools
import math
import time
from collections import Counter
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import uvicorn
from aiohttp import web
from fastapi import Request, Response
from prometheus_client import CollectorRegistry
from uvicorn.server import ServerState

from modelyard.errors import ModelError
from modelyard.quantities import parse_size
from modelyard.resources.reasons import Reason
from modelyard_common.labels import MODEL, WORKLOAD
from modelyard_common.launch import (
    FILE_SERVER_MODULE,
    STANDBY_VARIABLE,
    FileServerSpec,
    ServingSpec,
    StandbySettings,
)
from modelyard_operator.manifests.workloads import GRACE_SECONDS, METRICS_PORT, PORT
from modelyard_operator.observed.children import SERVED_ENTRY
from modelyard_operator.observed.kinds import Kind
from modelyard_serving.admission.adapters import Adapters
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.admission.identity import identity
from modelyard_serving.admission.metrics import export_request_counts
from modelyard_serving.importer.file_server import file_server
from modelyard_serving.responses.streaming import Framing, RecordStream
from modelyard_serving.server.api import Lifecycle, create_api
from modelyard_serving.task_app import TaskApp
from tests.support.project import FACTS, ended
from tests.support.scenario import RESTARTING, RUNNING, failure
from tests.support.simulation import has_ended, key_of

PROMPT_TOKENS, TOKEN_SECONDS, LOAD_SECONDS, CHECK_SECONDS, SWAP_SECONDS = 3, 0.1, 1, 0.5, 0.1
RECORDS = Framing("text/event-stream", b"%b\n\n", b"")
BACK_OFF_SECONDS = 10
GPU_BYTES = 24 * 2**30


async def slowly(work):
    """In place of a thread. A sleep, a wake and a probe each take this long."""
    await asyncio.sleep(SWAP_SECONDS)
    return work()


def weights_in(adapter):
    return Path(adapter.folder, "adapter_model.bin").read_text()


class ToyEngine:
    """An adapter's weights are its import's name. One called lora-misfit does not fit."""

    def __init__(self):
        self.loaded = {}

    def check_adapter(self, adapter):
        if weights_in(adapter) == "lora-misfit":
            raise ModelError(Reason.ADAPTER_MISMATCH, f"The adapter {adapter.name} does not fit.")
        return self.parameters

    async def load_adapter(self, key, adapter):
        await asyncio.sleep(0.05)
        self.loaded[key] = weights_in(adapter)

    async def unload_adapter(self, key):
        del self.loaded[key]


class ToyModel(TaskApp):
    """Each token is a line that says who made it. For any name but an adapter's, the base model answers."""

    task = "text2text"
    namespace, running = "", 0
    # Whether it has its weights, and what its probe gives.
    holds_weights, probed = False, 1.0

    def load(self):
        self.made, self.requests = Counter(), []
        self.engine, self._may_run, self.wakes = ToyEngine(), asyncio.Event(), 0
        self._may_run.set()
        self.engine.parameters = (self.spec.adapter_parameters or 0) // 2
        self.adapters = Adapters(self.engine, lambda _: None, self.spec.adapter_parameters)
        export_request_counts(lambda: (self.running, 0), self.metrics)

    def describe(self):
        return {}

    @asynccontextmanager
    async def paused(self):
        self._may_run.clear()
        yield
        self._may_run.set()

    def sleep(self):
        self.holds_weights = False

    def wake_up(self):
        self.wakes += 1
        self.take_memory()

    def probe(self):
        return [self.probed]

    def lora_adapters(self):
        return self.adapters

    def _weights(self, adapter):
        return self.engine.loaded[adapter.key] if adapter else self.spec.model

    async def _tokens(self, body, usage, adapter, journal):
        line = {"by": [self.namespace, self.spec.model, usage.adapter], "pad": "." * body.get("pad", 0)}
        self.running, usage.began = self.running + 1, time.monotonic()
        try:
            usage.count(prompt=PROMPT_TOKENS)
            self.made["prompt"] += PROMPT_TOKENS
            for number in range(body["max_tokens"]):
                if not journal.read():
                    await asyncio.sleep(TOKEN_SECONDS)
                    await self._may_run.wait()
                    journal.note([(0, number, 0, None, [])])
                assert self.holds_weights
                usage.count(generated=1)
                self.made["generated"] += 1
                usage.note_first_token()
                yield line | {"weights": self._weights(adapter), "id": journal.start.id, "number": number}
            usage.is_at_limit = body.get("at_limit", False)
        finally:
            self.running -= 1

    def add_routes(self, router):
        @router.post("/v1/completions")
        async def complete(request: Request):
            name = identity().adapter or (await request.json()).get("model")
            adapter = (
                await self.adapters.use(name) if identity().adapter or self.adapters.knows(name) else None
            )
            if request_usage().is_check:
                await asyncio.sleep(CHECK_SECONDS)
                return {
                    "choices": [{"text": f"{self._weights(adapter)} {self.spec.config.max_total_tokens}"}]
                }
            self.requests.append((request.headers, request_usage()))
            body, journal = await request.json(), identity().journal
            if journal.is_wanted:
                journal.begin(self._weights(adapter))
            lines = self._tokens(body, request_usage(), adapter, journal)
            if body.get("stream") is False:
                return Response(b"".join([RECORDS.write(line) async for line in lines]))
            return RecordStream(lines, RECORDS)


class Resetting(asyncio.Protocol):
    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._transport.abort()


def timestamp():
    return datetime.fromtimestamp(time.monotonic(), UTC).strftime("%FT%TZ")


class ServerPod:
    def __init__(self, kubelet, raw, address):
        self._kubelet, self._store, self.key = kubelet, kubelet.store, key_of(Kind.POD, raw)
        self.address, self.namespace, self._listeners = address, raw["metadata"]["namespace"], []
        self.spec, self.app = ServingSpec.model_validate_json(kubelet.mounted(raw)), None
        self._container = raw["spec"]["containers"][0]
        if standby := next((one for one in self._container["env"] if one["name"] == STANDBY_VARIABLE), None):
            self.spec = self.spec.model_copy(
                update={"standby": StandbySettings.model_validate_json(standby["value"])}
            )
        self.memory = parse_size(self._container["resources"]["limits"]["memory"])
        self.workload = raw["metadata"]["labels"][WORKLOAD]
        # From when, and until when, it is ready and answers.
        self.good_from = self.good_until = math.inf
        self.is_faulty = self._is_ready = False
        self._transition = timestamp()
        self._task = asyncio.create_task(self._run())

    def _report(self, state, last_state=None, ready=False):
        if ready != self._is_ready:
            self._is_ready, self._transition = ready, timestamp()
        allocated = {"allocatedResources": self._container["resources"]["requests"]}
        status = {
            "phase": "Running",
            "podIP": self.address,
            "conditions": [{"type": "Ready", "status": str(ready), "lastTransitionTime": self._transition}],
            "containerStatuses": [
                {"name": "modelyard", "state": state, "lastState": last_state or {}, **allocated}
            ],
        }
        self._store.set_status(Kind.POD, self._store.find(*self.key), status)

    def _report_exit(self, last_state, state=RESTARTING):
        self._report(state, {"terminated": last_state["terminated"] | {"startedAt": self._started}})

    def _take_memory(self):
        self.app.holds_weights = True
        self._kubelet.check_memory()

    async def _listen(self, lifecycle):
        app = ToyModel(self.spec, CollectorRegistry())
        app.namespace, app.take_memory = self.namespace, self._take_memory
        app.start()
        folder = self._kubelet.folder / self.namespace
        api = create_api(app, lifecycle, METRICS_PORT, str(folder / self.workload / SERVED_ENTRY))
        lifecycle.updates._folder = folder / self.key[-1] / self.address
        self._following = asyncio.create_task(lifecycle.updates.run())
        (
            config := uvicorn.Config(api, interface="asgi3", ws="none", log_config=None, access_log=False)
        ).load()
        self.app, state = app, ServerState()
        for port in (PORT, METRICS_PORT):
            self._listeners.append(
                await asyncio.get_running_loop().create_server(
                    lambda: config.http_protocol_class(config, state, {}), self.address, port
                )
            )

    async def _run(self):
        model, lifecycle = (self.namespace, self.spec.model), Lifecycle(fingerprint="fp")
        while not self.app:
            self._started = timestamp()
            try:
                if model in self._kubelet.crashing:
                    raise ModelError("LoadFailed", "No.")
                await self._listen(lifecycle)
            except ModelError as error:
                self._report_exit(failure(error.reason, str(error)))
                await asyncio.sleep(3)
        self._report(RUNNING)
        if turns := lifecycle.turns:
            turns.on_failure = lambda _: asyncio.get_running_loop().call_later(0.5, self.crash)
            gpus = {"GPU-0": GPU_BYTES} if self.spec.vram_bytes else {}
            await turns.room(gpus, must_wait=bool(gpus))
        self._take_memory()
        while not lifecycle.loaded:
            await asyncio.sleep(LOAD_SECONDS)
            lifecycle.loaded = model not in self._kubelet.stuck
        if turns:
            await turns.loaded()
        await asyncio.sleep(0.5)
        while lifecycle.updates.lacking():  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        self._report(RUNNING, ready=True)
        self.good_from = asyncio.get_running_loop().time()

    def _end_good_time(self):
        self._task.cancel()
        self.good_until = min(self.good_until, self._task.get_loop().time())

    def _break(self):
        self._end_good_time()
        self.is_faulty = True

    def _cut_connections(self):
        for pipe in (pipe for listener in self._listeners for pipe in listener.pipes):
            pipe.abort()

    def crash(self, state=None):
        """With no `state`, the kubelet never notices."""
        self._break()
        self._close()
        if state:
            self._report_exit(ended(137), state)

    def restart(self):
        """It is killed, and starts again after the kubelet's back-off."""

        async def again():
            await asyncio.sleep(BACK_OFF_SECONDS)
            self.app, self.is_faulty, self._listeners = None, False, []
            await self._run()

        self.crash(RESTARTING)
        self._task = self._task.get_loop().create_task(again())

    def reset_connections(self):
        """It stays ready."""
        self._break()
        self._cut_connections()
        self._listeners[0].protocol_factory = Resetting

    def vanish(self):
        """With its node."""
        self._break()
        self._task.get_loop().vanished.add(self.address)

    def _close(self):
        if self.app:
            self.app.holds_weights = False
            self._following.cancel()
        for listener in self._listeners:
            listener.close()
        self._cut_connections()

    async def stop(self):
        self._end_good_time()
        for _ in range(GRACE_SECONDS):
            await asyncio.sleep(1)
            if self.is_faulty or not (self._is_busy() and self.app.holds_weights):
                break
        self._close()
        raw = self._store.find(*self.key)
        self._store.put(Kind.POD, raw | {"metadata": raw["metadata"] | {"finalizers": []}})

    def _is_busy(self):
        unsent = (pipe.get_write_buffer_size() for listener in self._listeners for pipe in listener.pipes)
        return self.app and (self.app.running or any(unsent))


class Kubelet:
    def __init__(self, store, folder, controllers):
        self.store, self.folder, self._controllers = store, folder, controllers
        # The moments at which the weights in memory did not fit the node or its GPU.
        self.overruns = []
        self.pods, self._stopping, self._file_servers = {}, {}, {}
        self._addresses = (f"10.1.{number // 250}.{1 + number % 250}" for number in itertools.count())
        # By namespace and import: those whose pods fail to load, and those whose pods never end loading.
        self.crashing, self.stuck = set(), set()
        # The adapters' imports whose Jobs do not start.
        self.unstartable = set()

    def check_memory(self):
        living = (one for one in self.pods.values() if not one.is_faulty)
        awake = [one for one in living if one.app and one.app.holds_weights]
        memory = sum(one.memory for one in awake) + self._controllers.hidden_memory
        if memory > self._controllers.memory or sum(one.spec.vram_bytes or 0 for one in awake) > GPU_BYTES:
            self.overruns.append((time.monotonic(), [one.spec.model for one in awake]))

    def faulty_pods(self):
        return [one for one in self.pods.values() if one.is_faulty and self.store.find(*one.key)]

    def write(self, namespace, name, entries):
        """A Secret or a ConfigMap."""
        (folder := self.folder / namespace / name).mkdir(parents=True, exist_ok=True)
        for old in folder.iterdir():
            old.unlink()
        for entry, text in entries.items():
            Path(folder, entry).write_text(text)

    def mounted(self, pod):
        """Its spec, with the paths that its Secrets and ConfigMaps have here."""
        [container] = pod["spec"]["containers"]
        spec, paths = (
            container["env"][0]["value"],
            {one["name"]: one["mountPath"] for one in container["volumeMounts"]},
        )
        for volume in pod["spec"]["volumes"]:
            if name := volume.get("secret", {}).get("secretName") or volume.get("configMap", {}).get("name"):
                spec = spec.replace(
                    paths[volume["name"]], str(self.folder / pod["metadata"]["namespace"] / name)
                )
        return spec

    def _finish_import(self, pod):
        is_adapter = pod["metadata"]["ownerReferences"][0]["name"].startswith("lora")
        state = ended(0, {"facts": FACTS | ({"task": "adapter"} if is_adapter else {})})
        status = {"phase": "Succeeded", "containerStatuses": [{"name": "modelyard", "state": state}]}
        self.store.set_status(Kind.POD, pod, status)

    async def _serve_files(self, pod):
        name, address = pod["metadata"]["labels"][MODEL], next(self._addresses)
        if not (self.folder / "files" / name).exists():
            self.write("files", name, {"adapter_config.json": "{}", "adapter_model.bin": name})
        spec = FileServerSpec.model_validate_json(pod["spec"]["containers"][0]["env"][0]["value"])
        await asyncio.sleep(1)
        while name in self.unstartable:  # noqa: ASYNC110
            await asyncio.sleep(1)
        runner = web.AppRunner(
            file_server(spec.model_copy(update={"folder": str(self.folder / "files" / name)}))
        )
        await runner.setup()
        listener = await asyncio.get_running_loop().create_server(runner.server, address, spec.port)
        status = {
            "phase": "Running",
            "podIP": address,
            "containerStatuses": [{"name": "modelyard", "state": RUNNING}],
            "initContainerStatuses": [
                {"name": one["name"], "state": ended(0)} for one in pod["spec"].get("initContainers", ())
            ],
        }
        try:
            self.store.set_status(Kind.POD, self.store.find(*key_of(Kind.POD, pod)), status)
            await asyncio.Event().wait()
        finally:
            listener.close()

    def sync(self):
        for key in [one for one in self._file_servers if not self.store.find(*one)]:
            self._file_servers.pop(key).cancel()
        for pod in self.store.all(Kind.POD, lambda one: not has_ended(one)):
            metadata, key = pod["metadata"], key_of(Kind.POD, pod)
            if key in self.pods:
                if "deletionTimestamp" in metadata and key not in self._stopping:
                    self._stopping[key] = asyncio.create_task(self.pods[key].stop())
            elif "nodeName" in pod["spec"] and not pod["status"]:
                if WORKLOAD in metadata["labels"]:
                    # It stands for the grace period.
                    self.store.put(Kind.POD, pod | {"metadata": metadata | {"finalizers": ["kubelet"]}})
                    self.pods[key] = ServerPod(self, pod, next(self._addresses))
                elif FILE_SERVER_MODULE in pod["spec"]["containers"][0]["command"]:
                    if key not in self._file_servers:
                        self._file_servers[key] = asyncio.create_task(self._serve_files(pod))
                else:
                    self._finish_import(pod)
