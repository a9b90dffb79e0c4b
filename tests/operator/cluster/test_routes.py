"""ModelRoutes and callers' limits, with the operator's and the gateway's processes."""

import json
import re
import time
from collections import Counter
from hashlib import sha256

import pytest

from hack.processes import eventually
from modelyard_common.launch import ReplicaLimits
from modelyard_serving.server.settings_file import REREAD_SECONDS
from tests.support.callers import bearer, with_callers
from tests.support.project import Project, resource
from tests.support.toy_pod import ADDRESSES, toy_pod

pytestmark = pytest.mark.apiserver

CHAT, TARGET = "/v1/chat/completions", "x-modelyard-target"


@pytest.fixture
def deploy(project, gateway, start_toy):
    project.imported()

    def deploy(*names, **spec):
        toys = []
        for name in names:
            project.add_deployment(name, config={"options": {"own": name}}, **spec)
            toys.append(start_toy())
            project.wait_for("modeldeployments", name, "Serving")
        return toys

    return deploy


def add_route(project, http, weights, **spec):
    targets = [{"name": name, "weight": weight} for name, weight in weights.items()]
    project.create("modelroutes", resource("ModelRoute", "assistant", {"targets": targets, **spec}))
    project.wait_for("modelroutes", "assistant", "Routing")
    eventually(lambda: http.get("/v1/models/assistant").is_success)


def chat(number, turns=0):
    later = [{"role": "assistant", "content": "Hm"}, {"role": "user", "content": "And?"}] * turns
    return {"model": "assistant", "messages": [{"role": "user", "content": f"Question {number}"}, *later]}


def test_requests_are_split_by_weight_and_a_conversation_stays(project, http, deploy):
    stable, _ = deploy("stable", "canary")
    add_route(project, http, {"stable": 90, "canary": 10}, aliases=["acme/Assistant 2:é"])
    homes = [http.post(CHAT, json=chat(number)).headers[TARGET] for number in range(300)]
    assert 15 <= homes.count("canary") <= 45
    assert [http.post(CHAT, json=chat(number, 2)).headers[TARGET] for number in range(60)] == homes[:60]
    by_input = [
        http.post("/v1/responses", json={"model": "assistant", "input": f"Question {n}"}) for n in range(60)
    ]
    assert [one.headers[TARGET] for one in by_input] == homes[:60]

    listed = [one["id"] for one in http.get("/v1/models").json()["data"]]
    assert listed == ["acme/Assistant 2:é", "assistant", "canary", "stable"]
    assert http.get("/v1/models/acme/Assistant 2:é").is_success
    answer = http.post(CHAT, json=chat(homes.index("stable")) | {"model": listed[0]})
    assert (answer.json()["pod"], answer.json()["name"]) == (stable.spec.model, "assistant")
    assert http.post("/v1/images/edits", data={"model": listed[0]}, files={"image": b"1"}).is_success
    assert http.get("/routes/assistant/info").json()["task"] == "text2text"


def test_a_fallback_answers_for_a_model_that_errs_is_full_or_is_paused(project, http, deploy):
    def answered(**body):
        answer = http.post(CHAT, json={"model": "assistant", **body})
        return answer.status_code, answer.headers.get(TARGET)

    main, spare = deploy("main", "spare")
    add_route(project, http, {"main": 1}, fallbacks=["spare"])
    for main.status, expected in [(400, (400, "main")), (500, (200, "spare")), (429, (200, "spare"))]:
        assert answered() == expected
    main.status, main.cuts, spare.released = None, 3, True
    assert (answered(stream=True), answered()) == ((200, "spare"), (200, "main"))
    project.patch("modeldeployments", "main", {"spec": {"replicas": 0}})
    eventually(lambda: answered() == (200, "spare"))
    spare.status = 500
    assert answered() == (500, "spare")


def test_a_bad_canary_is_taken_out_named_in_status_and_tried_again(project, http, deploy):
    def targets(count):
        answers = [http.post(CHAT, json={"model": "assistant"}).raise_for_status() for _ in range(count)]
        return Counter(one.headers[TARGET] for one in answers)

    def ejected():
        return project.get("modelroutes", "assistant")["status"].get("ejectedTargets")

    _, canary = deploy("stable", "canary")
    add_route(project, http, {"stable": 1, "canary": 1})
    canary.status = 500
    assert (targets(60), 3 <= canary.refusals <= 4) == ({"stable": 60}, True)
    eventually(lambda: ejected() == ["canary"])
    assert "canary is out of the split" in project.wait_for("modelroutes", "assistant", "Routing")["message"]
    eventually(lambda: project.events("TargetEjected"))
    canary.status = None
    eventually(lambda: targets(10) and not ejected())
    assert targets(40).keys() == {"stable", "canary"}


