"""`modelyard usage` and the dashboard's panels, on a real Prometheus that scrapes real servers."""

import json
import time
from contextlib import contextmanager

import httpx2
import pytest
import yaml

from hack.processes import eventually, free_port, running
from tests.support import commands
from tests.support.callers import bearer, with_callers
from tests.support.machine import ROOT, install
from tests.support.server import in_process

PROGRAMS, MONITORING = ROOT / ".sandbox/prometheus/bin", ROOT / "helm/modelyard/monitoring"
PODS, METRICS_PORT = {"first": "127.0.8.1", "woken": "127.0.8.2"}, 9090


@pytest.fixture
def prometheus(tmp_path):
    install("prometheus")
    labels = {"namespace": "team", "model": "tiny"}
    pods = [
        {"targets": [f"{host}:{METRICS_PORT}"], "labels": labels | {"pod": name}}
        for name, host in PODS.items()
    ]
    config = {
        "global": {"scrape_interval": "250ms"},
        "scrape_configs": [{"job_name": "m", "static_configs": pods}],
    }
    # Prometheus does not start if a rule is wrong.
    config["rule_files"] = [str(MONITORING / "rules.yaml")]
    (file := tmp_path / "prometheus.yaml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"
    flags = {"config.file": file, "storage.tsdb.path": tmp_path / "data", "web.listen-address": address}
    with running([PROGRAMS / "prometheus", *(f"--{a}={b}" for a, b in flags.items())], tmp_path / "log"):
        yield f"http://{address}"


def query(url, expression):
    try:
        answer = httpx2.get(f"{url}/api/v1/query", params={"query": expression}, trust_env=False)
    except httpx2.TransportError:
        return []
    return answer.json()["data"]["result"] if answer.is_success else []


@pytest.mark.slow
def test_usage_is_exact_across_a_restart_and_a_sleep(prometheus, tiny_llama, tmp_path):
    expected = {name: [0, 0, 0] for name in ("search", "agents")}

    def scraped(pod):
        since = time.time()
        eventually(lambda: query(prometheus, f'timestamp(up{{pod="{pod}"}}) > {since} and up == 1'), 60)

    @contextmanager
    def serving(pod):
        fields = with_callers(tmp_path, *expected)
        with in_process(
            tiny_llama, fields=fields, address=(PODS[pod], 0), metrics_port=METRICS_PORT
        ) as server:

            def ask(caller, tokens):
                body = {"prompt": "Hi", "max_tokens": tokens, "temperature": 0, "ignore_eos": True}
                usage = server.http.post("/v1/completions", json=body, headers=bearer(caller)).json()["usage"]
                added = 1, usage["prompt_tokens"], usage["completion_tokens"]
                expected[caller] = [sum(pair) for pair in zip(expected[caller], added, strict=True)]

            yield ask
            scraped(pod)

    def usage(*arguments):
        done = commands.modelyard("usage", "--prometheus", prometheus, "-o=json", *arguments)
        rows = json.loads(done.output)["usage"]
        assert {(one["namespace"], one["model"]) for one in rows} <= {("team", "tiny")}
        return {
            one["caller"]: [one["requests"], one["prompt_tokens"], one["completion_tokens"]] for one in rows
        }

    with serving("first") as ask:
        ask("search", 40), ask("search", 7), ask("agents", 9)
    with serving("first") as ask:
        scraped("first")
        ask("search", 5)
    with serving("woken") as ask:
        ask("agents", 11)
        scraped("woken")
        assert usage() == usage("--since=1h30m", "-n", "team") == expected
        assert usage("-n", "other") == {}
        panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
        [panel] = (one for one in panels if one["title"] == "Generated tokens by caller")
        shown = query(prometheus, panel["targets"][0]["expr"].replace("$__range", "1h"))
        # A series that was reset is estimated there.
        assert {one["metric"]["caller"] for one in shown} == set(expected)

        time.sleep(2)
        since = time.time()
        ask("agents", 4)
        scraped("woken")
        assert usage(f"--since={int(time.time() - since) + 1}s") == {"agents": [1, 3, 4]}
    assert "search" in commands.modelyard("usage", MODELYARD_PROMETHEUS_URL=prometheus).output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--since=week"], "such as 90m"),
        (["--prometheus=http://me:secret@127.0.0.1:1"], "at http://127.0.0.1:1"),
    ],
)
def test_a_wrong_duration_or_address_is_named(arguments, words):
    done = commands.modelyard("usage", *arguments)
    assert (bool(done.exit_code), words in done.output, "secret" in done.output) == (True, True, False)
