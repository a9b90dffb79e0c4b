"""ModelCallers: who gets in, and what a pod learns of it."""

import json
import logging
from datetime import timedelta
from hashlib import sha256

import aiohttp
import pytest

from modelyard.wire.base import CALLER_HEADER, SENDER_HEADER
from modelyard_common.labels import WORKLOAD
from modelyard_operator.observed.kinds import Kind
from tests.support.issuers import CLUSTER, Issuer
from tests.support.simulation import START
from tests.support.world import EXTERNAL, HOST, INTERNAL

BODY = {"max_tokens": 1}


def key(name, text, **more):
    return {"name": name, "sha256": sha256(text.encode()).hexdigest(), **more}


def own_url(world, path):
    """Where the model's Service leads."""
    [found] = [
        one
        for one in world.store.all(Kind.SLICE)
        if one["metadata"]["labels"]["kubernetes.io/service-name"] == path.split("/")[1]
    ]
    assert world.find(path, Kind.SERVICE)["spec"]["selector"] == {WORKLOAD: ""}
    return f"http://{found['endpoints'][0]['addresses'][0]}:{found['ports'][0]['port']}"


def listed(world, key, base=INTERNAL):
    answer = world.get(f"{base}/red/v1/models", key=key)
    return [one["id"] for one in answer.json["data"]] if answer.status == 200 else answer.status


@pytest.fixture
def closed(world):
    world.add_caller("red/search")
    world.serve("red/chat", requireCaller=True)
    world.wait(1)
    return world


def test_only_a_callers_key_opens_a_model_by_any_way_in(closed):
    def statuses(key):
        urls = (
            f"{INTERNAL}/red",
            f"{EXTERNAL}/red",
            f"{INTERNAL}/red/deployments/chat",
            own_url(closed, "red/chat"),
        )
        return {
            closed.finish(closed.send(f"{url}/v1/completions", BODY | {"model": "chat"}, key)).status
            for url in urls
        }

    closed.add_caller("blue/other")
    assert [statuses(one) for one in ("key-of-search", None, "made-up", "key-of-other")] == [
        {200},
        {401},
        {401},
        {401},
    ]
    assert closed.get(f"{own_url(closed, 'red/chat')}/readyz").json == {"status": "ok"}
    assert closed.get(f"{INTERNAL}/red/deployments/chat/metrics").status == 404


def test_a_pod_takes_nothing_that_went_round_the_gateway(closed):
    async def direct(pod, headers):
        async with (
            aiohttp.ClientSession() as http,
            http.post(f"http://{pod.address}:8000/v1/completions", json=BODY, headers=headers) as answer,
        ):
            return answer.status

    closed.serve("red/second", requireCaller=True)
    assert closed.ask("red/chat", "key-of-search").status == 200
    [pod], [other] = closed.pods("red/chat"), closed.pods("red/second")
    proof = pod.app.requests[0][0][SENDER_HEADER]
    certificate, token = proof.split()
    assert "key-of" not in str(pod.app.requests[0][0])
    forged = CLUSTER.account_token("red/default", "modelyard.dev/key/" + "A" * 43 + "=")
    tries = [
        (pod, {"Authorization": "Bearer key-of-search", CALLER_HEADER: "search"}),
        (other, {SENDER_HEADER: proof}),
        (pod, {SENDER_HEADER: f"{forged} {token}"}),
        (pod, {SENDER_HEADER: f"{certificate} {certificate}"}),
        (pod, {SENDER_HEADER: "x"}),
    ]
    assert [closed.loop.run_until_complete(direct(*one)) for one in tries] == [401, 503, 503, 503, 503]


def test_a_client_cannot_name_its_own_caller_or_priority(closed):
    async def ask():
        headers = {"X-Api-Key": "key-of-search", CALLER_HEADER: "boss", "X-Modelyard-Priority": "999"}
        async with aiohttp.ClientSession() as http:
            (
                await http.post(
                    f"{INTERNAL}/red/v1/completions", json=BODY | {"model": "chat"}, headers=headers
                )
            ).close()

    closed.add_caller("red/search", priority=7)
    closed.loop.run_until_complete(ask())
    [(headers, usage)] = closed.pods("red/chat")[0].app.requests
    assert (usage.caller.name, usage.priority, "x-api-key" in headers) == ("search", 7, False)


