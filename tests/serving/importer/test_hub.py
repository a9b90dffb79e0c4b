"""Downloads from a hub that misbehaves."""

import errno
import filecmp
import hashlib
import json
import os
import subprocess
from itertools import takewhile
from pathlib import Path

import pytest
from huggingface_hub import constants

from modelyard.errors import ModelError
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.sources import checksums
from modelyard_serving.importer.sources import hub as hub_source
from modelyard_serving.store.record import PARALLEL_FILES
from tests.support import tiny_models

REPO = {"repo": "acme/chat"}
WITH_TOKEN = {**REPO, "tokenSecretRef": {"name": "hub", "key": "token"}}
WEIGHTS = "model.safetensors"


@pytest.fixture
def is_whole(tiny_llama, tmp_path):
    def is_whole():
        names = os.listdir(tiny_llama)  # noqa: PTH208
        same, _, _ = filecmp.cmpfiles(tiny_llama, tmp_path / "volume/model", names, shallow=False)
        return sorted([*same, "modelyard.json"]) == sorted(
            one.name for one in tmp_path.glob("volume/model/*")
        )

    return is_whole


def starts(hub, name=WEIGHTS):
    return [start for file, start in hub.downloads if file == name]


def test_inspecting_pins_the_commit_and_downloads_no_weights(hub, fetch, snapshot):
    facts = fetch(hugging_face=REPO, destination=None)
    assert (facts.revision, facts.task) == (snapshot.name, "text2text")
    assert [name for name, _ in hub.downloads] == [
        "config.json",
        "generation_config.json",
        "tokenizer_config.json",
        "chat_template.jinja",
    ]
    assert facts.model_copy(update={"revision": None}) == fetch(folder=str(snapshot))


@pytest.mark.parametrize("fault", ["cut", "stall", "trickle"])
def test_a_transfer_that_stops_halfway_goes_on_from_there(hub, fetch, is_whole, snapshot, fault):
    hub.faults[WEIGHTS] = [fault, 429, 503]
    fetch(hugging_face=REPO)
    first, *later = starts(hub)
    assert (is_whole(), first, len(later)) == (True, 0, 3)
    assert min(later) >= (snapshot / WEIGHTS).stat().st_size // 2


def test_a_broken_download_is_never_visible_and_the_next_try_finishes_it(hub, fetch, is_whole, tmp_path):
    hub.faults[WEIGHTS] = ["cut", *[500] * 4]
    with pytest.raises(ModelError, match="answered 500") as failure:
        fetch(hugging_face=REPO)
    assert (failure.value.reason, (tmp_path / "volume/model").exists()) == ("HubUnreachable", False)

    facts = fetch(hugging_face=REPO)
    assert (is_whole(), starts(hub, "tokenizer.json"), starts(hub).count(0)) == (True, [0], 1)
    hub.shutdown()
    assert fetch(hugging_face=REPO) == facts


@pytest.mark.parametrize("name", [WEIGHTS, "config.json"])
def test_wrong_bytes_are_fetched_again_but_not_for_ever(hub, fetch, is_whole, tmp_path, name):
    hub.faults[name] = ["garble"] * 5
    with pytest.raises(ModelError, match=name) as failure:
        fetch(hugging_face=REPO)
    assert (failure.value.reason, (tmp_path / "volume/model").exists()) == ("ChecksumMismatch", False)
    fetch(hugging_face=REPO)
    assert is_whole()


def test_damage_to_a_half_file_on_the_volume_is_found(hub, fetch, is_whole, tmp_path):
    hub.faults[WEIGHTS] = ["cut", *[500] * 4]
    with pytest.raises(ModelError):
        fetch(hugging_face=REPO)
    part = max(tmp_path.glob("volume/partial-*/.cache/*"), key=lambda one: one.stat().st_size)
    part.write_bytes(bytes(part.stat().st_size))
    fetch(hugging_face=REPO)
    assert is_whole()


