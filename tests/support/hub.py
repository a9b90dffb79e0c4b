"""The sandbox's hub on loopback, with a record of its requests and faults to order."""

import threading
from contextlib import contextmanager

from hack.hub import Hub, HubHandler


class RecordingHandler(HubHandler):
    def send_file(self, file, commit):
        whole = self.command == "GET" and "Range" not in self.headers
        if whole and file.name in self.server.forbidden:
            return self.refuse(400, "")
        if whole:
            self.server.downloads.append(file.name)
        return super().send_file(file, commit)

    def log_message(self, *_):
        pass


@contextmanager
def hub_over(cache):
    with Hub("127.0.0.1", 0, cache) as hub:
        hub.RequestHandlerClass, hub.downloads, hub.forbidden = RecordingHandler, [], set()
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        try:
            yield hub
        finally:
            hub.shutdown()
