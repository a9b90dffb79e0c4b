"""The real server shell around an app that answers at a test's pace."""

import asyncio
import itertools
import json
import os
from contextlib import contextmanager

from fastapi import Request
from fastapi.responses import JSONResponse, PlainTextResponse, StreamingResponse
from prometheus_client import CollectorRegistry

from modelyard_common.launch import ServingSpec
from modelyard_operator.manifests.workloads import METRICS_PORT, PORT
from modelyard_serving.admission.identity import identity
from modelyard_serving.admission.metrics import export_request_counts
from modelyard_serving.server.api import Lifecycle, create_api
from modelyard_serving.task_app import TaskApp
from tests.support.server import serving_asgi

REPLY = 'data: {"choices": [{"delta": {"content": "Hello"}}]}\n\ndata: [DONE]\n\n'
# Each of the tests' processes has addresses of its own.
WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
ADDRESSES = (f"127.{WORKER}.{1 + number // 250}.{1 + number % 250}" for number in itertools.count())


class Toy(TaskApp):
    task = "text2text"
    streams, released, cuts = 0, False, 0
    # The error that it answers with, and how often it has.
    status, refusals = None, 0

    def load(self):
        export_request_counts(lambda: (self.streams, 0), self.metrics)

    def describe(self):
        return {}

    async def _lines(self, cut):
        self.streams += 1
        try:
            if self.cuts:
                self.cuts -= 1
                raise ConnectionAbortedError
            yield f"{self.spec.model}\n"
            while not self.released:
                await asyncio.sleep(0.02)
                if cut:
                    raise ConnectionAbortedError
            yield "end\n"
        finally:
            self.streams -= 1

    def add_routes(self, router):
        @router.post("/v1/{route:path}")
        @router.post("/v2/{route:path}")
        async def echo(request: Request):
            body = await request.json()
            if self.status:
                self.refusals += 1
                return JSONResponse({"error": {}}, self.status)
            if body.get("stream_options"):
                return PlainTextResponse(REPLY)
            if body.get("stream"):
                return StreamingResponse(self._lines(body.get("cut")))
            target = f"{request.scope['raw_path'].decode()}?{request.url.query}"
            return {
                "pod": self.spec.model,
                "target": target,
                "name": identity().name("model"),
                "body": json.dumps(body),
                "key": request.headers.get("authorization"),
            }


@contextmanager
def toy_pod(address, **fields):
    toy = Toy(ServingSpec(model=address, task="text2text", folder="", **fields), CollectorRegistry())
    toy.start()
    api = create_api(toy, Lifecycle(loaded=True), METRICS_PORT)
    with serving_asgi(api, (address, PORT), (address, METRICS_PORT)):
        yield toy
