"""benchmarks/hostile.py against real pods, with the memory that the operator gave them. It prints times."""

import asyncio
import json
from functools import partial

import pytest

from benchmarks import hostile
from benchmarks.costly_requests import CASES
from hack.hub import fetch
from tests.support import tiny_tasks
from tests.support.journeys import service_url
from tests.support.project import resource
from tests.support.sandbox import NODE, gemini_stand_in, in_its_network, inside, kubectl, url_of

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(1800)]

TINY = {"images": partial(tiny_tasks.save_pipeline, "unet"), "meshes": tiny_tasks.save_depth}
CONFIGS = {"images": {"options": {"steps": 2, "size": 512}}}
HOSTED = {
    "provider": "gemini",
    "model": "gemini-3",
    "baseURL": f"http://{NODE}:8090",
    "apiKeySecretRef": {"name": "provider-key", "key": "key"},
}
PEAK = "grep VmHWM /proc/$(pgrep --newest --full 'python -m modelyard_serving$')/status"


@pytest.fixture
def cleared(sandbox):
    kubectl("create", "secret", "generic", "provider-key", "--from-literal=key=first-secret-key")
    with gemini_stand_in():
        yield
    kubectl("delete", "modelyard", "--all", "--cascade=foreground")
    kubectl("delete", "secret/provider-key")


@pytest.mark.parametrize("case", CASES)
def test_no_request_gets_a_500_or_ends_the_pod(cleared, publish, case):
    if repo := CASES[case].repo:
        fetch(repo)
    elif case in TINY:
        repo = publish(case, TINY[case])
    source = {"huggingFace": {"repo": repo}} if repo else {"hosted": HOSTED}
    documents = [
        resource("ModelImport", case, {"source": source, "config": CONFIGS.get(case)}),
        resource("ModelDeployment", case, {"modelRef": case}),
    ]
    kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
    kubectl("wait", "--for=condition=Ready", f"modeldeployment/{case}", "--timeout=400s")
    url_of(case)
    url = service_url(case)
    with in_its_network():
        answers = asyncio.run(hostile.report(case, url))
    [pod] = json.loads(kubectl("get", "pods", "-l", "modelyard.dev/workload", "-o=json"))["items"]
    limit = pod["spec"]["containers"][0]["resources"]["limits"]["memory"]
    print(f"| {case} | peak {int(inside('sh', '-c', PEAK).split()[1]) // 1024} MiB of {limit} |")
    assert pod["status"]["containerStatuses"][0]["restartCount"] == 0
    # The stand-in calls no tool, which is a 502 when one is required.
    assert {status for status in answers if status.startswith("5")} <= (set() if repo else {"502"})
