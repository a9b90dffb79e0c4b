"""Standby, the account of a shared GPU, and the promised wait."""

import random

import pytest

from modelyard_operator.observed.kinds import Kind
from tests.support.kubelet import SWAP_SECONDS, TOKEN_SECONDS
from tests.support.seeded import FACTOR
from tests.support.simulation import memory_of

GIB = 2**30
ON_CPU, ON_GPU = {"requirements": {"memory": "8Gi"}}, {"accelerator": "gpu", "requirements": {"vram": "14Gi"}}


def standby(**more):
    return {"minReplicas": 0, "idleSeconds": 4, "standbySeconds": 600, **more}


def stand_by(world, *names, spec=ON_CPU, **rules):
    for name in names:
        world.serve(f"red/{name}", autoscaling=standby(**rules), **spec)
        world.until_reason(f"red/{name}", "Standby")
    world.wait(3)


def pod(world, name):
    [own] = world.pods(f"red/{name}")
    return own


def seconds(call):
    assert (call.status, call.is_whole) == (200, True), call.body
    return call.ended - call.began


def is_in_order(call, count):
    return call.is_whole and [one.get("number") for one in call.records] == list(range(count))


@pytest.fixture
def world(start):
    return start(hold_seconds=120)


@pytest.fixture(params=["memory", "unseen pods", "GPU"])
def room_for_one(world, request):
    """The spec of a model of which one fits at a time."""
    if request.param == "GPU":
        world.slice_gpu(8)
        return ON_GPU
    world.store.hides_pods = request.param == "unseen pods"
    world.controllers.hidden_memory = 20 * GIB * world.store.hides_pods
    world.set_memory(str(12 * GIB + world.controllers.hidden_memory))
    return ON_CPU


def test_an_idle_model_shrinks_wakes_at_either_url_and_goes_to_zero_at_last(world):
    stand_by(world, "chat", standbySeconds=30)
    own = pod(world, "chat")
    assert (world.ready("red/chat")["status"], own.app.holds_weights) == ("True", False)
    assert memory_of(world.store.find(*own.key)) == 320 * 2**20
    for url in ("http://10.2.0.1:8000/red", f"http://{own.address}:8000"):
        assert (
            seconds(world.finish(world.send(f"{url}/v1/completions", {"model": "chat", "max_tokens": 1})))
            < 0.5
        )
        world.until_reason("red/chat", "Serving")
        assert memory_of(world.store.find(*own.key)) == 8 * GIB
        world.until_reason("red/chat", "Standby")
    world.wait(20)
    assert world.pods("red/chat") == [own]
    world.until_reason("red/chat", "Sleeping")


def test_a_made_up_key_and_a_probe_wake_nothing(world):
    world.kubelet.write("red", "keys", {"team": "right"})
    stand_by(world, "chat", spec={"apiKeySecretRef": {"name": "keys"}})
    assert world.ask("red/chat", "made-up").status == 401
    for path in ("readyz", "info", "v1/models"):
        assert world.get(f"http://{pod(world, 'chat').address}:8000/{path}", key="right").status == 200
    assert pod(world, "chat").app.wakes == 0
    assert world.ask("red/chat", "right").status == 200


def test_an_idle_model_gives_way_and_keeps_its_pod(world, room_for_one):
    stand_by(world, "a", spec=room_for_one)
    world.ask("red/a")
    world.serve("red/b", autoscaling=standby(idleSeconds=500), **room_for_one)
    world.wait(2)
    for name in "ababa":
        assert seconds(world.ask(f"red/{name}")) < (5 if world.store.hides_pods else 1)
        world.wait(0.5)
    assert [len(world.kubelet.pods), pod(world, "b").app.wakes] == [2, 2]


def test_busy_models_take_turns_and_their_streams_go_on(world, room_for_one):
    stand_by(world, "a", "b", spec=room_for_one, maxWaitSeconds=3)
    long = world.call("red/a", max_tokens=200, stream=True)
    world.wait(1)
    assert 3 < seconds(world.ask("red/b")) < (8 if world.store.hides_pods else 4)
    other = world.call("red/b", max_tokens=200, stream=True)
    assert all(is_in_order(world.finish(one, 120), 200) for one in (long, other))
    assert pod(world, "a").app.wakes > 3


