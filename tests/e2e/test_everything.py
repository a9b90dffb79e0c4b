"""All features at once on three nodes, while pods, gateways, the operator and a node are killed."""

import hashlib
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from statistics import median

import httpx2
import pytest
import torch

from hack.hub import fetch
from hack.processes import eventually
from modelyard_common.labels import GATEWAY
from tests.support import tiny_models
from tests.support.each_task import EXAMPLES
from tests.support.faults import (
    IMPATIENT,
    SECOND,
    THIRD,
    home,
    join,
    kill,
    leader,
    listed,
    processes,
    run,
    running,
)
from tests.support.journeys import change, gateway_url
from tests.support.project import resource
from tests.support.sandbox import SANDBOX, in_its_network, inside, kubectl
from tests.support.server import MODELYARD

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.long,
    pytest.mark.timeout(4000),
    pytest.mark.usefixtures("three_nodes"),
]

MINUTES = float(os.environ.get("MINUTES", "30"))
PROMPT, TOKENS = [5, 6, 7], 300
CALLERS = ("steady", "tuners", "routed", "roaming", "bulk")
SLEEPERS = [f"m{number}" for number in range(6)]
OTHER_TASKS = ("embedding", "classification")
STANDBY = {"minReplicas": 0, "idleSeconds": 5, "standbySeconds": 3600}
# What the docs say that a gateway's crash may take from a bill.
LOST_SECONDS = 10


@dataclass
class Reply:
    caller: str
    model: str
    began: float = field(default_factory=time.monotonic)
    ended: float = 0
    tokens: list = field(default_factory=list)
    usage: dict = field(default_factory=dict)
    ids: set = field(default_factory=set)
    longest_gap: float = 0
    # Why it is not whole.
    error: str = ""


def completion(model, count):
    return {
        "model": model,
        "prompt": PROMPT,
        "max_tokens": count,
        "temperature": 0,
        "ignore_eos": True,
        "return_token_ids": True,
    }


def stream(http, caller, model, count=TOKENS):
    reply, last = Reply(caller, model, error="no end"), None
    body = completion(model, count) | {"stream": True, "stream_options": {"include_usage": True}}
    try:
        with http.stream("POST", "/v1/completions", json=body, headers={"X-Api-Key": caller}) as response:
            for line in filter(None, response.iter_lines()):
                if response.is_error or line.startswith('data: {"error"'):
                    reply.error = f"{response.status_code} {line}"
                    break
                if line == "data: [DONE]":
                    reply.error = ""
                elif line.startswith("data: "):
                    record, now = json.loads(line[6:]), time.monotonic()
                    reply.tokens += (
                        token for one in record["choices"] for token in one.get("token_ids") or ()
                    )
                    reply.usage, last, reply.longest_gap = (
                        record.get("usage"),
                        now,
                        max(reply.longest_gap, now - (last or now)),
                    )
                    reply.ids.add(record["id"])
    except httpx2.HTTPError as error:
        reply.error = repr(error)
    reply.ended = time.monotonic()
    return reply


def ask(http, caller, model):
    reply, example = Reply(caller, model), EXAMPLES[model]
    try:
        response = http.post(
            example.route, json=example.body | {"model": model}, headers={"X-Api-Key": caller}
        )
        reply.error = "" if response.is_success and response.json()[example.answer] else response.text
    except httpx2.HTTPError as error:
        reply.error = repr(error)
    reply.ended = time.monotonic()
    return reply


def greedy_check(folder, adapter=None):
    """Whether transformers would choose each of a reply's tokens, or finds it tied with its own choice."""
    model = tiny_models.reference(folder, adapter)

    @cache
    def is_greedy(tokens):
        logits = model(torch.tensor([[*PROMPT, *tokens]])).logits[0, len(PROMPT) - 1 : -1]
        return bool((logits.amax(-1) - logits[range(len(tokens)), list(tokens)] < 1e-4).all())

    return lambda tokens: is_greedy(tuple(tokens))


def apply(*documents):
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))


def imported(name, repo):
    return resource("ModelImport", name, {"source": {"huggingFace": {"repo": repo}}})


def deployment(name, **spec):
    common = {
        "modelRef": name,
        "requireCaller": True,
        "requirements": {"cpu": "20m"},
        "pod": {"tolerations": IMPATIENT},
    }
    return resource("ModelDeployment", name, common | {"config": {"dtype": "float32"}} | spec)


def caller(name):
    return resource(
        "ModelCaller", name, {"keys": [{"name": "key", "sha256": hashlib.sha256(name.encode()).hexdigest()}]}
    )


