"""Limits, budgets and bills over several gateways and pods, and through their faults."""

import itertools
import random
from collections import Counter

import pytest

from modelyard.wire.base import LIMIT_HEADER
from modelyard_operator.observed.kinds import Kind
from tests.support.kubelet import PROMPT_TOKENS
from tests.support.seeded import FACTOR
from tests.support.world import INTERNAL

KEY = "key-of-search"
PRICE = {"input": "1000", "output": "0.3", "request": "0.01"}


@pytest.fixture
def team(world):
    """Two models behind three gateways."""
    world.add_gateway(), world.add_gateway()
    world.add_caller("red/search")
    world.serve("red/chat", requireCaller=True, price=PRICE, replicas=2)
    world.serve("red/code", requireCaller=True, price=PRICE)
    world.wait(1)
    return world


def burst(world, count, **body):
    ways = zip(itertools.cycle(world.gateways), itertools.cycle(["red/chat", "red/code"]), range(count))
    return [world.call(model, KEY, gateway.url, **body) for gateway, model, _ in ways]


def served(world, calls):
    return sum(world.finish(one).status == 200 for one in calls)


def bill(world, month=-1):
    months = world.find("red/search", Kind.CALLER)["status"].get("months", [{"rows": []}])
    names = ("requests", "promptTokens", "completionTokens")
    return tuple(sum(row[name] for row in months[month]["rows"]) for name in names)


@pytest.mark.parametrize(("limit", "allowed"), [("concurrency", 5), ("requestsPerMinute", 7)])
def test_a_burst_over_all_gateways_and_models_gets_exactly_the_limit(team, limit, allowed):
    team.add_caller("red/search", limits={limit: allowed})
    calls = burst(team, 30, max_tokens=10)
    assert served(team, calls) == allowed
    assert {one.headers[LIMIT_HEADER] for one in calls if one.status != 200} == {limit}


def test_a_caller_at_its_concurrency_is_never_refused_whichever_gateway_it_turns_to(team):
    team.add_caller("red/search", limits={"concurrency": 1})
    assert [team.ask("red/chat", KEY, one.url).status for one in team.gateways * 3] == [200] * 9


def test_tokens_a_minute_hold_within_a_twentieth(team):
    team.add_caller("red/search", limits={"tokensPerMinute": 600})
    began, tokens = team.now, 0
    while team.now < began + 30:
        tokens += served(team, burst(team, 6, max_tokens=5)) * (PROMPT_TOKENS + 5)
        team.wait(0.1)
    assert tokens == pytest.approx(600 + 10 * (team.now - began), rel=0.05)


def test_the_places_of_a_gateway_that_has_crashed_come_back(team):
    team.add_caller("red/search", limits={"concurrency": 3})
    calls = burst(team, 3, max_tokens=10_000)
    team.wait(1)
    for gateway in team.gateways[1:]:
        gateway.crash()
    calls[0].task.cancel()
    team.wait(7)
    assert served(team, burst(team, 4, max_tokens=10)) == 3


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize(("limit", "allowed"), [("concurrency", 6), ("requestsPerMinute", 9)])
def test_a_deployments_limits_are_whole_at_one_replica_and_shared_by_all(world, keyed, limit, allowed):
    world.kubelet.write("red", "keys", {"search": KEY})
    world.serve(
        "red/chat",
        replicas=3,
        limits={limit: allowed},
        **{"apiKeySecretRef": {"name": "keys"}} if keyed else {},
    )
    world.wait(1)
    urls = [f"http://{pod.address}:8000/v1/completions" for pod in world.pods("red/chat")]
    for chosen in (urls[:1], urls[1:2], urls):
        calls = [
            world.send(url, {"max_tokens": 5}, KEY) for url, _ in zip(itertools.cycle(chosen), range(15))
        ]
        assert served(world, calls) == allowed
        world.wait(60 if limit != "concurrency" else 1)


