"""Makes sure that every part of a conversation reaches the prompt, with as few rewrites as possible.

It renders the conversation's outline, in which each text is one numbered word, and looks for every word.
"""

import json
import re
from collections.abc import Collection
from functools import lru_cache, partial
from itertools import count

from modelyard.resources.schema import Json
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.derive_calls import NAMES
from modelyard_serving.text.chat.examples import TOOLS, Examples
from modelyard_serving.text.chat.rewrites import BY_HARM, REWRITES, Chat, Rewrite, results_as_text
from modelyard_serving.text.chat.turns import Content
from modelyard_serving.text.parsers.call_format import CallFormat

WORD = re.compile(rf"part\d+x|{NAMES[1]}")
CACHED_OUTLINES = 64


def _outline(chat: Chat) -> Chat:
    numbers, ids = count(), dict[str, str]()

    def word() -> str:
        return f"part{next(numbers)}x"

    def content(given: Content) -> Content:
        if isinstance(given, str):
            return given and word()
        return [{**part, "text": content(part["text"])} if "text" in part else part for part in given]

    def outlined(turn: Json) -> Json:
        own: Json = {"role": turn["role"], "content": content(turn["content"])}
        if "reasoning_content" in turn:
            # Templates drop earlier reasoning on purpose, so it is no word to look for.
            own["reasoning_content"] = "reasoning"
        for call in turn.get("tool_calls", ()):
            ids[call["id"]] = id_ = f"call{next(numbers):05}"
            function = {"name": NAMES[0], "arguments": {"key": word()}}
            own.setdefault("tool_calls", []).append({"id": id_, "type": "function", "function": function})
        if "tool_call_id" in turn:
            own |= {"tool_call_id": ids.get(turn["tool_call_id"], "unmatched"), "name": NAMES[0]}
        return own

    return Chat(list(map(outlined, chat.turns)), TOOLS if chat.tools else [])


class History:
    def __init__(self, examples: Examples, form: CallFormat, *, knows_tools: bool) -> None:
        self._examples, self._form = examples, form
        # Many templates print any role, but a model that was not trained on tools has never seen this one.
        self._always = () if knows_tools else (results_as_text,)
        self._rewrites_for = lru_cache(CACHED_OUTLINES)(self._choose_rewrites)

    def _rewritten(self, chat: Chat, chosen: Collection[Rewrite]) -> Chat:
        for rewrite in REWRITES:
            chat = rewrite(chat, self._form) if rewrite in (*chosen, *self._always) else chat
        return chat

    def _choose_rewrites(self, outline_json: str, variables_json: str) -> frozenset[Rewrite] | None:
        outline, words = Chat(*json.loads(outline_json)), set(WORD.findall(outline_json))
        results: dict[str, bool] = {}
        render = partial(self._examples.render, **json.loads(variables_json))

        def shows_all(chosen: Collection[Rewrite]) -> bool:
            chat = self._rewritten(outline, chosen)
            # Most rewrites change nothing in a given conversation, and rendering is what takes time.
            if (key := repr(chat)) not in results:
                text = render(chat.turns, chat.tools)
                results[key] = bool(text) and words <= set(WORD.findall(text))
            return results[key]

        # The mildest rewrites that are enough together, and then without each one that is not needed.
        mildest = (frozenset(BY_HARM[start:]) for start in range(len(BY_HARM), -1, -1))
        if (chosen := next(filter(shows_all, mildest), None)) is not None:
            for rewrite in BY_HARM:
                chosen = chosen - {rewrite} if shows_all(chosen - {rewrite}) else chosen
            return chosen
        # If the template refuses the conversation, rendering it gives the template's own message.
        return None if render(outline.turns, outline.tools) else frozenset()

    def inputs_for(self, chat: Chat, variables: Json) -> tuple[list[Json], Json]:
        """Returns the turns and the variables to render."""
        outline = _outline(chat)
        if (
            chosen := self._rewrites_for(json.dumps([outline.turns, outline.tools]), json.dumps(variables))
        ) is None:
            raise BadRequestError(
                "The chat template would leave out a part of these messages. Set config.chatTemplate.",
                "messages",
            )
        chat = self._rewritten(chat, chosen)
        turns, for_tools = self._examples.inputs.adapt(chat.turns, chat.tools)
        return turns, variables | for_tools if chat.tools else for_tools | variables
