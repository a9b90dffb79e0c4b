"""A model that recites what an agent expects of it. A word in the last message picks the script."""

from contextlib import contextmanager

from tests.support import scripted_model, templates
from tests.support.server import local_manifest, run

SCRIPTS = {
    "weather": [
        *("<|weather|>", "<think>", "\nIt may", " rain.\n", "</think>", "\n\nLet me", " look.\n"),
        *("<tool_call>", '\n{"name": "weather", ', '"arguments": {"city": "Zü', 'rich"}}\n', "</tool_call>"),
        *("\n<tool", '_call>{"name": "now"}</tool_', "call>"),
    ],
    "patch": [
        *("<|patch|>", "<too", 'l_call>{"name": "files.apply", "arguments": {"input": "one\\n'),
        *('\\"two', '\\""}}</tool_ca', "ll>"),
    ],
    "degrees": ["<|degrees|>", "Sun", "ny. ", "Enjoy", " it."],
}
# A prompt ends with a script's first token, which leads to the rest.
TEMPLATE = templates.RECITING + "".join(
    f"{{% if add_generation_prompt and '{word}' in messages[-1].content %}}{script[0]}{{% endif %}}"
    for word, script in SCRIPTS.items()
)
SPECIAL = ["<think>", "</think>", "<tool_call>", "</tool_call>", *(script[0] for script in SCRIPTS.values())]
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
CALLS = [("weather", {"city": "Zürich"}), ("now", {})]
ANSWER = "Sunny. Enjoy it."
# Long enough to be cached: on a CPU, a block of vLLM's has 128 tokens.
SYSTEM = " ".join(["Be brief."] * 20)


@contextmanager
def serving(scratch, engine):
    scripted_model.save(scratch / "model", SCRIPTS, SPECIAL)
    config = {
        "chatTemplate": TEMPLATE,
        "engine": engine,
        "compile": False,
        "maxTotalTokens": 2048,
        "options": {"temperature": 0},
    }
    with run(local_manifest(scratch / "model", scratch, **config), scratch) as server:
        yield server
