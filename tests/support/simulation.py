"""Kubernetes in memory, as far as the reconciler can tell: quick enough for thousands of histories."""

import asyncio
import itertools
import pickle
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from modelyard.errors import ClusterError
from modelyard.quantities import parse_size
from modelyard_common.labels import WORKLOAD
from modelyard_common.objects import find_condition
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import RESOURCES, Kind
from modelyard_operator.observed.resources import pod_requests
from modelyard_operator.reconcile.reconciler import Reconciliation
from tests.support.issuers import CLUSTER

NAMESPACE, GPU = "test", "nvidia.com/gpu"
START = datetime(2030, 1, 1, tzinfo=UTC)
LONG_AGO = "2020-01-01T00:00:00Z"
BOUND = {"phase": "Bound"}


def _copy(raw):
    """Several times as fast as deepcopy."""
    return pickle.loads(pickle.dumps(raw))


def is_ready(pod):
    return find_condition(pod, "Ready") is not None


def has_ended(pod):
    return pod["status"].get("phase") in ("Succeeded", "Failed")


def claims_of(pod_spec):
    return {
        one["persistentVolumeClaim"]["claimName"]
        for one in pod_spec["volumes"]
        if "persistentVolumeClaim" in one
    }


def gpus_of(pod):
    return int(pod["spec"]["containers"][0]["resources"]["limits"].get(GPU, 0))


def memory_of(pod):
    return pod_requests(pod["spec"])["memory"]


def key_of(kind, raw):
    """The arguments of `Store.find`."""
    return kind, raw["metadata"]["name"], raw["metadata"].get("namespace", NAMESPACE)


class Store:
    """The API server. `watcher` hears of every change."""

    def __init__(self):
        self.objects, self.version, self.watcher = {}, 0, None
        self._numbers = itertools.count()
        # Whether it has pods/resize, and whether the operator may not list the pods of others.
        self.resizes, self.hides_pods = True, False
        # The memory that a namespace may request. Only a resize is held to it.
        self.quota = None

    def all(self, kind, where=lambda _: True):
        keys = [key for key, raw in self.objects.items() if key[0] is kind and where(raw)]
        return [_copy(self.objects[key]) for key in sorted(keys, key=lambda key: key[1:])]

    def find(self, kind, name, namespace=NAMESPACE):
        return _copy(self.objects.get((kind, name, namespace)))

    def _announce(self, kind, raw, gone=False):
        self.version += 1
        raw["metadata"]["resourceVersion"] = str(self.version)
        self.watcher(kind, _copy(raw), gone=gone)

    def put(self, kind, raw):
        metadata = raw["metadata"]
        metadata.setdefault("name", f"pod-{next(self._numbers):04}")
        before = self.objects.get(key := key_of(kind, raw))
        if raw == before:
            return raw
        if before is None:
            metadata |= {"uid": f"uid-{next(self._numbers)}", "generation": 1, "creationTimestamp": LONG_AGO}
            metadata |= {} if kind in (Kind.NODE, Kind.NAMESPACE) else {"namespace": key[2]}
        elif raw.get("spec") != before.get("spec"):
            metadata["generation"] += 1
        self.objects[key] = raw
        self._announce(kind, raw)
        if "deletionTimestamp" in metadata:
            self.remove(*key)
        return _copy(raw)

    def _is_held(self, kind, raw):
        return raw["metadata"].get("finalizers") or (
            kind is Kind.CLAIM
            and any(
                raw["metadata"]["name"] in claims_of(pod["spec"]) and not has_ended(pod)
                for pod in self.all(Kind.POD)
            )
        )

    def remove(self, kind, name, namespace=NAMESPACE):
        if (raw := self.find(kind, name, namespace)) is None:
            return
        if not self._is_held(kind, raw):
            self._announce(kind, self.objects.pop((kind, name, namespace)), gone=True)
        elif "deletionTimestamp" not in raw["metadata"]:
            raw["metadata"]["deletionTimestamp"] = LONG_AGO
            self.put(kind, raw)

    def apply(self, kind, document):
        before = self.find(*key_of(kind, document)) or {"metadata": {}}
        metadata = before["metadata"] | {"annotations": {}} | _copy(document["metadata"])
        return self.put(kind, before | _copy(document) | {"metadata": metadata})

    def set_status(self, kind, raw, status):
        return self.put(kind, self.find(*key_of(kind, raw)) | {"status": status})


