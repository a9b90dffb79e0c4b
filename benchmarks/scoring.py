"""Times /loglikelihoods with 1 and with 50 continuations of a prompt that is not cached."""

import argparse
import random
import time
from statistics import median

from benchmarks import servers
from hack.hub import fetch
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config

# Each is one token, with the space before it.
WORDS = ("the", "of", "and", "house", "water", "green", "small", "under", "time", "people", "music", "road")
PROMPT_TOKENS, CONTINUATIONS = 1000, 50


def words(count: int) -> str:
    return "".join(f" {word}" for word in random.choices(WORDS, k=count))


def _messages(server: servers.Server, tokens: int) -> list[Json]:
    around = server.post("/tokenize", {"messages": [{"role": "user", "content": words(1)}]})["count"] - 1
    messages = [{"role": "user", "content": words(tokens - around)}]
    if (count := server.post("/tokenize", {"messages": messages})["count"]) != tokens:
        raise SystemExit(f"With this tokenizer the prompt has {count} tokens, not {tokens}.")
    return messages


def _seconds(server: servers.Server, length: int, count: int) -> float:
    body = {
        "messages": _messages(server, PROMPT_TOKENS),
        "continuations": [words(length) for _ in range(count)],
    }
    began = time.perf_counter()
    server.post("/loglikelihoods", body)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print(f"| tokens in a continuation | 1, s | {CONTINUATIONS}, s | ratio |")
    print("|---|---|---|---|")
    with servers.modelyard(fetch(arguments.model), Config()) as server:
        for length in (1, 5, 20):
            rounds = [
                [_seconds(server, length, count) for count in (1, CONTINUATIONS)]
                for _ in range(arguments.rounds)
            ]
            one, many = map(median, zip(*rounds, strict=True))
            ratio = median(many / one for one, many in rounds)
            print(f"| {length} | {one:.2f} | {many:.2f} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
