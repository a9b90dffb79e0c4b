"""Serves the playground's files. They need no key, since the page is what asks for one."""

import hashlib

from fastapi import Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.wire.base import MODEL_HEADER, ROUTE_HEADER
from modelyard_common.launch import ServingSpec
from modelyard_common.playground import page
from modelyard_common.playground.listing import entry


def _config(spec: ServingSpec, scope: Scope) -> Json:
    headers = Headers(scope=scope)
    route = headers.get(ROUTE_HEADER)
    name = route or headers.get(MODEL_HEADER) or spec.model
    # A pod may serve several deployments and knows no id of theirs, so a key goes with its Secret.
    id_ = hashlib.sha256(f"{route or spec.model} {spec.caller_keys_secret}".encode()).hexdigest()
    return {
        "models": [entry(f"deployments/{name}", id_, spec.task, Reason.SERVING, None)],
        "probe": "healthz",
    }


def with_playground(app: ASGIApp, spec: ServingSpec) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        found = page(scope["path"], lambda: _config(spec, scope)) if scope["method"] == "GET" else None
        await (Response(found.content, found.status, found.headers) if found else app)(scope, receive, send)

    return call
