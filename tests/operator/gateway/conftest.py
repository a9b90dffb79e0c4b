from contextlib import ExitStack

import pytest

from tests.support.world import running_world


@pytest.fixture
def start(tmp_path, caplog):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(running_world(tmp_path, **options))
    assert not [one for one in caplog.get_records("call") if one.levelname == "ERROR"]


@pytest.fixture
def world(start):
    return start()
