"""The real operator, gateway and pods' shell in one process, on a virtual loop, with no cluster."""

import asyncio
import contextvars
import itertools
import json
import random
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, partial
from hashlib import scrypt, sha256
from types import SimpleNamespace
from unittest.mock import patch

import aiohttp

from modelyard import ModelDeployment
from modelyard.cluster import history
from modelyard.errors import ClusterError, RollbackError
from modelyard.quantities import parse_size
from modelyard_common.pod_client import pod_session
from modelyard_gateway import catalog, server, settings
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.runtime.controller import Controller
from modelyard_operator.settings import Settings
from tests.support.issuers import CLUSTER
from tests.support.kubelet import Kubelet, slowly
from tests.support.project import resource
from tests.support.scenario import GATEWAY, HUB, merged
from tests.support.simulation import GPU, START, Api, Controllers, Store, key_of
from tests.support.virtual_loop import SOURCE, VirtualLoop

NAMESPACES, HOST = ("red", "blue"), "10.2.0.1"
INTERNAL, EXTERNAL = f"http://{HOST}:8000", f"http://{HOST}:8001"
# A pod's address in each namespace.
ADDRESSES = {"red": "10.3.0.1", "blue": "10.3.0.2"}
HOLD_SECONDS, MAX_HELD = 20, 48
WATCHED = {
    Kind.DEPLOYMENT: catalog.DEPLOYMENTS,
    Kind.ROUTE: catalog.ROUTES,
    Kind.POD: catalog.PODS,
    Kind.CALLER: catalog.CALLERS,
    Kind.GATEWAY: catalog.GATEWAYS,
    Kind.USAGE: catalog.RECORDS,
}
USERS_OF_THE_DATE = (
    *(
        f"operator.{one}"
        for one in (
            "cache.snapshot",
            "reconcile.queue",
            "scaling.preemptor",
            "scaling.autoscaler",
            "polling.usage",
        )
    ),
    *(f"gateway.callers.{one}" for one in ("accounts", "authentication", "ledger")),
)
SLEEPS = {"minReplicas": 0, "idleSeconds": 6}
_scrypt = cache(scrypt)


@dataclass(eq=False)
class Call:
    began: float
    ended: float | None = None
    # None if no response came.
    status: int | None = None
    headers: dict = field(default_factory=dict)
    body: bytes = b""
    is_whole: bool = False
    task: asyncio.Task | None = None

    @property
    def by(self):
        """The namespace, import and adapter that answered."""
        return tuple(self.records[0]["by"])

    @property
    def records(self):
        whole = self.body.split(b"\n\n")[:-1]
        return [json.loads(one.removeprefix(b"data: ")) for one in whole if not one.startswith(b":")]

    @property
    def weights(self):
        """The imports whose weights made its tokens."""
        return {one["weights"] for one in self.records if "error" not in one}

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def is_late_error(self):
        """A stream that has waited long has its 200, and gets an error as its only record."""
        return self.status == 200 and [list(one) for one in self.records] == [["error"]]

    @property
    def message(self):
        return (self.records[0] if self.is_late_error else self.json)["error"]["message"]


