"""Requests beside pods that fail, clients that read slowly, and names that change hands."""

import gc
from collections import Counter

import pytest

from modelyard_gateway.exchange import Exchange
from modelyard_operator.observed.kinds import Kind
from tests.support.world import INTERNAL


@pytest.mark.parametrize("fault", ["reset_connections", "crash", "vanish"])
def test_a_bad_pod_beside_good_ones_costs_no_request(world, fault):
    world.serve("red/chat", replicas=3)
    getattr(world.pods("red/chat")[0], fault)()
    calls = [world.call("red/chat", prompt=f"{number}") for number in range(12)]
    assert [world.finish(one).status for one in calls] == [200] * 12


def test_a_request_moves_on_when_its_pods_node_has_vanished(world):
    world.serve("red/chat")
    world.serve("red/spare")
    world.route("red/main", ["chat"], fallbacks=["spare"])
    world.wait(1)
    begun = world.call("red/main", max_tokens=100)
    world.wait(1)
    waiting = world.call("red/main")
    world.wait(0.05)
    (pod := world.pods("red/chat")[0]).vanish()
    world.kubelet.stuck.add(("red", "chat"))
    world.store.remove(*pod.key)
    assert world.finish(waiting, 10).by == ("red", "spare", "")
    assert not world.finish(begun, 1).is_whole


@pytest.mark.parametrize(("containers_ready", "answerer"), [("False", "chat"), ("True", "spare")])
def test_a_pod_that_is_no_longer_ready_loses_its_requests_only_with_its_node(
    world, monkeypatch, containers_ready, answerer
):
    """A failed probe makes both conditions false. For a silent node, Kubernetes changes only Ready."""
    world.serve("red/chat")
    world.serve("red/spare")
    world.route("red/main", ["chat"], fallbacks=["spare"])
    world.wait(1)
    monkeypatch.setattr("tests.support.kubelet.TOKEN_SECONDS", 5)
    call = world.call("red/main")
    world.wait(1)
    raw = world.store.find(*world.pods("red/chat")[0].key)
    conditions = [
        {"type": "Ready", "status": "False"},
        {"type": "ContainersReady", "status": containers_ready},
    ]
    world.store.set_status(Kind.POD, raw, raw["status"] | {"conditions": conditions})
    assert world.finish(call).by[1] == answerer


def test_a_request_waits_for_a_starting_target_if_no_later_model_can_answer(world):
    world.serve("red/spare")
    world.edit("red/spare", replicas=0)
    world.kubelet.stuck.add(("red", "chat"))
    world.deploy("red/chat")
    world.route("red/main", ["chat"], fallbacks=["spare"])
    world.until_reason("red/chat", "Loading")
    call = world.call("red/main")
    world.wait(2)
    world.kubelet.stuck.clear()
    assert world.finish(call).status == 200


def test_a_monitor_of_a_route_ejects_no_sleeping_target(world):
    world.put_to_sleep("red/chat")
    world.serve("red/next")
    world.route("red/main", ["chat", "next"])
    world.wait(1)
    assert {world.get(f"{INTERNAL}/red/routes/main/healthz").status for _ in range(20)} == {200}
    world.wait(1)
    assert "ejectedTargets" not in world.find("red/main", Kind.ROUTE)["status"]


def test_made_up_keys_eject_no_target_that_does_not_wake_for_them(world):
    keyed = {"apiKeySecretRef": {"name": "keys"}}
    world.kubelet.write("red", "keys", {"ann": "anns-key"})
    world.put_to_sleep("red/chat", accelerator="gpu", **keyed)
    world.serve("red/next", accelerator="gpu", **keyed)
    world.route("red/main", ["chat", "next"])
    world.wait(1)
    calls = [world.call("red/main", "made-up") for _ in range(20)]
    assert {world.finish(one).status for one in calls} == {401}
    world.wait(1)
    assert "ejectedTargets" not in world.find("red/main", Kind.ROUTE)["status"]


