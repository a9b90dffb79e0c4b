"""The operator and the gateway as local processes, with the chart's own settings and permissions."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from hack.control_plane import ROOT, Cluster
from hack.processes import eventually, free_port, running
from modelyard.resources.schema import Json

# Shared, since making a client loads every root certificate.
_HTTP = httpx2.Client(trust_env=False, timeout=30, limits=httpx2.Limits(max_keepalive_connections=0))


def install_chart(cluster: Cluster, release: str = "modelyard", *options: str, root: Path = ROOT) -> None:
    chart = str(root / "helm/modelyard")
    cluster.run("helm", "upgrade", "--install", release, chart, "-n", release, "--create-namespace", *options)


class Component:
    def __init__(self, part: str, cluster: Cluster, release: str, identity: str, settings: Json) -> None:
        self._module, name = f"modelyard_{part}", f"{release}-{part}"
        self.log, self._stack = cluster.folder / f"{name}-{identity}.log", ExitStack()
        self.health_address, self.flags = f"127.0.0.1:{free_port()}", list[str]()
        kubectl = ("kubectl", "--namespace", release)
        token = cluster.run(*kubectl, "create", "token", name).stdout.strip()
        charted = json.loads(
            cluster.run(*kubectl, "get", "deployment", name, "-o=jsonpath={..env[0]}").stdout
        )
        self.variables = {
            "KUBECONFIG": str(cluster.kubeconfig(f"{name}-{identity}", token)),
            charted["name"]: json.dumps(json.loads(charted["value"]) | settings),
            "MODELYARD_IDENTITY": identity,
        }

    def start(self) -> None:
        command = [sys.executable, "-m", self._module, f"--health-address={self.health_address}", *self.flags]
        self.process = self._stack.enter_context(running(command, self.log, **self.variables))

    def kill(self) -> None:
        self._stack.close()

    def records(self) -> list[Json]:
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def metric(self, name: str, **labels: str) -> float | None:
        """None while it does not answer."""
        try:
            text = _HTTP.get(f"http://{self.health_address}/metrics").text
        except httpx2.TransportError:
            return None
        samples = (one for family in text_string_to_metric_families(text) for one in family.samples)
        own = (one for one in samples if one.name == f"{self._module}_{name}")
        return sum(one.value for one in own if labels.items() <= one.labels.items())


class Operator(Component):
    def __init__(
        self, cluster: Cluster, release: str = "modelyard", identity: str = "first", **settings: object
    ) -> None:
        super().__init__("operator", cluster, release, identity, settings)


class Gateway(Component):
    """It has a loopback address of its own, with the ports at which the operator looks for it."""

    def __init__(self, cluster: Cluster, host: str, **settings: object) -> None:
        super().__init__("gateway", cluster, "modelyard", host, settings)
        self.host, self.url, self.health_address = host, f"http://{host}:8000", f"{host}:8080"
        # Not the chart's 8001: an importer on this machine takes that port on every address.
        self.external_url = f"http://{host}:8002"
        self.flags = [f"--address={host}:8000", "--external-port=8002"]

    def start(self) -> None:
        super().start()
        eventually(lambda: self.metric("held_requests") is not None, 60)
