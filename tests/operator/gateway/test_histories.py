"""Random histories in which the gateway's features meet, each judged by what its callers saw."""

import json
import random
from collections import Counter
from dataclasses import dataclass

import pytest

from modelyard.wire.base import LIMIT_HEADER, TARGET_HEADER
from modelyard_operator.observed.kinds import Kind
from tests.support.seeded import FACTOR
from tests.support.world import HOLD_SECONDS, MAX_HELD, Call

HISTORIES, STEPS = 12, 24
KEYED, CONCURRENCY = "red/coder", 2
ON_GPU = {"accelerator": "gpu", "autoscaling": {"minReplicas": 0, "idleSeconds": 600}}
# The node has memory for one of these at a time.
STANDS_BY = {
    "requirements": {"memory": "600Gi"},
    "autoscaling": {"minReplicas": 0, "idleSeconds": 4, "standbySeconds": 30, "maxWaitSeconds": 2},
}
MODELS = {
    "red/spare": {"replicas": 3},
    "blue/chat": {"autoscaling": {"minReplicas": 0, "idleSeconds": 4}, "allowedNamespaces": ["red"]},
    "red/chat": ON_GPU | {"autoscaling": {"minReplicas": 0, "idleSeconds": 4}},
    "blue/large": ON_GPU,
    "red/dozer": STANDS_BY,
    "red/napper": STANDS_BY,
    KEYED: ON_GPU | {"apiKeySecretRef": {"name": "keys"}, "limits": {"concurrency": CONCURRENCY}},
}
TARGETS = ["chat", "chat", "chat:law", "spare", "spare:law", "coder", "blue/chat", "dozer"]
# Routes, aliases and one deployment all draw their names from these.
NAMES = ["gpt", "main", "next"]
LAW = [{"name": "law", "modelRef": "lora-law"}]
CANDIDATES = ["lora-law", "lora-next", "lora-next", "lora-misfit", "lora-babbling"]
CHECK = {"name": "sane", "request": {"model": "law", "prompt": "Hi"}, "expect": {"matches": "law|next"}}
# How long after a change a request may still be treated as before it.
LAG_SECONDS = 0.5


@dataclass
class Request:
    name: str
    key: str
    call: Call
    # By destination: the pods that could have answered when it began.
    pods: dict


def destination(target):
    """A namespace, an import and an adapter."""
    namespace, _, name = target.rpartition("/")
    return namespace or "red", *name.partition(":")[::2]


class Names:
    """What each name should lead to, by the specs alone: the one that holds a name keeps it."""

    def __init__(self, world):
        self._world, self._holders, self._history = world, {}, []

    def update(self):
        deployments, routes = (self._world.store.all(kind) for kind in (Kind.DEPLOYMENT, Kind.ROUTE))
        meanings = {}
        for one in deployments:
            for suffix in ("", *(f":{adapter['name']}" for adapter in one["spec"].get("adapters", []))):
                name = f"{one['metadata']['namespace']}/{one['metadata']['name']}{suffix}"
                meanings[name] = [destination(name)]
        existing = {own[0] for own in meanings.values()}
        specs = {one["metadata"]["name"]: one["spec"] for one in routes}
        wanted = [(name, route) for route, spec in specs.items() for name in (route, *spec["aliases"])]
        self._holders = dict(one for one in self._holders.items() if one in wanted)
        for name, route in wanted:
            if f"red/{name}" not in meanings:
                self._holders.setdefault(name, route)
        for name, route in self._holders.items():
            targets = [f"{one.get('namespace', 'red')}/{one['name']}" for one in specs[route]["targets"]]
            meanings[f"red/{name}"] = [
                one for one in map(destination, targets + specs[route]["fallbacks"]) if one in existing
            ]
        self.now = meanings
        self._history.append((self._world.now, meanings))

    def during(self, name, call):
        """Each thing that it has meant. None is nothing."""
        first = max(at for at, _ in self._history if at <= call.began - LAG_SECONDS)
        return [meanings.get(name) for at, meanings in self._history if first <= at <= call.ended]


