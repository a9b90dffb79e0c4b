import json
import re

import yaml
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest

import modelyard_gateway.metrics  # noqa: F401
from modelyard_operator.metrics import ResourcesByPhase
from modelyard_serving.admission.callers import Callers
from modelyard_serving.gpu_metrics import GPU_UNUSABLE
from modelyard_serving.server.request_metrics import RequestMetrics
from modelyard_serving.text.metrics import TextMetrics
from tests.support.machine import ROOT

FOLDER = ROOT / "helm/modelyard/monitoring"


def test_every_metric_of_the_alerts_and_the_dashboard_is_exported():
    registry = CollectorRegistry()
    RequestMetrics(None, registry, Callers(registry, are_named=True), "m")
    TextMetrics(lambda: (0, 0), registry)
    registry.register(ResourcesByPhase(list))
    registry.register(GPU_UNUSABLE)
    exported = set()
    for name, kind in re.findall(
        r"# TYPE (\w+) (\w+)", (generate_latest(registry) + generate_latest(REGISTRY)).decode()
    ):
        exported |= (
            {f"{name}_{part}" for part in ("bucket", "count", "sum")} if kind == "histogram" else {name}
        )

    queries = [
        rule["expr"] for rule in yaml.safe_load((FOLDER / "rules.yaml").read_text())["groups"][0]["rules"]
    ]
    queries += [
        panel["targets"][0]["expr"] for panel in json.loads((FOLDER / "dashboard.json").read_text())["panels"]
    ]
    named = [set(re.findall(r"modelyard_\w+", query)) for query in queries]
    assert all(named)
    assert set().union(*named) - exported == set()