def test_an_unfinished_download_is_removed_once_its_branch_has_moved(
    hub, snapshot, fetch, is_whole, tmp_path
):
    hub.faults[WEIGHTS] = ["cut", *[500] * 4]
    with pytest.raises(ModelError):
        fetch(hugging_face=REPO)
    assert (tmp_path / f"volume/partial-{snapshot.name}").is_dir()
    snapshot.rename(snapshot.with_name("d" * 40))
    (snapshot.parents[1] / "refs/main").write_text("d" * 40)
    assert (fetch(hugging_face=REPO).revision, is_whole()) == ("d" * 40, True)
    assert list(tmp_path.glob("volume/partial-*")) == []

    # As an earlier release left it, beside a finished download.
    (tmp_path / "volume/partial-old/.cache").mkdir(parents=True)
    fetch(hugging_face=REPO)
    assert list(tmp_path.glob("volume/partial-*")) == []


def test_a_small_files_etag_is_its_git_id(snapshot):
    file = snapshot / "config.json"
    git_id = subprocess.check_output(["git", "hash-object", "--no-filters", file], text=True).strip()
    for etag, holds in [
        (git_id, True),
        (hashlib.sha1(file.read_bytes()).hexdigest(), True),
        ("0" * 40, False),
    ]:
        check = checksums.of_hub_id(etag, file.stat().st_size)()
        check.update(file.read_bytes())
        assert check.holds() == holds


