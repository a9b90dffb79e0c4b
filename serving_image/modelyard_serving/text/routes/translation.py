"""Turns a request of another API into the chat request, and names that API's fields in errors."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import BaseModel, ValidationError

from modelyard.resources.schema import Json
from modelyard.wire.openai import ChatRequest
from modelyard_serving.errors import BadRequestError, RequestError
from modelyard_serving.text.chat.attachments import refuse_unread_parts


def given_fields(request: BaseModel, declared_by: type[BaseModel]) -> Json:
    """The fields that the caller set, so that the model's own defaults apply to the rest."""
    return {
        name: getattr(request, name) for name in declared_by.model_fields.keys() & request.model_fields_set
    }


def text_part(text: str) -> Json:
    return {"type": "text", "text": text}


def image_part(url: str) -> Json:
    return {"type": "image_url", "image_url": {"url": url}}


def unread_part(kind: str = "file") -> Json:
    return {"type": kind}


@dataclass
class Translation:
    # The caller's names for the chat request's fields, where they differ.
    names: dict[str, str]
    # The error's advice on what to send instead of a file.
    no_files: str
    fields: Json = field(default_factory=dict)
    messages: list[Json] = field(default_factory=list)

    def add(self, origin: str, role: str, parts: list[Json], **others: object) -> Json:
        """Adds a chat message. `origin` is its field in the caller's request, for error messages."""
        self.names[f"messages[{len(self.messages)}]"] = origin
        self.messages.append({"role": role, "content": parts, **others})
        return self.messages[-1]

    def _renamed(self, param: str) -> str:
        match = re.match(r"(\w+)(\[\d+\])?", param)
        return (self.names.get(match[0]) or self.names.get(match[1], param)) if match else param

    @contextmanager
    def chat_request(self) -> Iterator[ChatRequest]:
        try:
            request = ChatRequest.model_validate({**self.fields, "messages": self.messages})
        except ValidationError as error:
            first = error.errors()[0]
            path = "".join(f"[{one}]" if isinstance(one, int) else f".{one}" for one in first["loc"])
            param = self._renamed(path.removeprefix(".") or "messages")
            raise BadRequestError(f"{param}: {first['msg'].removeprefix('Value error, ')}", param) from None
        try:
            refuse_unread_parts(request, BadRequestError, f"only text and images are read. {self.no_files}")
            yield request
        except RequestError as error:
            if param := (detail := error.body.error).param or "":
                detail.param = self._renamed(param)
                if detail.message.startswith(param):
                    detail.message = detail.param + detail.message.removeprefix(param)
            raise