def test_clients_that_read_slowly_or_leave_eject_no_target(world):
    world.serve("red/chat")
    world.serve("red/next")
    world.route("red/main", ["chat", "next"])
    world.wait(1)
    talk = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 20, "pad": 50_000, "pause": 4}
    calls = [world.call("red/main", **talk) for _ in range(8)]
    world.wait(10)
    for one in calls[4:]:
        one.task.cancel()
    assert [world.finish(one, 200).body.count(b"\n\n") for one in calls[:4]] == [20] * 4
    assert "ejectedTargets" not in world.find("red/main", Kind.ROUTE)["status"]


@pytest.mark.parametrize("late", [Kind.ROUTE, Kind.DEPLOYMENT])
def test_a_live_alias_answers_as_before_until_its_route_lets_go(start, late):
    world = start(lag={late: 0.1})
    world.serve("red/old")
    world.serve("red/new")
    world.route("red/holder", ["old"], aliases=["gpt", "also"])
    world.wait(1)

    def answers():
        calls = []
        for _ in range(30):
            calls += [world.call("red/gpt"), world.call("red/also")]
            world.wait(0.01)
        return [one.by[1] if world.finish(one).status == 200 else one.status for one in calls]

    world.serve("red/also")
    world.route("red/gpt", ["new"])
    assert set(answers()) == {"old"}
    world.route("red/holder", ["old"])
    assert set(after := answers()) <= {"old", "new", "also"}
    assert after[-2:] == ["new", "also"]


def test_a_routes_own_url_refuses_to_answer_for_an_adapter_with_other_weights(world):
    world.add_import("red/lora")
    world.serve("red/chat", adapters=[{"name": "law", "modelRef": "lora"}])
    world.route("red/base", ["chat"])
    world.route("red/tuned", ["chat:law"])
    world.wait(1)

    def status(route, model):
        return world.finish(
            world.send(f"{INTERNAL}/red/routes/{route}/v1/completions", {"model": model, "max_tokens": 1})
        ).status

    assert [status("base", one) for one in ("law", "chat:law", "base", "any")] == [400, 400, 200, 200]
    assert status("tuned", "law") == 200


def test_a_stream_is_not_buffered_and_a_caller_who_leaves_stops_the_pod(world):
    world.serve("red/chat")
    [pod], call = world.pods("red/chat"), world.call("red/chat", max_tokens=1000)
    world.wait(0.35)
    assert (call.body.count(b"\n\n"), pod.app.running) == (3, 1)
    call.task.cancel()
    world.wait(0.2)
    assert pod.app.running == 0


def test_a_chat_stays_on_one_replica_until_that_is_much_busier(world):
    def chat(number, turns):
        later = [{"role": "assistant", "content": "Hm"}, {"role": "user", "content": "And?"}] * turns
        return [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": f"No. {number}"},
            *later,
        ]

    def answerer(messages):
        before = [pod.app.made["prompt"] for pod in pods]
        world.ask("red/chat", messages=messages)
        return next(pod for pod, made in zip(pods, before, strict=True) if pod.app.made["prompt"] > made)

    world.serve("red/chat", replicas=3)
    pods = world.pods("red/chat")
    homes = [{answerer(chat(number, turns)) for turns in range(3)} for number in range(20)]
    assert (Counter(map(len, homes)), len(set().union(*homes))) == ({1: 20}, 3)
    for _ in range(30):
        world.call("red/chat", messages=chat(0, 0), max_tokens=1000)
    world.wait(0.5)
    assert max(pod.app.running for pod in pods) == 14
    assert answerer(None) is min(pods, key=lambda pod: pod.app.running)


@pytest.mark.parametrize("stream", [False, True])
def test_a_request_is_freed_without_a_collection(world, stream):
    def exchanges():
        return sum(type(one) is Exchange for one in gc.get_objects())

    world.add_caller("red/team")
    world.serve("red/chat", requireCaller=True)
    gc.disable()
    try:
        before = exchanges()
        assert world.ask("red/chat", stream=stream, key="key-of-team").status == 200
        world.wait(10)
        assert exchanges() <= before
    finally:
        gc.enable()
