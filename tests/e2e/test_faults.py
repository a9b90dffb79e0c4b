"""Faults under streaming load. Each must end with no orphan, no second download, and true status."""

import itertools
import json
import random
import re
import shutil
import time
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import pytest
from huggingface_hub import constants

from hack.processes import eventually
from modelyard.quantities import format_size, parse_size
from tests.support.faults import home, kill, leader, listed, running
from tests.support.hub import hub_over
from tests.support.journeys import (
    BODY,
    apply,
    change,
    gateway_url,
    generates,
    model_pods,
    reaches,
    ready,
    status,
    steady_load,
    upgrade,
)
from tests.support.project import resource
from tests.support.sandbox import NODE, in_its_network, inside, kubectl, request
from tests.support.server import MODELYARD

pytestmark = [pytest.mark.e2e, pytest.mark.timeout(1800)]

WEIGHTS = "model.safetensors"
BOTH_WAYS, GATEWAY = ("own", "gateway"), ("gateway", "gateway")


@pytest.fixture(scope="module")
def hub(sandbox):
    with ExitStack() as stack:
        with in_its_network():
            hub = stack.enter_context(hub_over(Path(constants.HF_HUB_CACHE), host=NODE))
        upgrade(f"huggingFace.endpoint={hub.url}")
        yield hub
    upgrade(f"huggingFace.endpoint=http://{NODE}:8080")


def is_converged():
    deployment, found = status("modeldeployments"), listed("deployments,pvc,jobs,pods,services")
    kinds = Counter(one["kind"] for one in found)
    servers = [
        one for one in found if one["kind"] == "Pod" and "modelyard.dev/workload" in one["metadata"]["labels"]
    ]
    ready_pods = sum(one["status"].get("containerStatuses", [{}])[0].get("ready", False) for one in servers)
    return (
        (kinds["Deployment"], kinds["PersistentVolumeClaim"], kinds["Service"]) == (1, 1, 1)
        and len(found) - 3 - len(servers)
        == 2 * kinds["Job"] + sum(one["status"].get("failed", 0) for one in found)
        and kinds["Job"] <= 2
        and (deployment["reason"], status("modelimports")["reason"]) == ("Serving", "Imported")
        and deployment["readyReplicas"] == ready_pods == len(servers)
    )


@pytest.fixture
def model(hub, publish, tiny_llama):
    """It serves. A test says how many downloads of the weights it has had reason for."""

    class Model:
        downloads, _branches = 1, (f"v{number}" for number in itertools.count())

        def new_revision(self):
            publish("tiny", partial(shutil.copytree, tiny_llama), branch := next(self._branches))
            change("modelimport/tiny", {"source": {"huggingFace": {"revision": branch}}})
            self.downloads += 1

    hub.downloads.clear()
    apply({"huggingFace": {"repo": publish("tiny", partial(shutil.copytree, tiny_llama))}})
    ready()
    try:
        yield (model := Model())
        if model.downloads:
            eventually(is_converged, 180)
            assert (bool(generates()), hub.downloads.count((WEIGHTS, 0))) == (True, model.downloads)
    finally:
        print(kubectl("get", "modelyard,deployments,pvc,jobs,pods"))
        kubectl("delete", "modelyard", "--all")
        eventually(lambda: not listed("deployments,pvc,jobs,pods,services"), 120)


def is_ready():
    return all(
        (one["status"].get("phase"), one["status"]["observedGeneration"])
        == ("Ready", one["metadata"]["generation"])
        for one in listed("modelyard")
    )


@pytest.mark.parametrize("kills", [3, pytest.param(50, marks=pytest.mark.long)])
def test_the_operator_is_killed_at_random_points_of_imports_and_rollouts(model, kills):
    chance, reasons = random.Random(kills), Counter()
    with steady_load(BOTH_WAYS) as outcomes:
        for number in range(kills):
            victim = leader()
            if is_ready() and (number == 0 or chance.random() < 0.6):
                model.new_revision()
            elif is_ready() or chance.random() < 0.1:
                change("modeldeployment/chat", {"config": {"maxTotalTokens": 1000 + number}})
            time.sleep(chance.expovariate(1))
            kill(victim)
            reasons[status("modelimports")["reason"], status("modeldeployments")["reason"]] += 1
            # Else the kubelet's pauses before a restart, and the Lease's term, would be most of the test.
            home("delete", "pod", victim["metadata"]["name"], "--wait=false")
            if number % 10 != 9:
                home("delete", "lease", "modelyard-operator")
        ready()
    print(dict(reasons))
    assert list(outcomes) == ["whole"]


@pytest.mark.long
def test_the_api_server_is_killed_during_an_import_and_during_a_rollout(model):
    with steady_load(BOTH_WAYS) as outcomes:
        for kind, reason in [("modelimports", "Downloading"), ("modeldeployments", "Loading")]:
            model.new_revision()
            reaches(kind, reason)
            inside("sh", "-c", 'kill -KILL "$(cat /run/kube-apiserver.pid)"')
            inside(
                "sh",
                "-c",
                "for try in $(seq 90); do sleep 1; kubectl get --raw /readyz && exit; done; exit 1",
            )
            ready()
    assert list(outcomes) == ["whole"]