class History:
    def __init__(self, world, draw):
        self.world, self.draw, self.requests, self.keys = world, draw, [], ["key-0", "key-1"]
        self._write_keys()
        for path, spec in MODELS.items():
            world.serve(path, **spec)
        self.names = Names(world)
        self.names.update()
        world.wait(draw.choice([1, 10]))

    def _write_keys(self):
        self.world.kubelet.write("red", "keys", {f"caller-{key}": key for key in self.keys})

    def _served(self, path):
        return self.world.find(path)["status"]["gateway"].get("adapters", [])

    def _pods(self, namespace, name, adapter):
        path = f"{namespace}/{name}"
        workload = self.world.find(path).get("status", {}).get("workload")
        return [
            one
            for one in self.world.pods(path)
            if one.workload == workload
            and adapter in ("", *set(one.app.adapters.served) & set(self._served(path)))
        ]

    def send(self, name=None, key=None, source="red", **options):
        name = name or self.draw.choice([*self.names.now, "red/absent"])
        key = key or self.draw.choice([*self.keys, "made-up"])
        pods = {one: self._pods(*one) for one in self.names.now.get(name, [])}
        call = self.world.call(name, key, source=source, prompt=str(self.draw.random()), **options)
        self.requests.append(Request(name, key, call, pods))
        return call

    def _changed(self, *names):
        """Calls them while the change takes effect."""
        self.names.update()
        for _ in range(4):
            self.send(self.draw.choice(names))
            self.world.wait(self.draw.choice([0.01, 0.04, 0.1]))
        self.world.wait(LAG_SECONDS)

    def apply_route(self):
        name, *aliases = self.draw.sample(NAMES, self.draw.randint(1, 3))
        targets, count = list(dict.fromkeys(self.draw.sample(TARGETS, 3))), self.draw.choice([1, 1, 2])
        self.world.route(f"red/{name}", targets[:count], fallbacks=targets[count:][:1], aliases=aliases)
        self._changed(*(f"red/{one}" for one in (name, *aliases)))

    def delete_route(self):
        self.world.delete(f"red/{self.draw.choice(NAMES)}", Kind.ROUTE)
        self._changed(*(f"red/{one}" for one in NAMES))

    def add_or_delete_model(self):
        path = f"red/{NAMES[0]}"
        (self.world.delete if self.world.find(path) else self.world.deploy)(path)
        self._changed(path)

    def add_or_remove_adapter(self):
        path = self.draw.choice(["red/chat", "red/spare"])
        if self.draw.random() < 0.7:
            self.world.add_import("red/lora-law")
        self.world.edit(
            path, adapters=None if self.world.find(path)["spec"].get("adapters") else LAW, checks=None
        )
        self._changed(f"{path}:law")

    def replace_adapter(self):
        """Only lora-law and lora-next may ever answer."""
        path, name = self.draw.choice(["red/chat", "red/spare"]), self.draw.choice(CANDIDATES)
        self.world.add_import(f"red/{name}")
        self.world.edit(path, adapters=[{"name": "law", "modelRef": name}], checks=[CHECK])
        self.names.update()
        for _ in range(5):
            self.send(f"{path}:law", max_tokens=12)
            self.world.wait(0.8)

    def roll_out(self):
        path = self.draw.choice(list(MODELS))
        self.world.edit(path, config={"maxTotalTokens": self.draw.choice([1000, 2000, 3000])})
        self._changed(path)

    def roll_back(self):
        self.world.roll_back(path := self.draw.choice(list(MODELS)))
        self._changed(path)

    def add_key(self):
        self.keys.append(f"key-{len(self.keys)}")
        self._write_keys()
        self.world.wait(1.1)

    def lose_pod(self):
        path = self.draw.choice(["red/spare", *MODELS])
        if not (pods := self.world.pods(path)) or self.world.kubelet.faulty_pods():
            return
        self.send(path, max_tokens=20, stream=True)
        self.world.wait(self.draw.choice([0.05, 0.5]))
        pod = self.draw.choice(pods)
        self.draw.choice([pod.crash, pod.reset_connections, pod.vanish])()
        self.world.loop.call_later(self.draw.choice([1, 6]), self.world.store.remove, *pod.key)
        self._changed(path)

    def _break(self, path, troubles):
        troubles.add(tuple(path.split("/")))
        for pod in self.world.pods(path):
            self.world.store.remove(*pod.key)
        self.world.wait(2)

    def fail_to_start(self):
        """For so long that the autoscaler gives up."""
        self.world.route("red/safe", ["chat"], fallbacks=["spare"], aliases=[])
        self._changed("red/safe")
        self._break("red/chat", self.world.kubelet.crashing)
        if self.draw.random() < 0.5:
            self.world.set_gpus(0)
        self.send("red/chat", self.keys[0])
        self.world.wait(HOLD_SECONDS + 20)
        self.insist("red/safe")

    def flood(self):
        path = self.draw.choice(list(MODELS))
        if self.draw.random() < 0.7:
            self._break(path, self.world.kubelet.stuck)
        calls = [self.send(path, self.keys[0], "blue", max_tokens=20) for _ in range(MAX_HELD + 5)]
        self.world.wait(0.5)
        for name in MODELS:
            self.send(name, self.keys[1])
        self.world.wait(4)
        for one in calls:
            one.task.cancel()

    def read_slowly(self):
        self.send(max_tokens=8, pad=40_000, pause=1.5)

    def leave(self):
        call = self.send(max_tokens=30)
        self.world.loop.call_later(self.draw.choice([0.05, 1, 3]), call.task.cancel)

    def restart_operator(self):
        self.world.restart_operator()
        self.world.wait(LAG_SECONDS)

    def let_time_pass(self):
        self.world.wait(self.draw.choice([2, 8]))

    def _statuses(self):
        return "".join(f"\n{path}: {self.world.ready(path)['message']}" for path in MODELS)

    def insist(self, name=None):
        """A model that is called and can run does wake."""
        name = name or self.draw.choice(list(MODELS))
        self.world.kubelet.crashing.clear()
        self.world.kubelet.stuck.clear()
        self.world.add_import("red/lora-law")
        self.world.set_gpus(max(1, self.world.controllers.gpus))
        first, deadline = self.names.now[name][0], self.world.now + 120
        while not (
            self.world.finish(call := self.send(name, self.keys[1])).status == 200 and call.by == first
        ):
            assert self.world.now < deadline, f"{name} never wakes: {self._statuses()}"
            self.world.wait(2)

    ACTIONS = (
        *[apply_route] * 3,
        *[add_or_remove_adapter, replace_adapter, lose_pod, send, let_time_pass] * 2,
        *[delete_route, add_or_delete_model, roll_out, roll_back, add_key, fail_to_start, flood],
        *[read_slowly, leave, restart_operator, insist],
    )

    def run(self):
        for action in self.draw.choices(self.ACTIONS, k=STEPS):
            print(f"{self.world.now:.2f}", action.__name__)
            action(self)
        for request in self.requests:
            self.world.finish(request.call, 3 * HOLD_SECONDS)
        self.world.wait(4)


