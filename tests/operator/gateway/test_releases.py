"""Adapters, checks and canaries, with the real operator, gateway and pods' shell."""

import asyncio

import pytest

from modelyard_common.labels import WORKLOAD
from modelyard_operator.observed.kinds import Kind
from tests.support.scenario import HUB
from tests.support.world import SLEEPS

CHAT = "red/chat"


def adapters(**imports):
    return [{"name": name, "modelRef": model} for name, model in imports.items()]


def check(text, model=None, name="sane"):
    """A toy model answers a check with its weights' import and its maxTotalTokens."""
    request = {"prompt": "Hi"} | ({"model": model} if model else {})
    return {"name": name, "request": request, "expect": {"contains": text}}


@pytest.fixture
def world(start):
    world = start()
    for name in ("one", "two", "three", "misfit"):
        world.add_import(f"red/lora-{name}")
    return world


def change(world, reason="Serving", **spec):
    world.edit(CHAT, **spec)
    world.wait(0.3)
    return world.until_reason(CHAT, reason)


def status(world):
    return world.find(CHAT)["status"]


def serving_jobs(world):
    return world.store.all(Kind.JOB, lambda one: "-serve-" in one["metadata"]["name"])


def test_adapters_come_change_and_go_in_the_same_pods(world):
    world.serve(CHAT, adapters=adapters(law="lora-one"), replicas=2)
    pods, stream = world.pods(CHAT), world.call("red/chat:law", max_tokens=100)
    world.edit(CHAT, adapters=adapters(law="lora-two", tax="lora-three"))
    world.wait(0.1)
    assert world.ask("red/chat:tax").weights == {"lora-three"}
    world.until_reason(CHAT, "Serving")
    assert world.ask("red/chat:law").weights == {"lora-two"}
    change(world, adapters=None)
    assert (stream.ended, world.ask("red/chat:law").status) == (None, 404)
    assert (world.finish(stream).is_whole, stream.weights) == (True, {"lora-one"})
    world.wait(1)
    assert (world.pods(CHAT), [one.app.engine.loaded for one in pods]) == (pods, [{}, {}])
    assert not serving_jobs(world)


def test_after_its_last_adapter_a_model_gets_plain_pods_with_its_next_rollout(world):
    world.serve(CHAT, adapters=adapters(law="lora-one"))
    change(world, adapters=None)
    assert status(world)["config"]["maxLoraRank"] == 64
    change(world, config={"maxTotalTokens": 1000})
    assert "maxLoraRank" not in status(world)["config"]


def test_with_max_lora_rank_even_the_first_adapter_restarts_nothing(world):
    world.serve(CHAT, config={"maxLoraRank": 16})
    pods = world.pods(CHAT)
    change(world, adapters=adapters(law="lora-one"))
    assert (world.ask("red/chat:law").weights, world.pods(CHAT)) == ({"lora-one"}, pods)


def test_a_later_pod_is_ready_only_with_its_adapters_and_gets_the_ones_that_passed(world):
    world.serve(CHAT, adapters=adapters(law="lora-one"), checks=[check("one", "law")])
    change(world, "CheckFailed", adapters=adapters(law="lora-two"))
    world.delete("red/lora-one", Kind.IMPORT)
    world.edit(CHAT, replicas=2)
    world.until(lambda: len(world.pods(CHAT)) == 2)
    assert [list(one.app.adapters.served) for one in world.pods(CHAT)] == [["law"], ["law"]]
    calls = [world.call("red/chat:law", max_tokens=5) for _ in range(8)]
    assert {name for one in calls for name in world.finish(one).weights} == {"lora-one"}
    change(world, checks=None)
    world.until(lambda: not world.find("red/lora-one", Kind.IMPORT))


@pytest.mark.parametrize(
    ("model", "reason"), [("lora-misfit", "AdapterMismatch"), ("absent", "ImportMissing")]
)
def test_a_bad_adapter_fails_alone(world, model, reason):
    world.serve(CHAT, adapters=adapters(law="lora-one"), autoscaling=SLEEPS)
    change(world, reason, adapters=adapters(law=model, tax="lora-two", new=model))
    world.until(lambda: status(world)["adapters"][1]["reason"] == "Serving")
    assert [(one["name"], one.get("modelRef"), one["reason"]) for one in status(world)["adapters"]] == [
        ("law", "lora-one", reason),
        ("tax", "lora-two", "Serving"),
        ("new", None, reason),
    ]
    refused = world.ask("red/chat:new")
    assert (refused.status, refused.ended - refused.began < 1) == (503, True)
    # It still sleeps and wakes.
    world.until(lambda: not status(world)["replicas"])
    world.wait(3)
    assert status(world)["gateway"]["withoutPod"] == "Hold"
    calls = [world.call(f"red/{name}") for name in ("chat", "chat:law", "chat:tax")]
    assert [world.finish(one).weights for one in calls] == [{"chat"}, {"lora-one"}, {"lora-two"}]
    assert world.ready(CHAT)["reason"] == reason


