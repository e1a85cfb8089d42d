import os
import subprocess
import sys

import pytest

from chromesearch.browser.pool import Pool
from chromesearch.settings import LaunchSettings
from chromesearch.store.profile import Profile
from tests.standins.person import Person
from tests.standins.tool import Tool
from tests.standins.web import CHROME_ARGS, Web


def pytest_collection_modifyitems(items):
    for item in items:
        if sys.platform != "linux" and (item.get_closest_marker("linux") or "display" in item.fixturenames):
            item.add_marker(pytest.mark.skip(reason="needs Linux"))


@pytest.fixture(scope="session")
def _shared_web():
    with Web() as web:
        yield web


@pytest.fixture
def web(_shared_web):
    _shared_web.routes.clear()
    _shared_web.seen.clear()
    return _shared_web


@pytest.fixture(scope="session")
def _shared_tool(_shared_web, tmp_path_factory):
    with Tool(_shared_web, tmp_path_factory.mktemp("shared")) as tool:
        yield tool


@pytest.fixture
def tool(_shared_tool, web):
    """The command on a warm keeper that other tests use too."""
    return _shared_tool


@pytest.fixture
def fresh(web, tmp_path):
    """The command on a profile of its own."""
    with Tool(web, tmp_path / "profile") as tool:
        yield tool


@pytest.fixture
def pool(web, tmp_path):
    """Chrome with no keeper, for the test to start and stop in its own loop."""
    return Pool(LaunchSettings(proxy=web.origin, chrome_args=tuple(CHROME_ARGS.split())), Profile(tmp_path, tmp_path))


@pytest.fixture
def loopback():
    """A server of the test's own, standing for a private service."""
    with Web() as server:
        yield server


@pytest.fixture(scope="session")
def display():
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        with os.fdopen(reading) as number:
            yield f":{number.readline().strip()}"
        server.terminate()


@pytest.fixture
def person(display, fresh):
    """Someone at a screen, which `fresh` now has."""
    fresh.env["DISPLAY"] = display
    return Person(display)