class GatewayPod:
    """It starts with its own copy of what it watches."""

    def __init__(self, world, host, own_settings):
        self._world, self.host, self.url, self.catalog = world, host, f"http://{host}:8000", catalog.Catalog()
        self._stopping, self._is_dead = asyncio.Event(), False
        for kind, watched in WATCHED.items():
            for raw in world.store.all(kind):
                self.catalog.observe(watched, raw)
        metadata = {
            "namespace": GATEWAY["namespace"],
            "labels": {"app.kubernetes.io/instance": GATEWAY["release"]},
        }
        spec = {"containers": [{"ports": [{"name": "health", "containerPort": 8080}]}]}
        status = {"phase": "Running", "podIP": host, "conditions": [{"type": "Ready", "status": "True"}]}
        world.gateways.append(self)
        self._key = key_of(
            Kind.GATEWAY,
            world.store.put(Kind.GATEWAY, {"metadata": metadata, "spec": spec, "status": status}),
        )
        self.task = world.loop.create_task(self._run(own_settings))

    def _write_record(self, method, raw):
        raw["metadata"]["namespace"] = GATEWAY["namespace"]
        if self._is_dead:
            return
        if self._world.refuses_records:
            raise ClusterError("etcd is away", 500)
        if bool(self._world.store.find(*key_of(Kind.USAGE, raw))) != (method == "PUT"):
            raise ClusterError("no", 404 if method == "PUT" else 409)
        self._world.store.apply(Kind.USAGE, raw)

    async def _run(self, own_settings):
        async def fetch_keys():
            return CLUSTER.name, CLUSTER.key_set

        requests = server.ApiRequests(
            {address: name for name, address in ADDRESSES.items()}.get,
            partial(CLUSTER.account_token, f"{GATEWAY['namespace']}/{own_settings.account}"),
            fetch_keys,
            self._write_record,
        )
        addresses = server.Addresses(*(f"{self.host}:{port}" for port in (8000, 8001, 8080)))
        async with server.serving(self.catalog, requests, own_settings, addresses, self._stopping):
            await self._stopping.wait()

    def stop(self):
        self._world.gateways.remove(self)
        self._world.store.remove(*self._key)
        self._stopping.set()

    def crash(self):
        self._is_dead = True
        self._world.loop.vanished.add(self.host)
        self.stop()


