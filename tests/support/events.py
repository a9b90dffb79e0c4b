"""Reads a stream of named events, and holds each to the official client's own type."""

import json

from anthropic.types import RawMessageStreamEvent
from openai.types.responses import ResponseStreamEvent
from pydantic import TypeAdapter

TYPES = {
    "/v1/responses": TypeAdapter(ResponseStreamEvent),
    "/v1/messages": TypeAdapter(RawMessageStreamEvent),
}


def events(server, path, **body):
    response = server.http.post(path, json=body | {"stream": True})
    assert response.status_code == 200, response.text
    found = []
    for record in response.text.removesuffix("\n\n").split("\n\n"):
        name, data = record.split("\n")
        found.append(event := json.loads(data.removeprefix("data: ")))
        assert name == f"event: {event['type']}"
        # Anthropic's package has no type for its error event.
        if (path, event["type"]) != ("/v1/messages", "error"):
            TYPES[path].validate_python(event)
    return found
