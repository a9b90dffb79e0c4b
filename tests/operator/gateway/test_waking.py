"""What wakes a model, and what waits for it."""

import pytest

from modelyard_common.waking import WAKE_PORTS
from modelyard_operator.observed.kinds import Kind
from tests.support.world import HOLD_SECONDS, INTERNAL, MAX_HELD, SLEEPS

LAW = [{"name": "law", "modelRef": "lora-law"}]


def test_an_adapter_is_answered_only_by_pods_that_have_it(world):
    world.serve("red/chat")
    world.route("red/lawyer", ["chat:law"])
    world.edit("red/chat", adapters=LAW)
    world.until_reason("red/chat", "ImportMissing")
    assert "do not have that adapter" in world.until_reason("red/lawyer", "NoTargetAnswers", kind=Kind.ROUTE)
    for name in ("chat:law", "lawyer"):
        assert "do not have the adapter law" in world.ask(f"red/{name}").message
    own_path = world.send(
        f"{INTERNAL}/red/deployments/chat/v1/completions", {"model": "law", "max_tokens": 1}
    )
    assert world.finish(own_path).status == 503
    world.kubelet.stuck.add(("red", "chat"))
    world.add_import("red/lora-law")
    world.wait(3)
    held = world.call("red/lawyer")
    assert world.ask("red/chat").by == ("red", "chat", "")
    world.kubelet.stuck.clear()
    assert world.finish(held).by == ("red", "chat", "law")


@pytest.mark.parametrize("trouble", ["no GPU", "a crash"])
def test_a_target_that_once_gave_up_wakes_while_its_fallback_answers(world, trouble):
    world.put_to_sleep("red/chat", accelerator="gpu")
    world.serve("red/spare")
    world.route("red/main", ["chat"], fallbacks=["spare"])
    world.set_gpus(0) if trouble == "no GPU" else world.kubelet.crashing.add(("red", "chat"))
    world.wait(1)
    assert world.ask("red/main").by == ("red", "spare", "")
    world.until(lambda: world.find("red/chat")["status"]["desiredReplicas"] == 0, 60)
    world.set_gpus(1)
    world.kubelet.crashing.clear()
    world.wait(5)
    assert world.ask("red/main").status == 200
    world.until(lambda: world.pods("red/chat"), 6)
    assert world.ask("red/main").by == ("red", "chat", "")


def test_a_model_that_lost_its_pod_in_a_rollout_gets_room(world):
    patient = {"accelerator": "gpu", "autoscaling": SLEEPS | {"idleSeconds": 3600}}
    world.serve("red/chat", **patient)
    world.deploy("blue/other", **patient)
    world.wait(2)
    world.store.remove(*world.pods("red/chat")[0].key)
    world.edit("red/chat", config={"maxTotalTokens": 1000})
    world.until_reason("blue/other", "Serving")
    assert world.ask("red/chat").status == 200
    world.until_reason("red/chat", "Serving")


@pytest.mark.parametrize(("count", "size"), [(MAX_HELD + 5, 0), (17, 4_000_000)])
def test_a_flood_for_a_stuck_model_leaves_room_for_other_models_and_callers(world, count, size):
    for path in ("red/stuck", "red/chat"):
        world.put_to_sleep(path)
    world.kubelet.stuck.add(("red", "stuck"))
    flood = [world.call("red/stuck", prompt="x" * size) for _ in range(count)]
    world.wait(1)
    assert {one.status for one in flood} == {None, 429}
    other_caller = world.call("red/stuck", source="blue", prompt="x" * size)
    assert world.ask("red/chat", prompt="x" * size).status == 200
    world.kubelet.stuck.clear()
    assert world.finish(other_caller).status == 200


def test_a_request_has_one_deadline_for_all_of_a_routes_targets(world):
    for name in "abc":
        world.put_to_sleep(f"red/{name}")
        world.kubelet.stuck.add(("red", name))
    world.route("red/main", list("abc"))
    world.wait(1)
    call = world.ask("red/main")
    assert (call.status, round(call.ended - call.began)) == (503, HOLD_SECONDS)


def test_a_dashboard_neither_wakes_a_model_nor_keeps_it_awake(world):
    world.serve("red/chat", autoscaling=SLEEPS)
    for _ in range(10):
        info, models = (world.get(f"{INTERNAL}/red/deployments/chat/{one}") for one in ("info", "v1/models"))
        assert (info.json["model"], models.json["data"][0]["id"]) == ("chat", "chat")
        world.wait(2)
    assert (info.json["status"], len(world.kubelet.pods)) == ("asleep", 1)


def test_a_model_that_cannot_start_is_not_said_to_be_asleep(world):
    world.kubelet.crashing.add(("red", "chat"))
    world.deploy("red/chat", autoscaling=SLEEPS)
    world.until_reason("red/chat", "LoadFailed")
    assert world.get(f"{INTERNAL}/red/deployments/chat/info").status == 503


def test_a_status_of_an_earlier_operator_is_enough_to_serve(world, monkeypatch):
    monkeypatch.setattr("modelyard_operator.plan.deployments.status.gateway_status", lambda *_: None)
    world.add_import("red/lora-law")
    world.put_to_sleep("red/chat", adapters=LAW)
    world.deploy("red/paused", replicas=0)
    world.route("red/main", ["paused"], fallbacks=["chat:law"])
    world.wait(3)
    call = world.ask("red/main")
    assert call.status == 200
    assert call.by == ("red", "chat", "law")
    assert call.ended - call.began < HOLD_SECONDS / 2


def test_only_a_change_to_its_pod_wakes_a_sleeping_model(world):
    world.put_to_sleep("red/chat")
    world.edit("red/chat", allowedNamespaces=["blue"], public=True, autoscaling={"idleSeconds": 9})
    world.wait(5)
    assert (world.ready("red/chat")["reason"], len(world.kubelet.pods)) == ("Sleeping", 1)
    world.edit("red/chat", config={"maxTotalTokens": 1000})
    world.until_reason("red/chat", "Serving")


def test_models_whose_wake_ports_would_collide_each_get_their_own(world, monkeypatch):
    monkeypatch.setattr("modelyard_operator.cache.wake_ports.wake_port", lambda _: WAKE_PORTS[-1])
    paths = ["red/a", "red/b", "blue/a"]
    for path in paths:
        world.put_to_sleep(path)
    ports = {path: world.find(path)["status"]["gateway"]["wakePort"] for path in paths}
    world.restart_operator()
    world.wait(3)
    for path, port in ports.items():
        call = world.send(INTERNAL.replace("8000", f"{port}/v1/completions"), {"max_tokens": 1})
        assert world.finish(call).by == (*path.split("/"), "")


def test_the_autoscaler_goes_on_after_an_exception(world, monkeypatch, caplog):
    world.serve("red/chat", autoscaling=SLEEPS)
    with monkeypatch.context() as broken:
        broken.setattr("modelyard_operator.scaling.policy.Policy.decide", None)
        world.wait(3)
    assert "TypeError" in caplog.text
    caplog.clear()
    world.until_reason("red/chat", "Sleeping")
    assert world.ask("red/chat").status == 200
