import asyncio
import queue
import threading
from types import SimpleNamespace

from modelyard_gateway.catalog import ROUTES, Catalog
from modelyard_gateway.watching import Watch


def test_a_watch_ends_before_its_silence_would_be_an_error():
    asked = queue.SimpleQueue()

    def lines(_path, query, silence_seconds):
        asked.put((query["timeoutSeconds"], silence_seconds))
        threading.Event().wait()

    async def watch():
        Watch(SimpleNamespace(pages=lambda *_: [], lines=lines), Catalog(), ROUTES, None).start(300)

    asyncio.run(watch())
    ends_after, silence = asked.get(timeout=10)
    assert ends_after + 5 < silence
