"""The gateway goes on with a stream whose pod is lost."""

from types import SimpleNamespace

import pytest

from modelyard_gateway.resuming import STEP_BYTES, KeptStream
from modelyard_gateway.shares import Shares
from modelyard_operator.observed.kinds import Kind
from modelyard_serving.errors import NotReadyError
from tests.support.kubelet import PROMPT_TOKENS

TOKENS = 100


def stream(world, **options):
    call = world.call("red/chat", **{"max_tokens": TOKENS, "stream": True} | options)
    world.wait(0.55)
    return call


def busy_pod(world):
    return world.until(lambda: next((one for one in world.pods("red/chat") if one.app.running), None))


def assert_whole(call):
    assert (call.status, call.is_whole, b"\x1e" in call.body) == (200, True, False)
    assert [one["number"] for one in call.records] == list(range(TOKENS))
    assert len({one["id"] for one in call.records}) == 1


@pytest.mark.parametrize("fault", ["crash", "reset_connections", "vanish"])
def test_a_spare_replica_goes_on_and_the_caller_pays_once(world, fault):
    world.add_caller("red/team")
    world.serve("red/chat", replicas=2, requireCaller=True)
    call = stream(world, key="key-of-team")
    getattr(lost := busy_pod(world), fault)()
    world.store.remove(*lost.key)
    assert_whole(world.finish(call))
    assert call.ended - call.began < 13
    world.wait(30)
    [usage] = world.find("red/team", Kind.CALLER)["status"]["months"][0]["rows"]
    assert (usage["requests"], usage["promptTokens"], usage["completionTokens"]) == (1, PROMPT_TOKENS, TOKENS)


def test_it_is_held_with_signs_of_life_until_the_only_pod_is_back(start):
    (world := start(hold_seconds=60)).serve("red/chat")
    call = stream(world)
    world.kubelet.crashing.add(("red", "chat"))
    (lost := busy_pod(world)).crash()
    world.store.remove(*lost.key)
    world.wait(20)
    assert (world.find("red/chat")["status"]["phase"], call.body.endswith(b": keep-alive\n\n")) == (
        "Failed",
        True,
    )
    world.kubelet.crashing.clear()
    assert_whole(world.finish(call))


def test_with_no_pod_in_time_it_ends_in_an_error(world):
    world.serve("red/chat")
    call = stream(world)
    busy_pod(world).crash()
    assert "no other was ready" in world.finish(call).records[-1]["error"]["message"]
    assert not call.is_whole


@pytest.mark.parametrize("are_deleted", [False, True])
def test_a_request_that_crashes_pods_is_resumed_twice_and_deleted_pods_do_not_count(world, are_deleted):
    world.serve("red/chat", replicas=5)
    call = stream(world)
    for _ in range(3):
        lost = busy_pod(world)
        if are_deleted:
            world.store.remove(*lost.key)
        world.wait(0.3)
        lost.crash()
    if are_deleted:
        assert_whole(world.finish(call))
    else:
        assert "too many crashes" in world.finish(call).records[-1]["error"]["message"]
        assert sum(bool(one.app.requests) for one in world.kubelet.pods.values()) == 3


def test_pods_that_crash_before_the_first_byte_count_too(world):
    world.serve("red/chat", replicas=5)
    call = world.call("red/chat", max_tokens=TOKENS, stream=True)
    for seconds in (0, 0.5, 0.5):
        world.wait(seconds)
        while not (busy := [one for one in world.pods("red/chat") if one.app.running and not one.is_faulty]):
            world.wait(0.01)
        busy[0].crash()
    assert "too many crashes" in world.finish(call).records[-1]["error"]["message"]


def test_an_unfinished_record_takes_a_share():
    shares, chunk = Shares(2**20), b"x" * 600_000
    first, second = (KeptStream(shares, ("red", "chat", one), "/complete", b"{}", ()) for one in "ab")
    assert first.records(chunk) == b""
    with pytest.raises(ConnectionAbortedError):
        second.records(chunk)
    assert first.records(b"\n") == chunk + b"\n"
    assert shares.has_capacity(("", "", ""), 2**20 - STEP_BYTES)


def test_kept_streams_leave_room_for_a_large_record():
    shares, record = Shares(2**24), b"x" * 600_000
    *_, last = (
        KeptStream(shares, ("red", "chat", ""), "/complete", b"x" * STEP_BYTES, ()) for _ in range(2**10)
    )
    assert last.content == b""
    assert last.records(record) + last.records(b"\n") == record + b"\n"


def test_a_ready_pod_with_a_dead_engine_fails_no_request_that_another_can_answer(world):
    def refuse(_):
        raise NotReadyError("The engine died.")

    world.serve("red/chat", replicas=2)
    first, second = world.pods("red/chat")
    first.app.requests = SimpleNamespace(append=refuse)
    assert {world.ask("red/chat").status for _ in range(20)} == {200}
    second.app.requests = first.app.requests
    assert ((answer := world.ask("red/chat")).status, answer.message) == (503, "The engine died.")


def test_what_is_kept_is_bounded_and_given_back(start, monkeypatch):
    monkeypatch.setattr("modelyard_gateway.forwarding.MAX_KEPT_BYTES", 200_000)
    (world := start()).serve("red/chat", replicas=5)
    for prompt, is_resumed in [(100_000, True), (300_000, False), (100_000, True)]:
        call = stream(world, prompt="x" * prompt)
        busy_pod(world).crash()
        assert world.finish(call).is_whole == is_resumed


def test_other_weights_never_finish_a_reply(world):
    world.serve("red/chat")
    call, old = stream(world), busy_pod(world)
    world.add_import("red/other")
    world.edit("red/chat", modelRef="other")
    world.until(lambda: world.pods("red/other"))
    old.crash()
    assert "could not resume" in world.finish(call).records[-1]["error"]["message"]
    assert call.weights == {"chat"}
