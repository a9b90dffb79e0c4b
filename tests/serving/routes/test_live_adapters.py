"""A real server follows the operator's list of adapters and checks. PEFT is the reference."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest
from safetensors.torch import load_file, save_file

from hack.processes import eventually, free_port, running
from modelyard.resources.checks import Check
from modelyard.resources.settings import Config
from modelyard_common.launch import SERVER_MODULE, SPEC_VARIABLE, FileServerSpec, ServingSpec
from modelyard_common.served import SERVED_VARIABLE, AdapterVersion, CheckRun, Served, ServedReport
from modelyard_serving.importer import file_server
from tests.support import commands, tiny_models
from tests.support.server import Server, local_manifest, run

# Longer than a block of either engine's prefix cache.
PROMPT, COUNT = list(range(10, 150)), 8


class Pod(Server):
    """With the operator's part: it writes the file, serves the adapters' folders, and reads the report."""

    def follow(self, adapters=None, trials=None, checks=()):
        """The first two give each name's folder. Those in `trials` have yet to pass."""

        def versions(folders):
            return [AdapterVersion(id=f"{name}-{one.name}", name=name, model="x") for name, one in folders]

        runs = [
            CheckRun(id=f"{one.id}-{len(checks)}", adapter=one, checks=checks)
            for one in versions((trials or {}).items())
        ]
        every = [*(adapters or {}).items(), *(trials or {}).items()]
        urls = {
            one.id: self.files_of(folder) for one, (_, folder) in zip(versions(every), every, strict=True)
        }
        served = Served(
            adapters=versions((adapters or {}).items()), runs=runs, urls=urls, id=str(free_port())
        )
        (written := self.file.with_suffix(".new")).write_text(served.model_dump_json())
        written.replace(self.file)

        def finished():
            report = ServedReport.model_validate_json(self.http.get(f"{self.reports}/served").text)
            return report.is_complete(served) and report

        return eventually(finished, 60)

    def ask(self, model, **more):
        body = {"prompt": PROMPT, "max_tokens": COUNT, "temperature": 0, "ignore_eos": True}
        return self.post("/v1/completions", model=model, return_token_ids=True, **body | more)

    def tokens(self, model):
        return self.ask(model)["choices"][0]["token_ids"]


@pytest.fixture(scope="module")
def folders(tiny_llama, tmp_path_factory):
    root = tmp_path_factory.mktemp("adapters")
    return [
        tiny_models.save_adapter(tiny_models.reference(tiny_llama), root / f"v{seed}", seed)
        for seed in range(6)
    ]


@pytest.fixture(scope="module")
def expected(tiny_llama, folders):
    replies = {one: tiny_models.greedy(tiny_llama, [PROMPT], COUNT, one)[0] for one in (None, *folders)}
    assert len(set(map(tuple, replies.values()))) == len(replies)
    return replies


@pytest.fixture(scope="module")
def pod(tiny_llama, folders, engine, tmp_path_factory):
    scratch, port, metrics_port, urls = tmp_path_factory.mktemp("pod"), free_port(), free_port(), {}
    config = Config(engine=engine, dtype="float32", max_total_tokens=20_000, max_lora_rank=4, compile=False)
    size = sum(one.numel() for one in load_file(folders[0] / "adapter_model.safetensors").values())
    spec = ServingSpec(
        model="tiny", task="text2text", folder=str(tiny_llama), config=config, adapter_parameters=2 * size
    )
    variables = {
        SPEC_VARIABLE: spec.model_dump_json(exclude_none=True),
        SERVED_VARIABLE: str(scratch / "served.json"),
        "MODELYARD_METRICS_PORT": str(metrics_port),
        "TMPDIR": str(scratch),
    }

    def files_of(folder):
        if folder not in urls:
            own = FileServerSpec(folder=str(folder), token="secret", port=free_port())
            command = [sys.executable, "-m", file_server.__name__]
            stack.enter_context(
                running(command, scratch / "files.log", **{SPEC_VARIABLE: own.model_dump_json()})
            )
            urls[folder] = f"http://127.0.0.1:{own.port}/secret"
        return urls[folder]

    command = [sys.executable, "-m", SERVER_MODULE, "--host", "127.0.0.1", "--port", str(port)]
    with ExitStack() as stack:
        process = stack.enter_context(running(command, scratch / "server.log", **variables))
        http = httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)
        pod = Pod(process, scratch / "server.log", stack.enter_context(http))
        pod.file, pod.files_of, pod.reports = (
            scratch / "served.json",
            files_of,
            f"http://127.0.0.1:{metrics_port}",
        )
        eventually(lambda: pod.status("/readyz") == 200, 300)
        yield pod
        assert "Traceback" not in pod.log.read_text()


