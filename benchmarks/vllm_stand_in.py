"""Answers vLLM's route for token ids at a fixed pace, with no model. Its first argument is the pace."""

import asyncio
import json
import random
import sys

from aiohttp import web

# Whole words, in the vocabulary of the model that is measured.
TOKENS = (260, 282, 284, 288, 253, 281, 314, 338, 327, 351)
# With all the fields that vLLM sends, since each costs time to parse.
CHOICE = dict.fromkeys(("finish_reason", "stop_reason", "routed_experts", "sampling_mask"))
HEAD = {"request_id": "generate-tokens-0123456789abcdef", "usage": None, "output_mode": "tokens"}


def _record(**fields: object) -> bytes:
    return b"data: %b\n\n" % json.dumps(HEAD | fields, separators=(",", ":")).encode()


def _token_record(token: int) -> bytes:
    score = {"token_id": token, "logprob": -0.123456789012345, "rank": 1}
    logprobs = {"content": [score | {"top_logprobs": [score]}]}
    return _record(choices=[CHOICE | {"index": 0, "token_ids": [token], "logprobs": logprobs}])


RECORDS = list(map(_token_record, TOKENS))


class Steps:
    """All streams get their next token at once, as after an engine's step."""

    def __init__(self, per_second: float) -> None:
        self._seconds, self._next = 1 / per_second, asyncio.Event()

    async def run(self) -> None:
        due = (clock := asyncio.get_running_loop().time)()
        while True:
            due = max(due + self._seconds, clock())
            await asyncio.sleep(due - clock())
            done, self._next = self._next, asyncio.Event()
            done.set()

    async def generate(self, request: web.Request) -> web.StreamResponse:
        body = await request.json()
        if not body.get("stream"):
            return web.json_response({})
        await (response := web.StreamResponse()).prepare(request)
        for _ in range(body["sampling_params"]["max_tokens"]):
            await self._next.wait()
            await response.write(random.choice(RECORDS))
        await response.write(_record(choices=[], usage={"prompt_tokens": 1}) + b"data: [DONE]\n\n")
        return response


async def serve(steps_per_second: float, socket: str) -> None:
    app, steps = web.Application(), Steps(steps_per_second)
    app.router.add_post("/inference/v1/generate", steps.generate)
    await (runner := web.AppRunner(app, access_log=None, handler_cancellation=True)).setup()
    await web.UnixSite(runner, socket, backlog=2048).start()
    await steps.run()


if __name__ == "__main__":
    [path] = [one.removeprefix("--uds=") for one in sys.argv if one.startswith("--uds=")]
    asyncio.run(serve(float(sys.argv[1]), path))