def test_a_key_ends_when_it_is_revoked_or_expires_and_status_warns_first(closed, caplog):
    caplog.set_level(logging.INFO, "modelyard_gateway.access")
    ends = (START + timedelta(seconds=closed.now + 5)).replace(microsecond=0).isoformat()
    closed.add_caller("red/search", keys=[key("old", "old", expires=ends), key("new", "new")])
    assert closed.ask("red/chat", "key-of-search").status == 401
    assert closed.find("red/search", Kind.CALLER)["status"]["expiringKeys"] == ["old"]
    assert closed.ask("red/chat", "old").status == 200
    closed.wait(5)
    assert "The key old expired at" in closed.ask("red/chat", "old").message
    closed.wait(0.1)
    assert [(one.caller, one.key) for one in caplog.records if getattr(one, "status", 0) == 401][-1] == (
        "search",
        "old",
    )
    assert "The key old expired at" in closed.ready("red/search", Kind.CALLER)["message"]
    assert closed.ask("red/chat", "new").status == 200


def test_a_wrong_key_wakes_nothing_and_a_right_one_does(world):
    world.add_caller("red/search")
    world.put_to_sleep("red/chat", requireCaller=True)
    assert world.find("red/chat")["status"]["lastUsed"]
    assert world.ask("red/chat", "made-up").status == 401
    assert world.finish(world.send(f"{own_url(world, 'red/chat')}/v1/completions", BODY)).status == 401
    world.wait(3)
    assert world.ready("red/chat")["reason"] == "Sleeping"
    assert world.ask("red/chat", "key-of-search").status == 200


def test_a_caller_sees_and_reaches_only_its_models(closed):
    closed.kubelet.write("red", "keys", {"ann": "anns-key"})
    closed.serve("red/embed", requireCaller=True)
    closed.serve("red/keyed", apiKeySecretRef={"name": "keys"})
    closed.serve("red/open")
    closed.route("red/main", ["chat"])
    closed.add_caller("red/search", models=["embed", "main"])
    assert listed(closed, "key-of-search") == ["embed", "main", "open"]
    assert [listed(closed, one, EXTERNAL) for one in ("key-of-search", "made-up")] == [["embed", "main"], 401]
    assert listed(closed, None) == ["keyed", "open"]
    entry = closed.get(f"{INTERNAL}/red/v1/models/main", key="key-of-search").json
    assert (entry["task"], entry["max_model_len"]) == (
        "text2text",
        closed.find("red/chat")["status"]["config"]["maxTotalTokens"],
    )
    assert [closed.ask(f"red/{one}", "key-of-search").status for one in ("main", "chat", "open")] == [
        200,
        403,
        200,
    ]
    assert "key-of" not in str(closed.pods("red/open")[0].app.requests[0][0])


def test_a_wrong_key_does_not_get_a_routes_open_fallback_and_a_right_one_pays_for_it(closed):
    closed.serve("red/open", price={"request": "2"})
    closed.route("red/main", ["chat"], fallbacks=["open"])
    closed.edit("red/chat", replicas=0)
    closed.wait(2)
    assert [closed.ask("red/main", one).status for one in (None, "made-up")] == [401, 401]
    assert closed.ask("red/main", "key-of-search").by[1] == "open"
    assert "key-of" not in str(closed.pods("red/open")[0].app.requests[0][0])
    closed.wait(0.1)
    [row] = closed.get(f"{INTERNAL}/red/v1/usage", key="key-of-search").json["usage"]
    assert (row["model"], row["requests"], row["completion_tokens"], row["cost"]) == ("main", 1, 1, "2")


