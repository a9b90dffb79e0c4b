"""Rewrites a conversation that a chat template would refuse, or would drop a part of."""

import json
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from modelyard.resources.schema import Json
from modelyard_serving.text.chat.turns import Content, as_parts, images_in, join
from modelyard_serving.text.parsers.call_format import CallFormat
from modelyard_serving.text.parsers.tool_formats import GLM, LIST_IN_TAGS

# The text of a turn that is there only because the template needs one.
FILLER = "..."
TOOLS_PROMPT = """You can call these functions, each described by a line of JSON:

{tools}

To call one, write its name and arguments in this form, and nothing after it:

{example}

The result will come back in the next message. If you need no function, answer as usual."""
# SmolLM2 was trained on a JSON list in these tags.
LIST_PROMPT = """You are an expert in composing functions. You have access to these tools:
<tools>{tools}</tools>

To call them, reply in exactly this format and with no other text:
{example}

The results will come back in <tool_response> tags. Then answer the user in plain words."""


@dataclass(frozen=True)
class Chat:
    turns: list[Json]
    tools: list[Json]


Rewrite = Callable[[Chat, CallFormat], Chat]


def _with_system(text: str | list[Json], turns: list[Json]) -> list[Json]:
    return [{"role": "system", "content": text}, *turns] if text else turns


def tools_as_text(chat: Chat, form: CallFormat) -> Chat:
    if not chat.tools:
        return chat
    example = form.write([("FUNCTION", {"KEY": "VALUE"})])
    if form == LIST_IN_TAGS:
        text = LIST_PROMPT.format(tools=json.dumps(chat.tools, ensure_ascii=False), example=example)
    else:
        lines = (json.dumps(tool["function"], ensure_ascii=False) for tool in chat.tools)
        text = TOOLS_PROMPT.format(tools="\n".join(lines), example=example)
    first, *rest = chat.turns
    if first["role"] == "system":
        return Chat([{**first, "content": join(first["content"], text, gap="\n\n")}, *rest], [])
    return Chat(_with_system(text, chat.turns), [])


def count_leading_system(turns: list[Json]) -> int:
    return next((at for at, turn in enumerate(turns) if turn["role"] != "system"), len(turns))


def one_system_message(chat: Chat, _: CallFormat) -> Chat:
    """Joins the system messages that the conversation starts with."""
    leading = count_leading_system(chat.turns)
    text = join(*(turn["content"] for turn in chat.turns[:leading]), gap="\n\n")
    return Chat(_with_system(text, chat.turns[leading:]), chat.tools)


def in_system_tags(content: Content) -> Content:
    return join("<system>", content, "</system>")


def later_system_as_text(chat: Chat, _: CallFormat) -> Chat:
    """Keeps a later system message where it stands, since moving it up would change its meaning."""
    leading = count_leading_system(chat.turns)
    turns = chat.turns[:leading]
    for turn in chat.turns[leading:]:
        if turn["role"] != "system":
            turns.append(turn)
        elif turns[-1]["role"] == "tool":
            # A user turn would end the agent's loop, and templates then drop the model's earlier reasoning.
            content = join(turns[-1]["content"], in_system_tags(turn["content"]), gap="\n\n")
            turns[-1] = {**turns[-1], "content": content}
        else:
            turns.append({"role": "user", "content": in_system_tags(turn["content"])})
    return Chat(turns, chat.tools)


def images_after_results(chat: Chat, _: CallFormat) -> Chat:
    """Moves the images of tool results into a user turn that follows them."""
    turns: list[Json] = []
    for is_result, group in groupby(chat.turns, lambda turn: turn["role"] == "tool"):
        moved: list[Json] = []
        for turn in group:
            if is_result and (images := images_in(turn["content"])):
                moved += [*as_parts(f"From {turn['name']}:"), *images]
                texts = (part.get("text", "[See the image below.]") for part in turn["content"])
                turn = {**turn, "content": "\n".join(texts)}
            turns.append(turn)
        turns += [{"role": "user", "content": moved}] if moved else []
    return Chat(turns, chat.tools)


def text_before_calls(chat: Chat, _: CallFormat) -> Chat:
    """Moves the text that accompanies a tool call into a turn of its own."""
    turns = []
    for turn in chat.turns:
        is_both = turn.get("tool_calls") and turn["content"]
        turns += (
            [{"role": "assistant", "content": turn["content"]}, {**turn, "content": ""}]
            if is_both
            else [turn]
        )
    return Chat(turns, chat.tools)