def is_settled(name):
    found = json.loads(kubectl("get", "modeldeployment", name, "-o=json"))
    status = found.get("status", {})
    return (status.get("phase"), status.get("observedGeneration"), status.get("rollout")) == (
        "Ready",
        found["metadata"]["generation"],
        None,
    )


def pods_of(name):
    return running(f"modelyard.dev/model={name},modelyard.dev/workload")


@contextmanager
def scheduling_on(node):
    others = {"sandbox", SECOND, THIRD} - {node}
    inside("kubectl", "cordon", *others)
    try:
        yield
    finally:
        inside("kubectl", "uncordon", *others)


def billed(name):
    months = json.loads(kubectl("get", "modelcaller", name, "-o=json"))["status"].get("months", ())
    return sum(row.get("completionTokens", 0) for month in months for row in month["rows"])


def mebibytes(pod):
    return (
        int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{processes(pod)[0]}/status").read_text())[0]) // 1024
    )


@pytest.fixture(autouse=True)
def _cleaning_up():
    yield
    print(kubectl("get", "modelyard,deployments,pods", "-o=wide"))
    kubectl("delete", "modelyard", "--all", "--cascade=foreground")


def test_500_streams_outlive_20_kills(publish, tiny_llama):
    repo, count, chance = publish("tiny", partial(shutil.copytree, tiny_llama)), 2000, random.Random(0)
    # One replica's cache holds all 25 streams, so that no gap is a wait for room.
    config = {"dtype": "float32", "cacheTokens": 65536}
    apply(caller("steady"), imported("chat", repo), deployment("chat", replicas=3, config=config))
    is_greedy, url = greedy_check(tiny_llama), gateway_url()

    def ready_pods():
        pods = [one for one in pods_of("chat") if one["status"]["containerStatuses"][0]["ready"]]
        return pods if len(pods) == 3 else None

    def through_kill(streams, victims):
        doomed = chance.sample(eventually(ready_pods, 300), victims)
        answers = [pool.submit(stream, http, "steady", "chat", count) for _ in range(streams)]
        time.sleep(0.5)
        for one in doomed:
            kill(one)
        replies = [one.result() for one in answers]
        # Else the kubelet's growing pauses before a restart would be most of the test.
        kubectl("delete", "pod", *(one["metadata"]["name"] for one in doomed), "--wait=false")
        return replies

    with (
        in_its_network(),
        httpx2.Client(base_url=url, timeout=120, trust_env=False) as http,
        ThreadPoolExecutor(25) as pool,
    ):
        replies = [one for _ in range(20) for one in through_kill(25, 1)]
        lone = [one for _ in range(5) for one in through_kill(1, 2)]
    gaps = [max(one.longest_gap for one in replies[start : start + 25]) for start in range(0, 500, 25)]
    print(
        f"The longest gap in each kill: {median(gaps):.2f} s at the median, and {max(gaps):.2f} s at worst."
    )
    print("For a lone stream, whose pod may be spared:", *(f"{one.longest_gap:.2f}" for one in lone))
    outcomes = Counter(
        (one.error, len(one.tokens), is_greedy(one.tokens), len(one.ids)) for one in replies + lone
    )
    assert outcomes == {("", count, True, 1): 505}
    eventually(lambda: billed("steady") == 505 * count, 30)
    addresses = [one["status"]["podIP"] for one in running(GATEWAY, home)]
    with in_its_network():
        metrics = [httpx2.get(f"http://{one}:8080/metrics", trust_env=False).text for one in addresses]
    resumed = sum(
        map(
            float,
            re.findall(r"^modelyard_gateway_resumed_streams_total\S* (\S+)$", "".join(metrics), re.MULTILINE),
        )
    )
    print(f"{resumed:.0f} streams were resumed.")
    assert resumed >= 20


