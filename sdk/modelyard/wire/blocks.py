"""Validators that the Responses API and the Messages API share: both are made of objects with a `type`."""

from collections.abc import Callable

from pydantic import BeforeValidator, Field

from modelyard.wire.unknown_fields import note_ignored

BY_TYPE = Field(discriminator="type")


def as_blocks(content: object) -> object:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def refusing_types(**advice: str) -> BeforeValidator:
    """Refuses blocks of known but unsupported types. `advice` says what to send instead of each."""

    def check(block: object) -> object:
        if isinstance(block, dict) and (kind := str(block.get("type"))) in advice:
            raise ValueError(f"{kind} is not supported. {advice[kind]}")
        return block

    return BeforeValidator(check)


def without_hosted_tools(*own_types: str) -> Callable[[object], object]:
    """Drops the provider's hosted tools, such as web search, since agents can work without them."""

    def is_hosted(tool: object) -> bool:
        return isinstance(tool, dict) and isinstance(kind := tool.get("type"), str) and kind not in own_types

    def validator(tools: object) -> object:
        if not isinstance(tools, list):
            return tools
        hosted = [tool["type"] for tool in tools if is_hosted(tool)]
        if hosted and len(hosted) == len(tools):
            raise ValueError(
                f"{hosted[0][:80]} is a tool of the provider's own service, which does not run here. "
                "Offer a function that does its work."
            )
        for kind in hosted:
            note_ignored(f"tools.{kind}")
        return [tool for tool in tools if not is_hosted(tool)]

    return validator