def test_a_replaced_adapter_finishes_its_stream_and_shares_no_prefix(pod, folders, expected):
    old, new = folders[:2]
    pod.follow({"law": old})
    pod.ask("law")
    before = pod.ask("law", max_tokens=600)
    body = {"model": "law", "prompt": PROMPT, "max_tokens": 600, "temperature": 0, "ignore_eos": True}
    pod.files_of(new)
    with pod.http.stream("POST", "/v1/completions", json=body | {"stream": True}) as stream:
        pod.follow({"law": new})
        after = pod.ask("law")
        chunks = [json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: {")]
    assert "".join(one["choices"][0]["text"] for one in chunks) == before["choices"][0]["text"]
    assert [one["choices"][0]["token_ids"][:COUNT] for one in (before, after)] == [
        expected[old],
        expected[new],
    ]
    assert [one["usage"]["prompt_tokens_details"]["cached_tokens"] > 0 for one in (before, after)] == [
        True,
        False,
    ]
    base, *others = (one["system_fingerprint"] for one in (pod.ask("tiny"), before, after))
    assert len({one.removeprefix(f"{base}-law-") for one in others if one.startswith(base)}) == 2
    assert 'modelyard_generated_tokens_total{adapter="law"}' in pod.http.get("/metrics").text
    assert '"adapter":"law"' in pod.log.read_text()
    pod.follow()
    assert pod.refusal("/v1/completions", model="chat:law", prompt="Hi")[0] == 404
    assert pod.tokens("tiny") == expected[None]
    eventually(lambda: not any((pod.file.parent / "adapters").iterdir()))


def test_more_adapters_than_fit_in_memory_each_give_their_own_tokens(pod, folders, expected):
    named = {one.name: one for one in folders}
    pod.follow(named)
    names = [*named, "tiny"] * 3
    with ThreadPoolExecutor(len(names)) as pool:
        assert list(pool.map(pod.tokens, names)) == [expected[named.get(name)] for name in names]


def test_an_adapter_that_fails_a_check_never_answers(pod, folders, expected):
    old, new = folders[:2]
    pod.follow({"law": old})
    request = {"model": "law", "prompt": PROMPT, "max_tokens": COUNT, "ignore_eos": True}
    text = pod.ask("law")["choices"][0]["text"]
    counted = pod.metric("generated_tokens_total")
    report = pod.follow(
        {"law": old}, {"law": new}, [Check(name="same", request=request, expect={"contains": text})]
    )
    [failure] = report.failed.values()
    assert (failure.reason, pod.metric("generated_tokens_total")) == ("CheckFailed", counted)
    assert failure.message.startswith("The check same of the adapter law expected an answer that contains")
    assert pod.tokens("law") == expected[old]
    assert pod.follow({"law": old}, {"law": new}).passed
    assert pod.tokens("law") == expected[old]
    pod.follow({"law": new})
    assert pod.tokens("law") == expected[new]


@pytest.mark.parametrize(
    ("change", "words"), [(lambda one: one[:, 1:].contiguous(), "does not fit"), (lambda one: one / 0, "NaN")]
)
def test_a_bad_adapter_fails_alone(pod, folders, expected, tmp_path, change, words):
    weights = shutil.copytree(folders[1], tmp_path, dirs_exist_ok=True) / "adapter_model.safetensors"
    save_file(
        {name: change(one) if "lora_A" in name else one for name, one in load_file(weights).items()}, weights
    )
    [failure] = pod.follow({"law": folders[0]}, {"bad": tmp_path}).failed.values()
    assert (failure.reason, words in failure.message) == ("AdapterMismatch", True)
    assert (pod.tokens("law"), pod.status("/readyz")) == (expected[folders[0]], 200)


def test_compare_shows_where_two_adapters_differ(server, tmp_path):
    lines = [
        {"prompt": "Once upon", "max_tokens": 6},
        {"custom_id": "chat", "url": "/v1/chat/completions", "body": {"messages": [], "model": "other"}},
    ]
    (path := tmp_path / "in").write_text("\n".join(map(json.dumps, lines)))

    def compare(*arguments):
        return commands.modelyard("compare", *arguments, "--requests", path, "--url", server.url)

    first, second = json.loads(compare("law", "verse", "-o", "json").stdout)["requests"]
    texts = [
        server.post("/v1/completions", model=name, temperature=0, **lines[0])["choices"][0]["text"]
        for name in ("law", "verse")
    ]
    assert ([one["text"] for one in first["answers"]], first["same"]) == (texts, False)
    assert (second["id"], [one["status"] for one in second["answers"]]) == ("chat", [400, 400])
    assert "1 of 2 answers differ" in compare("law", "law").stdout
    assert (compare("law", "typo").exit_code, "typo: " in compare("law", "typo").output) == (1, True)


def test_run_exits_at_a_failed_check(tiny_llama, tiny_adapters, tmp_path):
    manifest = local_manifest(tiny_llama, tmp_path, tiny_adapters)
    *imports, deployment = map(json.loads, manifest.read_text().split("\n---\n"))
    deployment["spec"]["checks"] = [
        {
            "name": name,
            "request": {"prompt": "Hi", "model": model, "max_tokens": 5},
            "expect": {"matches": pattern},
        }
        for name, model, pattern in [("any", "chat", "(?s)."), ("paris", "chat:law", "Paris")]
    ]
    manifest.write_text("\n---\n".join(map(json.dumps, [*imports, deployment])))
    with run(manifest, tmp_path, wait=False) as server:
        assert server.process.wait(120) != 0
    assert (
        'The check paris of the adapter law expected an answer that matches "Paris"' in server.log.read_text()
    )