def test_more_adapters_than_memory_take_turns(world):
    names = {f"a{number}": f"lora-{('one', 'two', 'three')[number % 3]}" for number in range(12)}
    world.serve(CHAT, adapters=adapters(**names))
    calls = {name: world.call(f"red/chat:{name}", max_tokens=3) for name in names}
    [pod] = world.pods(CHAT)
    while not all(one.task.done() for one in calls.values()):
        world.wait(0.05)
        assert len(pod.app.engine.loaded) <= 2
    assert {name: one.weights for name, one in calls.items()} == {name: {one} for name, one in names.items()}


def test_a_long_stream_keeps_no_other_adapter_waiting(world):
    world.serve(CHAT, adapters=adapters(a="lora-one", b="lora-two", c="lora-three"))
    world.call("red/chat:a", max_tokens=3000)
    world.wait(1)
    world.call("red/chat:b", max_tokens=50)
    world.wait(0.5)
    calls = [world.call(f"red/chat:{name}") for name in "cab"]
    world.wait(8)
    assert [one.weights for one in calls] == [{"lora-three"}, {"lora-one"}, {"lora-two"}]


def test_an_adapter_answers_only_once_every_pod_has_passed_it(world, monkeypatch):
    async def load_wrongly(key, _):
        await asyncio.sleep(5)
        engine.loaded[key] = "garbage"

    world.serve(CHAT, adapters=adapters(law="lora-one"), replicas=2, checks=[check("lora", "law")])
    monkeypatch.setattr(engine := world.pods(CHAT)[0].app.engine, "load_adapter", load_wrongly)
    world.edit(CHAT, adapters=adapters(law="lora-two"))
    calls = []
    world.until(
        lambda: calls.append(world.call("red/chat:law")) or world.ready(CHAT)["reason"] == "CheckFailed"
    )
    assert {name for one in calls for name in world.finish(one).weights} == {"lora-one"}


@pytest.mark.parametrize("cause", ["unstartable", "overwritten"])
def test_a_pod_that_cannot_have_an_adapter_is_reported_and_passed_over(world, cause):
    world.serve(CHAT, adapters=adapters(law="lora-one"))
    if cause == "unstartable":
        world.kubelet.unstartable.add("lora-one")
    else:
        world.kubelet.write("files", "lora-one", {"adapter_config.json": "{}", "adapter_model.bin": "other"})
    world.edit(CHAT, replicas=2)
    world.until_reason(CHAT, "AdapterUnavailable", 70)
    calls = [world.call("red/chat:law") for _ in range(8)]
    world.wait(2)
    assert ([one.weights for one in calls], len(world.pods(CHAT))) == ([{"lora-one"}] * 8, 2)
    world.kubelet.unstartable.clear()
    world.until_reason(CHAT, "Serving" if cause == "unstartable" else "AdapterUnavailable")


@pytest.mark.parametrize(("weights", "answer"), [("lora-new", 200), ("garbage", 503)])
def test_files_that_changed_during_a_sleep_are_checked_again(world, weights, answer):
    world.put_to_sleep(CHAT, adapters=adapters(law="lora-one"), checks=[check("lora", "law")])
    world.kubelet.write("files", "lora-one", {"adapter_config.json": "{}", "adapter_model.bin": weights})
    assert world.ask("red/chat:law").status == answer


def test_jobs_that_do_not_start_hold_up_no_other_adapter_and_no_sleep(world):
    world.apply(Kind.IMPORT, "red/lora-own", {"source": HUB, "storage": {"perPod": True}})
    world.put_to_sleep(CHAT, config={"maxLoraRank": 8})
    world.kubelet.unstartable.add("lora-two")
    world.edit(CHAT, adapters=adapters(**{f"a{number}": "lora-two" for number in range(8)}, z="lora-own"))
    world.until(lambda: status(world).get("adapters", [{}])[-1].get("reason") == "Serving", 40)
    world.until(lambda: not status(world)["replicas"], 90)
    world.wait(10)
    assert (status(world)["replicas"], world.ready(CHAT)["reason"]) == (0, "AdapterUnavailable")


def test_status_names_the_mounted_adapter_that_still_serves(world):
    world.apply(Kind.IMPORT, CHAT, {"source": HUB, "app": "own:App"})
    spec = {"modelRef": "chat", "accelerator": "cpu", "adapters": adapters(law="lora-one")}
    world.apply(Kind.DEPLOYMENT, CHAT, spec)
    world.until_reason(CHAT, "Serving")
    world.kubelet.crashing.add(("red", "chat"))
    change(world, "LoadFailed", adapters=adapters(law="lora-two"))
    assert status(world)["adapters"] == [{"name": "law", "modelRef": "lora-one", "reason": "LoadFailed"}]


def test_a_sleeping_model_wakes_to_check_a_new_adapter(world):
    world.put_to_sleep(CHAT, adapters=adapters(law="lora-one"), checks=[check("one", "law")])
    message = change(world, "CheckFailed", adapters=adapters(law="lora-two"))
    assert (
        'The check sane of the adapter law expected an answer that contains "one", and got "lora-two'
        in message
    )
    world.until(lambda: not status(world)["replicas"])
    world.restart_operator()
    world.wait(10)
    assert (status(world)["replicas"], world.ready(CHAT)["reason"]) == (0, "CheckFailed")