class World:
    def __init__(self, loop, folder, gpus, lag, gateway):
        """`lag` is how late the gateway hears of each kind."""
        self.loop, self.store, self._lag = loop, Store(), lag
        self.controllers = Controllers(self.store, gpus)
        self.kubelet, self._node_labels = Kubelet(self.store, folder, self.controllers), {}
        self._changed, self._controller, self.gateways, self.refuses_records = (
            asyncio.Event(),
            None,
            [],
            False,
        )
        own = {name: GATEWAY[name] for name in ("namespace", "release", "account")}
        self._gateway = settings.Settings(
            **{"hold_seconds": HOLD_SECONDS, "max_held": MAX_HELD} | own | gateway
        )
        self._hosts = (f"10.2.0.{number}" for number in itertools.count(1))
        self.store.watcher, self._numbers = self._tell, itertools.count()
        self.set_gpus(gpus)
        for name in NAMESPACES:
            self.store.put(Kind.NAMESPACE, {"metadata": {"name": name}})
        self._kubernetes = loop.create_task(self._run_kubernetes())
        self.add_gateway()
        self.restart_operator()
        self.wait(0.1)

    def add_gateway(self):
        return GatewayPod(self, next(self._hosts), self._gateway)

    def _tell(self, kind, raw, gone):
        self._changed.set()
        if self._controller:
            self.loop.call_soon(self._tell_operator, kind, raw, gone)
        for gateway in self.gateways if kind in WATCHED else ():
            # Timers for one moment have no order.
            delay = self._lag.get(kind, 0) + next(self._numbers) * 1e-9
            self.loop.call_later(delay, partial(gateway.catalog.observe, WATCHED[kind], raw, gone=gone))
        if kind is Kind.SETTINGS and not gone:
            self.kubelet.write(raw["metadata"]["namespace"], raw["metadata"]["name"], raw["data"])

    def _tell_operator(self, kind, raw, gone):
        """In place of kopf's handlers."""
        if self._controller and (change := self._controller.cache.store.observe(kind, raw, gone=gone)):
            self._controller._on_missed(change)

    async def _run_kubernetes(self):
        while await self._changed.wait():
            await asyncio.sleep(0.05)
            self.controllers.settle()
            self._changed.clear()
            self.kubelet.sync()

    async def _replace_controller(self):
        if self._controller:
            await self._controller.stop()
        own = Settings(
            serving_image="serving", gateway=GATEWAY, preempts_across_namespaces=True, scheduling_seconds=5
        )
        with patch("modelyard_operator.runtime.controller.Api", lambda _: Api(self.store, lambda *_: None)):
            self._controller = Controller(own, "operator", asyncio.Event())
        self._controller.start()
        for kind in Kind:
            for scope in own.scopes(kind):
                self._controller.resync.list_now(kind, scope)

    def stop_operator(self):
        self.loop.run_until_complete(self._controller.stop())
        self._controller = None

    def skip_days(self, days):
        """Only the date moves."""
        self.loop.skipped_seconds += days * 86400

    def add_caller(self, path, **spec):
        """Its key is key-of-NAME, and is called main."""
        digest = sha256(f"key-of-{path.split('/')[1]}".encode()).hexdigest()
        self.apply(Kind.CALLER, path, {"keys": [{"name": "main", "sha256": digest}], **spec})
        self.wait(0.2)

    def restart_operator(self):
        self.loop.run_until_complete(self._replace_controller())

    @property
    def now(self):
        return self.loop.time()

    def wait(self, seconds):
        self.loop.run_until_complete(asyncio.sleep(seconds))
        for part in (self._kubernetes, *(one.task for one in self.gateways)):
            assert not part.done(), part.exception()

    def until(self, condition, seconds=30):
        deadline = self.now + seconds
        while not (found := condition()):
            assert self.now < deadline, f"not within {seconds} s"
            self.wait(0.25)
        return found

    def set_gpus(self, gpus):
        self.controllers.gpus = gpus
        labels = {"nvidia.com/gpu.memory": "24576", **self._node_labels} if gpus else {}
        room = {"allocatable": {"memory": str(self.controllers.memory), "cpu": "100", GPU: str(gpus)}}
        self.store.apply(
            Kind.NODE, {"metadata": {"name": "node", "labels": labels}, "spec": {}, "status": room}
        )

    def set_memory(self, size):
        self.controllers.memory = parse_size(size)
        self.set_gpus(self.controllers.gpus)

    def slice_gpu(self, slices):
        self._node_labels = {f"{GPU}.replicas": str(slices)}
        self.set_gpus(slices)

    def find(self, path, kind=Kind.DEPLOYMENT):
        """A path is NAMESPACE/NAME."""
        return self.store.find(kind, *reversed(path.split("/")))

    def apply(self, kind, path, spec):
        namespace, name = path.split("/")
        (document := resource(kind.title, name, spec))["metadata"]["namespace"] = namespace
        self.store.apply(kind, document)

    def delete(self, path, kind=Kind.DEPLOYMENT):
        self.store.remove(kind, *reversed(path.split("/")))

    def add_import(self, path):
        """It is an adapter if its name begins with lora."""
        self.apply(Kind.IMPORT, path, {"source": HUB})

    def deploy(self, path, **spec):
        """Each has an import of its own name, by which its answers are known."""
        self.add_import(path)
        self.apply(Kind.DEPLOYMENT, path, {"modelRef": path.split("/")[1], "accelerator": "cpu", **spec})

    def serve(self, path, **spec):
        self.deploy(path, **spec)
        self.until_reason(path, "Serving")

    def put_to_sleep(self, path, **spec):
        """Deploys a model, and waits until it has gone to sleep."""
        self.serve(path, **{"autoscaling": SLEEPS, **spec})
        self.until_reason(path, "Sleeping")
        self.wait(3)

    def edit(self, path, **spec):
        self.apply(Kind.DEPLOYMENT, path, merged(self.find(path)["spec"], spec))

    def roll_back(self, path):
        """By the SDK's own code."""
        namespace, deployment = (
            path.split("/")[0],
            ModelDeployment.model_validate(self.find(path), extra="ignore"),
        )

        def items(_version, _plural, selector):
            return self.store.all(
                Kind.REVISION, lambda one: selector.split("=")[1] in one["metadata"]["labels"].values()
            )

        def replace_spec(_, wanted):
            self.apply(Kind.DEPLOYMENT, path, wanted.to_manifest()["spec"])

        api = SimpleNamespace(items=items, find=lambda _, name: self.find(f"{namespace}/{name}", Kind.IMPORT))
        with patch.object(history, "_replace_spec", replace_spec), suppress(RollbackError):
            history.roll_back(api, deployment, None, keep_key=True)

    def route(self, path, targets, **spec):
        listed = [dict(zip(("name", "namespace"), reversed(one.split("/")), strict=False)) for one in targets]
        self.apply(Kind.ROUTE, path, {"targets": listed, **spec})

    def ready(self, path, kind=Kind.DEPLOYMENT):
        """Its condition of that name."""
        return self.find(path, kind).get("status", {}).get("conditions", [{"reason": None}])[0]

    def until_reason(self, path, reason, seconds=30, kind=Kind.DEPLOYMENT):
        """Returns the message."""
        with suppress(AssertionError):
            self.until(lambda: self.ready(path, kind)["reason"] == reason, seconds)
        assert self.ready(path, kind)["reason"] == reason, self.ready(path, kind)
        return self.ready(path, kind)["message"]

    def pods(self, path):
        """Those that are ready and answer."""
        own = (one for one in self.kubelet.pods.values() if f"{one.namespace}/{one.spec.model}" == path)
        return [one for one in own if one.good_from <= self.now < one.good_until]

    async def _send(self, call, url, body, key, pause):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            with suppress(aiohttp.ClientError):
                async with (
                    aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(None), read_bufsize=16384) as session,
                    session.request("POST" if body else "GET", url, json=body, headers=headers) as response,
                ):
                    call.status, call.headers = response.status, response.headers
                    async for chunk in response.content.iter_chunked(32768):
                        call.body += chunk
                        await asyncio.sleep(pause)
                    call.is_whole = True
        finally:
            call.ended = self.now

    def send(self, url, body=None, key=None, source="red", pause=0):
        """Begins a request from that namespace. It pauses after each part of the response."""
        (context := contextvars.Context()).run(SOURCE.set, ADDRESSES[source])
        call = Call(self.now)
        call.task = self.loop.create_task(self._send(call, url, body, key, pause), context=context)
        return call

    def call(self, path, key=None, base=INTERNAL, source="red", pause=0, **body):
        namespace, model = path.split("/")
        body = {"model": model, "max_tokens": 1, **body}
        return self.send(f"{base}/{namespace}/v1/completions", body, key, source, pause)

    def finish(self, call, seconds=HOLD_SECONDS + 5):
        self.loop.run_until_complete(asyncio.wait([call.task], timeout=seconds))
        assert call.task.done(), f"the request hangs for more than {seconds} s"
        return call

    def ask(self, *arguments, **options):
        return self.finish(self.call(*arguments, **options))

    def get(self, url, **options):
        return self.finish(self.send(url, **options))


