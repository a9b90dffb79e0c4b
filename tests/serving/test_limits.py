"""What is over a limit is refused, by a process that would not survive taking it in."""

import json
import resource
import socket
import struct
import zlib
from contextlib import ExitStack

import pytest

from benchmarks.servers import resident_mebibytes
from hack.processes import eventually
from modelyard.quantities import GIB, MIB
from modelyard_common.body_limits import UNREAD_SECONDS
from tests.support import tiny_vision
from tests.support.server import local_manifest, run

pytestmark = pytest.mark.slow

CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]
ENDLESS = {"prompt": "Hi", "ignore_eos": True, "max_tokens": 1000, "stream": True, "logprobs": 20}
# Over what a refusal may add to the process.
ROOM = GIB // 2
CPU_SECONDS = 5


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0)
    chunks = (
        struct.pack(">I", len(one) - 4) + one + struct.pack(">I", zlib.crc32(one))
        for one in (header, b"IDAT")
    )
    return tiny_vision.data_url(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


def keys(count):
    return {str(number): 1 for number in range(count)}


def saying(*parts):
    return {"messages": [{"role": "user", "content": list(parts)}]}


# Each is made when it is needed, and is the largest of its kind that gets as far as its own limit.
OVER = {
    "depth": (CHAT, lambda: b'{"a":' + b"[" * 200_000, 400, "recursion limit"),
    "brackets": (CHAT, lambda: b'{"a":[' + b"[]," * 5_000_000 + b"[]]}", 413, "250,000 opening brackets"),
    "values": ("/v1/completions", lambda: {"prompt": [1] * 5_000_000}, 413, "2,500,000 commas"),
    "token ids": ("/v1/completions", lambda: {"prompt": [1] * 2_400_000}, 400, "maximum context length"),
    "unknown fields": (CHAT, lambda: keys(1_000_000), 400, "the limit is 256"),
    "unknown fields in each message": (CHAT, lambda: {"messages": [keys(250)] * 4096}, 400, "messages[0]"),
    "messages": (CHAT, lambda: {"messages": HELLO * 200_000}, 400, "at most 4096"),
    "parts": (CHAT, lambda: saying(*[{"type": "text", "text": ""}] * 240_000), 400, "16,384"),
    "characters": (CHAT, lambda: saying({"type": "text", "text": "a " * 8_000_000}), 413, "1,000,000"),
    "n": (CHAT, lambda: {"messages": HELLO, "n": 10**9}, 400, "128"),
    "stop strings": (CHAT, lambda: {"messages": HELLO, "stop": [1] * 2_000_000}, 400, "stop"),
    "biases": (
        CHAT,
        lambda: {"messages": HELLO, "logit_bias": dict.fromkeys(keys(900_000), "x")},
        400,
        "logit_bias",
    ),
    "tools": (CHAT, lambda: {"messages": HELLO, "tools": [keys(200)] * 5000}, 400, "tools"),
    "continuations": (
        "/loglikelihoods",
        lambda: {"messages": HELLO, "continuations": ["a"] * 2_000_000},
        400,
        "4096",
    ),
    "pixels": (
        CHAT,
        lambda: saying({"type": "image_url", "image_url": huge_png()}),
        413,
        "64,000,000 pixels",
    ),
    "escapes": (
        CHAT,
        lambda: saying({"type": "image_url", "image_url": "data:," + "%41" * 5_000_000}),
        413,
        "500,000",
    ),
    "schema": (
        CHAT,
        lambda: {"messages": HELLO, "guided_json": {"enum": list(keys(1_000_000))}},
        413,
        "524,288",
    ),
    "schema as text": (
        CHAT,
        lambda: {"messages": HELLO, "guided_json": '{"a":[' + "1," * 2_000_000 + "1]}"},
        413,
        "524,288",
    ),
    "choices": ("/complete", lambda: {"messages": HELLO, "choices": list(keys(1_000_000))}, 413, "524,288"),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("limits")
    tiny_vision.save("llava", scratch / "model")
    with run(local_manifest(scratch / "model", scratch), scratch) as server:
        server.complete(messages=HELLO, max_new_tokens=1, choices=["a"])
        most = resident_mebibytes(server.process.pid, "VmData") * MIB + ROOM
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (most, resource.RLIM_INFINITY))
        yield server
        assert "Traceback" not in server.log.read_text()


def is_idle(server):
    return server.metric("requests_running", "requests_waiting", "requests_open") == 0


@pytest.mark.parametrize("name", OVER)
def test_a_request_over_a_limit_is_refused_under_a_cap_on_memory_and_processor_time(server, name):
    path, make, status, words = OVER[name]
    content = body if isinstance(body := make(), bytes) else json.dumps(body, separators=(",", ":"))
    # The kernel ends the process at this, whatever else the machine is doing.
    most = int(server.metric("process_cpu_seconds_total")) + CPU_SECONDS
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (most, resource.RLIM_INFINITY))
    try:
        answer = server.http.post(path, content=content)
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (resource.RLIM_INFINITY,) * 2)
    assert (answer.status_code, words in answer.text, len(answer.text) < 2000) == (status, True, True), (
        answer.text[:300]
    )