def test_busy_models_take_turns_in_a_quota_and_status_names_it(world):
    stand_by(world, "a", "b", maxWaitSeconds=2)
    stand_by(world, "high", priority=1)
    world.store.quota = 12 * GIB
    long = world.call("red/a", max_tokens=400, stream=True)
    world.wait(1)
    assert seconds(world.ask("red/b")) < 5
    other = world.call("red/b", max_tokens=200, stream=True)
    assert all(is_in_order(world.finish(one, 120), count) for one, count in [(other, 200), (long, 400)])
    assert pod(world, "a").app.wakes > 3
    world.call("red/high", max_tokens=200)
    world.wait(5)
    world.call("red/a")
    world.until(lambda: "in the ResourceQuota team: high has a higher" in world.ready("red/a")["message"])


def test_turns_go_on_when_a_gateway_dies_in_one(world, room_for_one):
    stand_by(world, "a", "b", spec=room_for_one, maxWaitSeconds=1)
    doomed = world.add_gateway()
    lost = world.call("red/a", base=doomed.url, max_tokens=20_000, stream=True)
    world.wait(1)
    other = world.call("red/b", max_tokens=200, stream=True)
    world.until(lambda: other.body)
    doomed.crash()
    assert is_in_order(world.finish(other, 60), 200)
    lost.task.cancel()
    assert world.ask("red/a").status == 200


def test_a_turn_is_four_times_as_long_as_a_swap_and_status_says_so(world, monkeypatch):
    monkeypatch.setattr("tests.support.kubelet.SWAP_SECONDS", 20 * SWAP_SECONDS)
    world.set_memory("12Gi")
    stand_by(world, "a", "b", maxWaitSeconds=1)
    calls = [world.call(f"red/{name}", max_tokens=600, stream=True) for name in "ab"]
    world.until(lambda: any("a fifth of the time" in world.ready(f"red/{one}")["message"] for one in "ab"))
    took = max(seconds(world.finish(one, 300)) for one in calls)
    assert 1200 * TOKEN_SECONDS / took > 0.78


def test_a_higher_priority_keeps_its_turn_and_the_waiting_stream_shows_signs_of_life(world):
    world.set_memory("12Gi")
    stand_by(world, "low", maxWaitSeconds=1)
    stand_by(world, "high", priority=1)
    world.call("red/high", max_tokens=400)
    world.wait(1)
    body = {"model": "low", "max_tokens": 2, "stream": True}
    calls = [
        world.call("red/low", **body),
        world.send(f"http://{pod(world, 'low').address}:8000/v1/completions", body),
    ]
    world.wait(35)
    assert "high has a higher autoscaling.priority" in world.ready("red/low")["message"]
    assert [(one.status, one.body) for one in calls] == [(200, b": keep-alive\n\n" * 2)] * 2
    assert all(is_in_order(world.finish(one), 2) for one in calls)


def test_a_paused_request_that_never_gets_its_turn_again_ends_in_an_error(world):
    world.set_memory("12Gi")
    stand_by(world, "low")
    stand_by(world, "high", priority=1, maxWaitSeconds=1)
    calls = [world.call("red/low", max_tokens=100, stream=one) for one in (True, False)]
    world.wait(1)
    world.call("red/high", max_tokens=4000, stream=True)
    assert "no room to wake in 300 s" in world.finish(calls[0], 330).records[-1]["error"]["message"]
    assert world.finish(calls[1]).status == 503


def test_a_busy_model_does_not_pause_for_one_that_would_never_give_the_room_back(world):
    world.slice_gpu(8)
    stand_by(world, "busy", spec=ON_GPU)
    call = world.call("red/busy", max_tokens=200, stream=True)
    world.deploy("red/fixed", autoscaling={"minReplicas": 1, "maxWaitSeconds": 1}, **ON_GPU)
    world.until(lambda: "only for a model with minReplicas: 0" in world.ready("red/fixed").get("message", ""))
    assert is_in_order(world.finish(call), 200)


