"""A request's span, with OpenTelemetry's GenAI attributes. It has no text of a prompt or a reply."""

import time

from modelyard_common.tracing import Span
from modelyard_serving.admission.callers import RequestUsage

OPERATIONS = {
    **dict.fromkeys(("/v1/chat/completions", "/v1/responses", "/v1/messages", "/complete"), "chat"),
    "/v1/completions": "text_completion",
    "/v1/embeddings": "embeddings",
}


def describe_request(span: Span, method: str, route: str, model: str, usage: RequestUsage) -> None:
    operation = OPERATIONS.get(route)
    span.rename(f"{operation} {model}" if operation else f"{method} {route}")
    span.describe(
        {
            "http.request.method": method,
            "http.route": route,
            "gen_ai.operation.name": operation,
            "gen_ai.provider.name": "modelyard",
            "gen_ai.request.model": model,
            "gen_ai.usage.input_tokens": usage.prompt_tokens,
            "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens,
            "gen_ai.usage.output_tokens": usage.generated_tokens,
            "modelyard.caller": usage.caller.name,
            "modelyard.adapter": usage.adapter or None,
        }
    )
    now, started, first = time.monotonic(), usage.started_at, usage.first_token_at
    span.add_child("queue", usage.queued_at, started or (None if first else now))
    span.add_child("prefill" if first else "compute", started or (first and usage.queued_at), first or now)
    span.add_child("decode", first, now)
