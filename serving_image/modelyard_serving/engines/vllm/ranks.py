"""Makes the pods of a replica start and end together. vLLM does all the distributed work.

Each worker holds one connection to the leader, which sends it its rank once all workers have connected.
After that, a side sends only why it is exiting, and a closed connection stops the other side too.
"""

import contextlib
import logging
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_common.launch import LONGEST_MESSAGE

logger = logging.getLogger(__name__)

PORT = 8002
# A node that has vanished is noticed after 10 + 3 x 5 s.
KEEPALIVE = {socket.TCP_KEEPIDLE: 10, socket.TCP_KEEPINTVL: 5, socket.TCP_KEEPCNT: 3}
GREETING = "modelyard worker"


class Link:
    def __init__(self, connection: socket.socket) -> None:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in KEEPALIVE.items():
            connection.setsockopt(socket.IPPROTO_TCP, option, value)
        self.connection, self._lines = connection, connection.makefile(encoding="utf-8", errors="replace")
        self.own_address: str = connection.getsockname()[0].removeprefix("::ffff:")

    def send(self, text: str) -> None:
        with contextlib.suppress(OSError):
            self.connection.sendall(f"{' '.join(text.split())}\n".encode())

    def receive(self, seconds: float | None = None) -> str:
        """Reads one line. Returns an empty string on a timeout, or if the other side has gone."""
        self.connection.settimeout(seconds)
        try:
            return self._lines.readline(LONGEST_MESSAGE).strip()
        except OSError:
            return ""

    def is_closed(self) -> bool:
        self.connection.settimeout(0)
        try:
            return not self.connection.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)


@dataclass(frozen=True)
class Ranks:
    """This pod's place in its replica."""

    nodes: int = 1
    rank: int = 0
    leader: str = "127.0.0.1"
    # The leader has a link to each of ranks 1 and up. A worker has one link, to the leader.
    links: tuple[Link, ...] = ()

    def options(self) -> list[str]:
        if self.nodes == 1:
            return []
        place = [f"--nnodes={self.nodes}", f"--node-rank={self.rank}", f"--master-addr={self.leader}"]
        return [*place, *(["--headless"] if self.rank else [])]

    def variables(self) -> dict[str, str]:
        """vLLM's network variables. On a single node, vLLM opens its ports on loopback only."""
        if self.nodes == 1:
            return {"VLLM_HOST_IP": self.leader, "GLOO_SOCKET_IFNAME": "lo"}
        return {"VLLM_HOST_IP": self.links[0].own_address}

    def when_another_ends(self, stop: Callable[[str], None]) -> None:
        def wait(link: Link, rank: int) -> None:
            stop(link.receive() or f"The pod of rank {rank} has gone.")

        for rank, link in enumerate(self.links, 0 if self.rank else 1):
            threading.Thread(target=wait, args=(link, rank), name=f"rank-{rank}", daemon=True).start()

    def end(self, cause: str) -> None:
        for link in self.links:
            link.send(f"Rank {self.rank}: {cause}" if self.rank else cause)


def gather_workers(nodes: int) -> Ranks:
    """The leader waits for its workers, with no timeout. The status says why a worker is missing."""
    if nodes == 1:
        return Ranks()
    both = socket.has_dualstack_ipv6()
    links: list[Link] = []
    family = socket.AF_INET6 if both else socket.AF_INET
    with socket.create_server(("", PORT), family=family, dualstack_ipv6=both) as listener:
        while len(links := [link for link in links if not link.is_closed()]) < nodes - 1:
            logger.info("Waiting for %d of this replica's %d workers", nodes - 1 - len(links), nodes - 1)
            if (link := Link(listener.accept()[0])).receive(5) == GREETING:
                links.append(link)
    for rank, link in enumerate(links, 1):
        link.send(str(rank))
    return Ranks(nodes, 0, links[0].own_address, tuple(links))


def join_leader(nodes: int, leader: str) -> Ranks:
    logger.info("Waiting for the leader at %s", leader)
    while True:
        with contextlib.suppress(OSError):
            link = Link(socket.create_connection((leader, PORT), 5))
            link.send(GREETING)
            if (answer := link.receive()).isdecimal():
                return Ranks(nodes, int(answer), leader, (link,))
            if answer:
                raise ModelError(Reason.LOAD_FAILED, f"{leader} is no leader: it answered {answer}")
        time.sleep(1)
