"""The clients against a server that refuses, hangs up and cuts its answers."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hack.processes import free_port
from modelyard import errors
from modelyard.clients import AsyncTextClient, TextClient, failures

PIECE = (
    json.dumps({"content": "Hi", "thinking": "", "tool_calls": [], "finish_reason": None}).encode() + b"\n"
)
WHOLE = PIECE + PIECE.replace(b"null", b'"stop"')


class Scripted(BaseHTTPRequestHandler):
    """Each answer is a status, a body, a body with a length that it does not reach, or None to hang up."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.asked.append((self.client_address, self.headers["Authorization"]))
        answer = self.server.answers.pop(0)
        self.close_connection = answer is None or isinstance(answer, tuple)
        if answer is None:
            return
        status, answer = (answer, b"<html>Not now</html>") if isinstance(answer, int) else (200, answer)
        body, length = answer if isinstance(answer, tuple) else (answer, len(answer))
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def pauses(monkeypatch):
    taken, pause = [], failures.Retries.pause
    monkeypatch.setattr(failures.Retries, "pause", lambda *given: taken.append(pause(*given)) or 0)
    return taken


@pytest.fixture
def server(pauses):
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["blocking", "awaited"])
def ask(request, server):
    with asyncio.Runner() as runner:
        client = (TextClient if request.param == "blocking" else AsyncTextClient)(
            server.url, "key\n", retries=3
        )

        def ask(*answers):
            server.answers = list(answers)
            reply = client.reply("Hello")
            return reply if request.param == "blocking" else runner.run(reply)

        yield ask


def test_429_and_503_are_retried_after_the_time_they_name_on_one_connection(ask, server, pauses):
    assert [ask(429, 503, WHOLE).content, ask(WHOLE).content] == ["HiHi"] * 2
    assert [7 <= pause < 9 for pause in pauses] == [True] * 2
    assert [key for _, key in set(server.asked)] == ["Bearer key"]


def test_a_connection_that_closes_before_any_answer_is_tried_again(ask):
    assert ask(None, WHOLE).finish_reason == "stop"


@pytest.mark.parametrize(
    ("answers", "kind"),
    [
        ([429] * 4, errors.OverloadedError),
        ([503] * 4, errors.UnavailableError),
        ([401], errors.AuthenticationError),
        ([502], errors.ResponseError),
        ([None] * 3, errors.UnreachableError),
        ([PIECE], errors.StreamCutError),
        ([WHOLE[:-5]], errors.StreamCutError),
        ([(PIECE, 1000)], errors.StreamCutError),
        ([b""], errors.StreamCutError),
        ([b"<html>Log in</html>\n"], errors.ResponseError),
        ([PIECE + b'{"error":{"message":"Busy.","type":"unavailable_error"}}\n'], errors.UnavailableError),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_no_whole_answer_raises(ask, server, answers, kind):
    with pytest.raises(kind) as raised:
        ask(*answers)
    assert (type(raised.value), server.answers) == (kind, [])


def test_hidden_states_that_lack_a_part_raise(server):
    server.answers = [b'{"last_hidden_states": [[1.0]]}\n']
    with pytest.raises(errors.StreamCutError):
        list(TextClient(server.url).last_hidden_states(["a", "b"], [["x"], ["y"]]))


def test_a_wrong_address_is_named(pauses):
    with pytest.raises(errors.UnreachableError, match=r"127\.0\.0\.1.*refused"):
        TextClient(f"127.0.0.1:{free_port()}").info()
