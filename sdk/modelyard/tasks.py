"""The tasks that a model can be served as, with each one's app and routes."""

from enum import StrEnum


class Task(StrEnum):
    TEXT2TEXT = "text2text"
    TEXT2IMAGE = "text2image"
    TEXT_REWRITER = "textRewriter"
    IMAGE2MESH = "image2mesh"
    EMBEDDING = "embedding"
    RERANK = "rerank"
    SPEECH2TEXT = "speech2text"
    CLASSIFICATION = "classification"
    # An adapter is served on top of a text2text model, so it has no app.
    ADAPTER = "adapter"


def misplaced(name: str, task: Task, *, as_adapter: bool) -> str | None:
    """What is wrong with using the ModelImport `name` as a deployment's model, or as an adapter."""
    if as_adapter and task is not Task.ADAPTER:
        return f"ModelImport {name} is a whole model, and adapters takes only PEFT adapters."
    if not as_adapter and task is Task.ADAPTER:
        return f"ModelImport {name} is an adapter. List it under adapters, with its base model as modelRef."
    return None


def needs_other_files(task: Task | None, app: str | None) -> bool:
    """Whether the task needs other files than text2text does, so that its download needs its own name."""
    return bool(app) or task not in (None, Task.TEXT2TEXT)


# Import paths and not classes, since the classes live in the serving image.
APPS = {
    Task.TEXT2TEXT: "modelyard_serving.apps.text2text:Text2Text",
    Task.TEXT2IMAGE: "modelyard_serving.apps.text2image:Text2Image",
    Task.TEXT_REWRITER: "modelyard_serving.apps.text_rewriter:TextRewriter",
    Task.IMAGE2MESH: "modelyard_serving.apps.image2mesh:DepthRelief",
    Task.EMBEDDING: "modelyard_serving.apps.embedding:Embedding",
    Task.RERANK: "modelyard_serving.apps.rerank:Rerank",
    Task.SPEECH2TEXT: "modelyard_serving.apps.speech2text:Speech2Text",
    Task.CLASSIFICATION: "modelyard_serving.apps.classification:Classify",
}
HOSTED_APPS = {
    Task.TEXT2TEXT: "modelyard_serving.apps.hosted:HostedText",
    Task.TEXT2IMAGE: "modelyard_serving.apps.hosted:HostedImage",
}
# Each task's routes, so that an app can tell a caller that a route belongs to another task.
ROUTES = {
    Task.TEXT2TEXT: (
        *("/complete", "/loglikelihoods", "/last_hidden_states", "/tokenize", "/detokenize"),
        *("/v1/chat/completions", "/v1/completions"),
        *("/v1/responses", "/v1/messages", "/v1/messages/count_tokens"),
    ),
    Task.TEXT2IMAGE: ("/generate", "/v1/images/generations", "/v1/images/edits"),
    Task.TEXT_REWRITER: ("/rewrite",),
    Task.IMAGE2MESH: ("/mesh",),
    Task.EMBEDDING: ("/v1/embeddings",),
    Task.RERANK: ("/v1/rerank", "/v2/rerank"),
    Task.SPEECH2TEXT: ("/v1/audio/transcriptions", "/v1/audio/translations"),
    Task.CLASSIFICATION: ("/classify",),
}
