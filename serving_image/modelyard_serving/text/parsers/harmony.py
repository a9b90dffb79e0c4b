"""gpt-oss's harmony format. A reply is a series of messages, whose headers name a channel and a recipient.

The format is written out here, since the chat template orders a call's header differently from the model.
"""

import re
from collections.abc import Callable

from modelyard.wire.tools import ToolCall
from modelyard_serving.text.parsers.call_format import CallFormat
from modelyard_serving.text.parsers.partial_values import partial_arguments
from modelyard_serving.text.parsers.reader import MismatchError, Parse, Reader
from modelyard_serving.text.parsers.reasoning import ContentMarkers, Reasoning
from modelyard_serving.text.parsers.tool_calls import Functions, call

START, CHANNEL, MESSAGE, END = "<|start|>", "<|channel|>", "<|message|>", "<|end|>"
REASONING = Reasoning(f"{CHANNEL}analysis{MESSAGE}", f"{END}{START}assistant")
CONTENT = ContentMarkers(f"{CHANNEL}final{MESSAGE}")
CALLS = CallFormat(f"{CHANNEL}commentary to=functions.", f" <|constrain|>json{MESSAGE}")
TEXTS = (REASONING.opener, REASONING.closer, *CALLS.texts)
RECIPIENT = re.compile(r"to=(?:functions\.)?([\w.:/-]+)")

Sink = Callable[[str], None]


def is_used_by(template: str) -> bool:
    return all(marker in template for marker in (START, CHANNEL, MESSAGE))


def _header(reader: Reader) -> Parse[str]:
    """Reads a message's header. Empty if there is none, which makes the text content."""
    start = reader.at
    if not (yield from reader.comes_next([START, CHANNEL, "to="])):
        return ""
    try:
        return (yield from reader.until(MESSAGE))
    except MismatchError:
        # The token limit cut the header off, and a header is not part of the answer.
        return reader.text[start:]


def read_message(
    reader: Reader, functions: Functions, content: Sink, reasoning: Sink
) -> Parse[list[ToolCall]]:
    header = yield from _header(reader)
    start, calls = reader.at, []
    if recipient := RECIPIENT.search(header):
        reader.partial_calls.append(lambda: partial_arguments(recipient[1], reader.text[start:], functions))
        try:
            with reader.reading_calls():
                calls = [call(recipient[1], (yield from reader.json()), functions)]
        except MismatchError:
            reader.at = start
    sink = reasoning if f"{CHANNEL}analysis" in header else content
    if (yield from reader.pass_on([END, START], (lambda _: None) if calls else sink)) == END:
        reader.at += len(END)
    return calls
