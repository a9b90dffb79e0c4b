"""Random histories of applies, edits, deletes, crashes and pod outcomes, against the real reconciler."""

from datetime import timedelta

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from modelyard_common.labels import FINALIZER, HANDOVER, IMPORTS, WORKLOAD
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.settings import Settings
from tests.support.project import FACTS, ended, resource
from tests.support.seeded import seeded
from tests.support.simulation import (
    GPU,
    Controllers,
    Operator,
    Store,
    claims_of,
    has_ended,
    is_ready,
    routed_to,
)

SETTINGS = Settings(serving_image="serving")
MODELS, CHATS = st.sampled_from(["a", "b"]), st.sampled_from(["x", "y", "z"])
# After how many writes the operator is killed, or None if it gets to the end.
CRASHES = st.none() | st.integers(0, 4)
MOST_ROUNDS = 12
KEY = {"name": "callers", "key": "keys"}


class History(RuleBasedStateMachine):
    @initialize(gpus=st.integers(0, 2))
    def begin(self, gpus):
        self.store, self.broken_rules = Store(), []
        self.controllers, self.operator = (
            Controllers(self.store, gpus),
            Operator(self.store, SETTINGS, self.check),
        )
        room = {"allocatable": {"memory": "1Ti", GPU: str(gpus)}}
        self.store.put(Kind.NODE, {"metadata": {"name": "node"}, "spec": {}, "status": room})
        self.apply_import("a", "v1", False, None)
        self.apply_deployment("x", "a", 1000, 1, "auto", None)
        self.let_all_succeed()

    def ready_pods(self, workload):
        return (self.store.find(Kind.WORKLOAD, workload) or {}).get("status", {}).get("readyReplicas", 0)

    def is_open(self, name):
        """Whether a deployment that has a key leads to pods that want none."""
        deployment, service = self.store.find(Kind.DEPLOYMENT, name), self.store.find(Kind.SERVICE, name)
        workload = service and self.store.find(Kind.WORKLOAD, routed_to(service))
        return bool(
            workload and deployment["spec"]["apiKeySecretRef"] and "callers" not in str(workload["spec"])
        )

    def wanted_routes(self):
        """The workloads behind the URLs of deployments that are to have pods, and may have those."""
        wanted = {
            one["metadata"]["name"] for one in self.store.all(Kind.DEPLOYMENT) if one["spec"]["replicas"]
        }
        return {
            one["metadata"]["name"]: routed_to(one)
            for one in self.store.all(Kind.SERVICE)
            if one["metadata"]["name"] in wanted and not self.is_open(one["metadata"]["name"])
        }

    def broken_rule(self, verb, kind, name, document):
        routes, workloads = self.wanted_routes(), self.store.all(Kind.WORKLOAD)
        if (verb, kind) == ("apply", Kind.SERVICE) and self.ready_pods(routes.get(name)):
            return not self.ready_pods(routed_to(document)) and "a Service leaves ready pods for none"
        if kind is Kind.WORKLOAD and verb == "delete":
            return name in map(routed_to, self.store.all(Kind.SERVICE)) and "a Service's workload is deleted"
        if kind is Kind.WORKLOAD and name in routes.values() and self.ready_pods(name):
            is_handing_over = any(HANDOVER in one["metadata"]["annotations"] for one in workloads)
            return not (document["spec"]["replicas"] or is_handing_over) and "a URL loses its last pod"
        if (verb, kind) == ("delete", Kind.CLAIM):
            return (
                any(name in claims_of(one["spec"]["template"]["spec"]) for one in workloads)
                and "a mounted claim goes"
            )
        if kind is Kind.IMPORT and FINALIZER not in document["metadata"].get("finalizers", [FINALIZER]):
            served = (one for one in workloads if one["metadata"]["name"] in routes.values())
            return (
                any(name == one["metadata"]["annotations"][IMPORTS] for one in served)
                and "a served import is let go"
            )
        return None

    def check(self, verb, kind, name, document):
        if self.writes_left == 0:
            raise ConnectionError
        self.writes_left -= 1
        if broken := self.broken_rule(verb, kind, name, document):
            self.broken_rules.append(f"{broken}: {verb} {kind.title} {name}")

    def reconcile(self, crash=None):
        """Every group once. Returns the number of writes."""
        self.writes_left = allowed = 10**6 if crash is None else crash
        self.operator.reconcile()
        assert not self.broken_rules
        return allowed - self.writes_left

    def converge(self, crash=None):
        self.controllers.settle()
        if crash is not None:
            self.reconcile(crash)
            self.operator.restart()
            return
        for _ in range(MOST_ROUNDS):
            if not self.reconcile():
                break
            self.controllers.settle()
        self.operator.restart()
        assert self.reconcile() == 0, "planning again changes something"
        for one in self.store.all(Kind.DEPLOYMENT):
            status, is_open = one["status"], self.is_open(one["metadata"]["name"])
            assert is_open == ("still answers without a key" in status["conditions"][0]["message"])
            assert not (is_open and status["phase"] in ("Failed", "Ready"))

    @rule(name=MODELS, revision=st.sampled_from(["v1", "v2"]), per_pod=st.booleans(), crash=CRASHES)
    def apply_import(self, name, revision, per_pod, crash):
        source = {"huggingFace": {"repo": "acme/chat", "revision": revision}}
        self.store.apply(
            Kind.IMPORT, resource("ModelImport", name, {"source": source, "storage": {"perPod": per_pod}})
        )
        self.converge(crash)

    @rule(
        name=CHATS,
        model=MODELS,
        tokens=st.sampled_from([1000, 2000, 3000]),
        replicas=st.sampled_from([1, 2, 0]),
        accelerator=st.sampled_from(["auto", "cpu"]),
        crash=CRASHES,
        key=st.sampled_from([None, None, KEY]),
    )
    def apply_deployment(self, name, model, tokens, replicas, accelerator, crash, key=None):
        spec = {
            "modelRef": model,
            "config": {"maxTotalTokens": tokens},
            "replicas": replicas,
            "accelerator": accelerator,
            "apiKeySecretRef": key,
        }
        self.store.apply(Kind.DEPLOYMENT, resource("ModelDeployment", name, spec))
        self.converge(crash)

    @rule(
        kind=st.sampled_from(
            [Kind.DEPLOYMENT, Kind.IMPORT, Kind.POD, Kind.SERVICE, Kind.WORKLOAD, Kind.JOB, Kind.CLAIM]
        ),
        which=st.integers(0, 5),
        crash=CRASHES,
    )
    def delete(self, kind, which, crash):
        if every := self.store.all(kind):
            self.store.remove(kind, every[which % len(every)]["metadata"]["name"])
        self.converge(crash)

    def living_pods(self):
        return [pod for pod in self.store.all(Kind.POD) if "nodeName" in pod["spec"] and not has_ended(pod)]

    def report(self, pod, failure=None):
        revision = "2" if '"revision":"v2"' in pod["spec"]["containers"][0]["env"][0]["value"] else "1"
        report = (
            {"failure": {"reason": failure, "message": "No."}}
            if failure
            else {"facts": FACTS | {"revision": revision * 40}}
        )
        state = ended(3 if failure else 0, report)
        if WORKLOAD not in pod["metadata"]["labels"]:
            status = {"phase": "Failed" if failure else "Succeeded"}
        else:
            status = {"phase": "Running", "conditions": [{"type": "Ready", "status": str(not failure)}]}
            state = state if failure else {"running": {}}
        status["containerStatuses"] = [{"name": "modelyard", "state": state}]
        status["initContainerStatuses"] = [
            {"name": one["name"], "state": ended(0)} for one in pod["spec"].get("initContainers", [])
        ]
        self.store.set_status(Kind.POD, pod, status)

    @rule(
        which=st.integers(0, 5), failure=st.sampled_from([None, "LoadFailed", "FilesDamaged"]), crash=CRASHES
    )
    def pod_outcome(self, which, failure, crash):
        if pods := self.living_pods():
            self.report(pods[-1 - which % len(pods)], failure)
        self.converge(crash)

    @rule()
    def let_all_succeed(self):
        self.converge()
        for _ in range(MOST_ROUNDS):
            for pod in (waiting := [pod for pod in self.living_pods() if not is_ready(pod)]):
                self.report(pod)
            if not waiting:
                return self.check_the_end()
            self.converge()
        raise AssertionError("new pods keep coming")

    @rule(minutes=st.sampled_from([2, 60]), crash=CRASHES)
    def time_passes(self, minutes, crash):
        self.operator.elapsed += timedelta(minutes=minutes)
        self.converge(crash)

    def check_the_end(self):
        """With no pod still starting, statuses are true and nothing is left over."""
        deployments, services = self.store.all(Kind.DEPLOYMENT), self.store.all(Kind.SERVICE)
        for one in deployments:
            status, service = one["status"], self.store.find(Kind.SERVICE, one["metadata"]["name"])
            assert status["readyReplicas"] == self.ready_pods(routed_to(service))
            assert status["phase"] != "Ready" or status["readyReplicas"] >= one["spec"]["replicas"] > 0
        if all(
            one["status"]["phase"] in ("Ready", "Stopped")
            for one in deployments + self.store.all(Kind.IMPORT)
        ):
            workloads = {one["metadata"]["name"] for one in self.store.all(Kind.WORKLOAD)}
            assert workloads == {one["metadata"]["labels"][WORKLOAD] for one in services}
            with_claims = [one for one in self.store.all(Kind.IMPORT) if not one["spec"]["storage"]["perPod"]]
            assert len(self.store.all(Kind.CLAIM)) == len(with_claims)
            several = {
                one["metadata"]["name"]
                for one in self.store.all(Kind.WORKLOAD)
                if one["spec"]["replicas"] > 1
            }
            assert {one["metadata"]["name"] for one in self.store.all(Kind.BUDGET)} == several


@pytest.mark.timeout(3600)
def test_no_history_breaks_a_rule(caplog):
    caplog.set_level("ERROR")
    run_state_machine_as_test(History, settings=seeded(40, stateful_step_count=25))


def test_an_import_is_held_until_the_service_has_left_it():
    (history := History()).begin(gpus=0)
    history.apply_import("b", "v1", False, None)
    history.apply_deployment("x", "b", 1000, 1, "auto", None)
    history.let_all_succeed()
    assert [one["metadata"].get("finalizers") for one in history.store.all(Kind.IMPORT)] == [[], [FINALIZER]]


def test_a_workload_that_a_stopped_deployment_shares_keeps_its_pod_until_the_service_has_left_it():
    (history := History()).begin(gpus=0)
    history.apply_deployment("y", "a", 1000, 0, "auto", None)
    history.apply_deployment("x", "a", 2000, 1, "auto", None)
    history.let_all_succeed()
    assert sorted(one["spec"]["replicas"] for one in history.store.all(Kind.WORKLOAD)) == [0, 1]