def check_answer(request, meanings, history):
    call = request.call
    assert call.by in {one for meaning in meanings for one in meaning or ()}, "another model has answered"
    assert call.by == destination(call.headers.get(TARGET_HEADER, request.name))
    allowed = [{"lora-law"}, {"lora-next"}] if call.by[2] else [{call.by[1]}]
    assert call.weights in allowed or not call.weights, "other weights have answered"
    assert request.key in history.keys or call.by != destination(KEYED), "a made-up key is accepted"
    lost = (
        (pod.namespace, pod.spec.model) == call.by[:2] and pod.good_until <= call.ended
        for pod in history.world.kubelet.pods.values()
        if pod.is_faulty
    )
    assert call.is_whole or any(lost), "a stream is cut"


def check_error(request, meanings, history):
    call = request.call
    assert call.message
    if call.status == 401:
        assert request.key not in history.keys
    elif call.status == 404:
        assert None in meanings or (any(one != meanings[0] for one in meanings) and "removed" in call.message)
    elif call.status == 429:
        at_once = Counter(
            one.key
            for one in history.requests
            if one.call.began <= call.ended and one.call.ended >= call.began
        )
        if LIMIT_HEADER in call.headers:
            assert at_once[request.key] > CONCURRENCY
        elif at_once[request.key] <= MAX_HELD // 2:
            assert at_once.total() - max(at_once.values()) > MAX_HELD // 8, "one caller has the others' share"
    else:
        assert call.status in (502, 503) or call.is_late_error
        lasting = [to for to in request.pods if all(to in (one or ()) for one in meanings)]
        assert not [
            pod.key
            for to in lasting
            for pod in request.pods[to]
            if pod.good_from < call.began - LAG_SECONDS and call.ended + LAG_SECONDS < pod.good_until
        ], "a pod could have answered"


def check_counts(world, log):
    made, exported, logged = Counter(), Counter(), Counter()
    for app in filter(None, (pod.app for pod in world.kubelet.pods.values())):
        made += app.made
        for sample in (one for family in app.metrics.collect() for one in family.samples):
            for kind in ("prompt", "generated"):
                exported[kind] += sample.value * (sample.name == f"modelyard_{kind}_tokens_total")
    for line in map(json.loads, log):
        logged += {"prompt": line["prompt_tokens"], "generated": line["completion_tokens"]}
    assert made == exported == logged


@pytest.mark.parametrize("seed", range(HISTORIES * FACTOR))
def test_no_history_breaks_a_promise(start, caplog, seed):
    caplog.set_level("INFO", "modelyard_serving.access")
    draw = random.Random(seed)
    lag = {kind: draw.choice([0, 0.1]) for kind in (Kind.DEPLOYMENT, Kind.ROUTE, Kind.POD)}
    (history := History(start(gpus=draw.randint(1, 2), lag=lag), draw)).run()
    for request in (one for one in history.requests if not one.call.task.cancelled()):
        check = check_answer if request.call.status == 200 and not request.call.is_late_error else check_error
        try:
            check(request, history.names.during(request.name, request.call), history)
        except AssertionError as error:
            error.add_note(
                f"{request.name} with {request.key} at {request.call.began:.2f}: {request.call.body[:300]}"
            )
            raise
    check_counts(history.world, [one.getMessage() for one in caplog.records if one.name.endswith(".access")])
