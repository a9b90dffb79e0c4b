"""The form in which a chat template takes its inputs. Templates differ in types, keys and variables."""

import hashlib
import json
import re
from dataclasses import dataclass
from itertools import count
from typing import Literal

from modelyard.resources.schema import Json
from modelyard_serving.text.chat.turns import as_parts

# Phi-4-mini reads its tools from a key of the system message.
SYSTEM_MESSAGE = "messages[0].tools"


@dataclass(frozen=True)
class TemplateInputs:
    content_as_parts: bool = False
    # The variable from which the template reads tools, or None if it shows no tools.
    tools_variable: str | None = None
    tools_as_json: bool = False
    # Whether the template fails if `tools` is None, which is what transformers passes for no tools.
    needs_tools_list: bool = False
    arguments_as_json: bool = False
    # The form of call ids.
    # Mistral's templates take only nine characters, and Kimi's read the function's name from the id.
    call_ids: Literal["given", "nine", "named"] = "given"
    reasoning_key: str = "reasoning_content"

    def _id(self, given: str, name: str, number: int) -> str:
        if self.call_ids == "named":
            return f"functions.{name}:{number}"
        if self.call_ids == "nine" and not re.fullmatch("[A-Za-z0-9]{9}", given):
            return hashlib.sha256(given.encode()).hexdigest()[:9]
        return given

    def _turns(self, turns: list[Json]) -> list[Json]:
        adapted, ids, numbers = [dict(turn) for turn in turns], dict[str, str](), count()
        for turn in adapted:
            if "tool_calls" in turn:
                turn["tool_calls"] = [
                    {**call, "function": dict(call["function"])} for call in turn["tool_calls"]
                ]
            for call in turn.get("tool_calls", ()):
                given, function = call["id"], call["function"]
                call["id"] = ids[given] = self._id(given, function["name"], next(numbers))
                if self.arguments_as_json:
                    function["arguments"] = json.dumps(function["arguments"], ensure_ascii=False)
            if given := turn.get("tool_call_id"):
                turn["tool_call_id"] = ids.get(given) or self._id(given, turn["name"], 0)
            if "reasoning_content" in turn:
                turn[self.reasoning_key] = turn.pop("reasoning_content")
            if isinstance(content := turn["content"], list) or (
                self.content_as_parts and content is not None
            ):
                turn["content"] = [
                    {key: value for key, value in part.items() if key != "param"}
                    for part in as_parts(content)
                ]
        return adapted

    def adapt(self, turns: list[Json], tools: list[Json]) -> tuple[list[Json], Json]:
        """Returns a copy of the turns, and the variables for the tools."""
        if self.tools_variable in ("tools", None):
            return self._turns(turns), {
                "tools": (self.tools_variable and tools) or ([] if self.needs_tools_list else None)
            }
        functions = [tool["function"] for tool in tools]
        shown = json.dumps(functions, ensure_ascii=False) if self.tools_as_json else functions
        if self.tools_variable != SYSTEM_MESSAGE:
            return self._turns(turns), {str(self.tools_variable): shown}
        if tools:
            first, *rest = (
                turns if turns[0]["role"] == "system" else [{"role": "system", "content": ""}, *turns]
            )
            turns = [{**first, "tools": shown}, *rest]
        return self._turns(turns), {}