def test_a_further_replica_with_no_room_takes_none_and_does_not_break_the_promise(world):
    world.slice_gpu(8)
    stand_by(world, "other", spec=ON_GPU, maxWaitSeconds=2)
    stand_by(world, "busy", spec=ON_GPU, maxReplicas=2, targetConcurrency=1)
    calls = [world.call("red/busy", max_tokens=400, stream=True) for _ in range(3)]
    world.until(lambda: len(world.kubelet.pods) == 3)
    world.wait(5)
    assert seconds(world.ask("red/other")) < 4
    assert all(is_in_order(world.finish(one, 90), 400) for one in calls)


def two_busy_replicas(world, vram):
    spec = ON_GPU | {"requirements": {"vram": vram}}
    stand_by(world, "chat", spec=spec, maxReplicas=2, targetConcurrency=1)
    for _ in range(2):
        world.call("red/chat", max_tokens=1500, stream=True)
    world.until(lambda: [one.app and one.app.holds_weights for one in world.pods("red/chat")] == [True] * 2)
    world.wait(5)


def test_the_gateway_passes_over_a_replica_that_has_given_way_and_that_still_wakes(world):
    world.slice_gpu(8)
    stand_by(world, "high", spec=ON_GPU, priority=1, maxWaitSeconds=1)
    two_busy_replicas(world, "8Gi")
    high = world.call("red/high", max_tokens=200, stream=True)
    world.wait(8)
    [asleep] = [one for one in world.pods("red/chat") if not one.app.holds_weights]
    assert max(seconds(world.ask("red/chat")) for _ in range(8)) < 1
    while not high.ended:
        world.ask("red/chat")
    assert not asleep.app.holds_weights
    world.until(lambda: world.ask("red/chat") and asleep.app.holds_weights)


def test_with_all_replicas_on_standby_the_first_to_wake_answers(world):
    world.slice_gpu(8)
    stand_by(world, "high", spec=ON_GPU, priority=2, maxWaitSeconds=1)
    small = ON_GPU | {"requirements": {"vram": "5Gi"}}
    stand_by(world, "middle", spec=small, priority=1, maxWaitSeconds=1)
    two_busy_replicas(world, "7Gi")
    world.call("red/high", max_tokens=900, stream=True)
    world.call("red/middle", max_tokens=150, stream=True)
    world.wait(8)
    assert not any(one.app.holds_weights for one in world.pods("red/chat"))
    calls = [world.call("red/chat", prompt=str(number), max_tokens=1) for number in range(8)]
    assert max(seconds(world.finish(one, 100)) for one in calls) < 20


def test_an_order_that_a_pod_does_not_take_is_in_status(world, monkeypatch):
    stand_by(world, "chat")
    monkeypatch.setattr("modelyard_operator.scaling.standby.order_audience", lambda *_: "another pod")
    call = world.call("red/chat")
    world.until(lambda: "does not take the operator's orders" in world.ready("red/chat")["message"])
    monkeypatch.undo()
    assert world.finish(call).status == 200
    world.until(lambda: "orders" not in world.ready("red/chat")["message"])


def test_a_wake_with_another_probe_answers_nothing_and_ends_waiting_streams_with_an_error(world, caplog):
    world.set_memory("12Gi")
    stand_by(world, "broken", "busy", maxWaitSeconds=20)
    world.call("red/busy", max_tokens=300)
    world.wait(1)
    (own := pod(world, "broken")).app.probed = 2.0
    body = {"model": "broken", "max_tokens": 2, "stream": True}
    streams = [
        world.call("red/broken", **body),
        world.send(f"http://{own.address}:8000/v1/completions", body),
    ]
    assert world.finish(world.call("red/broken", stream=False), 30).status == 503
    for call in streams:
        [record] = world.finish(call).records
        assert "another result than after the first load" in record["error"]["message"]
    world.wait(1)
    assert (own.is_faulty, own.app.made.total()) == (True, 0)
    caplog.get_records("call").clear()


