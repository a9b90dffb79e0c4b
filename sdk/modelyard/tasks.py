"""What a model can be served as."""

from enum import StrEnum


class Task(StrEnum):
    TEXT2TEXT = "text2text"


# Named, not imported: the classes live in the serving image.
APPS = {
    Task.TEXT2TEXT: "modelyard_serving.apps.text2text:Text2Text",
}
