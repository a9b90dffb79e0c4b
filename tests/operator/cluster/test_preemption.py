"""Two models on one GPU, with the real scheduler."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hack.processes import eventually

pytestmark = pytest.mark.apiserver

CHAT = "/v1/chat/completions"


def test_two_models_take_turns_and_one_that_is_in_use_keeps_its_gpu(project, add_node, http, start_toy):
    def add(name):
        spec = {"accelerator": "gpu", "pod": {"nodeSelector": {"turns": project.namespace}}}
        project.add_deployment(
            name, autoscaling={"minReplicas": 0}, config={"options": {"own": name}}, **spec
        )

    add_node("turns", gpus=2, labels={"turns": project.namespace})
    project.imported(storage={"accessModes": ["ReadWriteMany"]})
    foreign = {"name": "job", "image": "none", "resources": {"limits": {"nvidia.com/gpu": "1"}}}
    project.cluster.request(
        "POST",
        "pods",
        "default",
        json={"metadata": {"name": "training"}, "spec": {"nodeName": "turns", "containers": [foreign]}},
    )
    add("first")
    start_toy()
    project.wait_for("modeldeployments", "first", "Serving")
    eventually(lambda: http.post(CHAT, json={"model": "first"}).is_success)
    with http.stream("POST", CHAT, json={"model": "first", "stream": True}):
        add("second")
        assert (
            "first is in use" in project.wait_for("modeldeployments", "second", "WaitingForRoom")["message"]
        )
    start_toy()
    project.wait_for("modeldeployments", "second", "Serving")
    project.wait_for("modeldeployments", "first", "Sleeping")
    eventually(lambda: project.events("GaveWay") == ["first gave way to second."] * 2)

    def until_answered():
        """This gateway holds a request for only 8 s."""
        return eventually(lambda: http.post(CHAT, json={"model": "first"}).json().get("pod"), 60)

    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(until_answered)
        toy = start_toy()
        assert answer.result() == toy.spec.model
    assert (
        project.wait_for("modeldeployments", "second", "Sleeping")["lastPreemption"]["preemptor"] == "first"
    )
    project.cluster.request("DELETE", "pods", "default", "training")


def test_an_idle_model_that_fills_the_quota_gives_way_and_a_refused_wake_leaves_no_failure(
    project, http, start_toy
):
    def add(name):
        autoscaling = {"minReplicas": 0, "idleSeconds": 300}
        project.add_deployment(name, autoscaling=autoscaling, config={"options": {"own": name}})
        start_toy()
        project.wait_for("modeldeployments", name, "Serving")

    project.imported()
    project.add_quota({"pods": "1"})
    add("first")
    add("second")
    # Only now, or it could be asleep before it has been seen to serve.
    project.patch("modeldeployments", "second", {"spec": {"autoscaling": {"idleSeconds": 2}}})
    assert (
        project.wait_for("modeldeployments", "first", "Sleeping")["lastPreemption"]["preemptor"] == "second"
    )
    project.wait_for("modeldeployments", "second", "Sleeping")
    project.patch("resourcequotas", "tight", {"spec": {"hard": {"pods": "0"}}})
    eventually(lambda: project.get("resourcequotas", "tight")["status"]["hard"] == {"pods": "0"})
    assert "QuotaExceeded" in http.post(CHAT, json={"model": "second"}).text
    project.wait_for("modeldeployments", "second", "Sleeping")
