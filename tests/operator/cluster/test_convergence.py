import signal

import pytest

from hack.processes import eventually

pytestmark = pytest.mark.apiserver

CHILDREN = ("deployments", "services", "jobs", "persistentvolumeclaims", "pods", "controllerrevisions")


@pytest.fixture
def workload(project):
    project.imported()
    return project.serving()["workload"]


def test_deleted_children_come_back(project, workload):
    for plural, name in [("services", "chat"), ("deployments", workload)]:
        uid = project.get(plural, name)["metadata"]["uid"]
        project.delete(plural, name)
        eventually(lambda: [one for one in project.list(plural) if one["metadata"]["uid"] != uid])  # noqa: B023
        assert project.names(plural) == [name]
    assert project.routed_to() == workload


def test_edited_children_are_put_right(project, workload):
    def state():
        found = [project.get("deployments", workload), project.get("services", "chat")]
        return [(one["spec"], one["metadata"]["labels"]) for one in found]

    before = state()
    for edit in [
        ("scale", f"deployment/{workload}", "--replicas=5"),
        ("set", "image", f"deployment/{workload}", "modelyard=other"),
        ("set", "env", f"deployment/{workload}", "EXTRA=1"),
        (
            "patch",
            f"deployment/{workload}",
            "-p",
            '{"spec": {"template": {"spec": {"nodeSelector": {"a": "b"}}}}}',
        ),
        ("patch", "service/chat", "-p", '{"spec": {"selector": {"extra": "label"}}}'),
        ("patch", "service/chat", "-p", '{"spec": {"type": "NodePort"}}'),
        (
            "patch",
            "service/chat",
            "--type=json",
            "-p",
            '[{"op": "replace", "path": "/spec/ports/0/port", "value": 81}]',
        ),
        ("label", "service/chat", "app.kubernetes.io/managed-by-"),
        ("label", f"deployment/{workload}", "app.kubernetes.io/managed-by-"),
    ]:
        project.kubectl(*edit)
        eventually(lambda: state() == before)


def test_annotations_and_a_rollout_restart_are_let_be(project, workload):
    project.kubectl("annotate", "service/chat", "team=search")
    project.kubectl("rollout", "restart", f"deployment/{workload}")
    project.kubectl("scale", "modeldeployment/chat", "--replicas=2")
    project.wait_for("modeldeployments", "chat", "Loading")
    assert project.get("services", "chat")["metadata"]["annotations"] == {"team": "search"}
    assert "restartedAt" in str(project.get("deployments", workload)["spec"]["template"]["metadata"])


def test_deleting_the_resources_removes_all_that_they_made(project, workload):
    project.kubectl("delete", "modelyard", "--all")
    # The garbage collector learns of new kinds twice a minute.
    eventually(lambda: not any(map(project.list, CHILDREN)), 60)


def test_a_restarted_operator_writes_nothing_to_a_converged_namespace(project, workload, operator):
    def versions():
        plurals = (
            "modelimports",
            "modeldeployments",
            "deployments",
            "services",
            "persistentvolumeclaims",
            "controllerrevisions",
        )
        return [one["metadata"]["resourceVersion"] for plural in plurals for one in project.list(plural)]

    before = versions()
    operator.process.send_signal(signal.SIGTERM)
    assert operator.process.wait(30) == 0
    read = len(operator.records())
    project.add_deployment("while-away", modelRef="absent")
    operator.start()
    project.wait_for("modeldeployments", "while-away", "ImportMissing")

    assert set(before) <= set(versions())
    written = {
        one["object"] for one in operator.records()[read:] if one.get("namespace") == project.namespace
    }
    assert {name.partition("/")[2] for name in written} == {"while-away"}
    for plural, finalizers in [("modelimports", ["modelyard.dev/in-use"]), ("modeldeployments", None)]:
        metadata = project.list(plural)[0]["metadata"]
        assert (metadata.get("annotations"), metadata.get("finalizers")) == (None, finalizers)
        assert "kopf" not in str(project.list(plural))


def test_an_operator_killed_during_an_import_picks_it_up(project, operator):
    project.add_import()
    project.finish("inspect")
    project.wait_for("modelimports", "model", "Downloading")
    project.new_pod("download")
    operator.kill()
    project.finish("download")
    operator.start()
    project.wait_for("modelimports", "model", "Imported")
    assert len(project.list("jobs")) == 2
