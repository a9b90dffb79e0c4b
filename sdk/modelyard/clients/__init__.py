"""A client for each task, blocking and for asyncio."""

from modelyard.clients.base import AsyncClient, Client
from modelyard.clients.by_task import (
    AsyncEmbeddingClient,
    AsyncImageClient,
    AsyncMeshClient,
    AsyncRerankClient,
    AsyncRewriterClient,
    AsyncTextClient,
    EmbeddingClient,
    ImageClient,
    MeshClient,
    RerankClient,
    RewriterClient,
    TextClient,
    connect,
    connect_async,
)
from modelyard.clients.functions import ToolCall
from modelyard.clients.pictures import Mesh, Picture
from modelyard.clients.sentences import Ranked
from modelyard.clients.text import Chunk

__all__ = [
    "AsyncClient",
    "AsyncEmbeddingClient",
    "AsyncImageClient",
    "AsyncMeshClient",
    "AsyncRerankClient",
    "AsyncRewriterClient",
    "AsyncTextClient",
    "Chunk",
    "Client",
    "EmbeddingClient",
    "ImageClient",
    "Mesh",
    "MeshClient",
    "Picture",
    "Ranked",
    "RerankClient",
    "RewriterClient",
    "TextClient",
    "ToolCall",
    "connect",
    "connect_async",
]
