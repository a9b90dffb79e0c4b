"""Makes sure that every part of a conversation reaches the prompt in order, with the fewest rewrites.

It renders the conversation's outline, and checks that every placeholder word and image is in the result.
"""

import json
from collections.abc import Collection
from functools import lru_cache, partial

from modelyard.resources.schema import Json
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.derive_calls import IDS, NAMES
from modelyard_serving.text.chat.examples import ANSWER, ASKED, QUESTION, TOOLS, Examples, calling
from modelyard_serving.text.chat.outlines import WORD, chat_outline
from modelyard_serving.text.chat.rewrites import (
    BY_HARM,
    REWRITES,
    Chat,
    Rewrite,
    count_leading_system,
    later_system_as_text,
    results_as_text,
    text_before_calls,
    tools_as_text,
)
from modelyard_serving.text.chat.tool_schemas import shown_whole
from modelyard_serving.text.chat.turns import images_in
from modelyard_serving.text.parsers.call_format import CallFormat

CACHED_OUTLINES = 64
SYSTEM = {"role": "system", "content": "thesystem"}
CALL_AND_RESULT = [
    calling([(NAMES[0], {})], content="thetext"),
    {"role": "tool", "content": "theresult", "tool_call_id": IDS[0]},
]
# Some templates need these rewrites only for some conversations. Such a template always gets the rewrite, or
# else a later turn that needs it would change the tokens of earlier turns.
PROBES: dict[Rewrite, list[list[Json]]] = {
    later_system_as_text: [
        [QUESTION, SYSTEM, ANSWER, QUESTION],
        [SYSTEM, QUESTION, ANSWER, SYSTEM, QUESTION],
        [QUESTION, *CALL_AND_RESULT, SYSTEM],
    ],
    text_before_calls: [[QUESTION, *CALL_AND_RESULT * 2]],
}


def _is_in_order(turns: list[Json], text: str) -> bool:
    """Whether each turn's placeholder words are all in the text, after those of the previous turn."""
    # A template may put the system prompt wherever its model expects it.
    leading, end = count_leading_system(turns), 0
    for number, turn in enumerate(turns):
        places = [text.find(word, end) for word in WORD.findall(repr(turn))]
        if -1 in places:
            return False
        end = max(places, default=end) if number >= leading else 0
    return True


class History:
    def __init__(self, examples: Examples, form: CallFormat, *, knows_tools: bool) -> None:
        self._examples, self._form = examples, form
        # Many templates print any role, but a model that was not trained on tools has never seen `tool`.
        self._always: set[Rewrite] = set() if knows_tools else {results_as_text}
        self._image_marker = examples.image_marker()
        self._rewrites_for = lru_cache(CACHED_OUTLINES)(self._choose_rewrites)
        self._always |= self._needed_somewhere()
        self._rewrites_for.cache_clear()

    def _needed_somewhere(self) -> set[Rewrite]:
        variables = {"add_generation_prompt": True}
        needed = {
            rewrite
            for rewrite, conversations in PROBES.items()
            for turns in conversations
            if rewrite
            in (self._chosen(self._with_whole_tools(Chat(turns, TOOLS), variables), variables) or ())
        }
        # Some templates leave their default system prompt out once there is a system message anywhere.
        starts = {
            self._examples.render([QUESTION, ANSWER, *later, QUESTION], []).partition(ASKED)[0]
            for later in ([], [SYSTEM])
        }
        return needed | {later_system_as_text} if len(starts) > 1 else needed

    def _rewritten(self, chat: Chat, chosen: Collection[Rewrite]) -> Chat:
        for rewrite in REWRITES:
            chat = rewrite(chat, self._form) if rewrite in (*chosen, *self._always) else chat
        return chat

    def _choose_rewrites(self, outline_json: str, variables_json: str) -> frozenset[Rewrite] | None:
        outline = Chat(*json.loads(outline_json))
        images = sum(len(images_in(turn["content"])) for turn in outline.turns)
        results: dict[str, bool] = {}
        render = partial(self._examples.render, **json.loads(variables_json))

        def shows_all(chosen: Collection[Rewrite]) -> bool:
            chat = self._rewritten(outline, chosen)
            # Most rewrites change nothing in a given conversation, and rendering is what takes time.
            if (key := repr(chat)) not in results:
                text = render(chat.turns, chat.tools)
                results[key] = (
                    bool(text)
                    and (NAMES[1] in text or not outline.tools)
                    and text.count(self._image_marker) >= images
                    and _is_in_order(chat.turns, text)
                )
            return results[key]

        # Finds the mildest rewrites that suffice together, and then drops each one that is not needed.
        mildest = (frozenset(BY_HARM[start:]) for start in range(len(BY_HARM), -1, -1))
        if (chosen := next(filter(shows_all, mildest), None)) is not None:
            for rewrite in BY_HARM:
                chosen = chosen - {rewrite} if shows_all(chosen - {rewrite}) else chosen
            return chosen
        # If the template refuses the conversation, no rewrite is chosen, so the caller sees its message.
        return None if render(outline.turns, outline.tools) else frozenset()

    def _with_whole_tools(self, chat: Chat, variables: Json) -> Chat:
        if chat.tools and self._examples.inputs.tools_variable:
            render = partial(self._examples.render, [QUESTION], **variables)
            if tools := shown_whole(chat.tools, render, self._examples.jinja.source):
                return Chat(chat.turns, tools)
        return tools_as_text(chat, self._form)

    def _chosen(self, chat: Chat, variables: Json) -> frozenset[Rewrite] | None:
        outline = chat_outline(chat)
        return self._rewrites_for(json.dumps([outline.turns, outline.tools]), json.dumps(variables))

    def rewrite(self, chat: Chat, variables: Json) -> Chat:
        chat = self._with_whole_tools(chat, variables)
        if (chosen := self._chosen(chat, variables)) is None:
            raise BadRequestError(
                "The chat template would leave out a part of these messages. Set config.chatTemplate.",
                "messages",
            )
        return self._rewritten(chat, chosen)