def test_another_namespaces_route_cannot_open_a_model_to_its_own_callers(closed):
    closed.edit("red/chat", allowedNamespaces=["blue"])
    closed.add_caller("blue/free")
    closed.route("blue/borrowed", ["red/chat"])
    closed.wait(1)
    assert [closed.ask("blue/borrowed", one).status for one in ("key-of-free", "key-of-search")] == [401, 200]


def test_keys_go_on_working_while_a_model_moves_from_a_secret_to_callers_and_back(world):
    def statuses_until_rolled_out():
        before, calls = world.find("red/chat")["status"]["workload"], []
        for _ in range(40):
            calls += [(one, world.call("red/chat", one, EXTERNAL)) for one in ("key-of-search", "made-up")]
            world.wait(0.1)
        assert world.find("red/chat")["status"]["workload"] != before
        return {(one, world.finish(call).status) for one, call in calls}

    world.kubelet.write("red", "keys", {"search": "key-of-search"})
    world.serve("red/chat", apiKeySecretRef={"name": "keys"})
    world.add_caller("red/search")
    for change in (
        {"apiKeySecretRef": None, "requireCaller": True},
        {"apiKeySecretRef": {"name": "keys"}, "requireCaller": None},
    ):
        world.edit("red/chat", **change)
        assert statuses_until_rolled_out() == {("key-of-search", 200), ("made-up", 401)}


def test_an_open_model_closes_as_soon_as_it_requires_a_caller(world):
    world.serve("red/chat")
    world.kubelet.stuck.add(("red", "chat"))
    world.edit("red/chat", requireCaller=True)
    world.wait(0.5)
    refused = world.ask("red/chat")
    assert (refused.status, "has no ModelCaller" in refused.message) == (401, True)
    assert "no ModelCaller, so everyone is refused" in world.ready("red/chat")["message"]
    assert own_url(world, "red/chat").startswith(f"http://{HOST}")
    world.add_caller("red/search")
    assert "no ModelCaller" not in world.ready("red/chat")["message"]
    assert world.ask("red/chat", "key-of-search").status == 200


def test_off_the_gateway_it_refuses_everyone_and_says_so(closed):
    closed.store.apply(
        Kind.NAMESPACE, {"metadata": {"name": "red", "labels": {"modelyard.dev/gateway": "disabled"}}}
    )
    assert "refuses everyone" in closed.until_reason("red/chat", "NotOnGateway")
    closed.wait(1)
    refused = closed.finish(
        closed.send(f"http://{closed.pods('red/chat')[0].address}:8000/v1/completions", BODY, "key-of-search")
    )
    assert (refused.status, "not on the gateway" in refused.message) == (401, True)


def test_a_service_accounts_token_is_a_key_for_its_audience_only(closed):
    closed.add_caller("red/apps", serviceAccounts=["dev/*"])
    closed.add_caller("red/search", serviceAccounts=["dev/indexer"])
    for account, caller in (("dev/indexer", "search"), ("dev/other", "apps")):
        assert (
            closed.get(f"{INTERNAL}/red/v1/usage", key=CLUSTER.account_token(account)).json["caller"]
            == caller
        )
    wrong = {
        "audience must be modelyard": CLUSTER.account_token("dev/indexer", "https://kubernetes.default.svc"),
        "expired": CLUSTER.account_token("dev/indexer", seconds=-100),
        "no ModelCaller of red lists it": CLUSTER.account_token("prod/indexer"),
        "none of its issuer's keys": Issuer(CLUSTER.name).account_token("dev/indexer"),
    }
    for words, token in wrong.items():
        refused = closed.ask("red/chat", token)
        assert (refused.status, words in refused.message) == (401, True)


