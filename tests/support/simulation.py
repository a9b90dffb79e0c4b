"""Kubernetes in memory, as far as the reconciler can tell: quick enough for thousands of histories."""

import asyncio
import itertools
import pickle
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from modelyard._internal.labels import WORKLOAD
from modelyard.errors import ClusterError
from modelyard_operator.cache import Cache
from modelyard_operator.observed.kinds import RESOURCES, Kind
from modelyard_operator.reconcile.reconciler import Reconciliation

NAMESPACE, GPU = "test", "nvidia.com/gpu"
START = datetime(2030, 1, 1, tzinfo=UTC)
LONG_AGO = "2020-01-01T00:00:00Z"


def _copy(raw):
    """Several times as fast as deepcopy."""
    return pickle.loads(pickle.dumps(raw))


def is_ready(pod):
    return {"type": "Ready", "status": "True"} in pod["status"].get("conditions", [])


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


class Store:
    """The API server. `watcher` hears of every change."""

    def __init__(self):
        self.objects, self.version, self.watcher = {}, 0, None
        self._numbers = itertools.count()

    def all(self, kind):
        return [
            _copy(raw)
            for (own, _), raw in sorted(self.objects.items(), key=lambda pair: pair[0][1])
            if own is kind
        ]

    def find(self, kind, name):
        return _copy(self.objects.get((kind, name)))

    def _announce(self, kind, raw, gone=False):
        self.version += 1
        raw["metadata"]["resourceVersion"] = str(self.version)
        self.watcher.store.observe(kind, _copy(raw), gone=gone)

    def put(self, kind, raw):
        metadata = raw["metadata"]
        metadata.setdefault("name", f"pod-{next(self._numbers):04}")
        before = self.objects.get((kind, metadata["name"]))
        if raw == before:
            return raw
        if before is None:
            metadata |= {"uid": f"uid-{next(self._numbers)}", "generation": 1, "creationTimestamp": LONG_AGO}
            metadata |= {} if kind in (Kind.NODE, Kind.NAMESPACE) else {"namespace": NAMESPACE}
        elif raw.get("spec") != before.get("spec"):
            metadata["generation"] += 1
        self.objects[kind, metadata["name"]] = raw
        self._announce(kind, raw)
        if "deletionTimestamp" in metadata:
            self.remove(kind, metadata["name"])
        return _copy(raw)

    def _is_held(self, kind, raw):
        mounted = {
            name for pod in self.all(Kind.POD) if not has_ended(pod) for name in claims_of(pod["spec"])
        }
        return raw["metadata"].get("finalizers") or (
            kind is Kind.CLAIM and raw["metadata"]["name"] in mounted
        )

    def remove(self, kind, name):
        if (raw := self.find(kind, name)) is None:
            return
        if not self._is_held(kind, raw):
            self._announce(kind, self.objects.pop((kind, name)), gone=True)
        elif "deletionTimestamp" not in raw["metadata"]:
            raw["metadata"]["deletionTimestamp"] = LONG_AGO
            self.put(kind, raw)

    def apply(self, kind, document):
        before = self.find(kind, document["metadata"]["name"]) or {"metadata": {}}
        metadata = before["metadata"] | {"annotations": {}} | _copy(document["metadata"])
        return self.put(kind, before | _copy(document) | {"metadata": metadata})

    def set_status(self, kind, name, status):
        return self.put(kind, self.find(kind, name) | {"status": status})


