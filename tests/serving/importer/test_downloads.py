"""The importer's process, as a pod starts it."""

import json
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from hack.processes import eventually, free_port, running, self_signed
from modelyard_common import launch
from tests.support.hub import hub_over
from tests.support.machine import SMOLLM

pytestmark = pytest.mark.slow


@pytest.fixture
def start(tmp_path):
    def start(order, module=launch.IMPORTER_MODULE, **variables):
        variables |= {
            launch.SPEC_VARIABLE: json.dumps(order),
            launch.REPORT_VARIABLE: str(tmp_path / "report"),
        }
        return running([sys.executable, "-m", module], tmp_path / "log", **variables)

    return start


@pytest.fixture
def importer(start, tmp_path):
    def importer(order=None, **variables):
        with start({"huggingFace": {"repo": "acme/chat"}, **(order or {})}, **variables) as process:
            return process.wait(), json.loads((tmp_path / "report").read_text())

    return importer


def test_a_killed_download_has_told_its_progress_and_is_resumed(hub, snapshot, start, importer, tmp_path):
    port, half = free_port(), (snapshot / "model.safetensors").stat().st_size // 2
    order = {
        "huggingFace": {"repo": "acme/chat"},
        "destination": str(tmp_path / "volume"),
        "progressPort": port,
    }
    hub.faults["model.safetensors"] = ["stall"]
    with start(order, HF_ENDPOINT=hub.url) as process:
        eventually(lambda: ("model.safetensors", 0) in hub.downloads, 60)
        eventually(
            lambda: httpx2.get(f"http://127.0.0.1:{port}", trust_env=False).json()["doneBytes"] >= half
        )
        process.send_signal(signal.SIGKILL)
    assert not (tmp_path / "volume/model").exists()

    assert importer(order, HF_ENDPOINT=hub.url)[0] == 0
    assert half * 0.9 < [start for name, start in hub.downloads if name == "model.safetensors"][1] <= half
    assert (tmp_path / "volume/model/model.safetensors").read_bytes() == (
        snapshot / "model.safetensors"
    ).read_bytes()


def test_a_bad_token_is_permanent_and_a_waiter_ends_when_it_is_corrected(hub, start, importer, tmp_path):
    (secret := tmp_path / "secret").mkdir()
    (secret / "token").write_text("expired")
    source = {"repo": "acme/chat", "tokenSecretRef": {"name": "hub", "key": "token"}}
    code, report = importer({"huggingFace": source, "secretFolder": str(secret)}, HF_ENDPOINT=hub.url)
    assert (code, report["failure"]["reason"]) == (launch.EXIT_PERMANENT, "AccessDenied")

    wait = {"secretFolder": str(secret), "fingerprint": report["secretFingerprint"]}
    with start(wait, launch.SECRET_WAITER_MODULE) as waiter:
        with pytest.raises(subprocess.TimeoutExpired):
            waiter.wait(3)
        (secret / "token").write_text("fresh")
        assert waiter.wait(30) == 0


@contextmanager
def proxy_to(port):
    """Leads every tunnel to that port, so the hub's own address need not answer."""

    class Tunnel(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            with socket.create_connection(("127.0.0.1", port)) as far:
                self.send_response(200)
                self.end_headers()
                other = {far: self.connection, self.connection: far}
                while chunk := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(chunk)

    with ThreadingHTTPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()


def test_a_mirror_behind_a_proxy_with_a_private_ca(snapshot, importer, tmp_path):
    certificate, key = self_signed(tmp_path / "hub-tls")
    with hub_over(tmp_path / "hub", (certificate, key)) as hub, proxy_to(hub.server_port) as proxy:
        endpoint = f"https://127.0.0.1:{free_port()}"
        network = {"HF_ENDPOINT": endpoint, "https_proxy": proxy, "no_proxy": "", "NO_PROXY": ""}
        code, report = importer(**network)
        assert (code, report["failure"]["reason"]) == (1, "HubUnreachable")
        assert (endpoint in (message := report["failure"]["message"]), "caBundle" in message) == (True, True)

        order = {"caBundle": certificate.read_text(), "destination": str(tmp_path / "volume")}
        code, report = importer(order, **network)
    assert (code, report["facts"]["revision"]) == (0, snapshot.name)


@pytest.mark.model
def test_a_real_repo_on_the_real_hub(importer, smollm, tmp_path):
    _, report = importer({"huggingFace": {"repo": SMOLLM}, "destination": str(tmp_path / "volume")})
    assert report["facts"]["parameters"] == 134_515_008
    assert report["facts"]["weightBytes"] == (smollm / "model.safetensors").stat().st_size
    log = (tmp_path / "log").read_text()
    assert log.count("checked its hash") == len(list(tmp_path.glob("volume/model/*"))) - 1
