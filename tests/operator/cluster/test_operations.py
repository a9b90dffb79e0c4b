"""Running the operator itself. These tests have a control plane of their own."""

import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import httpx2
import pytest

from hack.components import Operator, install_chart
from hack.processes import eventually, free_port
from tests.support.api_proxy import SILENCE, api_proxy
from tests.support.project import Project

pytestmark = pytest.mark.apiserver

HOSTED = {"hosted": {"provider": "gemini", "model": "gemini-3", "apiKeySecretRef": {"name": "a", "key": "b"}}}


@pytest.fixture
def team(bare_cluster, request):
    """A namespace, and a release of the chart that watches only that."""
    name = request.node.name[5:25].replace("_", "-").strip("-")
    bare_cluster.run("kubectl", "create", "namespace", name)
    install_chart(bare_cluster, name, "--set", f"watchNamespaces={{{name}}}")
    return Project(bare_cluster, name)


@pytest.fixture
def start(team):
    with ExitStack() as stack:

        def start(identity="first", server=None, flags=(), **settings):
            operator = Operator(team.cluster, team.namespace, identity, **settings)
            operator.flags += flags
            if server:
                config = Path(operator.variables["KUBECONFIG"])
                config.write_text(config.read_text().replace(team.cluster.url, server))
            operator.start()
            stack.callback(operator.kill)
            eventually(lambda: operator.metric("leader") is not None)
            return operator

        yield start


def answers(team, name):
    team.add_deployment(name, modelRef="absent")
    return team.wait_for("modeldeployments", name, "ImportMissing")


def test_failover_after_a_stop_and_after_a_freeze(team, start):
    start = partial(
        start, lease={"namespace": team.namespace, "name": f"{team.namespace}-operator", "seconds": 6}
    )
    first = start("first")
    answers(team, "one")
    second = start("second")
    answers(team, "two")
    assert [(one.metric("leader"), one.metric("writes_total") > 0) for one in (first, second)] == [
        (1, 1),
        (0, 0),
    ]

    first.process.send_signal(signal.SIGTERM)
    assert first.process.wait(30) == 0
    lease = team.kubectl("get", "lease", "-o=jsonpath={..holderIdentity}").stdout
    assert lease in ("", "second")
    answers(team, "three")

    third = start("third")
    second.process.send_signal(signal.SIGSTOP)
    answers(team, "four")
    second.process.send_signal(signal.SIGCONT)
    assert (second.process.wait(30), third.metric("leader")) == (1, 1)
    assert "Lease" in second.records()[-1]["exception"]


def test_chosen_namespaces_metrics_and_logs(team, start):
    other = Project(team.cluster, "default")
    other.add_deployment("ignored")
    operator = start()
    answers(team, "chat")
    team.add_import(source=HOSTED)
    team.wait_for("modelimports", "model", "Imported")

    assert "conditions" not in other.get("modeldeployments", "ignored")["status"]
    account = f"--as=system:serviceaccount:{team.namespace}:{team.namespace}-operator"
    assert other.kubectl("auth", "can-i", "list", "pods", account, check=False).stdout == "no\n"
    eventually(lambda: operator.metric("resources", kind="ModelImport", phase="Ready") == 1)
    assert (operator.metric("resources", phase="Pending"), operator.metric("resources")) == (1, 2)
    assert (operator.metric("reconcile_seconds_count") >= 2, operator.metric("errors_total")) == (True, 0)
    record = next(one for one in operator.records() if one.get("object") == "services/chat")
    assert record.keys() == {"time", "level", "logger", "message", "namespace", "object"}

    team.kubectl(
        "patch",
        "role",
        f"{team.namespace}-operator",
        "--type=json",
        "-p",
        '[{"op": "remove", "path": "/rules/1"}]',
    )
    team.add_deployment("unreported")
    eventually(lambda: operator.metric("errors_total", step="write"))


def test_silent_watches_are_made_up_for_by_the_resync(team, start):
    with api_proxy(team.cluster, lambda request: SILENCE if "watch=true" in request.path else None) as url:
        start(server=url, resyncSeconds=1)
        answers(team, "before")
        time.sleep(1)
        team.delete("services", "before")
        answers(team, "after")
        eventually(lambda: team.get("services", "before"))


def test_what_was_deleted_while_a_watch_had_expired_is_noticed_with_no_resync(team, start):
    expired = threading.Event()

    def expire_services(request):
        if "/services?watch=true" in request.path and not expired.is_set():
            expired.wait()
            return 200, {"type": "ERROR", "object": {"code": 410}}
        return None

    with api_proxy(team.cluster, expire_services) as url:
        start(server=url)
        answers(team, "chat")
        team.delete("services", "chat")
        expired.set()
        eventually(lambda: team.get("services", "chat"))


def test_kopf_retries_a_spec_that_could_not_be_written(team, start):
    failures = [(500, {"message": "etcd is away"})] * 3

    def fail_services(request):
        return (
            failures.pop()
            if (request.command, "/services/" in request.path) == ("PATCH", True) and failures
            else None
        )

    with api_proxy(team.cluster, fail_services) as url:
        operator = start(server=url)
        team.add_deployment(modelRef="absent")
        # The queue alone would wait for half a minute.
        eventually(lambda: team.get("services", "chat"), 20)
    retries = [
        one for one in operator.records() if "'created' failed temporarily: etcd is away" in one["message"]
    ]
    assert [(one["level"], one["object"]) for one in retries] == [("WARNING", "modeldeployments/chat")] * 3
    assert "lastRetryTime" in team.get("modeldeployments", "chat")["status"]


