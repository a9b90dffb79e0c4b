"""A proxy before the API server, for the faults that a real one does not make on request."""

import json
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2

SILENCE = object()


@contextmanager
def api_proxy(cluster, intercept):
    """`intercept` takes each request, and gives a status with a body, SILENCE, or None to pass it on."""
    over = threading.Event()

    class Relay(BaseHTTPRequestHandler):
        def begin(self, status):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()

        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if (made_up := intercept(self)) is SILENCE:
                self.begin(200)
                over.wait()
            elif made_up:
                self.begin(made_up[0])
                self.wfile.write(json.dumps(made_up[1]).encode() + b"\n")
            else:
                headers = {
                    name: self.headers[name]
                    for name in ("Content-Type", "Authorization")
                    if name in self.headers
                }
                with (
                    suppress(httpx2.TransportError, ConnectionError),
                    cluster.http.stream(
                        self.command, self.path, content=body, headers=headers, timeout=None
                    ) as answer,
                ):
                    self.begin(answer.status_code)
                    for chunk in answer.iter_bytes():
                        self.wfile.write(chunk)

        do_GET = do_PATCH = do_POST = do_PUT = relay  # noqa: N815

        def log_message(self, *_):
            pass

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cluster.folder / "apiserver.crt", cluster.folder / "apiserver.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"https://127.0.0.1:{proxy.server_port}"
        finally:
            over.set()
            proxy.shutdown()