@pytest.mark.parametrize(
    ("spec", "reason", "words"),
    [
        ({"keys": [key("copy", "key-of-search")]}, "KeyTaken", "also in the older ModelCaller search"),
        ({"models": ["chat", "caht"]}, "ModelMissing", "is called caht"),
        ({"budget": {"cost": "5"}}, "PriceMissing", "No price is set for chat"),
    ],
)
def test_status_names_what_is_wrong_with_a_caller(closed, spec, reason, words):
    closed.add_caller("red/team", **spec)
    assert words in closed.until_reason("red/team", reason, kind=Kind.CALLER)
    closed.delete("red/search", Kind.CALLER)
    closed.edit("red/chat", price={})
    closed.deploy("red/caht", requireCaller=True, price={})
    closed.until_reason("red/team", "Active", kind=Kind.CALLER)


def test_status_explains_an_alias_and_groups_with_no_issuer(closed):
    closed.route("red/main", ["chat"], aliases=["gpt-4o"])
    closed.add_caller("red/team", models=["gpt-4o"], groups=["ml"])
    message = closed.until_reason("red/team", "ModelMissing", kind=Kind.CALLER)
    assert ("List the route main" in message, "oidc.issuer" in message) == (True, True)


def test_each_request_is_one_line_of_the_log_with_no_key(closed, caplog):
    caplog.set_level(logging.INFO, "modelyard_gateway.access")
    closed.route("red/main", ["chat"])
    closed.wait(1)
    closed.ask("red/main", "key-of-search", max_tokens=4)
    closed.ask("red/chat", "key-of-nobody")
    left = closed.call("red/chat", "key-of-search", max_tokens=100)
    closed.wait(0.75)
    left.task.cancel()
    closed.wait(1)
    records = [vars(one) for one in caplog.records if one.name == "modelyard_gateway.access"]
    fields = (
        "caller",
        "key",
        "route",
        "model",
        "source",
        "prompt_tokens",
        "completion_tokens",
        "status",
        "outcome",
    )
    assert [[one[name] for name in fields] for one in records] == [
        ["search", "main", "main", "chat", "10.3.0.1", 3, 4, 200, "answered"],
        [None, None, None, "chat", "10.3.0.1", 0, 0, 401, "refused"],
        ["search", "main", None, "chat", "10.3.0.1", 3, 7, 499, "client_left"],
    ]
    assert "key-of" not in json.dumps(records, default=str)


def reached_pods(world, path, text):
    return any(text in str(headers) for pod in world.pods(path) for headers, _ in pod.app.requests)


def test_no_callers_key_reaches_an_open_model_of_any_namespace(closed):
    closed.serve("blue/open")
    for sent in (
        "key-of-search",
        "sk-modelyard-revoked",
        CLUSTER.account_token("dev/app"),
        "an-apps-own-key",
    ):
        assert closed.ask("blue/open", sent).status == 200
        assert reached_pods(closed, "blue/open", sent) == (sent == "an-apps-own-key")


def test_a_caller_that_may_not_call_a_route_is_logged_and_never_sent_to_its_keyed_fallback(closed, caplog):
    closed.kubelet.write("red", "keys", {"ann": "anns-key"})
    closed.serve("red/keyed", apiKeySecretRef={"name": "keys"})
    closed.route("red/main", ["chat"], fallbacks=["keyed"])
    closed.add_caller("red/search", models=["keyed"])
    closed.wait(1)
    caplog.set_level(logging.INFO, "modelyard_gateway.access")
    assert closed.ask("red/main", "key-of-search").status == 403
    closed.wait(0.1)
    assert [one.caller for one in caplog.records if one.name.endswith("access")] == ["search"]
    assert "no ModelCaller reaches it" in closed.ready("red/main", Kind.ROUTE)["message"]


@pytest.mark.parametrize(
    ("expires", "status"), [("0001-01-01T00:00:00Z", 401), ("9999-12-31T23:59:59Z", 200)]
)
def test_a_key_may_expire_at_either_end_of_time(closed, expires, status):
    closed.add_caller("red/other", keys=[key("main", "text", expires=expires)])
    closed.wait(1)
    assert (closed.ready("red/other", Kind.CALLER)["reason"], closed.ask("red/chat", "text").status) == (
        "Active",
        status,
    )
