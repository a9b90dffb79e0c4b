"""The gateway's process, on the real API server, before real servers on loopback."""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anthropic
import httpx2
import numpy as np
import openai
import pytest
from prometheus_client import CollectorRegistry

from hack.components import Gateway
from hack.hub import fetch
from hack.processes import eventually
from modelyard.resources.settings import Config
from modelyard_common.launch import ServedAdapter, ServingSpec
from modelyard_serving.apps.text2text import Text2Text
from modelyard_serving.server.api import Lifecycle, create_api
from tests.support.machine import SST2
from tests.support.project import ended
from tests.support.server import in_process, serving_asgi
from tests.support.speech import WHISPER, recording
from tests.support.toy_pod import ADDRESSES, toy_pod

pytestmark = pytest.mark.apiserver

CHAT = "/v1/chat/completions"


@pytest.fixture
def deploy(project, http, start_toy):
    def deploy(replicas=1, **spec):
        project.imported()
        project.add_deployment(replicas=replicas, **spec)
        toys, seen = [start_toy() for _ in range(replicas)], set()

        def all_answer():
            answer = http.post(CHAT, json={"model": "chat"}, headers={"Authorization": "Bearer k"})
            seen.add(answer.json().get("pod"))
            return len(seen - {None}) == replicas

        eventually(all_answer)
        # The gateway may see a pod before its Deployment counts it, and a change would not wait for that one.
        project.wait_for("modeldeployments", "chat", "Serving")
        return toys

    return deploy


def test_the_openai_client_reaches_a_real_model_and_its_adapter(project, http, tiny_llama, tiny_adapters):
    # With an image of its own, the pod has its adapters from the start, as this server does.
    project.imported(image="example.com/ml/own")
    project.imported("legal", facts={"task": "adapter"})
    # The deployment has its adapter's name, which a pod would take for the adapter.
    project.add_deployment("law", adapters=[{"name": "law", "modelRef": "legal"}])
    adapters = [ServedAdapter(name="law", folder=str(tiny_adapters["law"]))]
    spec = ServingSpec(
        model="model",
        task="text2text",
        folder=str(tiny_llama),
        adapters=adapters,
        config=Config(dtype="float32"),
    )
    app = Text2Text(spec, CollectorRegistry())
    app.start()
    with serving_asgi(create_api(app, Lifecycle(loaded=True)), (address := next(ADDRESSES), 8000)) as url:
        project.start_server(podIP=address)
        status = project.wait_for("modeldeployments", "law", "Serving")
        assert status["gatewayURL"] == f"http://modelyard-gateway.modelyard.svc/{project.namespace}/v1"
        direct, routed = (
            openai.OpenAI(base_url=f"{one}/v1", api_key="k") for one in (url, str(http.base_url).rstrip("/"))
        )
        assert [one.id for one in routed.models.list()] == ["law", "law:law"]

        def reply(client, model):
            stream = client.completions.create(
                model=model, prompt="Hi", max_tokens=12, temperature=0, stream=True
            )
            return "".join(chunk.choices[0].text for chunk in stream if chunk.choices)

        assert (
            reply(routed, "law") == reply(direct, "model") != reply(direct, "law") == reply(routed, "law:law")
        )
        short = {"max_tokens": 1, "messages": [{"role": "user", "content": "Hi"}]}
        claude = anthropic.Anthropic(base_url=str(http.base_url), api_key="k")
        for name in ("law", "law:law"):
            assert routed.chat.completions.create(model=name, **short).model == name
            assert routed.responses.create(model=name, input="Hi", max_output_tokens=1).model == name
            assert claude.messages.create(model=name, **short).model == name
        with pytest.raises(anthropic.NotFoundError, match="not_found_error"):
            claude.messages.create(model="absent", **short)
        assert http.get("/deployments/law/info").json()["adapters"] == ["law"]
        for unknown in ("law:tax", "absent"):
            with pytest.raises(openai.NotFoundError, match="There are: law, law:law"):
                reply(routed, unknown)
    assert app.metrics.get_sample_value("modelyard_between_tokens_seconds_count") == 4


