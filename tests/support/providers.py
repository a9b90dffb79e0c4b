"""Loopback servers that speak Anthropic's and Gemini's wire formats, and keep to their rules."""

import asyncio
import base64
import json
import re
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import JSONResponse, StreamingResponse


@dataclass
class Provider:
    """A test sets the next reply: a list of (kind, value), or a refusal."""

    key: str = "first-secret-key"
    reply: list = field(default_factory=lambda: [("text", "Hi")])
    finish: str | None = None
    refusal: int | None = None
    describes_models: bool = True
    asked: list = field(default_factory=list)
    open_streams: int = 0
    # Whether the thoughts that it gave belong to another conversation.
    is_edited: bool = False

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        body = json.loads(await request.body() or "{}")
        self.asked += [body] if body else []
        if (given := request.headers.get(self.KEY_HEADER, "").removeprefix("Bearer ")) != self.key:
            response = self.wrong_key(f"{given} is not valid")
        elif body and self.refusal:
            response = self.error(self.refusal, f"Refused with {self.key}")
        elif body and (broken := self.broken_rule(request.url.path, body)):
            response = self.error(400, broken)
        else:
            response = self.answer(request.url.path, body)
        await response(scope, receive, send)

    def stream(self, records):
        async def lines():
            self.open_streams += 1
            try:
                for record in records:
                    await asyncio.sleep(60 if record is None else 0)
                    yield (
                        f"event: {record['type']}\n" if "type" in record else ""
                    ) + f"data: {json.dumps(record)}\n\n"
            finally:
                self.open_streams -= 1

        return StreamingResponse(lines(), media_type="text/event-stream")


def signed(thought):
    return base64.b64encode(f"signed: {thought}".encode()).decode()


def keys_in(value):
    items = value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ())
    return {found for key, item in items for found in (key, *keys_in(item))}


class Anthropic(Provider):
    """The model `new` thinks adaptively and takes no sampling and no forced tool. Others want a budget."""

    KEY_HEADER = "authorization"

    def error(self, status, words):
        body = {"type": "error", "error": {"type": "api_error", "message": words}}
        return JSONResponse(body, status, {"Retry-After": "17"} if status == 429 else {})

    def wrong_key(self, words):
        return self.error(401, words)

    def broken_rule(self, path, body):
        thinking, messages = body.get("thinking", {}), body["messages"]
        thinks, sampling = (
            thinking.get("type") in ("enabled", "adaptive"),
            body.keys() & {"temperature", "top_p", "top_k"},
        )
        blocks = [block for message in messages for block in message["content"]]
        calls, results = (
            [[one[key] for one in message["content"] if one["type"] == kind] for message in messages]
            for kind, key in (("tool_use", "id"), ("tool_result", "tool_use_id"))
        )
        schema = (
            body.get("output_config", {}).get("format", {}).get("schema", {"additionalProperties": False})
        )
        tools, max_tokens = body.get("tools", []), body.get("max_tokens", 8192)
        enforced = [schema, *(tool["input_schema"] for tool in tools if tool.get("strict"))]
        rules = {
            'tool_choice: type "tool" and "any" are not supported for this model.': body["model"] == "new"
            and body.get("tool_choice", {}).get("type") in ("any", "tool"),
            "a keyword of the schema is unknown": keys_in(enforced)
            & {"minimum", "maxLength", "oneOf", "maxItems"},
            "input_schema cannot have alternatives at its top": any(
                tool["input_schema"].keys() & {"oneOf", "anyOf", "allOf"} for tool in tools
            ),
            "a tool's name is not valid": not all(
                re.fullmatch(r"[A-Za-z0-9_-]{1,128}", one["name"])
                for one in (*tools, *blocks)
                if "name" in one
            ),
            "each stop sequence must contain non-whitespace": not all(
                map(str.strip, body.get("stop_sequences", ()))
            ),
            "a thinking block is bound to a different conversation": self.is_edited
            and any(one["type"] == "thinking" for one in blocks),
            "effort is unknown to this model": body["model"] != "new"
            and "effort" in body.get("output_config", {}),
            "temperature and top_p cannot both be specified": sampling >= {"temperature", "top_p"},
            "temperature may not be set while thinking": thinks and sampling,
            "temperature is deprecated for this model": body["model"] == "new" and sampling,
            "this thinking type is not supported": thinking.get("type")
            == ("enabled" if body["model"] == "new" else "adaptive"),
            "the budget does not fit": not 1024
            <= thinking.get("budget_tokens", 1024)
            < max(1025, max_tokens),
            "max_tokens is too high": self.describes_models and max_tokens > 8192,
            "thinking cannot force a tool": thinks
            and body.get("tool_choice", {}).get("type") in ("any", "tool"),
            "a text block is empty": any(one["type"] == "text" and not one["text"].strip() for one in blocks),
            "all results must follow their calls at once": [[], *calls[:-1]] != results,
            "an id is not valid": not all(re.fullmatch(r"[\w-]{1,64}", one) for ids in calls for one in ids),
            "a signature is not valid": any(
                one["type"] == "thinking" and one["signature"] != signed(one["thinking"]) for one in blocks
            ),
            "the thinking block must come back": thinking.get("type") == "enabled"
            and results[-1]
            and messages[-2]["content"][0]["type"] != "thinking",
            "additionalProperties must be false": schema.get("additionalProperties") is not False,
        }
        return next((words for words, is_broken in rules.items() if is_broken), None)

    def answer(self, path, body):
        if path.endswith("/count_tokens"):
            return JSONResponse({"input_tokens": 10})
        if body:
            return self.stream(self.events())
        if not self.describes_models:
            return self.error(405, "Only messages")
        kinds = ["adaptive" if path.endswith("/new") else "enabled", "disabled"]
        thinking = {
            "supported": True,
            "types": {kind: {"supported": kind in kinds} for kind in ("adaptive", "enabled", "disabled")},
        }
        effort = {level: {"supported": path.endswith("/new")} for level in ("low", "medium", "high")}
        capabilities = {"thinking": thinking, "effort": {"supported": True, **effort}}
        return JSONResponse({"type": "model", "max_tokens": 8192, "capabilities": capabilities})

    def events(self):
        usage = {"input_tokens": 7, "cache_read_input_tokens": 3, "output_tokens": 1}
        yield {
            "type": "message_start",
            "message": {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage},
        }
        for index, (kind, value) in enumerate(self.reply):
            if kind in ("fail", "cut", "hang"):
                yield from {
                    "fail": [{"type": "error", "error": {"type": "overloaded_error", "message": value}}],
                    "cut": [],
                    "hang": [None],
                }[kind]
                return
            if kind in ("text", "thinking"):
                block, deltas = (
                    {"type": kind, kind: ""},
                    [{"type": f"{kind}_delta", kind: letter} for letter in value],
                )
                deltas += (
                    [{"type": "signature_delta", "signature": signed(value)}] if kind == "thinking" else []
                )
            else:
                block = {"type": "tool_use", "id": f"toolu_{index}", "name": kind, "input": {}}
                deltas = [
                    {"type": "input_json_delta", "partial_json": letter}
                    for letter in (json.dumps(value) if value else [""])
                ]
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        usual = "end_turn" if self.reply[-1][0] == "text" else "tool_use"
        reason = {None: usual, "length": "max_tokens", "content_filter": "refusal"}[self.finish]
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 5}}
        yield {"type": "message_stop"}


