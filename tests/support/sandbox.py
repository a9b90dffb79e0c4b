"""What a user does in the sandbox cluster."""

import ctypes
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from hack.processes import eventually
from tests.support.machine import ROOT

SANDBOX = ROOT / "hack/sandbox"
NODE = "10.200.0.1"


def inside(*command, stdin=None):
    done = subprocess.run(
        [SANDBOX, "exec", "--", *command], input=stdin, capture_output=True, text=True, cwd=ROOT
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def in_its_network():
    """Sockets, threads and processes that are made meanwhile are on the sandbox's node."""

    def enter(namespace):
        assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0

    launcher = (ROOT / ".sandbox/boot/pid").read_text().strip()
    with Path("/proc/thread-self/ns/net").open() as own, Path(f"/proc/{launcher}/ns/net").open() as theirs:
        enter(theirs)
        try:
            yield
        finally:
            enter(own)


def kubectl(*arguments, stdin=None):
    return inside("kubectl", "--namespace", "strict", *arguments, stdin=stdin)


def url_of(name):
    url = kubectl("get", "modeldeployment", name, "-o=jsonpath={.status.url}")
    # A Service's rules reach the node a moment after its pod is ready.
    eventually(lambda: subprocess.call([SANDBOX, "exec", "--", sys.executable, "-c", PROBE, url]) == 0)
    return url


def request(url, **body):
    return json.loads(inside(sys.executable, "-c", FETCH, url, stdin=json.dumps(body) if body else ""))


def ask(name):
    return inside(sys.executable, "examples/stream_chat.py", url_of(name), "What is the capital of France?")


def gemini_stand_in():
    """At port 8090 of the node, until the `with` block ends."""
    return subprocess.Popen(
        [SANDBOX, "exec", "--", sys.executable, "-c", PROVIDER], stdin=subprocess.PIPE, cwd=ROOT
    )


PROVIDER = """
import os, sys, threading, uvicorn
from tests.support.providers import Gemini
threading.Thread(target=lambda: sys.stdin.read() or os._exit(0)).start()
uvicorn.run(Gemini(), host="10.200.0.1", port=8090, interface="asgi3", lifespan="off")
"""
FETCH = (
    "import sys, urllib.request as web;"
    "print(web.urlopen(sys.argv[1], sys.stdin.buffer.read() or None).read().decode())"
)
PROBE = "import sys, urllib.request; urllib.request.urlopen(sys.argv[1] + '/readyz', timeout=5)"
