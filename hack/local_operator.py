"""The operator as a local process, with the chart's own settings and no more than the chart's permissions."""

import json
import sys
from contextlib import ExitStack

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from hack.control_plane import ROOT, Cluster
from hack.processes import free_port, running
from modelyard.resources.schema import Json


def install_chart(cluster: Cluster, release: str = "modelyard", *options: str) -> None:
    chart = str(ROOT / "helm/modelyard")
    cluster.run("helm", "upgrade", "--install", release, chart, "-n", release, "--create-namespace", *options)


class Operator:
    def __init__(
        self, cluster: Cluster, release: str = "modelyard", identity: str = "first", **settings: object
    ) -> None:
        self.log, self._stack = cluster.folder / f"{release}-{identity}.log", ExitStack()
        self._address, name = f"127.0.0.1:{free_port()}", f"{release}-operator"
        kubectl = ("kubectl", "--namespace", release)
        self.token = cluster.run(*kubectl, "create", "token", name).stdout.strip()
        charted = cluster.run(*kubectl, "get", "deployment", name, "-o=jsonpath={..env[0].value}").stdout
        self.variables = {
            "KUBECONFIG": str(cluster.kubeconfig(f"{name}-{identity}", self.token)),
            "MODELYARD_SETTINGS": json.dumps(json.loads(charted) | settings),
            "MODELYARD_IDENTITY": identity,
        }

    def start(self) -> None:
        command = [sys.executable, "-m", "modelyard_operator", f"--health-address={self._address}"]
        self.process = self._stack.enter_context(running(command, self.log, **self.variables))

    def kill(self) -> None:
        self._stack.close()

    def records(self) -> list[Json]:
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def metric(self, name: str, **labels: str) -> float | None:
        """None while it does not answer."""
        try:
            text = httpx2.get(f"http://{self._address}/metrics", trust_env=False, timeout=30).text
        except httpx2.TransportError:
            return None
        samples = (one for family in text_string_to_metric_families(text) for one in family.samples)
        own = (one for one in samples if one.name.removeprefix("modelyard_operator_") == name)
        return sum(one.value for one in own if labels.items() <= one.labels.items())
