"""The API server and the SDK must judge every spec alike."""

import json

import pytest

from hack.generate import generated_files
from modelyard import ManifestError, load_manifest
from modelyard.resources.crd import resource_schema
from modelyard.resources.manifest import KINDS
from tests.support.project import resource

HUB = {"huggingFace": {"repo": "acme/chat"}}


def model(**spec):
    return resource("ModelImport", "model", {"source": HUB, **spec})


def deployment(**spec):
    return resource("ModelDeployment", "chat", {"modelRef": "model", **spec})


def route(*targets, **spec):
    return resource("ModelRoute", "assistant", {"targets": list(targets), **spec})


def caller(**spec):
    return resource("ModelCaller", "search", spec)


KEY = {"name": "laptop", "sha256": "9F86d0" + "0" * 58}
CLAUDE = {"provider": "anthropic", "model": "claude", "apiKeySecretRef": {"name": "keys", "key": "claude"}}
WRONG = [
    (caller(keys=[KEY | {"sha256": "sk-abc"}]), "not the key itself"),
    (caller(keys=[KEY, KEY | {"name": "other"}]), "a sha256 of its own"),
    (caller(keys=[KEY | {"expires": "soon"}]), "expires"),
    (caller(serviceAccounts=["indexer"]), "must be NAMESPACE/NAME"),
    (caller(budget={"period": "day"}), "needs tokens or cost"),
    (caller(budget={"cost": "1e3"}), "must be a decimal"),
    (deployment(price={"input": "-1"}), "must be a decimal"),
    (
        deployment(requireCaller=True, apiKeySecretRef={"name": "keys"}),
        "either requireCaller or apiKeySecretRef",
    ),
    (route({"name": "chat"}, requireCaller=True, public=True), "either requireCaller or public"),
    (model(source={"hosted": CLAUDE | {"model": "a/../b"}}), "the provider's name of a model"),
    (route({"name": "a", "weight": 0}, {"name": "b", "weight": 0}), "sum to 0"),
    (route({"name": "a", "weight": -1}), "weight"),
    (route(), "targets"),
    (route({"name": "assistant"}), "lead to itself"),
    (route({"name": "a"}, fallbacks=["assistant"]), "lead to itself"),
    (route({"name": "a", "namespace": "b"}, {"name": "a", "namespace": "b", "weight": 2}), "only once"),
    (route({"name": "team/a"}), "NAME:ADAPTER"),
    (route({"name": "a"}, fallbacks=["a/b/c"]), "NAMESPACE/NAME"),
    (route({"name": "a"}, aliases=[""]), "aliases"),
    (deployment(limits={"tokensPerMinute": 0}), "tokensPerMinute"),
    (deployment(limits={"callers": {"a": {}}}), "callers with names"),
    (
        deployment(limits={"callers": {"a": {}}}, apiKeySecretRef={"name": "a", "key": "b"}),
        "callers with names",
    ),
    (deployment(allowedNamespaces=["*"]), "namespace's name"),
    (model(source={**HUB, "hosted": CLAUDE}), "exactly one source"),
    (model(source={"hosted": CLAUDE}, task="text2image"), "for gemini also"),
    (model(source={"hosted": CLAUDE | {"model": "../files"}}), "provider's name"),
    (model(source={"hosted": CLAUDE | {"baseURL": "example.com"}}), "http or https"),
    (model(app="my_app.py"), "package.module:Class"),
    (model(source={"s3": {"uri": "https://example.com/models"}}), "s3://BUCKET/FOLDER"),
    (model(source={**HUB, "s3": {"uri": "s3://models"}}), "exactly one source"),
    (
        model(source={"huggingFace": {"repo": "gpt2", "tokenSecretRef": {"name": "a", "key": ".."}}}),
        "key of a",
    ),
    (model(storage={"perPod": True, "size": "1Gi"}), "makes no claim"),
    (model(source={"hosted": CLAUDE}, storage={"perPod": True}), "huggingFace and s3"),
    (deployment(pod={"env": [{"name": "MODELYARD_SPEC", "value": "{}"}]}), "the operator's"),
    (deployment(pod={"env": [{"name": "A", "valueFrom": {}}]}), "valueFrom"),
    (deployment(pod={"labels": {"modelyard.dev/workload": "theirs"}}), "the operator's"),
    (deployment(pod={"nodeSelector": {"gpu": True}}), "string"),
    (deployment(pod={"annotations": {"container.apparmor.security.beta.kubernetes.io/a": "b"}}), "profile"),
    (deployment(pod={"hostNetwork": True}), "hostNetwork"),
    (deployment(autoscaling={"minReplicas": 3, "maxReplicas": 2}), "at least minReplicas"),
    (deployment(replica=2), "replica"),
    (deployment(replicas=-1), "replicas"),
    (deployment(replicas="2"), "replicas"),
    (deployment(modelRef="Not A Name"), "lower-case"),
    (deployment(accelerator="tpu"), "accelerator"),
    (deployment(config={"max_total_tokens": 64}), "max_total_tokens"),
    (deployment(config={"maxTotalTokens": 0}), "maxTotalTokens"),
    (deployment(config={"dtype": "fp16"}), "bfloat16"),
    (deployment(requirements={"memory": "8GB"}), "such as 512Mi or 8Gi"),
    (deployment(requirements={"memory": "0Gi"}), "above zero"),
    (deployment(requirements={"cpu": 0}), "above zero"),
    (resource("ModelDeployment", "chat", {}), "modelRef"),
    (model(source={}), "exactly one source"),
    (model(source={**HUB, "volume": {"claimName": "mine"}}), "exactly one source"),
    (model(source={"huggingFace": {"repo": "https://example.com/acme/chat"}}), "its URL on the hub"),
    (model(source={"huggingFace": {"repo": "hf.co/acme/chat/tree/main/onnx"}}), "its URL on the hub"),
    (model(source={"huggingFace": {"repo": "hf://acme/chat@v1", "revision": "v2"}}), "a revision already"),
    (model(source={"huggingFace": {"repo": "acme/chat\n"}}), "HuggingFaceTB"),
    (model(source={"huggingFace": {"repo": "acme/chat", "revision": "a b"}}), "no spaces"),
    (deployment(config={"vllmArgs": ["/other/model"]}), "must start with an option"),
    (deployment(config={"speculation": {"method": "draft"}}), "needs modelRef"),
    (deployment(config={"speculation": {"method": "ngram", "modelRef": "small"}}), "no other method"),
    (
        model(config={"speculation": {"method": "draft", "modelRef": "small"}}),
        "belongs in the ModelDeployment",
    ),
    (deployment(requirements={"gpuResource": "memory"}), "must be an extended resource"),
    (deployment(requirements={"gpuResource": "a.io/b", "deviceClass": "c"}), "either gpuResource or"),
    (deployment(config={"engine": "vllm", "quantization": "int4"}), "does not quantize"),
    (model(config={"engine": "vllm", "quantization": "int8"}), "does not quantize"),
    (deployment(requirements={"gpus": 0}), "gpus"),
    (model(task="poetry"), "task"),
    (deployment(adapters=[{"name": "a", "modelRef": "x"}] * 2), "differs from the others"),
    (deployment(adapters=[{"name": "model", "modelRef": "x"}]), "and from modelRef"),
    (deployment(adapters=[{"name": "a:b", "modelRef": "x"}]), "must be letters"),
    (deployment(config={"imageHosts": ["https://example.com"]}), "no URL around it"),
]
RIGHT = [
    caller(),
    caller(
        keys=[KEY | {"expires": "2027-03-01T01:00:00+01:00"}],
        serviceAccounts=["dev/*"],
        budget={"tokens": 10**12},
    ),
    deployment(
        requireCaller=True, price={"input": "0.15"}, limits={"callers": {"search": {"concurrency": 1}}}
    ),
    model(source={"hosted": CLAUDE | {"provider": "openai", "model": "accounts/acme/models/chat-1.5"}}),
    route({"name": "a"}, {"name": "b", "weight": 0}),
    deployment(autoscaling={"minReplicas": 0}),
    model(
        source={"s3": {"uri": "s3://models/a b/", "credentialsSecretRef": {"name": "aws"}}},
        storage={"perPod": True},
    ),
    model(
        source={"huggingFace": {"repo": "gpt2", "ignorePatterns": ["*.bin"]}},
        config={"trustRemoteCode": True},
    ),
    deployment(
        pod={"labels": {"team": "a"}, "tolerations": [{"operator": "Exists"}], "env": [{"name": "A"}]}
    ),
    model(source={"hosted": CLAUDE | {"baseURL": "https://proxy.example.com/claude"}}),
    model(
        app="acme.meshes:App", image="example.com/ml/meshes:1", config={"options": {"a_b": [1, {"c": 2.5}]}}
    ),
    deployment(adapters=[{"name": name, "modelRef": "x"} for name in ("Law_2.1", "b")]),
    deployment(config={"imageHosts": ["*.example.com", "store:9000", "[::1]:80"], "enableThinking": False}),
    deployment(config={"engine": "vllm", "compile": True, "cacheTokens": 8192}, requirements={"gpus": 2}),
    deployment(config={"quantization": "int4"}),
    model(
        source={"huggingFace": {"repo": "https://huggingface.co/acme/chat/blob/refs%2Fpr%2F1/config.json"}}
    ),
    model(source={"huggingFace": {"repo": "hf://acme/chat", "revision": "v2"}}),
    deployment(replicas=0, accelerator="gpu", config={"dtype": "float16", "maxTotalTokens": 100}),
    deployment(requirements={"cpu": 2, "memory": "1.5Gi", "vram": "24G"}),
    deployment(requirements={"cpu": "0.5"}, config=None),
    model(source={"huggingFace": {"repo": "gpt2", "revision": "refs/pr/1"}}, task="text2text"),
    model(
        source={"volume": {"claimName": "mine"}}, storage={"accessModes": ["ReadWriteMany"], "size": "10Gi"}
    ),
]