def _calls_with_their_results(turns: list[Json]) -> Iterator[Json]:
    rest = deque(turns)
    while rest:
        if not (calls := (turn := rest.popleft()).get("tool_calls")):
            yield turn
        for index, call in enumerate(calls or ()):
            yield {**({"role": "assistant", "content": ""} if index else turn), "tool_calls": [call]}
            if rest and rest[0]["role"] == "tool":
                yield rest.popleft()


def one_call_at_a_time(chat: Chat, _: CallFormat) -> Chat:
    return Chat(list(_calls_with_their_results(chat.turns)), chat.tools)


def results_as_text(chat: Chat, form: CallFormat) -> Chat:
    if form == GLM:
        return Chat(
            [{**one, "role": "observation"} if one["role"] == "tool" else one for one in chat.turns],
            chat.tools,
        )
    turns: list[Json] = []
    for earlier, turn in zip([None, *chat.turns], chat.turns, strict=False):
        content = (
            join("<tool_response>", turn["content"], "</tool_response>") if turn["role"] == "tool" else None
        )
        if earlier and earlier["role"] == "tool" and turn["role"] in ("tool", "user"):
            turns[-1]["content"] = join(turns[-1]["content"], content or turn["content"])
        else:
            turns.append({"role": "user", "content": content} if content else turn)
    return Chat(turns, chat.tools)


def calls_as_text(chat: Chat, form: CallFormat) -> Chat:
    turns: list[Json] = []
    for turn in chat.turns:
        plain = {key: value for key, value in turn.items() if key != "tool_calls"}
        calls = [
            (call["function"]["name"], call["function"]["arguments"]) for call in turn.get("tool_calls", ())
        ]
        if not calls:
            turns.append(turn)
        elif form == GLM:
            # GLM-4 has a turn for each call, with the name on the turn's own line.
            turns += [plain] if turn["content"] else []
            turns += (
                {"role": "assistant", "metadata": name, "content": json.dumps(arguments, ensure_ascii=False)}
                for name, arguments in calls
            )
        else:
            turns.append({**plain, "content": join(turn["content"], form.write(calls))})
    return Chat(turns, chat.tools)


def reply_after_results(chat: Chat, _: CallFormat) -> Chat:
    """Adds a filler reply, for templates in which only the assistant may follow a tool result."""
    turns: list[Json] = []
    for turn in chat.turns:
        if turn["role"] == "user" and turns and turns[-1]["role"] == "tool":
            turns.append({"role": "assistant", "content": FILLER})
        turns.append(turn)
    return Chat(turns, chat.tools)


def system_in_user_message(chat: Chat, _: CallFormat) -> Chat:
    first, *rest = chat.turns
    if first["role"] != "system":
        return chat
    if not rest or rest[0]["role"] != "user":
        return Chat([{"role": "user", "content": first["content"]}, *rest], chat.tools)
    return Chat(
        [{**rest[0], "content": join(first["content"], rest[0]["content"], gap="\n\n")}, *rest[1:]],
        chat.tools,
    )


def alternating_roles(chat: Chat, _: CallFormat) -> Chat:
    """Joins successive turns of one role, and lets the user speak first."""
    turns: list[Json] = []
    for turn in chat.turns:
        earlier = turns[-1] if turns else {"role": "system"}
        is_plain = not (earlier.keys() | turn.keys()) & {"tool_calls", "tool_call_id", "metadata"}
        if turn["role"] == "assistant" and all(one["role"] == "system" for one in turns):
            turns += [{"role": "user", "content": FILLER}, turn]
        elif turns and is_plain and turn["role"] == earlier["role"]:
            turns[-1] = {**earlier, "content": join(earlier["content"], turn["content"], gap="\n\n")}
        else:
            turns.append(turn)
    return Chat(turns, chat.tools)


# The rewrites, in the order of application. All together leave only plain user and assistant turns.
REWRITES: tuple[Rewrite, ...] = (
    tools_as_text,
    one_system_message,
    later_system_as_text,
    images_after_results,
    text_before_calls,
    one_call_at_a_time,
    results_as_text,
    calls_as_text,
    reply_after_results,
    system_in_user_message,
    alternating_roles,
)
# The same rewrites, starting with those that take the prompt furthest from the model's training.
BY_HARM: tuple[Rewrite, ...] = (
    tools_as_text,
    calls_as_text,
    results_as_text,
    system_in_user_message,
    one_call_at_a_time,
    text_before_calls,
    reply_after_results,
    images_after_results,
    later_system_as_text,
    one_system_message,
    alternating_roles,
)