class Controllers:
    """The garbage collector, the controllers of Deployments, Jobs and PVCs, and one node's scheduler."""

    def __init__(self, store, gpus):
        self._store, self.gpus = store, gpus
        # What the scheduler says of every pod that has no node, in place of giving it one.
        self.refusal = None

    def pods_of(self, parent):
        uid = parent["metadata"]["uid"]
        return [
            pod for pod in self._store.all(Kind.POD) if pod["metadata"]["ownerReferences"][0]["uid"] == uid
        ]

    def _start_pod(self, parent):
        template = _copy(parent["spec"]["template"])
        template["metadata"]["ownerReferences"] = [{"kind": parent["kind"], "uid": parent["metadata"]["uid"]}]
        self._store.put(Kind.POD, template | {"status": {}})

    def _collect(self):
        living = {raw["metadata"]["uid"] for raw in self._store.objects.values()}
        for (kind, name), raw in list(self._store.objects.items()):
            owners = {one["uid"] for one in raw["metadata"].get("ownerReferences", [])}
            if (owners and not owners & living) or "deletionTimestamp" in raw["metadata"]:
                self._store.remove(kind, name)

    def _scale(self, workload):
        pods = sorted(
            self.pods_of(workload), key=lambda pod: (not is_ready(pod), "nodeName" not in pod["spec"])
        )
        wanted = workload["spec"]["replicas"]
        for _ in range(wanted - len(pods)):
            self._start_pod(workload)
        for pod in pods[wanted:]:
            self._store.remove(Kind.POD, pod["metadata"]["name"])
        ready, conditions = (
            sum(map(is_ready, pods[:wanted])),
            workload.get("status", {}).get("conditions", []),
        )
        if ready >= wanted:
            conditions = [{"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}]
        status = {"replicas": wanted, "readyReplicas": ready, "conditions": conditions}
        self._store.set_status(Kind.WORKLOAD, workload["metadata"]["name"], status)

    def _run(self, job):
        pods = self.pods_of(job)
        if job.get("status"):
            return
        if not pods:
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
            self._store.set_status(Kind.JOB, job["metadata"]["name"], {"conditions": [condition]})

    def _schedule(self, pod):
        taken = sum(
            gpus_of(one)
            for one in self._store.all(Kind.POD)
            if "nodeName" in one["spec"] and not has_ended(one)
        )
        claims = [self._store.find(Kind.CLAIM, name) for name in claims_of(pod["spec"])]
        if self.refusal:
            message = self.refusal
        elif not all(one and "deletionTimestamp" not in one["metadata"] for one in claims):
            message = "persistentvolumeclaim not found"
        elif taken + gpus_of(pod) > self.gpus:
            message = f"1 Insufficient {GPU}"
        else:
            self._store.put(Kind.POD, pod | {"spec": pod["spec"] | {"nodeName": "node"}, "status": {}})
            return
        refusal = {"type": "PodScheduled", "status": "False", "message": message}
        self._store.set_status(Kind.POD, pod["metadata"]["name"], {"conditions": [refusal]})

    def settle(self):
        before = None
        while before != self._store.version:
            before = self._store.version
            self._collect()
            for claim in self._store.all(Kind.CLAIM):
                self._store.set_status(Kind.CLAIM, claim["metadata"]["name"], {"phase": "Bound"})
            for workload in self._store.all(Kind.WORKLOAD):
                self._scale(workload)
            for job in self._store.all(Kind.JOB):
                self._run(job)
            for pod in self._store.all(Kind.POD):
                if "nodeName" not in pod["spec"]:
                    self._schedule(pod)


class Api:
    """In place of the operator's. `check` sees each write before it is made, and may fail it."""

    def __init__(self, store, check):
        self._store, self._check = store, check

    async def get(self, kind, _, name):
        return self._store.find(kind, name)

    async def apply(self, kind, _, document, *subresource):
        name = document["metadata"]["name"]
        self._check("apply", kind, name, document)
        if not subresource:
            return self._store.apply(kind, document)
        if not self._store.find(kind, name):
            raise ClusterError("not found", 404)
        return self._store.set_status(kind, name, document["status"])

    async def patch(self, kind, _, name, operations):
        raw = self._store.find(kind, name)
        for operation in operations:
            _, part, field = operation["path"].split("/")
            raw[part][field] = operation["value"]
        self._check("apply", kind, name, raw)
        return self._store.put(kind, raw)

    async def delete(self, kind, _, name, uid):
        self._check("delete", kind, name, self._store.find(kind, name))
        self._store.remove(kind, name)


class Operator:
    """The real cache and reconciler, with a clock that stands still."""

    def __init__(self, store, settings, check):
        self._store, self._api, self.settings, self.elapsed = store, Api(store, check), settings, timedelta()
        self.restart()

    def restart(self):
        self.cache = self._store.watcher = Cache()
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