def test_generated_files_are_current():
    stale = [str(path) for path, text in generated_files().items() if path.read_text() != text]
    assert not stale, "run make generate"


@pytest.mark.parametrize(("document", "words"), WRONG)
def test_the_sdk_refuses(document, words):
    with pytest.raises(ManifestError, match=words):
        load_manifest(json.dumps(document))


@pytest.fixture
def apply(cluster_with_crds):
    arguments = ("kubectl", "apply", "--dry-run=server", "-o", "json", "-f", "-")
    return lambda document: cluster_with_crds.run(*arguments, stdin=json.dumps(document), check=False)


@pytest.mark.apiserver
@pytest.mark.parametrize(("document", "words"), WRONG)
def test_kubectl_apply_refuses(apply, document, words):
    done = apply(document)
    assert done.returncode != 0
    assert words in done.stderr


@pytest.mark.apiserver
@pytest.mark.parametrize("document", RIGHT)
def test_both_accept_and_fill_in_the_same_defaults(apply, document):
    done = apply(document)
    assert done.returncode == 0, done.stderr
    assert load_manifest(done.stdout)[0].spec == load_manifest(json.dumps(document))[0].spec


@pytest.mark.apiserver
def test_the_api_server_adds_no_config_that_would_hide_the_imports(apply):
    stored = json.loads(apply(deployment(config={"dtype": "float32"})).stdout)
    assert stored["spec"]["config"] == {"dtype": "float32"}


