"""Scaling to zero, with real pods, Services and gateways."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from anthropic import Anthropic
from openai import OpenAI

from hack.processes import eventually
from tests.support.journeys import gateway_url, service_url
from tests.support.project import resource
from tests.support.sandbox import in_its_network, inside, kubectl

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1200)]


def is_asleep():
    reason = kubectl(
        "get", "modeldeployment/chat", "-o=jsonpath={.status.conditions[?(@.type=='Ready')].reason}"
    )
    return reason == "Sleeping" and not kubectl("get", "pods", "-l", "modelyard.dev/workload", "-o=name")


def test_fifty_requests_at_once_wake_it_three_times_with_a_gateway_restart_between(sandbox, smollm):
    documents = [
        resource(
            "ModelImport",
            "small",
            {"source": {"huggingFace": {"repo": "HuggingFaceTB/SmolLM2-135M-Instruct"}}},
        ),
        resource(
            "ModelDeployment",
            "chat",
            {"modelRef": "small", "autoscaling": {"minReplicas": 0, "idleSeconds": 5}},
        ),
    ]
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
    eventually(is_asleep, 300)
    own, shared = service_url("chat"), gateway_url()

    def ask(url):
        body = {"model": "chat", "prompt": "The capital of France is", "max_tokens": 1, "temperature": 0}
        return httpx2.post(f"{url}/v1/completions", json=body, timeout=300, trust_env=False).json()[
            "choices"
        ][0]["text"]

    for cycle, urls in enumerate([[shared] * 50, [own] * 50, [own, shared] * 25]):
        with in_its_network(), ThreadPoolExecutor(50) as pool:
            answers = pool.map(ask, urls)
            if cycle == 1:
                # While it holds them.
                eventually(lambda: not is_asleep())
                for step in ("restart", "status"):
                    inside("kubectl", "-n", "modelyard", "rollout", step, "deployment/modelyard-gateway")
            assert list(answers) == [" Paris"] * 50
        eventually(is_asleep, 120)

    hello = {"model": "chat", "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 2}
    with in_its_network(), ThreadPoolExecutor(2) as pool:
        message = pool.submit(
            Anthropic(base_url=shared, api_key="unused", timeout=300).messages.create, **hello
        )
        client = OpenAI(base_url=f"{shared}/v1", api_key="unused", timeout=300)
        response = pool.submit(client.responses.create, model="chat", input="Hi", max_output_tokens=2)
        assert (message.result().model, response.result().model) == ("chat", "chat")