@pytest.mark.long
def test_watches_that_go_silent_are_opened_again(model):
    pods = [leader(), *running("app.kubernetes.io/name=modelyard-gateway", home)]

    def quiet_ports(address):
        """Of its connections to the API server, those on which it has long sent nothing are watches."""
        sockets = inside("ss", "-tniOH", f"sport = :6443 and dst {address}")
        found = re.findall(r":6443 +\S+:(\d+) .* lastrcv:(\d+)", sockets)
        return [port for port, idle in found if int(idle) > 20_000]

    time.sleep(20)
    rules = [
        ("OUTPUT", "-p", "tcp", "-d", address, "--sport", "6443", "--dport", port, "-j", "DROP")
        for address in (pod["status"]["podIP"] for pod in pods)
        for port in quiet_ports(address)
    ]
    assert len(rules) >= 10
    with ExitStack() as stack, steady_load(BOTH_WAYS) as outcomes:
        for rule in rules:
            inside("iptables", "-I", *rule)
            stack.callback(inside, "iptables", "-D", *rule)
        change("modeldeployment/chat", {"config": {"maxTotalTokens": 2000}})
        time.sleep(3)
        assert not is_ready()
        assert len(listed("deployments")) == 1, "the watch was not silent"
        ready()
        model_pods(1)
    assert (list(outcomes), leader()["metadata"]["uid"]) == (["whole"], pods[0]["metadata"]["uid"])


@pytest.mark.long
def test_the_importer_is_killed_in_the_middle_of_a_file(model, hub):
    with steady_load(BOTH_WAYS) as outcomes:
        hub.faults[WEIGHTS] = ["stall"]
        model.new_revision()
        eventually(lambda: 30 < int(status("modelimports").get("progress", "0%")[:-1]) < 99, 60)
        kill(*running("batch.kubernetes.io/job-name"))
        ready()
    assert (list(outcomes), hub.downloads.count(("tokenizer.json", 0))) == (["whole"], 2)
    assert [start > 0 for name, start in hub.downloads if name == WEIGHTS] == [False, False, True]


@pytest.mark.long
def test_the_volume_fills_up_during_a_download(model, hub):
    folder = "/var/lib/volumes/small"
    inside("sh", "-c", f"mkdir -p {folder} && mount -t tmpfs -o size=4m none {folder}")
    spec = listed("pv")[0]["spec"] | {
        "storageClassName": "small",
        "local": {"path": folder},
        "claimRef": None,
    }
    kubectl(
        "create",
        "-f",
        "-",
        stdin=json.dumps(
            {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "small"}, "spec": spec}
        ),
    )
    with steady_load(BOTH_WAYS) as outcomes:
        hub.faults[WEIGHTS] = ["stall"]
        change("modelimport/tiny", {"storage": {"storageClassName": "small"}})
        eventually(lambda: 30 < int(status("modelimports").get("progress", "0%")[:-1]) < 99, 90)
        inside("sh", "-c", f"! cat /dev/zero >{folder}/ballast")
        assert "previous workload still serves" in reaches("modeldeployments", "DiskFull")["message"]
        inside("rm", f"{folder}/ballast")
        kubectl("delete", "jobs", "-l", "modelyard.dev/model=tiny")
        ready()
    model.downloads += 1
    kubectl("delete", "pv/small", "--wait=false")
    assert list(outcomes) == ["whole"]


@pytest.mark.long
def test_a_corrupted_weight_file_is_never_served_and_is_fetched_again(model, hub):
    [claim] = listed("pvc")
    path = (
        kubectl("get", "pv", claim["spec"]["volumeName"], "-o=jsonpath={.spec.local.path}")
        + f"/model/{WEIGHTS}"
    )
    expected = generates()
    with steady_load(BOTH_WAYS) as outcomes:
        # In a copy, since the running pod has mapped the file and would see the change.
        inside(
            "sh", "-c", "cp $0 $0~ && printf rot | dd of=$0~ bs=1 seek=100000 conv=notrunc && mv $0~ $0", path
        )
        change("modeldeployment/chat", {"config": {"maxTotalTokens": 2000}})
        assert WEIGHTS in reaches("modeldeployments", "FilesDamaged")["message"]
        ready()
    model.downloads += 1
    assert (list(outcomes), generates(), hub.downloads.count(("tokenizer.json", 0))) == (
        ["whole"],
        expected,
        1,
    )


def has_only_errors_beside(outcomes):
    return {one.partition(":")[0] for one in outcomes} == {"whole", "error"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("selector", "run", "ways"),
    [
        ("modelyard.dev/workload", kubectl, BOTH_WAYS),
        ("app.kubernetes.io/name=modelyard-gateway", home, GATEWAY),
    ],
    ids=["model", "gateway"],
)
def test_a_stopped_pod_loses_no_request_and_a_killed_one_gives_errors(model, selector, run, ways):
    def both_ready():
        return [pod for pod in running(selector, run) if pod["status"]["containerStatuses"][0]["ready"]][1:]

    change("modeldeployment/chat", {"replicas": 2})
    ready()
    with steady_load(ways) as outcomes:
        for pod in running(selector, run):
            run("delete", "pod", pod["metadata"]["name"])
            eventually(both_ready, 120)
    assert list(outcomes) == ["whole"]
    with steady_load(ways) as outcomes:
        for pod in running(selector, run):
            kill(pod)
        time.sleep(3)
        eventually(both_ready, 180)
        before = outcomes["whole"]
        eventually(lambda: outcomes["whole"] > before + 2, 60)
    assert has_only_errors_beside(outcomes)


