"""Counts a download's bytes, and serves them over HTTP, since the pod cannot reach the API server."""

import socket
import threading
from concurrent.futures import CancelledError
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from modelyard_common.launch import LONGEST_MESSAGE, Progress


class ProgressMeter:
    """The progress of one download, shared by all of its threads."""

    def __init__(self) -> None:
        self._done: dict[str, int] = {}
        self._troubles: dict[str, str] = {}
        self._abandoned = threading.Event()

    def advance(self, name: str, done_bytes: int) -> None:
        if self._abandoned.is_set():
            raise CancelledError
        self._done[name] = done_bytes
        for key in (name, ""):
            self._troubles.pop(key, None)

    def note_trouble(self, trouble: str) -> None:
        """It holds until any file advances."""
        self._troubles[""] = trouble

    def pause(self, name: str, trouble: str, seconds: float) -> None:
        self._troubles[name] = trouble[:LONGEST_MESSAGE]
        if self._abandoned.wait(seconds):
            raise CancelledError

    def abandon(self) -> None:
        self._abandoned.set()

    def read(self) -> Progress:
        troubles = self._troubles.copy().values()
        return Progress(done_bytes=sum(self._done.copy().values()), trouble=min(troubles, default=None))


def serve(meter: ProgressMeter, port: int) -> None:
    class Handler(BaseHTTPRequestHandler):
        timeout = 5

        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(meter.read().model_dump_json().encode())

        def log_message(self, format: str, *arguments: object) -> None:
            """Logs nothing, since the operator polls every few seconds."""

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if socket.has_dualstack_ipv6() else socket.AF_INET

    threading.Thread(target=Server(("", port), Handler).serve_forever, daemon=True).start()