def probe(port):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"http://127.0.0.1:{port}/healthz", trust_env=False)


def test_kopf_answers_probes_in_the_leader_and_in_a_standby_that_stops_cleanly(team, start):
    ports = free_port(), free_port()
    # Neither a namespace that it may not read, nor waiting for the Lease, fails the probe.
    settings = {"cacheSyncSeconds": 0.001, "namespaces": ["default", team.namespace]}
    start("first", flags=[f"--liveness-address=127.0.0.1:{ports[0]}"], **settings)
    answers(team, "chat")
    standby = start("second", flags=[f"--liveness-address=127.0.0.1:{ports[1]}"], **settings)
    assert [eventually(lambda port=port: probe(port)).json() for port in ports] == [
        {"leader": True},
        {"leader": False},
    ]
    standby.process.send_signal(signal.SIGTERM)
    assert (
        standby.process.wait(30),
        team.kubectl("get", "lease", "-o=jsonpath={..holderIdentity}").stdout,
    ) == (0, "first")


OTHER_URLS = """
from kopf import Resource

get_url = Resource.get_url
Resource.get_url = lambda *arguments, **options: get_url(*arguments, **options).replace("/jobs?", "/jobs/?")
"""


def test_the_probe_fails_if_kopf_lists_by_another_url(team, start, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(OTHER_URLS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    operator = start(flags=[f"--liveness-address=127.0.0.1:{(port := free_port())}"], cacheSyncSeconds=0.001)
    eventually(lambda: operator.metric("leader"))
    eventually(lambda: probe(port) and "never been listed: jobs." in operator.log.read_text())
    assert probe(port).status_code == 500


def test_it_waits_for_its_crds_and_for_a_namespace_that_it_may_not_read_yet(team, start):
    missing = [(404, {})] * 2

    def hide_crds(request):
        return missing.pop() if request.path.endswith("modelyard.dev/v1alpha1") and missing else None

    team.kubectl("create", "namespace", "closed")
    closed = Project(team.cluster, "closed")
    closed.add_deployment(modelRef="absent")
    with api_proxy(team.cluster, hide_crds) as url:
        operator = start(server=url, namespaces=[team.namespace, "closed"])
        answers(team, "chat")
        assert (missing, operator.metric("errors_total", step="watch") > 2) == ([], True)
        install_chart(team.cluster, team.namespace, "--set", f"watchNamespaces={{{team.namespace},closed}}")
        closed.wait_for("modeldeployments", "chat", "ImportMissing")


def test_uninstalling_leaves_the_pods_and_lets_the_namespace_go(team, start):
    operator = start()
    team.add_import(source=HOSTED)
    team.add_deployment()
    workload = team.wait_for("modeldeployments", "chat", "Unschedulable")["workload"]
    assert team.get("modelimports", "model")["metadata"]["finalizers"]
    operator.kill()

    release = team.namespace
    helm = threading.Thread(target=team.cluster.run, args=("helm", "uninstall", release, "-n", release))
    helm.start()
    # As the kubelet would, with the hook's own account.
    [pod] = eventually(lambda: team.list("pods", f"job-name={release}-uninstall"))
    token = team.kubectl("create", "token", pod["spec"]["serviceAccountName"]).stdout.strip()
    variables = operator.variables | {"KUBECONFIG": str(team.cluster.kubeconfig("uninstall", token))}
    subprocess.run([sys.executable, *pod["spec"]["containers"][0]["command"][1:]], env=variables, check=True)
    team.patch("pods", f"{pod['metadata']['name']}/status", {"status": {"phase": "Succeeded"}})
    helm.join()

    assert team.names("deployments") == [workload]
    assert "finalizers" not in team.kubectl("get", "modelyard,deployments,services", "-o=json").stdout
    team.kubectl("delete", "namespace", release, "--timeout=60s")


def test_a_chosen_namespace_can_be_deleted_with_its_role(team, start):
    team.kubectl("create", "namespace", "doomed")
    install_chart(team.cluster, team.namespace, "--set", "watchNamespaces={doomed}")
    doomed = Project(team.cluster, "doomed")
    start()
    doomed.add_import(source=HOSTED)
    doomed.add_deployment()
    doomed.wait_for("modeldeployments", "chat", "Unschedulable")
    doomed.kubectl("delete", "rolebindings", "--all")
    doomed.kubectl("delete", "namespace", "doomed", "--timeout=60s")
    assert doomed.get("modelimports", "model") is None


def test_viewers_read_and_editors_write(team):
    def may(user, *action):
        return team.kubectl("auth", "can-i", *action, f"--as={user}", check=False).stdout == "yes\n"

    roles = ("view", "edit", f"{team.namespace}-view", f"{team.namespace}-edit")
    for role in roles:
        team.kubectl("create", "rolebinding", role, f"--clusterrole={role}", f"--user={role}")
    eventually(lambda: all(may(role, "list", "modelimports") for role in roles))
    for action in [("create", "modelimports"), ("patch", "modeldeployments", "--subresource=scale")]:
        assert [may(role, *action) for role in roles] == [False, True, False, True]
    assert not may("edit", "patch", "modelimports", "--subresource=status")
