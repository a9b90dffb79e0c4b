"""Serves the playground's files. They need no key, since the page is what asks for one."""

from fastapi import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from modelyard_common.playground import page


def with_playground(app: ASGIApp) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        found = page(scope["path"], {}) if scope["method"] == "GET" else None
        await (Response(found.content, found.status, found.headers) if found else app)(scope, receive, send)

    return call
