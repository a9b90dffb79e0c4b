"""apiKeySecretRef, in the pod."""

import anthropic
import httpx2
import openai
import pytest
from prometheus_client import CollectorRegistry

from hack.processes import eventually, free_port
from modelyard.errors import ModelError
from modelyard_common.launch import ServingSpec
from modelyard_serving.apps.text2text import Text2Text
from modelyard_serving.server.api import Lifecycle, create_api
from tests.support.server import serving_asgi


def guarded_api(file, metrics_port=None):
    secret = {"name": "callers", "key": "keys"}
    spec = ServingSpec(
        model="m", task="text2text", folder="", caller_keys_file=str(file), caller_keys_secret=secret
    )
    return create_api(Text2Text(spec, CollectorRegistry()), Lifecycle(), metrics_port)


def test_every_route_but_the_probes_wants_one_of_the_keys_which_rotate_with_no_restart(tmp_path):
    def status(path, header=None, method="GET"):
        return http.request(method, path, headers={"Authorization": header} if header else {}).status_code

    (file := tmp_path / "keys").write_text("# search\r\nfirst\r\n\r\n second \n")
    with serving_asgi(guarded_api(file)) as url, httpx2.Client(base_url=url, trust_env=False) as http:
        paths = http.get("/openapi.json", headers={"Authorization": "Bearer first"}).json()["paths"]
        open_paths = {path for path in paths for method in paths[path] if status(path, method=method) != 401}
        assert open_paths == {"/healthz", "/readyz", "/metrics"}
        for wrong in ("Bearer", "Bearer firs", "Bearer # search", "Basic first", "first", b"Bearer \xff"):
            assert status("/info", wrong) == 401
        assert status("/info", "bearer second") == 200
        assert [http.get("/info", headers={"X-Api-Key": key}).status_code for key in ("first", "")] == [
            200,
            401,
        ]
        with pytest.raises(openai.AuthenticationError):
            openai.OpenAI(base_url=f"{url}/v1", api_key="third").models.list()
        with pytest.raises(anthropic.AuthenticationError) as refused:
            anthropic.Anthropic(base_url=url, api_key="third").messages.count_tokens(model="m", messages=[])
        body = refused.value.response.json()
        assert (body["type"], body["error"]["type"]) == ("error", "authentication_error")

        file.write_text("second\nthird")
        eventually(lambda: status("/info", "Bearer third") == 200)
        assert status("/info", "Bearer first") == 401
        file.unlink()
        eventually(lambda: status("/info", "Bearer third") == 401)


@pytest.mark.parametrize(
    ("content", "keys", "unusable"),
    [
        ("first # laptop\nsecond\t#phone\n", ["first", "second"], []),
        ("fir#st\n  # second", ["fir#st"], []),
        ("\ufefffirst\r\n\ufeffsecond\r\n", ["first", "second"], []),
        ("\ufefffirst\ufeffsecond", ["first", "second"], []),
        ("\nfirst\n\ufeffmy key\nclé # mine", ["first"], [3, 4]),
    ],
)
def test_each_line_is_a_key_that_works_or_is_reported_by_its_number(tmp_path, content, keys, unusable):
    (file := tmp_path / "keys").write_text(content)
    port = free_port()
    with (
        serving_asgi(guarded_api(file, port), ("127.0.0.1", 0), ("127.0.0.1", port)) as url,
        httpx2.Client(base_url=url, trust_env=False) as http,
    ):
        tried = ("first", "second", "fir#st", "fir", "laptop", "my", "key")
        assert [key for key in tried if http.get("/info", headers={"X-Api-Key": key}).is_success] == keys
        report = http.get(f"http://127.0.0.1:{port}/keys")
    assert report.json()["unusable"] == [f"line {number} of the entry keys" for number in unusable]
    assert (len(report.json()["hashes"]), "fir" in report.text) == (len(keys), False)


def test_with_no_key_the_pod_does_not_start(tmp_path):
    with pytest.raises(ModelError, match=r"Secret callers .* entry keys"):
        guarded_api(tmp_path / "absent")
