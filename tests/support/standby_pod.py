"""A real server with standby, and the operator's side of it."""

import json
import sys
from contextlib import contextmanager

import httpx2

from hack.processes import eventually, free_port, running
from modelyard.resources.settings import Config
from modelyard.wire.base import SENDER_HEADER
from modelyard_common import launch
from modelyard_common.served import SERVED_VARIABLE, Served
from modelyard_common.signing import Signer
from modelyard_common.sizing import effective_config
from modelyard_common.standby import STANDBY_PATH, order_audience
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder
from tests.support.image_packages import as_in_the_image
from tests.support.issuers import CLUSTER
from tests.support.server import Server

TRUST = launch.Trust(
    namespace="test", sender="system:serviceaccount:modelyard:modelyard", keys=CLUSTER.key_set
)


def signer(account="modelyard/modelyard"):
    own = Signer()
    own.certificate = CLUSTER.account_token(account, own.audience)
    return own


class StandbyPod(Server):
    def report(self):
        return self.http.get(self.control).json()

    def order(self, action, sender=None, process=None):
        report = self.report()
        proof = (sender or signer()).proof(order_audience("test", "127.0.0.1", process or report["process"]))
        body = {"action": action, "turn": report["turn"]}
        return self.http.post(self.control, json=body, headers={SENDER_HEADER: proof}).status_code

    def sleep(self):
        self.order("Pause")
        eventually(lambda: self.report()["state"] == "Standby")

    def wake(self):
        self.order("Wake")
        eventually(lambda: self.report()["turnSeconds"] is not None)


@contextmanager
def standby_pod(folder, scratch, app=None, adapters=None, python_path=None, **config):
    facts, _ = inspect(Folder(folder), None, app if python_path is None else None)
    spec = launch.ServingSpec(
        model="tiny",
        task=facts.task,
        folder=str(folder),
        app=app,
        accelerator="cpu",
        config=effective_config(facts, Config(**config)),
        adapters=[{"name": name, "folder": str(path)} for name, path in (adapters or {}).items()],
    )
    (served := scratch / "served.json").write_text(Served(operator=TRUST).model_dump_json())
    port, metrics_port = free_port(), free_port()
    variables = {
        launch.SPEC_VARIABLE: spec.model_dump_json(),
        launch.STANDBY_VARIABLE: json.dumps({"sleeps": True}),
        launch.METRICS_PORT_VARIABLE: str(metrics_port),
        SERVED_VARIABLE: str(served),
        "TMPDIR": str(scratch),
        **as_in_the_image(python_path),
    }
    command = [sys.executable, "-m", launch.SERVER_MODULE, "--host=127.0.0.1", f"--port={port}", "--linger=0"]
    with (
        running(command, log := scratch / "server.log", **variables) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):
        (pod := StandbyPod(process, log, http)).control = f"http://127.0.0.1:{metrics_port}{STANDBY_PATH}"
        eventually(lambda: pod.status("/readyz") == 200, 300)
        yield pod
