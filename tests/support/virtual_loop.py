"""An event loop with a clock and a network of its own: no wait takes real time, and every run is the same."""

import asyncio
import contextvars
import itertools
import selectors
import socket
from collections import deque
from types import SimpleNamespace

# The address that a task's connections come from.
SOURCE = contextvars.ContextVar("source", default="10.0.0.1")
BUFFER_BYTES = 64 * 1024


class _Clock(selectors.SelectSelector):
    """Where the loop would wait, the time passes at once."""

    now = 1000.0

    def select(self, timeout=None):
        assert timeout is not None, "everything waits for good"
        # A little more, since a float may not hold the sum.
        self.now += timeout and timeout + 1e-9
        return []


class Pipe(asyncio.Transport):
    """One end of a connection."""

    def __init__(self, loop, protocol, address, peer_address):
        connection = SimpleNamespace(
            family=socket.AF_INET,
            setsockopt=lambda *_: None,
            getsockname=lambda: address,
            getpeername=lambda: peer_address,
        )
        super().__init__({"sockname": address, "peername": peer_address, "socket": connection})
        self._loop, self._protocol, self._hosts = loop, protocol, {address[0], peer_address[0]}
        self._context, self._unsent = contextvars.Context(), deque()
        self._is_reading, self._is_full, self._is_closing, self._is_closed = True, False, False, False

    def _soon(self, action, *arguments):
        self._loop.call_soon(action, *arguments, context=self._context)

    def _send(self):
        if self._is_closed or (self._hosts & self._loop.vanished and not self._is_closing):
            return
        if self.peer.is_closing() or self._hosts & self._loop.vanished:
            self._unsent.clear()
        while self._unsent and self.peer._is_reading:
            self.peer._context.copy().run(self.peer._protocol.data_received, self._unsent.popleft())
        if self._is_full and not self._unsent:
            self._is_full = False
            self._protocol.resume_writing()
        if self._is_closing and not self._unsent:
            self._end(None, None)

    def _end(self, own_error, peers_error):
        if not self._is_closed:
            self._is_closing = self._is_closed = True
            self._soon(self._protocol.connection_lost, own_error)
            if not self._hosts & self._loop.vanished:
                self.peer._soon(self.peer._end, peers_error, None)

    def write(self, data):
        if not self._is_closing:
            self._unsent.append(bytes(data))
            self._soon(self._send)
        if not self._is_full and self.get_write_buffer_size() > BUFFER_BYTES:
            self._is_full = True
            self._protocol.pause_writing()

    def close(self):
        self._is_closing = True
        self._soon(self._send)
        self.peer._soon(self.peer._send)

    def abort(self):
        self._end(None, ConnectionResetError())

    def pause_reading(self):
        self._is_reading = False

    def resume_reading(self):
        self._is_reading = True
        self.peer._soon(self.peer._send)

    def is_closing(self):
        return self._is_closing

    def get_write_buffer_size(self):
        return sum(map(len, self._unsent))


class Listener(asyncio.AbstractServer):
    sockets = ()

    def __init__(self, listeners, address, protocol_factory):
        self._listeners, self._address, self.protocol_factory = listeners, address, protocol_factory
        self.pipes = []

    def close(self):
        self._listeners.pop(self._address, None)


class VirtualLoop(asyncio.SelectorEventLoop):
    """Work for threads is done at once. Nothing reaches or leaves a host in `vanished`."""

    def __init__(self):
        super().__init__(clock := _Clock())
        self._clock, self._listeners, self._dialed, self.vanished = clock, {}, {}, set()
        self._ports = itertools.count(40_000)

    def time(self):
        return self._clock.now

    def run_in_executor(self, _executor, function, *arguments):
        async def run():
            return function(*arguments)

        return self.create_task(run())

    async def create_server(self, protocol_factory, host, port, **_):
        if (host, port) in self._listeners:
            raise OSError("Address already in use")
        self._listeners[host, port] = Listener(self._listeners, (host, port), protocol_factory)
        return self._listeners[host, port]

    async def sock_connect(self, sock, address):
        if address[0] in self.vanished:
            await self.create_future()
        if address not in self._listeners:
            raise ConnectionRefusedError(111, "Connection refused")
        self._dialed[sock] = address, self._listeners[address]

    async def create_connection(self, protocol_factory, *, sock, **_):
        (address, listener), source = self._dialed.pop(sock), (SOURCE.get(), next(self._ports))
        sock.close()
        protocol, accepted = protocol_factory(), listener.protocol_factory()
        near, far = Pipe(self, protocol, source, address), Pipe(self, accepted, address, source)
        near.peer, far.peer = far, near
        far._context.run(SOURCE.set, address[0])
        listener.pipes.append(far)
        protocol.connection_made(near)
        far._context.copy().run(accepted.connection_made, far)
        return near, protocol
