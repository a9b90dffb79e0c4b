"""Who reaches a model through the gateway with no settings, and what a stranger learns."""

from types import SimpleNamespace

import pytest

from modelyard.errors import ClusterError
from modelyard_gateway.sources import namespace_at
from modelyard_operator.observed.kinds import Kind
from tests.support.world import ADDRESSES, EXTERNAL, INTERNAL, SLEEPS

KEYED = {"apiKeySecretRef": {"name": "keys"}}
PATIENT = SLEEPS | {"idleSeconds": 3600}


@pytest.fixture
def world(world):
    world.kubelet.write("red", "keys", {"ann": "anns-key", "bob": "bobs-key"})
    return world


def listed(world, base, namespace="red", **options):
    models, status = (world.get(f"{base}/{namespace}/{path}", **options) for path in ("v1/models", "status"))
    assert models.status == status.status
    if models.status != 200:
        return models.status
    assert [one["id"] for one in models.json["data"]] == sorted(one["name"] for one in status.json["models"])
    return [one["id"] for one in models.json["data"]]


def test_no_caller_reads_anothers_usage_but_prometheus_does(world):
    world.serve("red/chat", **KEYED)
    assert world.ask("red/chat", "anns-key").status == 200
    [pod] = world.pods("red/chat")
    for base in (INTERNAL, EXTERNAL):
        for path in ("metrics", "%6Detrics", "metrics?x", "keys"):
            assert world.get(f"{base}/red/deployments/chat/{path}", key="bobs-key").status == 404
    own, scraped = (world.get(f"http://{pod.address}:{port}/metrics").body for port in (8000, 9090))
    assert b"modelyard_requests_running" in own
    assert b"ann" not in own
    assert b'modelyard_prompt_tokens_total{caller="ann"} 3' in scraped


def test_from_outside_only_models_with_keys_or_public_answer(world):
    world.serve("red/keyed", **KEYED)
    world.serve("red/inside")
    assert listed(world, EXTERNAL) == listed(world, EXTERNAL, key="made-up") == 401
    assert listed(world, EXTERNAL, key="anns-key") == ["keyed"]
    assert world.ask("red/keyed", "anns-key", EXTERNAL).status == 200
    for key in (None, "made-up", "anns-key"):
        hidden, absent = (world.ask(f"red/{name}", key, EXTERNAL) for name in ("inside", "absent"))
        assert (hidden.status, hidden.message) == (absent.status, absent.message.replace("absent", "inside"))
        assert "keyed" not in absent.message
    assert world.get(f"{EXTERNAL}/red/deployments/inside/info").status == 401
    world.edit("red/inside", public=True)
    world.wait(1)
    assert listed(world, EXTERNAL) == ["inside"]
    assert world.ask("red/inside", None, EXTERNAL).status == 200
    assert listed(world, INTERNAL) == ["inside", "keyed"]


def test_from_outside_a_route_opens_no_model_that_is_not_its_own(world):
    world.serve("red/keyed", **KEYED)
    world.serve("red/inside")
    world.serve("blue/theirs", allowedNamespaces=["red"])
    world.route("red/main", ["keyed"], fallbacks=["inside"])
    world.route("red/open", ["inside"], public=True)
    world.route("red/borrowed", ["blue/theirs"], public=True)
    world.edit("red/keyed", replicas=0)
    world.wait(3)
    assert world.ask("red/main", "made-up").by == ("red", "inside", "")
    assert world.ask("red/main", "made-up", EXTERNAL).status == 503
    assert world.ask("red/open", None, EXTERNAL).by == ("red", "inside", "")
    assert world.ask("red/borrowed", None, EXTERNAL).status == 401


def test_from_outside_a_made_up_key_learns_no_name_behind_a_route(world):
    world.serve("red/secret-name", **KEYED)
    world.route("red/main", ["secret-name"])
    world.wait(1)
    paths = ("metrics", "healthz", "info")
    for replicas in (1, 0):
        world.edit("red/secret-name", replicas=replicas)
        world.wait(3)
        calls = [world.get(f"{EXTERNAL}/red/routes/main/{path}", key="made-up") for path in paths]
        for call in (*calls, world.ask("red/main", "made-up", EXTERNAL)):
            assert "secret-name" not in f"{call.headers} {call.body}"
        if replicas:
            assert "secret-name" in world.ask("red/main", "anns-key", EXTERNAL).headers.values()
    assert "secret-name is paused" in world.ask("red/main", "anns-key", EXTERNAL).message


def test_a_held_request_from_outside_does_not_reach_a_model_that_has_lost_its_keys(world):
    world.put_to_sleep("red/keyed", **KEYED)
    assert world.ask("red/keyed", "made-up", EXTERNAL).status == 401
    world.until_reason("red/keyed", "Sleeping")
    held = world.call("red/keyed", "made-up", EXTERNAL)
    world.wait(1)
    world.edit("red/keyed", apiKeySecretRef=None)
    assert world.finish(held).status == 503


def test_a_model_that_is_just_getting_its_keys_stays_closed_to_the_outside(world):
    world.serve("red/chat")
    world.kubelet.stuck.add(("red", "chat"))
    world.edit("red/chat", **KEYED)
    world.wait(3)
    assert world.ask("red/chat", "made-up", EXTERNAL).status == 404