def test_replicas_that_cannot_reach_each_other_divide_the_limit(world):
    world.serve("red/chat", replicas=2, limits={"concurrency": 6})
    world.wait(1)
    pods, counts = world.pods("red/chat"), []
    for pod, other in (pods, pods[::-1]):
        world.loop.vanished = {other.address}
        counts.append(
            served(
                world,
                [
                    world.send(f"http://{pod.address}:8000/v1/completions", {"max_tokens": 30})
                    for _ in range(9)
                ],
            )
        )
    # The one that the caller belongs to needs nobody.
    assert sorted(counts) == [3, 6]


@pytest.mark.parametrize("has_operator", [True, False])
def test_a_budget_holds_over_all_gateways(team, has_operator):
    team.add_caller("red/search", budget={"tokens": 400})
    if not has_operator:
        team.stop_operator()
    began, tokens = team.now, 0
    while count := served(team, calls := burst(team, 3, max_tokens=5)):
        tokens += count * (PROMPT_TOKENS + 5)
    assert 400 <= tokens <= 400 + 5 * tokens / (team.now - began)
    refused = calls[0]
    assert (refused.status, refused.json["error"]["code"], refused.headers["x-should-retry"]) == (
        429,
        "insufficient_quota",
        "false",
    )
    assert "renews at 2030-02-01T00:00:00Z" in refused.message
    team.restart_operator()
    team.wait(6)
    assert team.find("red/search", Kind.CALLER)["status"]["budgetPercent"] == tokens // 4
    team.skip_days(31)
    assert served(team, burst(team, 3)) == 3


def test_a_days_budget_of_cost_renews_and_needs_a_price(team):
    team.add_caller("red/search", budget={"cost": "0.02", "period": "day"})
    team.edit("red/code", price=None)
    team.wait(0.1)
    assert "code has no price" in team.ask("red/code", KEY).message
    assert [team.ask("red/chat", KEY, stream=False).status for _ in range(3)] == [200, 200, 429]
    usage = team.get(f"{INTERNAL}/red/v1/usage", key=KEY).json
    assert usage["spent"] == {"period": "2030-01-01", "tokens": 8, "cost": "0.0260006"}
    team.skip_days(1.1)
    assert team.ask("red/chat", KEY).status == 200


def test_a_client_that_leaves_pays_for_the_work_and_a_pods_failure_costs_nothing(team):
    for stream in (True, False):
        call = team.call("red/code", KEY, max_tokens=1000, stream=stream)
        team.wait(0.55)
        call.task.cancel()
    team.wait(6)
    assert bill(team) == (2, 6, team.pods("red/code")[0].app.made["generated"])
    before, call = bill(team), team.call("red/chat", KEY, max_tokens=20, stream=False)
    team.wait(1.2)
    next(one for one in team.pods("red/chat") if one.app.running).crash()
    assert team.finish(call).status == 200
    team.wait(6)
    assert bill(team) == (before[0] + 1, before[1] + 3, before[2] + 20)


def test_a_crash_loses_only_the_last_seconds_of_a_long_stream_with_no_operator(team):
    team.stop_operator()
    team.call("red/chat", KEY, max_tokens=10_000)
    team.wait(30)
    team.gateways[0].crash()
    team.restart_operator()
    team.wait(6)
    assert 270 <= bill(team)[2] <= 300


def test_an_idle_cluster_sees_no_write_and_thirteen_months_stay(team):
    for _ in range(15):
        assert served(team, burst(team, 3)) == 3
        team.wait(6)
        team.skip_days(31)
    team.wait(6)
    status, version = team.find("red/search", Kind.CALLER)["status"], team.store.version
    assert [one["name"] for one in status["months"]][::12] == ["2030-03", "2031-03"]
    assert {bill(team, month) for month in range(13)} == {(3, 9, 3)}
    assert (len(status["counted"]), team.store.all(Kind.USAGE)) == (3, [])
    team.wait(60)
    assert team.store.version == version