class Controllers:
    """The garbage collector, the controllers of Deployments, Jobs and PVCs, and one node's scheduler."""

    def __init__(self, store, gpus):
        self._store, self.gpus = store, gpus
        # What the scheduler says of every pod that has no node, in place of giving it one.
        self.refusal = None
        # The node's memory, and what pods that the operator cannot see take of it.
        self.memory, self.hidden_memory = parse_size("1Ti"), 0

    def _fits(self, pod, placed):
        others = (one for one in placed if one["metadata"]["uid"] != pod["metadata"]["uid"])
        return sum(map(memory_of, (pod, *others))) + self.hidden_memory <= self.memory

    def _placed(self):
        return self._store.all(Kind.POD, lambda one: "nodeName" in one["spec"] and not has_ended(one))

    def _allocate(self):
        """As the kubelet does after a resize."""
        for pod in (placed := self._placed()):
            requests = pod["spec"]["containers"][0]["resources"]["requests"]
            for own in pod["status"].get("containerStatuses", ()):
                if own.get("allocatedResources", requests) != requests and self._fits(pod, placed):
                    own["allocatedResources"] = requests
                    self._store.set_status(Kind.POD, pod, pod["status"])

    def pods_of(self, parent):
        def is_its(pod):
            owner = pod["metadata"]["ownerReferences"][0]["uid"]
            return owner == parent["metadata"]["uid"] and "deletionTimestamp" not in pod["metadata"]

        return self._store.all(Kind.POD, is_its)

    def _start_pod(self, parent):
        template = _copy(parent["spec"]["template"])
        metadata = parent["metadata"]
        # There are no ReplicaSets here, but the gateway trusts only a pod that one owns.
        kind = "Job" if parent["kind"] == "Job" else "ReplicaSet"
        owner = {"kind": kind, "name": f"{metadata['name']}-1", "uid": metadata["uid"]}
        template["metadata"] |= {"ownerReferences": [owner], "namespace": metadata["namespace"]}
        self._store.put(Kind.POD, template | {"status": {}})

    def _collect(self):
        living = {raw["metadata"]["uid"] for raw in self._store.objects.values()}
        for key, raw in list(self._store.objects.items()):
            owners = {one["uid"] for one in raw["metadata"].get("ownerReferences", [])}
            if (owners and not owners & living) or "deletionTimestamp" in raw["metadata"]:
                self._store.remove(*key)

    def _scale(self, workload):
        pods = sorted(
            self.pods_of(workload), key=lambda pod: (not is_ready(pod), "nodeName" not in pod["spec"])
        )
        wanted = workload["spec"]["replicas"]
        for _ in range(wanted - len(pods)):
            self._start_pod(workload)
        for pod in pods[wanted:]:
            self._store.remove(*key_of(Kind.POD, pod))
        ready, conditions = (
            sum(map(is_ready, pods[:wanted])),
            workload.get("status", {}).get("conditions", []),
        )
        if ready >= wanted:
            conditions = [{"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]
        status = {"replicas": wanted, "readyReplicas": ready, "conditions": conditions}
        self._store.set_status(Kind.WORKLOAD, workload, status)

    def _run(self, job):
        if not (pods := self.pods_of(job)):
            for _ in range(job["spec"].get("parallelism", 1)):
                self._start_pod(job)
        elif has_ended(pods[0]):
            end = "Complete" if pods[0]["status"]["phase"] == "Succeeded" else "Failed"
            condition = {
                "type": end,
                "status": "True",
                "reason": "PodFailurePolicy",
                "lastTransitionTime": LONG_AGO,
            }
            self._store.set_status(Kind.JOB, job, {"conditions": [condition]})

    def _schedule(self, pod):
        placed = self._placed()
        taken = sum(map(gpus_of, placed))
        namespace = pod["metadata"]["namespace"]
        claims = [self._store.find(Kind.CLAIM, name, namespace) for name in claims_of(pod["spec"])]
        if self.refusal:
            message = self.refusal
        elif not all(one and "deletionTimestamp" not in one["metadata"] for one in claims):
            message = "persistentvolumeclaim not found"
        elif taken + gpus_of(pod) > self.gpus:
            message = f"1 Insufficient {GPU}"
        elif not self._fits(pod, placed):
            message = "1 Insufficient memory"
        else:
            self._store.put(Kind.POD, pod | {"spec": pod["spec"] | {"nodeName": "node"}, "status": {}})
            return
        refusal = {"type": "PodScheduled", "status": "False", "message": message}
        self._store.set_status(Kind.POD, pod, {"conditions": [refusal]})

    def settle(self):
        before = None
        while before != self._store.version:
            before = self._store.version
            self._collect()
            for claim in self._store.all(Kind.CLAIM, lambda one: one.get("status") != BOUND):
                self._store.set_status(Kind.CLAIM, claim, BOUND)
            for workload in self._store.all(Kind.WORKLOAD):
                self._scale(workload)
            for job in self._store.all(Kind.JOB, lambda one: not one.get("status")):
                self._run(job)
            for pod in self._store.all(Kind.POD, lambda one: "nodeName" not in one["spec"]):
                self._schedule(pod)
            self._allocate()


class Api:
    """In place of the operator's. `check` sees each write before it is made, and may fail it."""

    def __init__(self, store, check):
        self._store, self._check = store, check

    async def serves(self, _):
        return True

    async def pages(self, kind, _):
        yield self._store.all(kind), self._store.version

    async def signing_keys(self):
        return CLUSTER.key_set

    async def foreign_pods(self, _):
        if self._store.hides_pods:
            raise ClusterError("forbidden", 403)
        return []

    def mint_token(self, account, audience):
        return CLUSTER.account_token(f"{account.namespace}/{account.name}", audience)

    async def resize(self, namespace, name, uid, requests):
        await asyncio.sleep(0.02)
        if not (self._store.resizes and (raw := self._store.find(Kind.POD, name, namespace))):
            raise ClusterError("the server could not find the requested resource", 404)
        more = parse_size(requests["memory"]) - memory_of(raw)
        if self._store.quota and more > max(0, self._store.quota - (used := self._used(namespace))):
            raise ClusterError(f"exceeded quota: team, requested: requests.memory={more}, used: {used}", 403)
        raw["spec"]["containers"][0]["resources"]["requests"] |= requests
        return self._store.put(Kind.POD, raw)

    def _used(self, namespace):
        pods = self._store.all(Kind.POD, lambda one: one["metadata"]["namespace"] == namespace)
        return sum(memory_of(one) for one in pods if one["status"].get("phase") == "Running")

    async def get_quota(self, namespace, _name):
        amounts = {"hard": self._store.quota, "used": self._used(namespace)}
        return {"status": {part: {"requests.memory": str(one)} for part, one in amounts.items()}}

    async def get(self, kind, namespace, name):
        return self._store.find(kind, name, namespace)

    async def apply(self, kind, namespace, document, *subresource):
        name = document["metadata"]["name"]
        self._check("apply", kind, name, document)
        document = document | {"metadata": document["metadata"] | {"namespace": namespace}}
        if not subresource:
            return self._store.apply(kind, document)
        if not (stored := self._store.find(kind, name, namespace)):
            raise ClusterError("not found", 404)
        if document["metadata"].get("resourceVersion") not in (None, stored["metadata"]["resourceVersion"]):
            raise ClusterError("conflict", 409)
        return self._store.set_status(kind, document, document["status"])

    async def patch(self, kind, namespace, name, operations):
        raw = self._store.find(kind, name, namespace)
        if kind is Kind.POD:
            raw["metadata"]["annotations"] = (
                raw["metadata"].get("annotations", {}) | operations["metadata"]["annotations"]
            )
            return self._store.put(kind, raw)
        for operation in operations:
            _, part, field = operation["path"].split("/")
            raw[part][field] = operation["value"]
        self._check("apply", kind, name, raw)
        return self._store.put(kind, raw)

    async def delete(self, kind, namespace, name, uid, version=None):
        self._check("delete", kind, name, self._store.find(kind, name, namespace))
        self._store.remove(kind, name, namespace)


class Operator:
    """The real cache and reconciler, with a clock that stands still."""

    def __init__(self, store, settings, check):
        self._store, self._api, self.settings, self.elapsed = store, Api(store, check), settings, timedelta()
        self.restart()

    def restart(self):
        self.cache = Cache()
        self.cache.measurements.signing_keys = CLUSTER.key_set
        self._store.watcher = self.cache.store.observe
        for kind in Kind:
            for raw in self._store.all(kind):
                self.cache.store.observe(kind, raw)

    async def _each_group(self):
        done, results = set(), []
        for resource in (one for kind in RESOURCES for one in self._store.all(kind)):
            if (uid := resource["metadata"]["uid"]) not in done:
                done |= (keys := self.cache.groups.group(NAMESPACE, [uid])[0])
                results.append(
                    await Reconciliation(NAMESPACE, keys, self._api, self.cache, self.settings).run()
                )
        return results

    def reconcile(self):
        """Every group once."""
        with patch("modelyard_operator.cache.snapshot.datetime", wraps=datetime) as clock:
            clock.now = lambda _: START + self.elapsed
            return asyncio.run(self._each_group())


def routed_to(service):
    return service["spec"]["selector"][WORKLOAD]