def test_an_answer_that_would_fill_the_memory_is_refused(server):
    prompts = [[number] * 900 for number in range(64)]
    asked = {"prompt": prompts, "max_tokens": 0, "echo": True, "logprobs": 20}
    assert server.refusal("/v1/completions", **asked)[:2] == (413, "logprobs")


@pytest.mark.parametrize("start", [b"GET /", b"GET / HTTP/1.1\r\nX-Long: "], ids=["url", "header"])
def test_an_endless_head_is_cut_off(server, start):
    with socket.create_connection(("127.0.0.1", server.http.base_url.port)) as connection:
        connection.sendall(start)
        with pytest.raises(ConnectionError):
            connection.sendall(b"a" * (64 * MIB))
    assert server.status("/healthz") == 200


def test_large_bodies_share_a_budget_that_comes_back(server):
    head = b"POST /complete HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % (16 * MIB)
    with ExitStack() as stack:
        for _ in range(64):
            connection = stack.enter_context(
                socket.create_connection(("127.0.0.1", server.http.base_url.port))
            )
            connection.sendall(head + b" " * (15 * MIB))
        assert connection.recv(100).startswith(b"HTTP/1.1 429")
        assert server.complete(messages=HELLO, max_new_tokens=1)[-1]["finish_reason"]
    eventually(lambda: is_idle(server))
    assert server.http.post("/complete", content=b" " * (15 * MIB)).status_code == 400


def leaves_nothing(server):
    return is_idle(server) and server.http.get("/info").json()["cache"]["used_tokens"] == 0


def test_a_thousand_abandoned_streams_leave_nothing_behind(server):
    descriptors = server.metric("process_open_fds")
    for wave in range(10):
        with ExitStack() as stack:
            streams = [stack.enter_context(server.send("/v1/completions", ENDLESS)) for _ in range(100)]
            # Some leave before any answer, and some in the middle of one.
            for stream in streams[: 10 * (wave % 2)]:
                assert stream.recv(12) == b"HTTP/1.1 200"
    eventually(lambda: leaves_nothing(server) and server.metric("process_open_fds") <= descriptors)


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_thousand_streams_that_stay_open_and_are_never_read_leave_nothing_behind(server):
    """The first are far larger than a socket's buffers. One more never ends its request's body."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ExitStack() as stack:
        slow = stack.enter_context(socket.create_connection(("127.0.0.1", server.http.base_url.port)))
        slow.sendall(b"POST /complete HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{")
        large = [stack.enter_context(server.send("/v1/completions", ENDLESS | {"n": 16})) for _ in range(4)]
        for _ in range(996):
            eventually(lambda: server.metric("requests_waiting") < 200, 300)
            stack.enter_context(server.send("/v1/completions", ENDLESS | {"max_tokens": 50}))
        eventually(lambda: leaves_nothing(server), UNREAD_SECONDS + 300)
        assert slow.recv(12) == b"HTTP/1.1 408"
        for stream in large:
            with pytest.raises(ConnectionError):
                b"".join(iter(lambda stream=stream: stream.recv(MIB), b""))
