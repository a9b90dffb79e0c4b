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


def test_a_resync_does_no_work_for_what_has_not_changed():
    catalog, changes = Catalog(), []
    catalog.listeners.append(changes.append)
    for version in "112":
        metadata = {"namespace": "red", "name": "main", "resourceVersion": version}
        catalog.observe(ROUTES, {"metadata": metadata, "spec": {"targets": [{"name": "chat"}]}})
        catalog.forget_others(ROUTES, None, {("red", "main")})
    assert changes == ["red", "red"]