def test_paths_keys_and_forms_are_passed_on_and_bad_requests_are_refused(deploy, http):
    deploy(apiKeySecretRef={"name": "callers", "key": "keys"})
    assert http.post(CHAT, json={"model": "chat"}).status_code == 401
    assert http.get("/deployments/chat/readyz").status_code == 200
    assert http.get(http.base_url.join("/misspelt/v1/models")).status_code == 404
    http.headers["Authorization"] = "Bearer sesame"
    assert http.post("/v2/rerank?q", json={"model": "chat"}).json()["target"] == "/v2/rerank?q"
    echo = http.post("/deployments/chat/v1/a%2Fb?q=%20", json={"x": 1}).json()
    assert (echo["target"], echo["key"], echo["body"]) == ("/v1/a%2Fb?q=%20", "Bearer sesame", '{"x": 1}')
    form = http.post("/v1/images/edits", data={"model": "chat"}, files={"image": b"\x00\r\n"})
    assert json.loads(form.json()["body"]) == {"model": "chat", "image": "AA0K"}

    def chunked():
        yield from [b" " * 2**20] * 17

    for body, status in [
        (b"{", 400),
        (b"[]", 400),
        (b'{"model": 1}', 400),
        (chunked(), 413),
        (b"[]," * 2**20, 413),
    ]:
        answer = http.post(CHAT, content=body)
        assert (answer.status_code, "message" in answer.json()["error"]) == (status, True)
    assert [http.get(path).status_code for path in ("/v2", "/deployments/absent/info")] == [404, 404]


def test_a_pod_that_dies_is_replaced_before_the_first_byte_and_shows_after_it(deploy, http, project):
    [toy] = deploy()
    with pytest.raises(httpx2.RemoteProtocolError):
        http.post(CHAT, json={"model": "chat", "stream": True, "cut": True})
    toy.released, toy.cuts = True, 2
    assert http.post(CHAT, json={"model": "chat", "stream": True}).text.endswith("end\n")
    toy.cuts = 3
    assert http.post(CHAT, json={"model": "chat", "stream": True}).status_code == 502

    project.kubectl("scale", "modeldeployment/chat", "--replicas=2")
    project.start_server(podIP=next(ADDRESSES))
    project.wait_for("modeldeployments", "chat", "Serving")
    assert {http.post(CHAT, json={"model": "chat"}).json()["pod"] for _ in range(20)} == {toy.spec.model}


def test_a_pooled_connection_that_the_pod_closes_as_it_is_reused_is_no_error(project, http, gateway):
    class OneAnswerEach(BaseHTTPRequestHandler):
        protocol_version, has_answered = "HTTP/1.1", False

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.close_connection, self.has_answered = self.has_answered, True
            if not self.close_connection:
                self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")

    project.imported()
    project.add_deployment()
    with ThreadingHTTPServer((address := next(ADDRESSES), 8000), OneAnswerEach) as pod:
        threading.Thread(target=pod.serve_forever, args=(0.01,), daemon=True).start()
        project.start_server(podIP=address)
        eventually(lambda: http.post(CHAT, json={"model": "chat"}).is_success)
        assert [http.post(CHAT, json={"model": "chat"}).status_code for _ in range(5)] == [200] * 5
        assert gateway.metric("retries_total", model_namespace=project.namespace) == 5
        pod.shutdown()


def test_a_pod_that_merely_has_the_labels_gets_no_request(deploy, http, project):
    [toy] = deploy()
    labels = {key: value for key, value in toy.pod["metadata"]["labels"].items() if "/" in key}
    stranger = project.create(
        "pods", {"metadata": {"name": "stranger", "labels": labels}, "spec": toy.pod["spec"]}
    )
    with toy_pod(address := next(ADDRESSES)):
        project.report(stranger, "Running", {"running": {}}, ready=True, podIP=address)
        assert {http.post(CHAT, json={"model": "chat"}).json()["pod"] for _ in range(50)} == {toy.spec.model}


def test_a_namespace_can_keep_its_models_off_the_gateway(deploy, http, project):
    deploy(autoscaling={"minReplicas": 0})
    project.kubectl("label", "namespace", project.namespace, "modelyard.dev/gateway=disabled")
    eventually(lambda: http.get("/deployments/chat/info").status_code == 404)
    assert http.get("/v1/models").json()["data"] == []
    project.patch("modeldeployments", "chat", {"spec": {"autoscaling": {"idleSeconds": 1}}})
    status = project.wait_for("modeldeployments", "chat", "Serving")
    assert ("stays awake" in status["message"], "gatewayURL" in status) == (True, False)


