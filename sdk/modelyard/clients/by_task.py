"""The client classes of each task, and `connect`, which picks one."""

from typing import Any, TypeVar, overload

from modelyard.clients import images, sentences, speech, text
from modelyard.clients.base import AsyncClient, Client
from modelyard.clients.methods import awaited, blocking, iterated, iterated_async, joined, joined_async
from modelyard.errors import UnsupportedError
from modelyard.tasks import Task

Blocking = TypeVar("Blocking", bound=Client)
Awaited = TypeVar("Awaited", bound=AsyncClient)


class TextClient(Client):
    task = Task.TEXT2TEXT
    complete = iterated(text.complete)
    reply = joined(text.complete, text.Chunk.join)
    loglikelihoods = blocking(text.loglikelihoods)
    last_hidden_states = iterated(text.last_hidden_states)


class AsyncTextClient(AsyncClient):
    task = Task.TEXT2TEXT
    complete = iterated_async(text.complete)
    reply = joined_async(text.complete, text.Chunk.join)
    loglikelihoods = awaited(text.loglikelihoods)
    last_hidden_states = iterated_async(text.last_hidden_states)


class ImageClient(Client):
    task = Task.TEXT2IMAGE
    generate = blocking(images.generate)


class AsyncImageClient(AsyncClient):
    task = Task.TEXT2IMAGE
    generate = awaited(images.generate)


class RewriterClient(Client):
    task = Task.TEXT_REWRITER
    rewrite = blocking(sentences.rewrite)


class AsyncRewriterClient(AsyncClient):
    task = Task.TEXT_REWRITER
    rewrite = awaited(sentences.rewrite)


class MeshClient(Client):
    task = Task.IMAGE2MESH
    mesh = blocking(images.mesh)


class AsyncMeshClient(AsyncClient):
    task = Task.IMAGE2MESH
    mesh = awaited(images.mesh)


class EmbeddingClient(Client):
    task = Task.EMBEDDING
    embed = blocking(sentences.embed)


class AsyncEmbeddingClient(AsyncClient):
    task = Task.EMBEDDING
    embed = awaited(sentences.embed)


class RerankClient(Client):
    task = Task.RERANK
    rerank = blocking(sentences.rerank)


class AsyncRerankClient(AsyncClient):
    task = Task.RERANK
    rerank = awaited(sentences.rerank)


class SpeechClient(Client):
    task = Task.SPEECH2TEXT
    transcribe = blocking(speech.transcribe)
    translate = blocking(speech.translate)


class AsyncSpeechClient(AsyncClient):
    task = Task.SPEECH2TEXT
    transcribe = awaited(speech.transcribe)
    translate = awaited(speech.translate)


class ClassificationClient(Client):
    task = Task.CLASSIFICATION
    classify = blocking(sentences.classify)


class AsyncClassificationClient(AsyncClient):
    task = Task.CLASSIFICATION
    classify = awaited(sentences.classify)


BLOCKING: list[type[Client]] = Client.__subclasses__()
AWAITED: list[type[AsyncClient]] = AsyncClient.__subclasses__()


def kind_for(task: object, among: list[Any], wanted: type | None) -> Any:
    kind = next((one for one in among if one.task == task), None)
    if kind is None:
        raise UnsupportedError(f"There is no client for the task {task}.", 501)
    if wanted and not issubclass(wanted, kind):
        raise UnsupportedError(f"This is a {task} model, so its client is {kind.__name__}.", 501)
    return wanted or kind


@overload
def connect(url: str, kind: type[Blocking], **options: Any) -> Blocking: ...
@overload
def connect(url: str, kind: None = None, **options: Any) -> Any: ...
def connect(url: str, kind: type[Client] | None = None, **options: Any) -> Any:
    """Returns the client for the task of the model at `url`. Pass `kind` to check and type the result."""
    with Client(url, **options) as client:
        return kind_for(client.info().get("task"), BLOCKING, kind)(url, **options)


@overload
async def connect_async(url: str, kind: type[Awaited], **options: Any) -> Awaited: ...
@overload
async def connect_async(url: str, kind: None = None, **options: Any) -> Any: ...
async def connect_async(url: str, kind: type[AsyncClient] | None = None, **options: Any) -> Any:
    """Like `connect`, for asyncio."""
    async with AsyncClient(url, **options) as client:
        return kind_for((await client.info()).get("task"), AWAITED, kind)(url, **options)
