"""One trace through the gateway's process and a real server, read by a collector on loopback."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest
from fastapi import FastAPI, Request
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from hack.components import Gateway
from hack.processes import eventually
from modelyard_common.tracing import TRACER
from tests.support.server import in_process, serving_asgi
from tests.support.toy_pod import ADDRESSES

pytestmark = pytest.mark.apiserver

TRACE, CALLER = "ab" * 16, "cd" * 8


def test_a_trace_runs_from_the_caller_to_the_decode_and_has_no_prompt(
    project, gateway, tiny_llama, monkeypatch
):
    collector, received = FastAPI(), ExportTraceServiceRequest()

    @collector.post("/v1/traces")
    async def collect(request: Request):
        received.MergeFromString(await request.body())

    def spans():
        TRACER.flush()
        found = [one for own in received.resource_spans for scope in own.scope_spans for one in scope.spans]
        return {one.name: one for one in found if one.trace_id.hex() == TRACE}

    project.imported()
    project.add_deployment()
    with serving_asgi(collector) as url, ExitStack() as stack, ThreadPoolExecutor() as pool:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", url)
        monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "100")
        monkeypatch.setattr(TRACER, "_provider", None)
        TRACER.start("pod")
        (traced := Gateway(project.cluster, "127.0.9.7", lingerSeconds=0)).start()
        stack.callback(traced.kill)
        project.wait_for("modeldeployments", "chat", "Loading")
        base = f"{traced.url}/{project.namespace}/v1"
        eventually(lambda: httpx2.get(f"{base}/models", trust_env=False).json().get("data"))
        body = {"model": "chat", "messages": [{"role": "user", "content": "private words"}], "max_tokens": 3}
        headers = {"traceparent": f"00-{TRACE}-{CALLER}-01"}
        stack.enter_context(in_process(tiny_llama, address=(address := next(ADDRESSES), 8000)))
        answer = pool.submit(httpx2.post, f"{base}/chat/completions", json=body, headers=headers, timeout=60)
        eventually(lambda: traced.metric("held_requests"))
        project.start_server(podIP=address)
        usage = answer.result().json()["usage"]
        found = eventually(lambda: len(found := spans()) == 7 and found)
    names = {one.span_id.hex(): name for name, one in found.items()} | {CALLER: "caller"}
    [pod] = [name for name in found if name.startswith("chat ")]
    assert {name: names[one.parent_span_id.hex()] for name, one in found.items()} == {
        "POST": "caller",
        "held": "POST",
        "forwarded": "POST",
        pod: "forwarded",
        **dict.fromkeys(("queue", "prefill", "decode"), pod),
    }
    attributes = {one.key: one.value for one in found[pod].attributes}
    assert attributes["gen_ai.usage.input_tokens"].int_value == usage["prompt_tokens"]
    assert b"private" not in received.SerializeToString()
