"""Debian's docker-registry, a real OCI registry."""

import json
import subprocess
from contextlib import contextmanager, suppress

import httpx2

from hack.processes import eventually, free_port, running
from tests.support.machine import ROOT, install

LOGIN = ("reader", "a:secret")
# bcrypt of LOGIN's password.
HTPASSWD = "reader:$2b$04$RZFNNYfqMlRGgb3eADdBAOUje5D9JOFbotNcKA5eqGZd0qQjY6dNi"


@contextmanager
def registry(folder, needs_login=False):
    """Gives its host and port."""
    install("registry")
    host = f"127.0.0.1:{free_port()}"
    (folder / "htpasswd").write_text(HTPASSWD)
    config = {
        "version": 0.1,
        "storage": {"filesystem": {"rootdirectory": str(folder)}},
        "http": {"addr": host},
    }
    if needs_login:
        config["auth"] = {"htpasswd": {"realm": "test", "path": str(folder / "htpasswd")}}
    (folder / "config.yml").write_text(json.dumps(config))

    def answers():
        with suppress(httpx2.TransportError):
            return httpx2.get(f"http://{host}/v2/", trust_env=False)

    command = [ROOT / ".sandbox/registry/usr/bin/docker-registry", "serve", folder / "config.yml"]
    with running(command, folder / "log"):
        eventually(answers)
        yield host


def oras(*arguments, cwd):
    command = [
        ROOT / ".sandbox/registry/bin/oras",
        *arguments,
        "-u",
        LOGIN[0],
        "-p",
        LOGIN[1],
        "--plain-http",
    ]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout.strip()
