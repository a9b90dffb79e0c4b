import pytest

from tests.support import scripted_agent
from tests.support.server import local_manifest, run


@pytest.fixture(scope="package")
def engine(pytestconfig):
    return pytestconfig.getoption("engine")


@pytest.fixture(scope="package")
def server(tiny_llama, tiny_adapters, engine, tmp_path_factory):
    """Its context is so long that a reply with no end token practically never ends."""
    scratch = tmp_path_factory.mktemp("server")
    with run(
        local_manifest(
            tiny_llama, scratch, tiny_adapters, maxTotalTokens=100_000, engine=engine, compile=False
        ),
        scratch,
    ) as server:
        yield server


@pytest.fixture(scope="package")
def agent(engine, tmp_path_factory):
    with scripted_agent.serving(tmp_path_factory.mktemp("agent"), engine) as server:
        yield server