def test_an_isolated_namespaces_models_answer_others_only_by_key_or_by_leave(start):
    world = start(isolated_namespaces=["red"])
    world.kubelet.write("red", "keys", {"ann": "anns-key"})
    world.serve("red/keyed", **KEYED)
    world.serve("red/shared", allowedNamespaces=["blue"])
    world.put_to_sleep("red/own")
    world.route("red/main", ["own"])
    world.wait(1)
    assert listed(world, INTERNAL, source="blue") == ["keyed", "shared"]
    statuses = [
        world.ask(f"red/{one}", "anns-key", source="blue").status
        for one in ("keyed", "shared", "own", "main")
    ]
    assert statuses == [200, 200, 404, 404]
    wake_url = INTERNAL.replace("8000", str(world.find("red/own")["status"]["gateway"]["wakePort"]))
    assert world.get(f"{wake_url}/docs", source="blue").status == 403
    assert world.ready("red/own")["reason"] == "Sleeping"
    assert world.ask("red/main").status == 200


def test_a_route_in_an_open_namespace_does_not_open_an_isolated_model_to_all(start, monkeypatch):
    monkeypatch.setitem(ADDRESSES, "green", "10.3.0.3")
    world = start(isolated_namespaces=["red"])
    world.serve("red/shared", allowedNamespaces=["blue"])
    world.route("blue/main", ["red/shared"])
    world.wait(1)
    assert [world.ask("blue/main", source=one).status for one in ("blue", "green")] == [200, 404]


def test_a_callers_namespace_is_found_past_one_that_may_not_be_read():
    def request(_method, path, **_):
        if "/gone/" in path:
            raise ClusterError("forbidden", 403)
        spec = {"hostNetwork": "/monitoring/" in path}
        return {"items": [{"metadata": {"namespace": path.split("/")[-2]}, "spec": spec}]}

    assert namespace_at(SimpleNamespace(request=request), ["gone", "monitoring", "red"], "10.3.0.1") == "red"


def test_a_made_up_key_makes_no_model_give_way(world):
    world.put_to_sleep("red/keyed", accelerator="gpu", **KEYED)
    world.serve("blue/other", accelerator="gpu", autoscaling=PATIENT)
    world.wait(60)
    assert world.ask("red/keyed", "made-up").status == 503
    assert world.pods("blue/other")
    world.restart_operator()
    world.wait(60)
    assert world.ask("red/keyed", "anns-key").status == 200
    assert "red" not in str(world.find("blue/other")["status"]["lastPreemption"])


def test_a_model_whose_pods_never_told_of_their_keys_still_gets_its_turn(world, monkeypatch):
    """As one that has slept since 0.2.0, or that has a user's image from then."""
    monkeypatch.setattr("modelyard_operator.polling.ready_pods.KEYS_PATH", "/absent")
    world.put_to_sleep("red/keyed", accelerator="gpu", **KEYED)
    world.serve("blue/other", accelerator="gpu", autoscaling=PATIENT)
    world.wait(6)
    assert world.ask("red/keyed", "anns-key").status == 200


def test_a_model_whose_secret_was_empty_gets_no_room_for_a_made_up_key(world):
    world.serve("red/keyed", accelerator="gpu", autoscaling=SLEEPS | {"idleSeconds": 15}, **KEYED)
    world.kubelet.write("red", "keys", {})
    world.until(lambda: not world.pods("red/keyed"))
    world.serve("blue/other", accelerator="gpu", autoscaling=PATIENT)
    world.wait(6)
    assert world.ask("red/keyed", "made-up").status == 503
    assert world.pods("blue/other")


def test_a_wake_for_made_up_keys_ends_at_once_and_the_next_backs_off(world):
    world.put_to_sleep("red/keyed", **KEYED)
    world.edit("red/keyed", autoscaling=PATIENT)
    assert world.ask("red/keyed", "made-up").status == 401
    world.until_reason("red/keyed", "Sleeping", 6)
    again = world.call("red/keyed", "made-up")
    world.wait(10)
    assert world.ready("red/keyed")["reason"] == "Sleeping"
    assert world.ask("red/keyed", "anns-key").status == 200
    assert world.finish(again).status == 401
    world.wait(30)
    assert world.pods("red/keyed")


def test_a_key_that_was_added_during_the_sleep_works(world):
    world.put_to_sleep("red/keyed", **KEYED)
    world.edit("red/keyed", autoscaling=PATIENT)
    world.kubelet.write("red", "keys", {"cy": "cys-key"})
    assert world.ask("red/keyed", "cys-key").status == 200
    world.wait(30)
    assert world.pods("red/keyed")


def test_status_follows_the_secret_under_a_running_model(world):
    world.serve("red/chat", **KEYED)
    world.kubelet.write("red", "keys", {})
    assert "the Secret keys was missing" in world.until_reason("red/chat", "SecretMissing", 15)
    world.kubelet.write("red", "keys", {"ann": "anns-key\nnot one key"})
    assert "line 2 of the entry ann" in world.until_reason("red/chat", "Serving", 15)
    assert "not one key" not in str(world.store.all(Kind.DEPLOYMENT))
