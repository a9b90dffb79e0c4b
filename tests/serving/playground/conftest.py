import pytest

from tests.support.browser import browser


@pytest.fixture(scope="package")
def chromium():
    with browser() as chromium:
        yield chromium