@contextmanager
def running_world(folder, gpus=1, lag=None, **gateway):
    def peer_session(source):
        """A pod's lasts until its process ends. Left open, it would log an error in some later test."""
        stack.callback(lambda: loop.run_until_complete(session.close()))
        return (session := pod_session())

    with ExitStack() as stack:
        enter, loop = stack.enter_context, VirtualLoop()
        loop.skipped_seconds = 0
        # No socket here is real, so none can be bound.
        enter(
            patch(
                "modelyard_gateway.server.pod_session",
                lambda *given, source="", **more: pod_session(*given, **more),
            )
        )
        enter(patch("modelyard_serving.server.rate_limits.pod_session", peer_session))
        enter(patch("time.monotonic", loop.time))
        for module in USERS_OF_THE_DATE:
            date = enter(patch(f"modelyard_{module}.datetime", wraps=datetime))
            date.now = lambda _: START + timedelta(seconds=loop.time() + loop.skipped_seconds)
        for name in ("load_context", "REGISTRY"):
            enter(patch(f"modelyard_operator.runtime.controller.{name}"))
        enter(patch("modelyard_operator.scaling.policy.START_SECONDS", 30))
        enter(patch("modelyard_common.sizing.SLOWEST_READ", 1e12))
        enter(patch("modelyard_gateway.server.DRAIN_SECONDS", 0.1))
        enter(patch("aiohttp.web_fileresponse.NOSENDFILE", True))
        enter(patch("modelyard_serving.server.standby.turns._on_new_thread", slowly))
        enter(patch("modelyard_serving.server.standby.turns.held_bytes", lambda: 300 * 2**20))
        enter(patch("modelyard_serving.server.standby.turns.trim_heap"))
        enter(patch("hashlib.scrypt", _scrypt))
        for module in ("balancing", "splitting"):
            enter(patch(f"modelyard_gateway.{module}.random", random.Random(0)))
        enter(asyncio.Runner(loop_factory=lambda: loop)).get_loop()
        yield (world := World(loop, folder, gpus, lag or {}, gateway))
        assert not world.kubelet.overruns
