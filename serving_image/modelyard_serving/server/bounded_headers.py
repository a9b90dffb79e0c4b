"""Limits a request's URL and headers."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEADER_BYTES = 64 * 1024


class BoundedHeaders(HttpToolsProtocol):
    """uvicorn's HTTP protocol with a size limit, since its parser accepts a header of any length."""

    _since_progress = 0

    def data_received(self, data: bytes) -> None:
        self._since_progress += len(data)
        super().data_received(data)
        if self._since_progress > MAX_HEADER_BYTES:
            self._refuse()

    def _refuse(self) -> None:
        self.send_400_response(f"The URL and the headers are over {MAX_HEADER_BYTES // 1024} KiB.")

    def on_headers_complete(self) -> None:
        if len(self.url) + sum(len(name) + len(value) for name, value in self.headers) > MAX_HEADER_BYTES:
            self._refuse()
            # Stops the parser, so that the request never starts.
            raise ValueError
        super().on_headers_complete()

    def send_400_response(self, msg: str) -> None:
        """Sends only one 400, since uvicorn sends its own once the parser has stopped."""
        if not self.transport.is_closing():
            super().send_400_response(msg)

    def on_body(self, body: bytes) -> None:
        self._since_progress = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._since_progress = 0
        super().on_message_complete()