@pytest.mark.parametrize("accelerator", ["cpu", "gpu"])
@pytest.mark.parametrize("sleeps", [False, True])
def test_a_workload_that_fails_a_check_gets_no_request(world, accelerator, sleeps):
    """With `gpu`, there is none to spare."""
    spec = {"accelerator": accelerator, "config": {"maxTotalTokens": 1000}, "checks": [check("1000")]}
    (world.put_to_sleep if sleeps else world.serve)(CHAT, **spec)
    good = status(world)["workload"]
    world.edit(CHAT, config={"maxTotalTokens": 2000})
    calls = []
    world.until(lambda: calls.append(world.call(CHAT)) or world.ready(CHAT)["reason"] == "CheckFailed")
    assert {world.finish(one).status for one in calls} == {200}
    others = [one for one in world.kubelet.pods.values() if one.workload != good]
    assert [one.app.requests for one in others] == [[]]
    world.wait(5)
    assert (status(world)["workload"], status(world)["rollout"]["replicas"]) == (good, 0)
    change(world, checks=[check("2000")])
    assert status(world)["workload"] != good


def test_a_first_workload_waits_for_its_checks_and_deleting_it_tries_again(world):
    world.deploy(CHAT, checks=[check("wrong")])
    name = world.until_reason(CHAT, "CheckFailed").rpartition(" ")[2].rstrip(".")
    assert (world.ask(CHAT).status, "workload" in status(world)) == (503, False)
    assert world.find(CHAT, Kind.SERVICE)["metadata"]["labels"][WORKLOAD] == ""
    world.delete(f"red/{name}", Kind.WORKLOAD)
    world.until(lambda: sum(one.workload == name for one in world.kubelet.pods.values()) == 2)


def test_editing_the_checks_restarts_nothing_and_a_failure_keeps_serving(world):
    world.serve(CHAT)
    pods = world.pods(CHAT)
    change(world, "CheckFailed", checks=[check("wrong")])
    assert world.ask(CHAT).status == 200
    change(world, checks=[check("chat")])
    assert world.pods(CHAT) == pods
    world.wait(15)
    before = world.store.version
    world.wait(60)
    assert world.store.version == before


def test_a_new_model_gets_traffic_only_with_its_adapters_and_the_old_one_gets_none_of_them(world):
    world.serve(CHAT, adapters=adapters(law="lora-one"))
    world.add_import("red/next")
    world.wait(2)
    change(world, "AdapterMismatch", modelRef="next", adapters=adapters(law="lora-misfit", tax="lora-two"))
    assert (world.ask("red/chat:law").by, world.ask("red/chat:tax").status) == (("red", "chat", "law"), 503)
    world.edit(CHAT, adapters=adapters(law="lora-three"))
    calls = []
    world.until(lambda: calls.append(world.call("red/chat:law")) or world.ready(CHAT)["reason"] == "Serving")
    answers = {(world.finish(one).by[1], *one.weights) for one in (*calls, world.ask("red/chat:law"))}
    assert answers == {("chat", "lora-one"), ("next", "lora-three")}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"expect": {"label": "POSITIVE"}}, "expects label"),
        ({"expect": {"toolCall": "search"}}, "has no tools"),
        ({"expect": {"matches": "("}}, "no valid regular expression"),
        ({"request": {"prompt": "x" * 300_000}}, "the limit is 256 KiB"),
        ({"request": {"model": "law"}}, "neither chat nor one of its adapters"),
    ],
)
def test_a_check_that_cannot_apply_is_refused(world, changes, words):
    world.deploy(CHAT, checks=[check("chat") | changes])
    assert words in world.until_reason(CHAT, "UnsupportedConfig")


def test_a_route_counts_each_target_over_all_gateways_until_its_weights_or_spec_change(world):
    world.serve(CHAT, adapters=adapters(law="lora-one"))
    world.route("red/main", ["absent:x", "chat:law"], fallbacks=["chat"])
    second = world.add_gateway()
    world.wait(1)

    def counted():
        world.wait(4)
        return world.find("red/main", Kind.ROUTE)["status"].get("targets")

    for base in (world.gateways[0].url, second.url):
        world.ask("red/main", base=base, at_limit=True)
        world.ask("red/main", base=base, stream=False)
    [law] = counted()
    assert law.pop("firstTokenMedianMs") == law.pop("firstTokenP90Ms") == pytest.approx(100, rel=0.03)
    assert law == {"name": "chat:law", "requests": 4, "errors": 0, "atLimit": 2}
    world.restart_operator()
    assert counted()[0]["requests"] == 4
    change(world, adapters=adapters(law="lora-two"))
    for base in (world.gateways[0].url, second.url):
        world.ask("red/main", base=base)
    assert counted()[0]["requests"] == 2
    world.route("red/main", ["chat:law"])
    assert counted() is None
