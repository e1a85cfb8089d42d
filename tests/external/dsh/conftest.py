import json
import platform
import tempfile
from pathlib import Path

import pytest

from tests.external.dsh.host import PAGE, Dsh
from tests.standins import npm, serps
from tests.standins.engines import GOOGLE
from tests.standins.pages import article_page
from tests.standins.tool import ROOT


@pytest.fixture
def dsh(web, loopback):
    modules = npm.installed("dsh", json.loads(Path(__file__).with_name("packages.json").read_text()))
    build = "node-linux-" + {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    node = npm.installed("node", {build: "22"}) / build / "bin"
    web[GOOGLE], web[PAGE] = serps.google(), article_page()
    # Not under /tmp, which bubblewrap hides and Landlock leaves writable.
    with tempfile.TemporaryDirectory(dir=ROOT / ".scratch") as folder:
        host = Dsh(Path(folder), web, loopback, modules, node)
        (host.workspace / ".git").mkdir()
        with host.tool:
            yield host
