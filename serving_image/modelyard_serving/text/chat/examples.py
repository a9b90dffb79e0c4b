"""Example conversations for a chat template, and the part of each that is the assistant's own text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from modelyard.resources.schema import Json
from modelyard.wire.tools import Function
from modelyard_serving.text.chat.derive_calls import IDS, KEYS, NAMES, common_end, common_start
from modelyard_serving.text.chat.inputs import TemplateInputs
from modelyard_serving.text.chat.jinja import Jinja
from modelyard_serving.text.chat.turns import as_parts, tool_specs
from modelyard_serving.text.parsers.call_format import MARKER, Call

ASKED, ANSWERED = "thequestion", "theanswer"
QUESTION = {"role": "user", "content": ASKED}
ANSWER = {"role": "assistant", "content": ANSWERED}
SCHEMA = {"type": "object", "properties": {key: {"type": "string", "description": "A key."} for key in KEYS}}
TOOLS = tool_specs([Function(name=name, parameters=SCHEMA) for name in NAMES])


def calling(calls: Sequence[Call], content: str | None = "", ids: Sequence[str] = IDS) -> Json:
    made = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id_, (name, arguments) in zip(ids, calls, strict=False)
    ]
    return {"role": "assistant", "content": content, "tool_calls": made}


@dataclass(frozen=True)
class Examples:
    jinja: Jinja
    inputs: TemplateInputs
    # The texts of the EOS tokens, which a reply never includes.
    stops: Collection[str] = ()

    def render(self, turns: list[Json], tools: list[Json], /, **variables: object) -> str:
        adapted, own = self.inputs.adapt(turns, tools)
        return self.jinja.try_render(adapted, **{"add_generation_prompt": False, **own, **variables})

    def after_question(self, *turns: Json, **variables: object) -> str:
        text = self.render([QUESTION, *turns], TOOLS, **{"enable_thinking": True, **variables})
        return text.rpartition(ASKED)[2]

    def image_marker(self) -> str:
        """What the template writes for each image. Empty if it writes nothing."""
        plain, with_image = (
            self.render([{"role": "user", "content": [*images, *as_parts(ASKED)]}], [])
            for images in ([], [{"type": "image"}])
        )
        added = with_image.removeprefix(start := common_start(with_image, plain))
        added = added.removesuffix(common_end(added, plain.removeprefix(start)))
        return next(iter(MARKER.findall(added)), added.strip())

    def until_stop(self, text: str, *others: str) -> str:
        found = (at for stop in (*self.stops, *others) if (at := text.find(stop)) >= 0)
        return text[: min(found, default=None)]

    def calls_text(self, calls: Sequence[Call], content: str | None = "") -> str:
        """What the template writes for calls, minus what it also writes around a plain answer."""
        before, _, after = self.after_question(ANSWER).partition(ANSWERED)
        text = self.after_question(calling(calls, content))
        text = text.removeprefix(common_start(text, before))
        head, name, tail = text.removesuffix(common_end(text, after)).partition(calls[0][0])
        return head + name + self.until_stop(tail, *MARKER.findall(after)) if name else ""
