"""What a model can be served as."""

from enum import StrEnum


class Task(StrEnum):
    TEXT2TEXT = "text2text"
    # Served on top of a text2text model, so it has no app.
    ADAPTER = "adapter"


def misplaced(name: str, task: Task, *, as_adapter: bool) -> str | None:
    """What is wrong with using the ModelImport `name` as a deployment's model, or as an adapter."""
    if as_adapter and task is not Task.ADAPTER:
        return f"ModelImport {name} is a whole model, and adapters takes only PEFT adapters."
    if not as_adapter and task is Task.ADAPTER:
        return f"ModelImport {name} is an adapter. List it under adapters, with its base model as modelRef."
    return None


# Named, not imported: the classes live in the serving image.
APPS = {
    Task.TEXT2TEXT: "modelyard_serving.apps.text2text:Text2Text",
}
