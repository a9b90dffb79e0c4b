import filecmp
import json
import shutil

import pytest
from fastapi import FastAPI, Request, Response

from modelyard.errors import ModelError
from modelyard.resources.sources import S3Source
from modelyard_serving.importer.sources.s3 import Bucket
from tests.support.project import resource
from tests.support.s3 import KEY, PART_BYTES, s3_server, upload
from tests.support.server import run, serving_asgi

pytestmark = pytest.mark.model

ID, SECRET = KEY.values()


@pytest.fixture(scope="module")
def files(tiny_llama, tmp_path_factory):
    folder = shutil.copytree(tiny_llama, tmp_path_factory.mktemp("files") / "model")
    (folder / "extra.model").write_bytes(bytes(range(251)) * (PART_BYTES // 100))
    return folder


@pytest.fixture(scope="module")
def store(files, tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as client:
        for bucket, prefix in [("models", "team a/chat+1/"), ("models", "team a/chat+1-old/"), ("open", "")]:
            upload(client, files, bucket, prefix)
        yield client


def source(store, uri="s3://models/team a/chat+1", **reference):
    secret = {"credentialsSecretRef": {"name": "aws", **reference}} if "models" in uri else {}
    return {"uri": uri, "endpoint": store.meta.endpoint_url, **secret}


@pytest.mark.parametrize(
    ("options", "secret"),
    [
        ({}, {name: f"{value}\n" for name, value in KEY.items()}),
        ({"uri": "s3://models/team a/chat+1/", "key": "AWS_ACCESS_KEY_ID"}, KEY),
        (
            {"key": "file"},
            {
                "file": f"[a]\naws_session_token=x\n[default]\r\naws_access_key_id = {ID}\r\n"
                f"aws_secret_access_key = {SECRET}"
            },
        ),
        (
            {"key": "file"},
            {"file": f'export AWS_ACCESS_KEY_ID={ID}\nexport AWS_SECRET_ACCESS_KEY="{SECRET}"\n'},
        ),
        ({"uri": "s3://open"}, {}),
    ],
)
def test_a_folder_is_copied_whole(store, files, fetch, tmp_path, options, secret):
    facts = fetch(secret, s3=source(store, **options))
    names = [file.name for file in files.iterdir()]
    assert filecmp.cmpfiles(files, tmp_path / "volume/model", names, shallow=False)[0] == names
    assert facts.parameters == fetch(folder=str(files)).parameters


@pytest.mark.parametrize("name", ["config.json", "extra.model"])
def test_files_sent_whole_and_in_parts_both_have_a_hash_that_is_checked(store, files, name):
    file = Bucket(S3Source(**source(store, "s3://open")), None).file(name)
    content = (files / name).read_bytes()
    for received, holds in [(content, True), (content[:-1] + b"!", False)]:
        check = file.new_check()
        for start in range(0, len(received), 777_777):
            check.update(received[start : start + 777_777])
        assert check.holds() == holds
    assert b"".join(file.stream(100, None)) == content[100:]


@pytest.mark.parametrize(
    ("changes", "secret", "reason", "words"),
    [
        ({}, {**KEY, "AWS_SECRET_ACCESS_KEY": "wrong"}, "AccessDenied", "SignatureDoesNotMatch.*Secret aws"),
        ({}, {"AWS_ACCESS_KEY_ID": ID}, "SecretMissing", "AWS_SECRET_ACCESS_KEY"),
        ({"credentialsSecretRef": None}, {}, "AccessDenied", "Set credentialsSecretRef"),
        ({"uri": "s3://absent/chat"}, KEY, "RepoNotFound", "NoSuchBucket"),
        ({"uri": "s3://models/team"}, KEY, "FolderNotFound", "no files in s3://models/team"),
        ({"endpoint": "http://127.0.0.1:1"}, KEY, "HubUnreachable", "127.0.0.1:1"),
    ],
)
def test_a_refusal_names_its_cause(store, fetch, changes, secret, reason, words):
    with pytest.raises(ModelError, match=words) as failure:
        fetch(secret, s3=source(store) | changes)
    assert failure.value.reason == reason


def test_files_that_changed_since_the_inspection_are_not_served_and_other_files_do_not_matter(
    store, tiny_llama, fetch, tmp_path
):
    upload(store, tiny_llama, "models", "moving/")
    order = {"s3": source(store, "s3://models/moving")}
    order["revision"] = fetch(KEY, **order, destination=None).revision
    store.put_object(Bucket="models", Key="moving/README.md", Body=b"Hello")
    fetch(KEY, **order, destination=str(tmp_path / "first"))
    store.put_object(Bucket="models", Key="moving/generation_config.json", Body=b"{}")
    with pytest.raises(ModelError, match="have changed"):
        fetch(KEY, **order)


@pytest.mark.parametrize(("given", "used"), [(None, "eu-west-3"), ("us-west-2", "us-west-2")])
def test_the_pods_region_is_the_default(store, monkeypatch, given, used):
    monkeypatch.setenv("AWS_REGION", "eu-west-3")
    assert Bucket(S3Source(**source(store, "s3://open"), region=given), None)._client.meta.region_name == used


def test_modelyard_run_serves_from_a_bucket(store, tiny_llama, tmp_path):
    upload(store, tiny_llama, "models", "served/")
    documents = [
        resource("ModelImport", "tiny", {"source": {"s3": source(store, "s3://models/served")}}),
        {"kind": "Secret", "metadata": {"name": "aws"}, "stringData": KEY},
    ]
    (tmp_path / "manifest.json").write_text(json.dumps({"kind": "List", "items": documents}))
    with run(tmp_path / "manifest.json", tmp_path) as server:
        assert (
            server.post("/v1/completions", prompt="Hi", max_tokens=2, temperature=0)["usage"][
                "completion_tokens"
            ]
            == 2
        )


def test_a_service_accounts_token_is_traded_for_a_key(store, fetch, tmp_path, monkeypatch):
    """As on EKS, whose webhook sets these variables."""
    sts, own = FastAPI(), {"uri": "s3://models/team a/chat+1", "endpoint": store.meta.endpoint_url}

    @sts.post("/")
    async def assume(request: Request):
        if (await request.form())["WebIdentityToken"] != "projected":
            return Response("<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>", 403)
        return Response(
            f"<Response><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>{ID}</AccessKeyId>"
            f"<SecretAccessKey>{SECRET}</SecretAccessKey><SessionToken/><Expiration>2099-01-01T00:00:00Z"
            "</Expiration></Credentials></AssumeRoleWithWebIdentityResult></Response>"
        )

    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(ModelError, match="models gives the pod no identity"):
        fetch(s3=own | {"serviceAccountName": "models"})
    with serving_asgi(sts) as url:
        monkeypatch.setenv("AWS_ENDPOINT_URL_STS", url)
        monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/models")
        monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(token := tmp_path / "token"))
        token.write_text("of another")
        with pytest.raises(ModelError, match="role of the ServiceAccount models"):
            fetch(s3=own | {"serviceAccountName": "models"})
        token.write_text("projected")
        with pytest.raises(ModelError, match="credentialsSecretRef"):
            fetch(s3=own)
        assert fetch(s3=own | {"serviceAccountName": "models"}).parameters > 0
