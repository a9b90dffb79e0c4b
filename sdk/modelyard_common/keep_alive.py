"""What a stream is sent while it waits for a wake, so that no proxy takes it for dead."""

from pydantic_core import from_json, to_json

from modelyard.resources.schema import Json

# A shorter wait keeps its HTTP status and headers. Proxies drop a connection after 30 to 60 silent seconds.
KEEP_ALIVE_SECONDS = 15


def _is_ndjson(path: str) -> bool:
    return path.endswith(("/complete", "/last_hidden_states"))


def wants_stream(path: str, body: Json) -> bool:
    return _is_ndjson(path) or body.get("stream") is True


def stream_headers(path: str) -> dict[str, str]:
    media_type = "application/x-ndjson" if _is_ndjson(path) else "text/event-stream"
    return {"Content-Type": media_type, "Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


def record_end(path: str) -> bytes:
    return b"\n" if _is_ndjson(path) else b"\n\n"


def keep_alive(path: str) -> bytes:
    """A comment, or a space before the next line of JSON."""
    return b" " if _is_ndjson(path) else b": keep-alive\n\n"


def error_record(path: str, error_body: bytes) -> bytes:
    """An error response's body as the last record of a stream whose 200 has been sent."""
    try:
        document = dict(from_json(error_body))
    except (ValueError, TypeError):
        document = {}
    if not isinstance(document.get("error"), dict):
        document = {"error": {"message": "The model answered with no stream.", "type": "server_error"}}
    if _is_ndjson(path):
        return to_json(document) + b"\n"
    if path.endswith(("/v1/messages", "/v1/responses")):
        return b"event: error\ndata: %b\n\n" % to_json({**document["error"], **document, "type": "error"})
    return b"data: %b\n\n" % to_json(document)
