"""What a Chrome with no window says of itself: the same as it says with one.

It would call itself HeadlessChrome. `--user-agent` corrects that for every request, but empties the detailed client
hints. So we ask the same program for them once, without that flag, and give its answer back to each page and worker.
"""

from __future__ import annotations

import contextlib
import logging
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import unquote

import msgspec
import psutil

from chromesearch import platforms
from chromesearch.browser import processes
from chromesearch.deadline import Deadline
from chromesearch.store.record import read_record, write_record

Hints = dict[str, object]  # CDP's UserAgentMetadata

_ANSWER_SECONDS = 15
_EXIT_SECONDS = 1
_POLL_SECONDS = 0.01
_QUESTION = """<body><script>
  const wanted = ["architecture", "bitness", "formFactors", "fullVersionList", "model", "platformVersion", "wow64"];
  navigator.userAgentData.getHighEntropyValues([...wanted, "uaFullVersion"]).then(({ uaFullVersion, ...hints }) => {
    document.body.id = encodeURIComponent(JSON.stringify({ ...hints, fullVersion: uaFullVersion }));
  });
</script>"""

log = logging.getLogger(__name__)


class Identity(msgspec.Struct, rename="camel"):
    """The arguments of CDP's `Emulation.setUserAgentOverride`."""

    user_agent: str
    user_agent_metadata: Hints


def known_hints(record: Path, build: str) -> Hints | None:
    return (read_record(record, dict[str, Hints]) or {}).get(_key(build))


def learn_hints(record: Path, build: str, command: list[str], env: dict[str, str], folder: Path) -> Hints | None:
    """`command` starts the browser on `folder`, a throwaway one. Blocks."""
    question, answer = folder / "question.html", folder / "answer.html"
    try:
        folder.mkdir(mode=0o700, parents=True)
        question.write_text(_QUESTION)
        with answer.open("wb") as output:
            browser = psutil.Popen(
                [*command, "--headless", "--dump-dom", question.as_uri()],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                **platforms.tied_to_parent(),
            )
        processes.remember(folder / "processes.json", [browser])
        patience = Deadline().within(_ANSWER_SECONDS)
        while browser.poll() is None and b"</html>" not in answer.read_bytes() and patience.left:
            time.sleep(_POLL_SECONDS)
        processes.wait_for_exit([browser], _EXIT_SECONDS)
        processes.kill(processes.family(browser))
        browser.poll()
        said = re.search(r'<body id="([^"]+)"', answer.read_text(errors="replace"))
        hints = msgspec.json.decode(unquote(said[1] if said else ""), type=Hints)
    except (OSError, ValueError) as cause:
        log.warning("%s did not give its client hints: %s", command[0], cause)
        return None
    with contextlib.suppress(OSError):
        write_record(record, {_key(build): hints})
    return hints


def _key(build: str) -> str:
    return f"{build} on {platforms.system_version()}"