def test_a_route_reaches_another_namespace_only_while_that_allows_it(project, http, deploy, cluster, gateway):
    [toy] = deploy("shared")
    cluster.request("POST", "namespaces", json={"metadata": {"name": (name := f"{project.namespace}-guest")}})
    guest, url = Project(cluster, name), f"{gateway.url}/{name}{CHAT}"
    target = {"name": "shared", "namespace": project.namespace}
    guest.create("modelroutes", resource("ModelRoute", "shared", {"targets": [target]}))
    for allowed, reason, status in [
        ([], "TargetMissing", 503),
        ([name], "Routing", 200),
        ([], "TargetMissing", 503),
    ]:
        project.patch("modeldeployments", "shared", {"spec": {"allowedNamespaces": allowed}})
        guest.wait_for("modelroutes", "shared", reason)
        eventually(lambda status=status: http.post(url, json={"model": "shared"}).status_code == status)
    assert [one["metadata"]["name"] for one in project.list("pods", "modelyard.dev/workload")] == [
        toy.pod["metadata"]["name"]
    ]
    cluster.request("DELETE", "namespaces", name=name)


def test_the_cli_and_the_sdk_manage_a_route(project, deploy, modelyard, sdk):
    deploy("stable", "canary")
    done = modelyard("route", "assistant", "stable=3", "canary", "--alias", "gpt-4o")
    assert done.stdout == f"http://modelyard-gateway.modelyard.svc/{project.namespace}/routes/assistant\n"
    assert "stable=3, canary=1" in modelyard("list", "--routes").stdout
    assert "assistant, gpt-4o" in modelyard("status", "assistant").stdout
    assert "stable, canary" in modelyard("logs", "assistant").output
    assert "cannot lead to itself" in modelyard("route", "stable", "stable").output
    route = sdk.route("assistant", "canary", fallbacks=["stable"]).wait(progress=False)
    assert (route.status().task, route.resource().status.names) == ("text2text", ["assistant"])
    assert modelyard("delete", "assistant").stdout == "Deleted ModelRoute assistant.\n"


def test_two_replicas_give_a_caller_its_limit_once_and_no_fallback_adds_to_it(
    project, http, deploy, tmp_path
):
    deploy("spare")
    limits = {"requestsPerMinute": 6, "callers": {"serach": {"concurrency": 1}}}
    project.add_deployment("main", replicas=2, apiKeySecretRef={"name": "callers"}, limits=limits)
    (file := tmp_path / "limits.json").write_text(ReplicaLimits().model_dump_json())
    fields = with_callers(tmp_path, "search", "probe") | {"limits_file": str(file)}
    first, second = next(ADDRESSES), next(ADDRESSES)
    with toy_pod(first, **fields), toy_pod(second, **fields):
        for address in (first, second):
            project.start_server(podIP=address)
        project.wait_for("modeldeployments", "main", "Serving")
        add_route(project, http, {"main": 1}, fallbacks=["spare"])
        # As the kubelet does.
        file.write_text(project.list("configmaps", "app.kubernetes.io/managed-by")[0]["data"]["limits.json"])
        assert json.loads(file.read_text())["replicas"] == 2
        # A pod that has yet to read the file refuses the other, which then goes on alone for a while.
        time.sleep(2 * REREAD_SECONDS)
        # The first request that the caller's owner gets is from the other replica.
        for address in sorted((first, second), key=lambda one: sha256(f"probe {one}".encode()).digest()):
            url = f"http://{address}:8000{CHAT}"
            eventually(lambda url=url: http.post(url, json={}, headers=bearer("probe")).status_code == 429)

        answers = [http.post(CHAT, json=chat(0), headers=bearer("search")) for _ in range(8)]
        assert [(one.status_code, one.headers[TARGET]) for one in answers] == [
            *[(200, "main")] * 6,
            *[(429, "main")] * 2,
        ]
        eventually(
            lambda: project.get("modeldeployments", "main")["status"].get("unknownCallers") == ["serach"]
        )
        assert (
            "limits.callers names serach"
            in project.wait_for("modeldeployments", "main", "Serving")["message"]
        )


def test_a_route_shows_its_targets_figures_and_goes_back(project, http, deploy, modelyard):
    _, canary = deploy("stable", "canary")
    add_route(project, http, {"stable": 1})
    assert modelyard("route", "assistant", "canary:typo").exit_code == 3
    assert modelyard("route", "assistant", "canary", "--fallback", "stable").exit_code == 0
    canary.status = 500
    project.wait_for("modelroutes", "assistant", "Routing")
    eventually(
        lambda: (
            http.post(CHAT, json=chat(0)).is_success
            and re.search(r"canary +(\d+) +\1 \(100.0%\)", modelyard("status", "modelroute/assistant").output)
        )
    )
    history = json.loads(modelyard("history", "modelroute/assistant", "-o", "json").output)
    assert len(history["revisions"]) == 2
    assert modelyard("rollback", "modelroute/assistant").exit_code == 0
    assert project.get("modelroutes", "assistant")["spec"] == {"targets": [{"name": "stable", "weight": 1}]}
    project.delete("modeldeployments", "canary")
    eventually(lambda: "canary" not in project.names("modeldeployments"))
    assert "needs the ModelDeployment canary" in modelyard("rollback", "modelroute/assistant").output