class Gemini(Provider):
    """Like Gemini 3, it wants its signatures back, and cannot stop thinking."""

    KEY_HEADER = "x-goog-api-key"
    SIGNATURE = bytes(range(256))

    def error(self, status, words, **details):
        details |= {"retryDelay": "16.2s"} if status == 429 else {}
        return JSONResponse(
            {"error": {"code": status, "message": words, "status": "FAILED", "details": [details]}}, status
        )

    def wrong_key(self, words):
        return self.error(400, words, reason="API_KEY_INVALID")

    def broken_rule(self, path, body):
        turns, thinking = body["contents"], json.dumps(body.get("generationConfig", {}).get("thinkingConfig"))
        calls = [[part for part in turn["parts"] if "functionCall" in part] for turn in turns]
        results = [
            [part["functionResponse"]["name"] for part in turn["parts"] if "functionResponse" in part]
            for turn in turns
        ]
        signatures = {own[0].get("thoughtSignature") for own in calls if own}
        names = [one["name"] for tool in body.get("tools", ()) for one in tool["functionDeclarations"]]
        rules = {
            "a call is missing its thought_signature": signatures
            - {base64.urlsafe_b64encode(self.SIGNATURE).decode(), "skip_thought_signature_validator"},
            "responses must match their calls by name": [
                [],
                *([one["functionCall"]["name"] for one in own] for own in calls[:-1]),
            ]
            != results,
            "a role is not valid": {turn["role"] for turn in turns} - {"user", "model"},
            "Request contains an invalid argument.": "udget" in thinking
            or ("-pro" in path and "MINIMAL" in thinking),
            "a function's name is not valid": not all(
                re.fullmatch(r"[A-Za-z_][\w.:-]{0,63}", one) for one in names
            ),
            "at most 5 stop sequences": len(body.get("generationConfig", {}).get("stopSequences", ())) > 5,
        }
        return next((words for words, is_broken in rules.items() if is_broken), None)

    def answer(self, path, body):
        if path.endswith(":countTokens"):
            return JSONResponse({"totalTokens": 10})
        chunks = list(self.chunks())
        if path.endswith(":streamGenerateContent"):
            return self.stream(chunks)
        if "candidates" in chunks[-1]:
            parts = [part for chunk in chunks for part in chunk["candidates"][0]["content"]["parts"]]
            chunks[-1]["candidates"][0]["content"]["parts"] = parts
        return JSONResponse(chunks[-1])

    def chunks(self):
        signature = {"thoughtSignature": base64.b64encode(self.SIGNATURE).decode()}
        for kind, value in self.reply:
            ends = {
                "fail": [{"error": {"code": 503, "message": value}}],
                "cut": [],
                "hang": [None],
                "blocked": [{"promptFeedback": {"blockReason": value}}],
            }
            if kind in ends:
                yield from ends[kind]
                return
            if kind in ("text", "thinking"):
                part = {"text": value, "thought": kind == "thinking"}
            elif kind == "picture":
                part = {"inlineData": {"mimeType": "image/jpeg", "data": base64.b64encode(value).decode()}}
            else:
                part, signature = {"functionCall": {"name": kind, "args": value}, **signature}, {}
            yield {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
        reason = {None: "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}.get(
            self.finish, self.finish
        )
        usage = {
            "promptTokenCount": 10,
            "cachedContentTokenCount": 3,
            "candidatesTokenCount": 3,
            "thoughtsTokenCount": 2,
        }
        yield {
            "candidates": [{"content": {"role": "model", "parts": []}, "finishReason": reason}],
            "usageMetadata": usage,
        }