@pytest.mark.long
def test_children_that_are_deleted_by_hand_come_back(model):
    with steady_load(GATEWAY) as outcomes:
        for kind in ("jobs", "services", "deployments", "pvc"):
            kubectl("delete", kind, "--all", "--wait=false")
            time.sleep(2)
            eventually(is_converged, 180)
    # The PVC's files went with it.
    model.downloads += 1
    assert list(outcomes) == ["whole"]


@pytest.mark.long
def test_a_namespace_is_deleted_in_the_middle_of_an_import(model, hub):
    with steady_load(BOTH_WAYS) as outcomes:
        hub.faults[WEIGHTS] = ["stall"]
        model.new_revision()
        eventually(lambda: not hub.faults[WEIGHTS], 60)
        try:
            kubectl("delete", "namespace", "strict", "--timeout=400s")
        finally:
            kubectl("create", "namespace", "strict")
            kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")
    model.downloads = None
    assert has_only_errors_beside(outcomes)
    assert '"ERROR"' not in home("logs", leader()["metadata"]["name"])


@pytest.mark.long
def test_a_pod_that_is_told_to_stop_as_it_starts_does_stop(model):
    for selector, run in [
        ("modelyard.dev/workload", kubectl),
        ("app.kubernetes.io/name=modelyard-gateway", home),
    ]:
        old = [pod["metadata"]["name"] for pod in running(selector, run)]
        run("delete", "pod", old[0], "--wait=false")
        names = (pod["metadata"]["name"] for _ in range(600) for pod in running(selector, run))
        run("delete", "pod", next(name for name in names if name not in old), "--timeout=60s")


def kill_the_operator_a_gateway_and_the_pods():
    gateway = eventually(lambda: running("app.kubernetes.io/name=modelyard-gateway", home), 120)[0]
    for pod in [leader(), gateway, *running("modelyard.dev/workload")]:
        kill(pod)


def recovers(outcomes):
    time.sleep(3)
    before = outcomes["whole"]
    eventually(lambda: outcomes["whole"] > before + 2, 180)


@pytest.mark.long
def test_all_three_are_killed_in_a_rollback(model):
    first = ready()
    change("modeldeployment/chat", {"config": {"maxTotalTokens": 2000}})
    assert ready() != first
    model_pods(1)
    with steady_load(GATEWAY) as outcomes:
        inside(MODELYARD, "-n", "strict", "rollback", "chat", "--no-wait")
        reaches("modeldeployments", "Loading")
        kill_the_operator_a_gateway_and_the_pods()
        assert ready() == first
        recovers(outcomes)
    assert {one.partition(":")[0] for one in outcomes} <= {"whole", "error"}


@pytest.mark.long
def test_all_three_are_killed_while_a_fallback_answers(model, monkeypatch):
    documents = [
        resource("ModelDeployment", "paused", {"modelRef": "tiny", "replicas": 0}),
        resource("ModelRoute", "front", {"targets": [{"name": "paused"}], "fallbacks": ["chat"]}),
    ]
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
    monkeypatch.setitem(BODY, "model", "front")
    with steady_load(GATEWAY) as outcomes:
        kill_the_operator_a_gateway_and_the_pods()
        recovers(outcomes)
    kubectl("delete", "modelroute/front", "modeldeployment/paused")
    # The other gateway resumes its streams, so there are errors only if the killed one had any.
    [pod] = running("modelyard.dev/workload")
    assert pod["status"]["containerStatuses"][0]["restartCount"] == 1
    assert {one.partition(":")[0] for one in outcomes} <= {"whole", "error"}


@pytest.mark.long
def test_all_three_are_killed_while_a_model_gives_way(model):
    def answer(name):
        with suppress(AssertionError):
            return request(f"{gateway}/v1/completions", model=name, prompt="Hi", max_tokens=1)["model"]

    gateway = gateway_url()
    memory = parse_size(listed("nodes")[0]["status"]["allocatable"]["memory"])
    spec = {"autoscaling": {"minReplicas": 0}, "requirements": {"memory": format_size(0.55 * memory)}}
    change("modeldeployment/chat", spec | {"replicas": None})
    ready()
    other = resource(
        "ModelDeployment", "other", spec | {"modelRef": "tiny", "config": {"maxTotalTokens": 2000}}
    )
    kubectl("apply", "-f", "-", stdin=json.dumps(other))
    eventually(lambda: status("modeldeployments").get("lastPreemption"), 120)
    kill_the_operator_a_gateway_and_the_pods()
    for name in ("other", "chat"):
        assert eventually(partial(answer, name), 300) == name
    kubectl("delete", "modeldeployment/other")
