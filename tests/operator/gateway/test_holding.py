import asyncio
import time

import pytest
from prometheus_client import REGISTRY

from modelyard_gateway.catalog import DEPLOYMENTS, Catalog
from modelyard_gateway.clients import Client
from modelyard_gateway.demand import Demand
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.settings import Settings
from modelyard_gateway.splitting import Destination
from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import RESTARTING
from tests.support.simulation import routed_to
from tests.support.world import HOLD_SECONDS, INTERNAL, MAX_HELD

ASLEEP = {
    "metadata": {"name": "chat", "namespace": "team", "uid": "1"},
    "spec": {"modelRef": "model", "autoscaling": {"minReplicas": 0}},
    "status": {
        "phase": "Ready",
        "gatewayURL": "http://gateway/team/v1",
        "workload": "model-1",
        "conditions": [
            {
                "type": "Ready",
                "status": "True",
                "reason": "Sleeping",
                "message": "",
                "lastTransitionTime": "2026-01-01T00:00:00Z",
            }
        ],
    },
}


@pytest.mark.parametrize("turns", range(4))
def test_a_caller_who_leaves_just_as_its_model_changes_is_no_longer_held(turns):
    async def leave():
        catalog = Catalog()
        catalog.observe(DEPLOYMENTS, ASLEEP)
        holder = RequestHolder(catalog, None, KnownKeys(None), Demand(), Settings())
        to, client = Destination(catalog.model("team", "chat")), Client(False, "", ())
        held = asyncio.create_task(holder.replicas(to, client, 0, time.monotonic() + 0.5, has_fallback=False))
        await asyncio.sleep(0.01)
        catalog.observe(DEPLOYMENTS, ASLEEP)
        for _ in range(turns):
            await asyncio.sleep(0)
        held.cancel()
        await asyncio.wait([held])
        return held.cancelled()

    assert asyncio.run(leave())


def held():
    return REGISTRY.get_sample_value("modelyard_gateway_held_requests")


def test_held_requests_are_bounded_in_number_bytes_and_time(world):
    world.put_to_sleep("red/chat")
    world.kubelet.stuck.add(("red", "chat"))
    before, large = held(), [world.call("red/chat", prompt="x" * 15 * 2**20) for _ in range(5)]
    world.wait(1)
    calls = [world.finish(one) for one in large + [world.call("red/chat") for _ in range(MAX_HELD)]]
    assert sorted(one.status for one in large) == [429, 429, 503, 503, 503]
    # One caller has three quarters of the places.
    assert [one.status for one in calls].count(503) == MAX_HELD * 3 // 4
    assert f"no ready pod for {HOLD_SECONDS} s. Waking" in next(
        one.message for one in calls if one.status == 503
    )
    assert held() == before


def test_a_caller_who_gives_up_is_no_longer_held(world):
    world.put_to_sleep("red/given-up")
    before, call = held(), world.call("red/given-up")
    world.wait(0.5)
    assert held() == before + 1
    call.task.cancel()
    world.wait(0.1)
    labels = {"model_namespace": "red", "deployment": "given-up", "status": "499"}
    labels |= {"adapter": "", "model_route": ""}
    assert (held(), REGISTRY.get_sample_value("modelyard_gateway_requests_total", labels)) == (before, 1)


def test_a_model_that_cannot_start_gives_its_cause_and_then_its_pod(world):
    world.put_to_sleep("red/chat")
    world.kubelet.crashing.add(("red", "chat"))
    refused = world.ask("red/chat")
    assert (refused.status, "LoadFailed: No." in refused.message) == (503, True)
    world.until(lambda: world.find("red/chat")["status"]["desiredReplicas"] == 0)
    world.wait(3)
    assert world.ready("red/chat")["reason"] == "LoadFailed"
    world.kubelet.crashing.clear()
    assert world.ask("red/chat").status == 200


@pytest.mark.parametrize("starts_again", [True, False])
def test_a_request_waits_for_the_restart_of_a_pod_that_had_served(start, starts_again):
    (world := start(hold_seconds=60)).serve("red/chat")
    world.wait(2)
    if not starts_again:
        world.kubelet.crashing.add(("red", "chat"))
    world.pods("red/chat")[0].restart()
    world.until(lambda: world.ready("red/chat")["reason"] == "Crashed")
    world.wait(1)
    answer = world.ask("red/chat")
    assert (answer.status, 5 < answer.ended - answer.began < 20) == (200 if starts_again else 503, True)


def test_a_pod_that_had_served_and_cannot_be_started_again_holds_no_request(world):
    world.serve("red/chat")
    world.wait(2)
    world.pods("red/chat")[0].crash({"waiting": {"reason": "CreateContainerConfigError", "message": "No."}})
    world.until_reason("red/chat", "Crashed")
    world.wait(1)
    answer = world.ask("red/chat")
    assert (answer.status, answer.ended - answer.began < 1) == (503, True)


def test_a_container_that_never_started_holds_no_request(world):
    world.serve("red/chat")
    world.wait(2)
    (pod := world.pods("red/chat")[0]).crash()
    pod._report(
        RESTARTING,
        {"terminated": {"exitCode": 128, "reason": "StartError", "startedAt": "1970-01-01T00:00:00Z"}},
    )
    world.until_reason("red/chat", "Crashed")
    world.wait(1)
    answer = world.ask("red/chat")
    assert (answer.status, answer.ended - answer.began < 1) == (503, True)


def test_a_probe_does_not_wait_for_a_pod(world):
    world.put_to_sleep("red/chat")
    answer = world.get(f"{INTERNAL}/red/deployments/chat/readyz")
    assert (answer.status, "has no ready pod" in answer.message, answer.ended - answer.began < 1) == (
        503,
        True,
        True,
    )


def test_a_paused_deployment_does_not_answer_from_a_workload_that_it_shares(world):
    world.serve("red/chat")
    world.apply(Kind.DEPLOYMENT, "red/paused", {"modelRef": "chat", "accelerator": "cpu", "replicas": 0})
    world.wait(1)
    assert world.find("red/paused")["status"]["workload"] == world.find("red/chat")["status"]["workload"]
    assert (world.ask("red/paused").status, routed_to(world.find("red/paused", Kind.SERVICE))) == (503, "")
