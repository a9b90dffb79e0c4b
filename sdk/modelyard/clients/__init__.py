"""A client for each task, blocking and for asyncio."""

from modelyard.clients.base import AsyncClient, Client
from modelyard.clients.by_task import (
    AsyncClassificationClient,
    AsyncEmbeddingClient,
    AsyncImageClient,
    AsyncMeshClient,
    AsyncRerankClient,
    AsyncRewriterClient,
    AsyncSpeechClient,
    AsyncTextClient,
    ClassificationClient,
    EmbeddingClient,
    ImageClient,
    MeshClient,
    RerankClient,
    RewriterClient,
    SpeechClient,
    TextClient,
    connect,
    connect_async,
)
from modelyard.clients.functions import ToolCall
from modelyard.clients.images import Mesh, Picture
from modelyard.clients.sentences import Ranked
from modelyard.clients.text import Chunk
from modelyard.wire.audio import Transcript
from modelyard.wire.classification import Classified

__all__ = [
    "AsyncClassificationClient",
    "AsyncClient",
    "AsyncEmbeddingClient",
    "AsyncImageClient",
    "AsyncMeshClient",
    "AsyncRerankClient",
    "AsyncRewriterClient",
    "AsyncSpeechClient",
    "AsyncTextClient",
    "Chunk",
    "ClassificationClient",
    "Classified",
    "Client",
    "EmbeddingClient",
    "ImageClient",
    "Mesh",
    "MeshClient",
    "Picture",
    "Ranked",
    "RerankClient",
    "RewriterClient",
    "SpeechClient",
    "TextClient",
    "ToolCall",
    "Transcript",
    "connect",
    "connect_async",
]