def test_a_listing_with_sizes_and_hashes_is_trusted_over_a_mirrors_etags(hub, fetch, is_whole, snapshot):
    content = (snapshot / WEIGHTS).read_bytes()
    lfs = {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
    hub.details[WEIGHTS] = {"size": len(content), "blobId": "0" * 40, "lfs": lfs}
    # The hub's ETag is the name of a link's target.
    (snapshot / WEIGHTS).symlink_to((snapshot / WEIGHTS).rename(snapshot / ("0" * 64)))
    hub.faults[WEIGHTS] = ["garble"]
    fetch(hugging_face=REPO)
    assert (is_whole(), starts(hub)) == (True, [0, 0])


def test_only_a_few_files_are_fetched_at_once(hub, fetch, snapshot):
    (snapshot / WEIGHTS).unlink()
    shards = [file.name for file in tiny_models.save("llama", snapshot, shard_size="30KB").glob("model-*")]
    hub.faults.update({name: ["stall"] for name in sorted(shards)[: PARALLEL_FILES + 1]})
    fetch(hugging_face=REPO)
    begun = [start for name, start in hub.downloads if name in shards]
    assert len(list(takewhile(lambda start: start == 0, begun))) == PARALLEL_FILES < len(shards)


def test_a_mirror_with_no_sizes_hashes_or_ranges_works(hub, fetch, is_whole, snapshot):
    hub.bare, hub.faults[WEIGHTS] = True, [None, "cut"]
    assert fetch(hugging_face=REPO).weight_bytes == (snapshot / WEIGHTS).stat().st_size
    assert (is_whole(), starts(hub)[-1] > 0) == (True, True)


@pytest.mark.parametrize(
    ("source", "secret", "reason", "words"),
    [
        ({"repo": "acme/typo"}, {}, "RepoNotFound", "misspelt, or the repo is private"),
        ({**REPO, "revision": "v9"}, {}, "RevisionNotFound", "called v9"),
        (REPO, {}, "GatedRepo", "Accept the repo's terms"),
        (WITH_TOKEN, {"token": "stranger"}, "GatedRepo", "Accept the repo's terms"),
        (WITH_TOKEN, {"token": "expired"}, "AccessDenied", "token in the Secret hub"),
        (WITH_TOKEN, {"other": "member"}, "SecretMissing", "last looked.*Secret hub.*entry token.*2 minutes"),
        (WITH_TOKEN, {"token": "mem ber"}, "SecretMissing", "one word"),
    ],
)
def test_a_refusal_names_its_cause_and_never_the_token(hub, fetch, source, secret, reason, words):
    hub.gated, hub.tokens = True, {"member": True, "stranger": False}
    with pytest.raises(ModelError, match=words) as failure:
        fetch(secret, hugging_face=source)
    assert failure.value.reason == reason
    assert not any(token in str(failure.value) for token in ("member", "stranger", "mem ber"))


@pytest.mark.parametrize("pasted", [b"member\n", b"\xef\xbb\xbfmember\r\n", "member\r\n".encode("utf-16")])
def test_a_token_opens_a_gated_repo_however_it_was_pasted(hub, fetch, is_whole, pasted):
    hub.gated, hub.tokens = True, {"member": True}
    fetch({"token": pasted}, hugging_face=WITH_TOKEN)
    assert is_whole()


def test_patterns_narrow_what_is_considered(hub, fetch, tmp_path):
    with pytest.raises(ModelError, match=r"as its patterns leave it, has no config\.json"):
        fetch(hugging_face={**REPO, "allowPatterns": ["*.safetensors"]})
    fetch(hugging_face={**REPO, "ignorePatterns": ["*.safetensors", "generation_*"]})
    names = {file.name for file in tmp_path.glob("volume/model/*")}
    assert ("pytorch_model.bin" in names, {WEIGHTS, "generation_config.json"} & names) == (True, set())


def test_a_repo_with_only_gguf_is_refused_before_any_download(hub, fetch, snapshot):
    (snapshot / WEIGHTS).rename(snapshot / "q4.gguf")
    (snapshot / "pytorch_model.bin").unlink()
    with pytest.raises(ModelError, match="only GGUF and ONNX"):
        fetch(hugging_face=REPO)
    assert hub.downloads == []


def test_files_too_large_for_the_volume_are_refused_before_the_download(hub, fetch, snapshot, tmp_path):
    with (tmp_path / ("f" * 64)).open("wb") as sparse:
        sparse.truncate(8 * 2**40)
    (snapshot / "merges.txt").symlink_to(sparse.name)
    with pytest.raises(ModelError, match=r"take 8192\.0 GiB, and the volume has") as failure:
        fetch(hugging_face=REPO)
    assert (failure.value.reason, starts(hub)) == ("DiskFull", [])


def test_a_volume_that_ignores_fsgroup_is_named(fetch, monkeypatch):
    # Root may write anywhere, so the refusal is simulated.
    def refuse(path, *_, **__):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(ModelError, match="ignore fsGroup") as failure:
        fetch(hugging_face=REPO)
    assert failure.value.reason == "VolumeNotMounted"


def header(document):
    text = json.dumps(document).encode()
    return len(text).to_bytes(8, "little") + text


@pytest.mark.parametrize(
    "content",
    [
        b"\x00",
        b"\xff" * 64,
        header([1]),
        header({"a": {"shape": [-1], "data_offsets": [0, 0]}}),
        header({"a": {"shape": [4], "data_offsets": [0, 16]}}),
    ],
)
def test_damaged_weights_are_refused_before_the_download(hub, fetch, snapshot, content):
    (snapshot / WEIGHTS).write_bytes(content)
    with pytest.raises(ModelError, match=r"damaged model\.safetensors"):
        fetch(hugging_face=REPO)


def test_a_rate_limit_is_waited_out_for_as_long_as_the_hub_says(hub, fetch, monkeypatch):
    pauses = []
    monkeypatch.setattr(ProgressMeter, "pause", lambda _, __, ___, seconds: pauses.append(seconds))
    hub.faults["model.safetensors"] = [429]
    hub.error_headers = {"RateLimit": '"resolvers";r=0;t=55'}
    fetch(hugging_face={"repo": "acme/chat"})
    assert pauses == [55]


def test_a_file_too_large_for_http_goes_through_the_hubs_client_and_is_checked(
    hub, fetch, snapshot, tmp_path, monkeypatch
):
    class Limits:
        ENDPOINT, MAX_HTTP_DOWNLOAD_SIZE = constants.ENDPOINT, 100_000

    monkeypatch.setattr(hub_source, "constants", Limits)
    monkeypatch.setattr(hub_source.HubRepo, "_stream", only_headers(hub_source.HubRepo._stream))
    hub.faults["model.safetensors"] = ["garble"]
    fetch(hugging_face={"repo": "acme/chat"})
    assert (tmp_path / "volume/model/model.safetensors").read_bytes() == (
        snapshot / "model.safetensors"
    ).read_bytes()
    assert hub.downloads.count(("model.safetensors", 0)) == 2


def only_headers(stream):
    def guarded(self, url, start, end):
        assert end or not url.endswith(".safetensors")
        return stream(self, url, start, end)

    return guarded


def test_what_the_chosen_engine_cannot_serve_is_not_downloaded(hub, fetch, snapshot):
    config = json.loads((snapshot / "config.json").read_text()) | {
        "quantization_config": {"quant_method": "awq"}
    }
    (snapshot / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="only vLLM serves"):
        fetch(hugging_face={"repo": "acme/chat"}, engine="builtin")
    assert "model.safetensors" not in dict(hub.downloads)