@pytest.mark.parametrize("seed", range(3 * FACTOR))
def test_the_bill_is_what_the_clients_counted_whatever_restarts(team, seed):
    def replace_gateway():
        team.add_gateway()
        draw.choice(team.gateways).stop()

    def delete_records():
        """Only those that are counted, as the operator does. The gateways still write to them."""
        team.refuses_records = False
        team.restart_operator()
        team.wait(8)
        for raw in team.store.all(Kind.USAGE):
            team.store.remove(Kind.USAGE, raw["metadata"]["name"], raw["metadata"]["namespace"])

    def break_api_server():
        team.refuses_records = not team.refuses_records

    def stop_operator():
        team.restart_operator()
        team.stop_operator()

    draw, counted = random.Random(seed), Counter()
    faults = [
        replace_gateway,
        delete_records,
        break_api_server,
        stop_operator,
        team.restart_operator,
        lambda: team.skip_days(1),
    ]
    for fault in draw.choices(faults, k=14):
        tokens = draw.randint(1, 9)
        count = served(team, burst(team, 4, max_tokens=tokens, stream=draw.random() < 0.5))
        counted += {"requests": count, "completion": count * tokens}
        fault()
        team.wait(draw.choice([0.2, 1, 3]))
    delete_records()
    assert bill(team) == (56, 56 * PROMPT_TOKENS, counted["completion"])


def test_a_gateway_does_not_count_its_last_day_again_once_the_operator_has_filed_it(team):
    team.add_caller("red/search", budget={"tokens": 100})
    team.wait(1)
    assert team.ask("red/chat", KEY, max_tokens=57).status == 200
    team.wait(8), team.skip_days(1.2), team.wait(8)
    assert team.ask("red/chat", KEY, team.gateways[1].url).status == 200
    team.wait(8)
    assert {
        team.get(f"{one.url}/red/v1/usage", key=KEY).json["spent"]["tokens"] for one in team.gateways
    } == {64}


def test_a_rollout_of_the_gateway_does_not_renew_a_limit(team):
    team.add_caller("red/search", limits={"requestsPerMinute": 10})
    team.wait(1)
    admitted = served(team, burst(team, 12))
    for _ in range(4):
        new = team.add_gateway()
        team.wait(0.3), team.gateways[0].stop(), team.wait(0.3)
        admitted += served(team, [team.call("red/chat", KEY, new.url) for _ in range(12)])
    assert admitted == 10


def test_a_budget_of_cost_skips_a_fallback_with_no_price(team):
    team.edit("red/chat", replicas=0)
    team.serve("red/unpriced", requireCaller=True)
    team.route("red/main", ["chat"], fallbacks=["unpriced", "code"])
    team.add_caller("red/search", budget={"cost": "5"})
    team.wait(1)
    assert team.ask("red/main", KEY).headers["X-Modelyard-Target"] == "code"


def test_another_namespace_cannot_set_a_callers_price(team):
    team.edit("red/chat", allowedNamespaces=["blue"])
    team.serve("blue/open", price={"request": "999"})
    team.route("blue/main", ["open"], fallbacks=["red/chat"])
    team.wait(1)
    assert team.ask("blue/main", KEY, source="blue").status == 200
    team.wait(1)
    assert team.get(f"{INTERNAL}/red/v1/usage", key=KEY).json["spent"]["cost"] == "0"
    assert "Only ModelCallers of red" in team.ready("blue/main", Kind.ROUTE)["message"]


def test_a_spent_budget_wakes_nothing(world):
    world.add_caller("red/search", budget={"tokens": 0})
    world.put_to_sleep("red/chat", requireCaller=True)
    assert world.get(f"{INTERNAL}/red/deployments/chat/docs", key=KEY).status == 429
    assert world.ready("red/chat")["reason"] == "Sleeping"