class Cluster:
    """Ten models, and for each name the versions that have been allowed to answer, with the time."""

    def __init__(self, publish, folder):
        self.checks, self.allowed, documents = {}, defaultdict(list), []
        for number, name in enumerate(("chat", "old", "new", *SLEEPERS)):
            tiny_models.save("llama", folder / name, initializer_range=0.2 + number / 20)
            self.checks[name] = greedy_check(folder / name)
        for seed, name in enumerate(("law", "verse")):
            tiny_models.save_adapter(tiny_models.reference(folder / "chat"), folder / name, seed)
            self.checks[name] = greedy_check(folder / "chat", folder / name)
        for name in ("chat", "old", "m0"):
            [tokens] = tiny_models.greedy(folder / name, [PROMPT], TOKENS)
            assert [other for other, check in self.checks.items() if check(tokens)] == [name]
        for name in self.checks:
            documents.append(imported(name, publish(name, partial(shutil.copytree, folder / name))))
        for name in OTHER_TASKS:
            fetch(EXAMPLES[name].model)
            documents += imported(name, EXAMPLES[name].model), deployment(name, autoscaling=STANDBY)
        targets = [{"name": "m0", "weight": 50}, {"name": "m1", "weight": 50}]
        apply(
            *documents,
            *map(caller, CALLERS),
            *(deployment(name, autoscaling=STANDBY) for name in SLEEPERS),
            deployment("chat", replicas=2, adapters=[{"name": "tuned", "modelRef": "law"}]),
            deployment("rolling", modelRef="old"),
            resource("ModelRoute", "split", {"targets": targets}),
        )
        first = {"chat:tuned": ["law"], "rolling": ["old"], "split": ["m0", "m1"]}
        for name, versions in (first | {one: [one] for one in ("chat", *SLEEPERS)}).items():
            self.allow(name, *versions)
        kubectl("wait", "--for=condition=Ready", "modeldeployments", "--all", "--timeout=900s")

    def allow(self, name, *versions):
        self.allowed[name].append((time.monotonic(), versions))

    def versions(self, reply):
        """Those that could answer at some time while the reply was open."""
        changes = self.allowed[reply.model]
        ends = [at for at, _ in changes[1:]] + [float("inf")]
        return {
            one
            for (at, own), end in zip(changes, ends, strict=True)
            if at <= reply.ended and end >= reply.began
            for one in own
        }

    def is_right(self, reply):
        return any(self.checks[one](reply.tokens) for one in self.versions(reply))

    def release(self, name, version, send):
        self.allow(name, *self.allowed[name][-1][1], version)
        send()
        eventually(partial(is_settled, name.partition(":")[0]), 400)
        # The gateways' watches may lag behind the status that was just read.
        time.sleep(1)
        self.allow(name, version)

    def roll_out_or_back(self):
        if self.allowed["rolling"][-1][1] == ("old",):
            self.release("rolling", "new", partial(change, "modeldeployment/rolling", {"modelRef": "new"}))
        else:
            self.release("rolling", "old", partial(inside, MODELYARD, "rollback", "rolling", "-n", "strict"))

    def swap_adapter(self):
        version = "verse" if self.allowed["chat:tuned"][-1][1] == ("law",) else "law"
        spec = {"adapters": [{"name": "tuned", "modelRef": version}]}
        self.release("chat:tuned", version, partial(change, "modeldeployment/chat", spec))


def flex_batch(url, folder, number):
    """Runs `modelyard batch`, and gives its replies."""
    body = completion("m2", TOKENS) | {"service_tier": "flex"}
    lines = (
        {"custom_id": str(one), "method": "POST", "url": "/v1/completions", "body": body} for one in range(8)
    )
    source, results, began = folder / f"{number}.jsonl", folder / f"{number}.out.jsonl", time.monotonic()
    source.write_text("".join(f"{json.dumps(one)}\n" for one in lines))
    command = ["env", "MODELYARD_API_KEY=bulk", MODELYARD, "batch", source, results, "--url", f"{url}/v1"]
    done = subprocess.run([SANDBOX, "exec", "--", *command], capture_output=True, text=True)
    if done.returncode:
        return [Reply("bulk", "m2", began, time.monotonic(), error=done.stderr)]
    answers = [
        (json.loads(line)["response"] or {}).get("body", line) for line in results.read_text().splitlines()
    ]
    assert len(answers) == 8
    return [
        Reply(
            "bulk",
            "m2",
            began,
            time.monotonic(),
            **({"tokens": one["choices"][0]["token_ids"]} if "choices" in one else {"error": str(one)}),
        )
        for one in answers
    ]


