import base64
import filecmp
import io
import json
import os
import shutil
import subprocess
import tarfile
from contextlib import contextmanager

import httpx2
import pytest
from fastapi import FastAPI, Request, Response

from modelyard.errors import ModelError
from modelyard.resources.sources import OciSource
from modelyard_serving.importer.sources import image_tree
from modelyard_serving.importer.sources.oci import OciImage
from tests.support.machine import ROOT, install
from tests.support.registry import LOGIN, oras, registry
from tests.support.server import serving_asgi

pytestmark = pytest.mark.model

MODELPACK = "application/vnd.cncf.model"


@pytest.fixture(scope="module")
def storage(tmp_path_factory):
    return tmp_path_factory.mktemp("registry")


@pytest.fixture(scope="module")
def host(storage):
    with registry(storage, needs_login=True) as host:
        yield host


@pytest.fixture
def pull(fetch):
    def pull(image, password=LOGIN[1], **order):
        auth = base64.b64encode(f"{LOGIN[0]}:{password}".encode()).decode()
        logins = {"other.example.com": {"auth": "eDp5"}, image.partition("/")[0]: {"auth": auth}}
        source = {"image": image, "pullSecretRef": {"name": "login"}}
        return fetch({".dockerconfigjson": json.dumps({"auths": logins})}, oci=source, **order)

    return pull


def push_files(image, model, scratch):
    oras("push", image, *(one.name for one in model.iterdir()), cwd=model)


def push_folder(image, model, scratch):
    oras("push", image, model.name, cwd=model.parent)


def push_modelpack(image, model, scratch):
    """The weights as they are, and each other file in a tar."""
    layers, annotations = [], {}
    for file in model.iterdir():
        if file.suffix == ".safetensors":
            shutil.copy(file, scratch / "weights")
            layers.append(f"weights:{MODELPACK}.weight.v1.raw")
        else:
            with tarfile.open(scratch / f"{file.name}.tar", "w") as archive:
                archive.add(file, file.name)
            layers.append(f"{file.name}.tar:{MODELPACK}.weight.config.v1.tar")
        annotations[layers[-1].partition(":")[0]] = {"org.cncf.model.filepath": file.name}
    (scratch / "annotations").write_text(json.dumps(annotations))
    flags = ["--artifact-type", f"{MODELPACK}.manifest.v1+json", "--annotation-file", "annotations"]
    oras("push", image, *flags, *layers, cwd=scratch)


def push_image(*flags):
    def push(image, model, scratch):
        install("control-plane")
        (context := scratch / "context").mkdir()
        shutil.copytree(model, context / "model")
        (context / "stale").write_text("{}")
        steps = (
            "FROM scratch\nCOPY stale /etc/config.json\nCOPY stale /models/config.json\nCOPY model /models\n"
        )
        (context / "Dockerfile").write_text(steps)
        (scratch / "policy.json").write_text('{"default": [{"type": "insecureAcceptAnything"}]}')
        places = [f"--root={scratch}/root", f"--runroot={scratch}/run", "--storage-driver=vfs"]
        for command in (
            ["build", "--layers", "--isolation=chroot", "-t", image, context],
            ["push", "--tls-verify=false", f"--creds={':'.join(LOGIN)}", *flags, image],
        ):
            policy = f"--signature-policy={scratch}/policy.json"
            subprocess.run(
                [ROOT / ".sandbox/tools/bin/buildah", *places, command[0], policy, *command[1:]],
                check=True,
                env=os.environ | {"CONTAINERS_HELPER_BINARY_DIR": str(ROOT / ".sandbox/tools/lib/podman")},
            )

    return push


PUSHES = {
    "files": push_files,
    "folder": push_folder,
    "modelpack": push_modelpack,
    "docker": push_image("--format=v2s2"),
    "zstd": push_image("--compression-format=zstd"),
}


@pytest.mark.parametrize("kind", PUSHES)
def test_what_oras_and_buildah_push_is_copied_whole(kind, host, pull, tiny_llama, tmp_path):
    PUSHES[kind](image := f"{host}/ml/{kind}:1", tiny_llama, tmp_path)
    facts, names = pull(image), [file.name for file in tiny_llama.iterdir()]
    assert filecmp.cmpfiles(tiny_llama, tmp_path / "volume/model", names, shallow=False)[0] == names
    assert facts.revision == oras("resolve", image, cwd=tmp_path)


