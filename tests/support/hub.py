"""The sandbox's hub on loopback, with a record of its requests and faults to order."""

import ssl
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress

from hack.hub import Hub, HubHandler


class FaultyHandler(HubHandler):
    def do_GET(self):  # noqa: N802
        hub, given = self.server, self.headers.get("Authorization")
        if given and given.removeprefix("Bearer ") not in hub.tokens:
            return self.refuse(401, "")
        # Anyone may list a gated repo's files.
        if (
            hub.gated
            and "/resolve/" in self.path
            and not (given and hub.tokens[given.removeprefix("Bearer ")])
        ):
            return self.refuse(403 if given else 401, "GatedRepo")
        with suppress(ConnectionError):
            return super().do_GET()

    def send_json(self, listing):
        siblings = [one | self.server.details.get(one["rfilename"], {}) for one in listing["siblings"]]
        super().send_json(listing | {"siblings": siblings})

    def answer(self, status, length, headers):
        if not (self.server.bare and self.command == "HEAD" and status == 200):
            return super().answer(status, length, headers)
        self.send_response(status)
        self.send_header("X-Repo-Commit", headers["X-Repo-Commit"])
        return self.end_headers()

    def send_file(self, file, commit):
        hub, span = self.server, self.headers.get("Range", "bytes=0-")
        self.fault = None
        if self.command == "GET" and span.endswith("-"):
            hub.downloads.append((file.name, int(span[len("bytes=") : -1])))
            self.fault = hub.faults[file.name].pop(0) if hub.faults[file.name] else None
        if hub.bare:
            del self.headers["Range"]
        if isinstance(self.fault, int):
            return self.answer(self.fault, 0, hub.error_headers)
        return super().send_file(file, commit)

    def send_bytes(self, file, first, count):
        if self.fault == "garble":
            return self.wfile.write(bytes(count))
        super().send_bytes(file, first, count // 2 if self.fault else count)
        while self.fault == "trickle" and not self.server.over.is_set():
            super().send_bytes(file, first + count // 2, 1)
            first += 1
            time.sleep(0.05)
        return self.fault == "stall" and self.server.over.wait()

    def log_message(self, *_):
        pass


@contextmanager
def hub_over(cache, certificate=None, host="127.0.0.1"):
    """`faults` lists what happens to a file's next downloads: a status, garble, cut, stall or trickle.

    `tokens` says of each whether it has accepted the terms. A `bare` hub has no sizes, hashes or ranges.
    `details` are added to a file's entry in the listing.
    """
    with Hub(host, 0, cache) as hub:
        hub.RequestHandlerClass, hub.downloads, hub.faults = FaultyHandler, [], defaultdict(list)
        hub.tokens, hub.gated, hub.bare, hub.over = {}, False, False, threading.Event()
        hub.details, hub.error_headers = {}, {"Retry-After": "0"}
        hub.url = f"{'https' if certificate else 'http'}://{host}:{hub.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            hub.socket = context.wrap_socket(hub.socket, server_side=True)
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        try:
            yield hub
        finally:
            hub.over.set()
            hub.shutdown()