@pytest.mark.parametrize("kind", KINDS)
def test_no_item_of_a_list_gets_a_default(kind):
    def defaults(schema, path):
        yield from [path] if "default" in schema else []
        for name, field in schema.get("properties", {}).items():
            yield from defaults(field, f"{path}.{name}")
        for key, mark in {"items": "[]", "additionalProperties": ".*"}.items():
            yield from defaults(schema[key], path + mark) if key in schema else []

    found = list(defaults(resource_schema(KINDS[kind]), kind))
    assert found
    assert [path for path in found if "[]" in path] == []


@pytest.mark.apiserver
def test_the_same_manifest_changes_nothing_and_conflicts_with_nobody(cluster_with_crds):
    # kubectl takes a null for a removal each time.
    documents = [one for one in RIGHT if None not in one["spec"].values()]
    items = [one | {"metadata": {"name": f"again-{at}"}} for at, one in enumerate(documents)]
    manifest = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})

    def applied(*options):
        return cluster_with_crds.run("kubectl", "apply", "-f", "-", *options, stdin=manifest).stdout

    applied()
    assert [line.split()[-1] for line in applied().splitlines()] == ["unchanged"] * len(items)
    for manager in ("flux", "argocd"):
        stored = json.loads(applied("--server-side", f"--field-manager={manager}", "-o=json"))["items"]
        assert [one["metadata"]["generation"] for one in stored] == [1] * len(items)
