import gc
from contextlib import ExitStack

import pytest

from hack.control_plane import control_plane_process
from hack.hub import fetch
from tests.support import tiny_models
from tests.support.machine import ROOT, SMOLLM, install

SHARED, SHARED_STACK = {}, ExitStack()


def pytest_addoption(parser):
    parser.addoption("--engine", default="builtin", help="the engine behind the tests of the routes")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Each full garbage collection would otherwise spend over a second on the libraries that tests import."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a cluster or a server stay in one process."""
    for item in items:
        cluster = next(filter(item.get_closest_marker, ("apiserver", "e2e")), None)
        folder = item.path.parent.name
        shared = folder if folder in ("routes", "playground") else item.path.stem
        item.add_marker(pytest.mark.xdist_group(cluster or shared))


@pytest.fixture(scope="session")
def smollm():
    return fetch(SMOLLM)


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory):
    return tiny_models.save("llama", tmp_path_factory.mktemp("tiny-llama"))


@pytest.fixture(scope="session")
def tiny_adapters(tiny_llama, tmp_path_factory):
    settings = {"law": {}, "verse": {"seed": 1, "r": 8, "target_modules": ["q_proj", "v_proj"]}}
    return {
        name: tiny_models.save_adapter(
            tiny_models.reference(tiny_llama), tmp_path_factory.mktemp(name), **own
        )
        for name, own in settings.items()
    }


@pytest.fixture(scope="session")
def kubernetes_tools():
    install("control-plane")


@pytest.fixture(scope="module")
def bare_cluster(kubernetes_tools, tmp_path_factory):
    with control_plane_process(tmp_path_factory.mktemp("control-plane")) as cluster:
        yield cluster


@pytest.fixture
def cluster_with_crds(kubernetes_tools, tmp_path_factory):
    """One control plane for the tests that need only an API server's judgement."""
    if not SHARED:
        cluster = SHARED_STACK.enter_context(control_plane_process(tmp_path_factory.mktemp("control-plane")))
        SHARED_STACK.callback(SHARED.clear)
        cluster.run("kubectl", "apply", "-f", ROOT / "crds")
        cluster.run("kubectl", "wait", "--for=condition=Established", "crds", "--all")
        SHARED["cluster"] = cluster
    return SHARED["cluster"]


def pytest_runtest_teardown(nextitem):
    """An idle control plane takes a tenth of a core, so it does not wait for the session's end."""
    if not (nextitem and nextitem.get_closest_marker("apiserver")):
        SHARED_STACK.close()