def test_everything_at_once(publish, tmp_path):
    # The third node's volumes would be out of reach while it is down.
    inside("kubectl", "cordon", THIRD)
    cluster, url, chance = Cluster(publish, tmp_path), gateway_url(), random.Random(0)
    inside("kubectl", "uncordon", THIRD)
    replies, gateway_kills, faults, stop = [], [], Counter(), threading.Event()
    spared = {"gateway": running(GATEWAY, home)[0], "model": pods_of("m0")[0]}

    def objects():
        return Counter(one["kind"] for one in listed("configmaps,pvc,services,pdb,secrets"))

    def kill_pod(*names):
        if pods := pods_of(chance.choice(names)):
            kill(victim := chance.choice(pods))
            if victim["status"]["containerStatuses"][0]["restartCount"] or chance.random() < 0.5:
                kubectl("delete", "pod", victim["metadata"]["name"], "--wait=false", "--ignore-not-found")

    def kill_own(pod):
        # Its successor must not be on the node that is killed, or that would cut its streams too.
        with scheduling_on("sandbox"):
            kill(pod)
            home("delete", "pod", pod["metadata"]["name"], "--wait=false", "--ignore-not-found")
            time.sleep(5)

    def kill_gateway():
        def others():
            return [
                one
                for one in running(GATEWAY, home)
                if one["metadata"]["uid"] != spared["gateway"]["metadata"]["uid"]
            ]

        victim = eventually(others, 120)[0]
        gateway_kills.append(time.monotonic())
        kill_own(victim)

    def move_to_third(name):
        def is_there():
            return any(
                one["spec"]["nodeName"] == THIRD and one["status"]["containerStatuses"][0]["ready"]
                for one in pods_of(name)
            )

        if not is_there():
            with scheduling_on(THIRD):
                kubectl(
                    "delete",
                    "pod",
                    eventually(partial(pods_of, name), 120)[-1]["metadata"]["name"],
                    "--wait=false",
                )
                eventually(is_there, 300)

    def kill_node():
        move_to_third("chat")
        run("kill", "3")
        time.sleep(60)
        join(THIRD)

    steps = {
        "a pod of chat": partial(kill_pod, "chat"),
        "a pod with standby": partial(kill_pod, *SLEEPERS[1:], *OTHER_TASKS),
        "a gateway": kill_gateway,
        "the operator": lambda: kill_own(leader()),
        "a node": kill_node,
        "a rollout": cluster.roll_out_or_back,
        "an adapter": cluster.swap_adapter,
    }

    def client(name, models, pause):
        own = random.Random(name)
        with httpx2.Client(base_url=url, timeout=400, trust_env=False) as http:
            while not stop.wait(pause):
                model = own.choice(models)
                replies.append((ask if model in OTHER_TASKS else stream)(http, name, model))

    def bulk():
        for number in itertools.takewhile(lambda _: not stop.wait(15), itertools.count()):
            replies.extend(flex_batch(url, tmp_path, number))

    before, began, sizes = objects(), time.monotonic(), []
    with ThreadPoolExecutor(5) as pool:
        with in_its_network():
            clients = [
                pool.submit(client, "steady", ["chat", "rolling"], 0.2),
                pool.submit(client, "tuners", ["chat:tuned"], 0.2),
                pool.submit(client, "routed", ["split"], 0.5),
                pool.submit(client, "roaming", [*SLEEPERS, *OTHER_TASKS], 1),
                pool.submit(bulk),
            ]
        try:
            while time.monotonic() < began + 60 * MINUTES:
                for name in chance.sample(list(steps), len(steps)):
                    print(f"{time.monotonic() - began:.0f} s: {name}", flush=True)
                    steps[name]()
                    faults[name] += 1
                    time.sleep(chance.uniform(2, 12))
                sizes.append({name: mebibytes(pod) for name, pod in spared.items()})
        finally:
            stop.set()
    for one in clients:
        one.result()

    def met_gateway_kill(reply, margin):
        return any(reply.began - 2 <= at <= reply.ended + margin for at in gateway_kills)

    def could_go_on(reply):
        """A gateway's own streams die with it, and so does one whose weights no pod has any more."""
        has_lost_weights = (
            "could not resume" in reply.error and len(cluster.versions(reply)) > 1 and reply.model != "split"
        )
        return not (met_gateway_kill(reply, 0) or has_lost_weights)

    texts, cut = (
        [one for one in replies if one.model not in OTHER_TASKS],
        [one for one in replies if one.error],
    )
    print(f"{len(replies)} replies, {len(cut)} not whole, after {dict(faults)}. MiB: {sizes}")
    assert [(one.model, one.began - began) for one in texts if not cluster.is_right(one)] == []
    assert [
        (one.model, one.began - began, one.ended - began, one.error) for one in cut if could_go_on(one)
    ] == []
    assert {(len(one.tokens), len(one.ids) <= 1) for one in texts if not one.error} == {(TOKENS, True)}
    time.sleep(LOST_SECONDS)
    for name in CALLERS:
        own = [one for one in texts if one.caller == name]
        counted = sum(len(one.tokens) for one in own)
        may_be_lost = sum(len(one.tokens) for one in own if met_gateway_kill(one, LOST_SECONDS))
        # A cut reply is billed for what was generated, and `batch` sends a cut request again.
        unseen = TOKENS * sum(bool(one.error) or (name == "bulk" and met_gateway_kill(one, 0)) for one in own)
        print(f"{name}: {counted} tokens counted, and {billed(name)} billed")
        assert 0 < counted - may_be_lost <= billed(name) <= counted + unseen
    assert all(sizes[-1][name] <= size + 16 for name, size in sizes[0].items())
    eventually(lambda: objects() == before, 180)