def test_a_pinned_digest_outlives_its_tag(host, pull, tiny_llama, tmp_path):
    push_files(image := f"{host}/ml/moving:1", tiny_llama, tmp_path)
    digest = pull(image).revision
    oras("push", image, "config.json", cwd=tiny_llama)
    for reference, order in [(image, {"revision": digest}), (f"{image}@{digest}", {})]:
        shutil.rmtree(tmp_path / "volume")
        assert pull(reference, **order).revision == digest


def test_no_layer_writes_or_reads_outside_the_model(host, pull, tiny_llama, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "kept.json").write_text("{}")
    with tarfile.open(tmp_path / "layer", "w") as archive:
        archive.add(tiny_llama, ".")
        for name, target in [("link", outside), ("vocab.json", outside / "kept.json")]:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(link)
        for name in ("../../outside/a.json", f"{outside}/b.json", "link/c.json"):
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    oras("push", image := f"{host}/ml/climbing:1", f"layer:{MODELPACK}.weight.v1.tar", cwd=tmp_path)
    pull(image)
    assert [one.name for one in outside.iterdir()] == ["kept.json"]
    assert not [
        one for one in (tmp_path / "volume").rglob("*") if one.is_symlink() or one.name == "vocab.json"
    ]


@pytest.fixture
def push_layers(host, tmp_path):
    """A layer's entry is bytes, or a type of tar's with a link's target."""

    def push_layers(*layers):
        for number, entries in enumerate(layers):
            with tarfile.open(tmp_path / f"layer{number}", "w") as archive:
                for name, entry in entries.items():
                    info, content = tarfile.TarInfo(name), entry if isinstance(entry, bytes) else b""
                    info.size = len(content)
                    info.type, info.linkname = entry if isinstance(entry, tuple) else (tarfile.REGTYPE, "")
                    archive.addfile(info, io.BytesIO(content))
        names = [f"layer{number}:{MODELPACK}.weight.v1.tar" for number in range(len(layers))]
        oras("push", image := f"{host}/ml/layers:1", *names, cwd=tmp_path)
        return OciImage(OciSource(image=image), LOGIN, None)

    return push_layers


def hard(target):
    return tarfile.LNKTYPE, target


def soft(target):
    return tarfile.SYMTYPE, target


def model_in(folder):
    return {f"{folder}/config.json": b"{}", f"{folder}/w.bin": b"old"}


FOLDER, FIFO = (tarfile.DIRTYPE, ""), (tarfile.FIFOTYPE, "")
LINKED = {"blobs/a": b"old", "m/config.json": b"{}", "m/w.bin": hard("blobs/a")}
LAYERS = {
    "a hard link's target is removed": ([LINKED, {"blobs/.wh.a": b""}], {}),
    "its folder is removed": ([LINKED, {".wh.blobs": b""}], {}),
    "its target is replaced": ([LINKED, {"blobs/a": b"new"}], {}),
    "a hard link to a lower layer": (
        [LINKED, {"m/b": hard("./m/w.bin")}, {"blobs/a": b"new"}],
        {"b": b"old"},
    ),
    "a symlink's target is replaced": (
        [LINKED | {"m/b": soft("../../../blobs/a")}, {"blobs/a": b"new"}],
        {"b": b"new"},
    ),
    "a hard link to a symlink": (
        [LINKED | {"blobs/s": soft("w.bin"), "m/b": hard("blobs/s")}],
        {"b": b"old"},
    ),
    "a link to a folder": (
        [LINKED | {"m/part": soft("/blobs"), "m/b": soft("part/a"), "latest": soft("m")}],
        {"part/a": b"old", "b": b"old"},
    ),
    "links in circles": (
        [LINKED | {"m/a": soft("b"), "m/b": soft("a"), "m/up": soft(".."), "m/c": soft(".")}],
        {},
    ),
    "a file through a link": ([LINKED | {"latest": soft("m")}, {"latest/w.bin": b"new"}], {"w.bin": b"new"}),
    "a folder replaces a link": (
        [
            LINKED | {"latest": soft("m")},
            {"latest": FOLDER, "latest/.wh..wh..opq": b"", "latest/w.bin": b"new"},
        ],
        {},
    ),
    "a file replaces a folder": ([LINKED | {"m/b/c": b"old"}, {"m": FOLDER, "m/b": b"new"}], {"b": b"new"}),
    "a folder or a pipe replaces a file": (
        [LINKED | {"m/a": b"", "m/b": b""}, {"m/a": FOLDER, "m/b": FIFO}],
        {},
    ),
    "an opaque folder": ([LINKED | {"m/b": b""}, model_in("m") | {"m/.wh..wh..opq": b""}], {}),
    "a model is removed": ([model_in("draft") | model_in("m"), {".wh.draft": b""}], {}),
    "a library has a model": ([model_in("a/site-packages/b") | model_in("opt/ml/models/m")], {}),
    "a model has parts": (
        [model_in("m") | model_in("m/2_Dense")],
        {"2_Dense/config.json": b"{}", "2_Dense/w.bin": b"old"},
    ),
}