def test_when_standby_pods_fill_the_gpu_the_longest_idle_goes_to_zero(world):
    world.slice_gpu(8)
    large = ON_GPU | {"requirements": {"vram": "21Gi"}}
    stand_by(world, "a", "b", "c", spec=large)
    world.ask("red/a")
    world.serve("red/d", autoscaling=standby(), **large)
    assert [world.ready(f"red/{name}")["reason"] for name in "abc"] == ["Standby", "Sleeping", "Standby"]


def test_a_shared_gpu_is_never_overfilled_without_standby_either(world):
    world.slice_gpu(8)
    for name in "ab":
        world.deploy(f"red/{name}", **ON_GPU)
    world.wait(10)
    first, second = sorted("ab", key=lambda name: world.ready(f"red/{name}")["reason"])
    assert "has no room to load" in world.until_reason(f"red/{second}", "WaitingForRoom")
    world.restart_operator()
    world.wait(10)
    world.edit(f"red/{first}", replicas=0)
    world.until_reason(f"red/{second}", "Serving")


def test_a_rollout_on_a_full_shared_gpu_hands_over(world):
    world.slice_gpu(8)
    world.serve("red/chat", **ON_GPU)
    world.edit("red/chat", config={"maxTotalTokens": 1000})
    world.until(lambda: [one.spec.config.max_total_tokens for one in world.pods("red/chat")] == [1000])


def test_with_no_resize_or_a_whole_gpu_it_scales_to_zero_and_says_why(world):
    world.store.resizes = False
    for name, spec, cause in [
        ("cpu", ON_CPU, "cannot resize its pods"),
        ("gpu", ON_GPU, "time-slicing, MPS"),
    ]:
        world.serve(f"red/{name}", autoscaling=standby(), **spec)
        assert cause in world.until_reason(f"red/{name}", "Sleeping")
        assert world.ask(f"red/{name}").status == 200


def test_a_model_that_turns_out_not_to_shrink_goes_to_zero_for_one_that_waits(world):
    world.store.resizes = False
    world.set_memory("12Gi")
    world.serve("red/first", autoscaling=standby(idleSeconds=500), **ON_CPU)
    world.serve("red/second", autoscaling=standby(), **ON_CPU)
    assert world.ready("red/first")["reason"] == "Sleeping"


def test_a_new_adapter_reaches_a_pod_on_standby(world):
    stand_by(world, "chat", spec=ON_CPU | {"config": {"maxLoraRank": 8}})
    world.add_import("red/lora-law")
    world.edit("red/chat", adapters=[{"name": "law", "modelRef": "lora-law"}])
    world.wait(15)
    assert world.ready("red/chat")["reason"] == "Standby"
    assert (world.ask("red/chat:law").weights, len(world.kubelet.pods)) == ({"lora-law"}, 1)


@pytest.mark.parametrize("seed", range(2 * FACTOR))
def test_no_fault_in_a_turn_overfills_the_room_or_loses_a_request(world, room_for_one, seed):
    draw, calls = random.Random(seed), []
    stand_by(world, *"abc", spec=room_for_one, maxWaitSeconds=1)

    def lose_pod():
        if pods := world.pods(f"red/{draw.choice('abc')}"):
            pods[0].crash()
            world.store.remove(*pods[0].key)

    def stop_operator():
        world.stop_operator()
        world.wait(draw.random())
        world.restart_operator()

    for _ in range(25):
        count = draw.choice([1, 5, 25])
        calls.append((world.call(f"red/{draw.choice('abc')}", max_tokens=count, stream=True), count))
        world.wait(draw.choice([0.01, 0.05, 0.12, 0.3, 1, 2.5]))
        if draw.random() < 0.2:
            draw.choice([lose_pod, stop_operator, world.restart_operator])()
    for call, count in calls:
        assert is_in_order(world.finish(call, 90), count), call.body
    world.wait(10)
    pods = world.store.all(Kind.POD, lambda one: "modelyard.dev/workload" in one["metadata"]["labels"])
    # Beside pods that the operator cannot see, a model may go to zero in vain.
    assert len(pods) in ((2, 3) if world.store.hides_pods else (3,))