def test_a_gateway_that_is_told_to_stop_finishes_its_streams(deploy, project):
    [toy] = deploy()
    leaving = Gateway(project.cluster, "127.0.9.2", lingerSeconds=3)
    leaving.start()
    try:
        url = f"{leaving.url}/{project.namespace}{CHAT}"
        with httpx2.stream("POST", url, json={"model": "chat", "stream": True}, trust_env=False) as answer:
            leaving.process.send_signal(signal.SIGTERM)
            eventually(lambda: httpx2.get(url, trust_env=False).headers.get("connection") == "close")
            eventually(lambda: is_refused(url))
            toy.released = True
            assert answer.read().endswith(b"end\n")
        assert leaving.process.wait(30) == 0
    finally:
        leaving.kill()


def is_refused(url):
    try:
        httpx2.get(url, trust_env=False)
    except httpx2.TransportError:
        return True
    return False


def test_a_paused_model_says_so_and_a_request_right_after_kubectl_scale_is_held(
    deploy, http, project, start_toy, operator
):
    deploy()
    project.kubectl("scale", "modeldeployment/chat", "--replicas=0")
    eventually(lambda: not project.list("pods", "modelyard.dev/workload"))
    project.wait_for("modeldeployments", "chat", "ScaledToZero")
    refused = http.post(CHAT, json={"model": "chat"})
    assert (refused.status_code, "ScaledToZero" in refused.text) == (503, False)
    assert "is paused, and no request wakes it. To resume it: kubectl scale" in refused.text

    # So that status is sure to be from before the change.
    operator.process.send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor(1) as pool:
        project.patch("modeldeployments", "chat", {"spec": {"replicas": 1}})
        answer = pool.submit(http.post, CHAT, json={"model": "chat"})
        wait([answer], 1)
        operator.process.send_signal(signal.SIGCONT)
        toy = start_toy()
        assert answer.result().json()["pod"] == toy.spec.model


def test_once_the_rollout_of_a_key_has_failed_no_key_reaches_the_old_pod(deploy, http, project):
    [toy] = deploy()
    http.headers["Authorization"] = "Bearer made-up"
    project.patch(
        "modeldeployments", "chat", {"spec": {"apiKeySecretRef": {"name": "calers", "key": "keys"}}}
    )
    assert "still answers without a key" in project.wait_for("modeldeployments", "chat", "Loading")["message"]
    assert http.post(CHAT, json={"model": "chat"}).json()["pod"] == toy.spec.model
    missing = ended(1, {"failure": {"reason": "SecretMissing", "message": "No Secret is called calers."}})
    project.report(project.new_pod(""), "Running", {"waiting": {}}, missing)
    assert project.wait_for("modeldeployments", "chat", "SecretMissing")["workload"] == project.routed_to()
    eventually(lambda: http.post(CHAT, json={"model": "chat"}).status_code == 503)
    eventually(lambda: project.names("deployments") == [project.routed_to()])


def test_a_recording_of_25_mb_and_a_text_to_classify_pass_through(project, http):
    project.imported()
    with ExitStack() as stack:
        for name, repo in [("whisper", WHISPER), ("sentiment", SST2)]:
            # Equal configs would share a workload.
            project.add_deployment(name, config={"maxTotalTokens": 100 + len(name)})
            stack.enter_context(in_process(fetch(repo), address=(address := next(ADDRESSES), 8000)))
            project.start_server(podIP=address)
            project.wait_for("modeldeployments", name, "Serving")
        client = openai.OpenAI(base_url=f"{str(http.base_url).rstrip('/')}/v1", api_key="k")
        heard = client.audio.transcriptions.create(
            model="whisper", file=("a.wav", recording(np.zeros(25 * 2**19))), response_format="verbose_json"
        )
        assert heard.duration == 819.2
        answer = http.post("/classify", json={"model": "sentiment", "input": "Lovely."})
        assert answer.json()["data"][0]["label"] == "POSITIVE"