@pytest.mark.parametrize("case", LAYERS)
def test_layers_add_up_as_in_a_container(case, push_layers):
    layers, more = LAYERS[case]
    image = push_layers(*layers)
    assert {name: image.read(name) for name in image.names} == {"config.json": b"{}", "w.bin": b"old"} | more


DOUBLING = {f"d{at}/{side}": soft(f"/d{at + 1}") for at in range(35) for side in "ab"}


@pytest.mark.parametrize(
    ("layer", "words"),
    [
        (model_in("models/main") | model_in("models/draft"), "2 models.*/models/draft, /models/main"),
        (model_in("m") | model_in("m-2/snapshots/c"), "2 models.*/m-2/snapshots/c, /m"),
        (model_in("m") | {"m/b": hard("absent")}, "hard link from m/b to absent"),
        (model_in("m") | DOUBLING | {"m/b": soft("/d0")}, "too many paths"),
    ],
)
def test_an_image_with_no_one_right_model_is_refused(layer, words, push_layers, monkeypatch):
    monkeypatch.setattr(image_tree, "MOST_PATH_BYTES", 10**6)
    with pytest.raises(ModelError, match=words):
        push_layers(layer)


@pytest.mark.parametrize("push", [push_files, push_folder])
def test_a_changed_blob_is_refused(push, host, storage, pull, tiny_llama, tmp_path):
    model = shutil.copytree(tiny_llama, tmp_path / "own")
    weights = model / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + push.__name__[-4:].encode())
    push(image := f"{host}/ml/{push.__name__}:1", model, tmp_path)
    layers = json.loads(oras("manifest", "fetch", image, cwd=tmp_path))["layers"]
    digest = max(layers, key=lambda one: one["size"])["digest"].removeprefix("sha256:")
    [blob] = storage.glob(f"**/blobs/sha256/*/{digest}/data")
    blob.write_bytes(blob.read_bytes()[:-20] + bytes(20))
    with pytest.raises(ModelError) as failure:
        pull(image)
    assert failure.value.reason == "ChecksumMismatch"


@pytest.mark.parametrize(("password", "reason"), [("wrong", "AccessDenied"), (LOGIN[1], "RepoNotFound")])
def test_a_refusal_names_its_cause(host, pull, password, reason):
    with pytest.raises(ModelError, match="ml/absent") as failure:
        pull(f"{host}/ml/absent:1", password)
    assert failure.value.reason == reason


@contextmanager
def with_tokens(host, ranges):
    """In front of the registry: it wants a bearer token, and cuts each large answer in half."""
    front = FastAPI()

    @front.get("/token")
    def token(request: Request):
        return {"token": request.headers["authorization"].removeprefix("Basic ")}

    @front.get("/v2/{path:path}")
    def forward(request: Request):
        scheme, _, granted = request.headers.get("authorization", "").partition(" ")
        if scheme != "Bearer":
            return Response(
                None, 401, {"WWW-Authenticate": f'Bearer realm="{request.base_url}token",service="x"'}
            )
        headers = {**request.headers, "authorization": f"Basic {granted}"}
        answer = httpx2.get(f"http://{host}{request.url.path}", headers=headers, trust_env=False)
        ranges.append(request.headers.get("range"))
        kept = len(answer.content) // 2 if len(answer.content) > 200_000 else None
        return Response(answer.content[:kept], answer.status_code, answer.headers)

    with serving_asgi(front) as url:
        yield url.removeprefix("http://")


@pytest.mark.parametrize("push", [push_files, push_folder])
def test_a_download_with_a_token_resumes_where_it_was_cut(push, host, pull, tiny_llama, tmp_path):
    push(f"{host}/ml/cut:1", tiny_llama, tmp_path)
    with with_tokens(host, ranges := []) as front:
        pull(f"{front}/ml/cut:1")
    assert filecmp.cmp(tiny_llama / "model.safetensors", tmp_path / "volume/model/model.safetensors", False)
    assert any(one and one.endswith("-") for one in ranges)
