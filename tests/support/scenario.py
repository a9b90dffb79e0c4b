"""A namespace of the Kubernetes in memory, for the rules of `plan`. Each action runs until all is still."""

import json
from datetime import timedelta

from modelyard.errors import ClusterError
from modelyard_common.labels import WORKLOAD
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Settings
from tests.support.project import FACTS, ended, resource
from tests.support.simulation import GPU, NAMESPACE, Controllers, Operator, Store, routed_to

MOST_ROUNDS = 12
RUNNING, RESTARTING = {"running": {}}, {"waiting": {"reason": "CrashLoopBackOff"}}
HUB = {"huggingFace": {"repo": "acme/chat"}}
GATEWAY = {"namespace": "modelyard", "release": "yard", "url": "http://gateway", "account": "yard-gateway"}
KEY = {"name": "callers", "key": "keys"}


def failure(reason, message="No.", code=1, **report):
    return ended(code, {"failure": {"reason": reason, "message": message}, **report})


def merged(before, change):
    if not (isinstance(before, dict) and isinstance(change, dict)):
        return change
    both = before | {name: merged(before.get(name), value) for name, value in change.items()}
    return {name: value for name, value in both.items() if value is not None}


class Scenario:
    def __init__(self, gpus=0, vram=24, **settings):
        """It has one node, whose GPUs have `vram` GiB each."""
        self.store, self.refusals = Store(), {}
        self.controllers = Controllers(self.store, gpus)
        self.operator = Operator(self.store, Settings(serving_image="serving", **settings), self._check)
        self.store.put(Kind.NAMESPACE, {"metadata": {"name": NAMESPACE}})
        self.add_node("node", gpus, vram)

    def _check(self, verb, kind, *_):
        if verb == "apply" and kind in self.refusals:
            raise ClusterError(self.refusals[kind], 403)

    def settle(self):
        for _ in range(MOST_ROUNDS):
            self.controllers.settle()
            before, results = self.store.version, self.operator.reconcile()
            assert [one.error for one in results if one.error] == []
            if self.store.version == before:
                self.expires = min((one.expires for one in results if one.expires), default=None)
                return self
        raise AssertionError("the plan never settles")

    def add_node(self, name, gpus=0, vram=24, memory="1Ti", cordoned=False, **labels):
        labels |= {"nvidia.com/gpu.memory": str(vram * 1024)} if gpus else {}
        cordon = {
            "unschedulable": True,
            "taints": [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}],
        }
        room = {"allocatable": {"memory": memory, GPU: str(gpus)}}
        node = {
            "metadata": {"name": name, "labels": labels},
            "spec": cordon if cordoned else {},
            "status": room,
        }
        return self.put(Kind.NODE, node)

    def put(self, kind, document):
        self.store.apply(kind, document)
        return self.settle()

    def change(self, kind, name, change):
        """A merge patch."""
        self.store.put(kind, merged(self.store.find(kind, name), change))
        return self.settle()

    def delete(self, kind, name):
        self.store.remove(kind, name)
        return self.settle()

    def wait(self, **time):
        self.operator.elapsed += timedelta(**time)
        return self.settle()

    def set_chart(self, **settings):
        self.operator.settings = self.operator.settings.model_copy(update=settings)
        return self.settle()

    def add_import(self, name="model", **spec):
        return self.put(Kind.IMPORT, resource("ModelImport", name, {"source": HUB, **spec}))

    def add_deployment(self, name="chat", **spec):
        return self.put(Kind.DEPLOYMENT, resource("ModelDeployment", name, {"modelRef": "model", **spec}))

    def add_claim(self, name, mode):
        spec = {"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}}
        return self.put(Kind.CLAIM, {"metadata": {"name": name}, "spec": spec})

    def edit(self, name="chat", **spec):
        return self.change(Kind.DEPLOYMENT, name, {"spec": spec})

    def edit_import(self, name="model", **spec):
        return self.change(Kind.IMPORT, name, {"spec": spec})

    def warn(self, about, reason, message):
        event = {"metadata": {"name": "event"}, "involvedObject": about["metadata"], "reason": reason}
        return self.put(Kind.WARNING, event | {"message": message})

    def new_pods(self, word=""):
        """Those that have a node and are not started, of the Jobs or workloads with `word` in their name."""
        parents = [one for kind in (Kind.JOB, Kind.WORKLOAD) for one in self.store.all(kind)]
        pods = (
            pod for one in parents if word in one["metadata"]["name"] for pod in self.controllers.pods_of(one)
        )
        return [pod for pod in pods if "nodeName" in pod["spec"] and not pod["status"]]

    def new_pod(self, word=""):
        return self.new_pods(word)[0]

    def report(
        self, pod, state, last_state=None, *, phase="Running", ready=False, container="modelyard", **more
    ):
        statuses = [{"name": container, "state": state, "lastState": last_state or {}}]
        conditions = [{"type": "Ready", "status": str(ready)}]
        status = {"phase": phase, "conditions": conditions, "containerStatuses": statuses, **more}
        self.store.set_status(Kind.POD, pod, status)
        self.settle()
        return pod

    def finish(self, step, **facts):
        return self.report(self.new_pod(f"-{step}-"), ended(0, {"facts": FACTS | facts}), phase="Succeeded")

    def fail(self, step, reason, message="No.", **report):
        return self.report(self.new_pod(f"-{step}-"), failure(reason, message, 3, **report), phase="Failed")

    def start_pod(self):
        return self.report(self.new_pod(), RUNNING, ready=True)

    def start_pods(self):
        while self.new_pods():
            self.start_pod()
        return self

    def crash(self, reason="LoadFailed", message="No."):
        self.report(self.new_pod(), RESTARTING, failure(reason, message))
        return self

    def imported(self, name="model", facts=None, **spec):
        self.add_import(name, **spec)
        for step in ("inspect", "download"):
            if self.new_pods(f"-{step}-"):
                self.finish(step, **facts or {})
        return self

    def serving(self, name="chat", **spec):
        """Imports `model` first, if need be."""
        if not self.store.find(Kind.IMPORT, "model"):
            self.imported()
        return self.add_deployment(name, **spec).start_pods()

    def status(self, name="chat"):
        """With Ready's reason and message, and each condition's status under its type."""
        kinds = (Kind.DEPLOYMENT, Kind.IMPORT, Kind.ROUTE)
        found = next(filter(None, (self.store.find(kind, name) for kind in kinds)))["status"]
        ready = found["conditions"][0]
        holds = {one["type"]: one["status"] == "True" for one in found["conditions"]}
        return found | holds | {"reason": ready["reason"], "message": ready["message"]}

    def says(self, reason, words="", name="chat"):
        status = self.status(name)
        assert status["reason"] == reason, status["message"]
        assert words in status["message"]
        return status

    def names(self, kind):
        return [one["metadata"]["name"] for one in self.store.all(kind)]

    def replicas(self):
        return {one["metadata"]["name"]: one["spec"]["replicas"] for one in self.store.all(Kind.WORKLOAD)}

    def routed_to(self, name="chat"):
        return routed_to(self.store.find(Kind.SERVICE, name))

    def servers(self):
        return [pod for pod in self.store.all(Kind.POD) if WORKLOAD in pod["metadata"]["labels"]]


def container_of(pod):
    [container] = pod["spec"]["containers"]
    return container


def order_of(container):
    return json.loads(container["env"][0]["value"])
