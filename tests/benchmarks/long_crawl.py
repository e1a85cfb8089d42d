"""A long crawl that is killed twice: what it asks for again, and its memory.

python -m tests.benchmarks.long_crawl [PAGES]
"""

import contextlib
import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from tests.crawl.site import DOCS, asked, doc
from tests.standins.pages import PROSE
from tests.standins.tool import Tool
from tests.standins.web import Web


def main(pages=2000):
    pages, started = int(pages), time.monotonic()
    with Web() as web, tempfile.TemporaryDirectory() as folder, Tool(web, Path(folder, "profile")) as tool:
        out = Path(folder, "pages.jsonl")
        for n in range(pages):
            links = (str(other % pages or "./") for other in (3 * n + 1, 3 * n + 2, 3 * n + 3, n // 2))
            web[f"{DOCS}{n or ''}"] = doc(f"Page {n}", *links, text=PROSE * 10)
        for last in (pages // 4, pages // 2, pages + 1):
            with tool.start("crawl", DOCS, "--out", out, "--max-pages", pages + 1, "--max-age", "0") as running:
                samples = {}
                while running.poll() is None and (count := len(asked(web))) < last + 10 * (last > pages):
                    with contextlib.suppress(psutil.Error):
                        samples[count * 20 // pages] = psutil.Process(running.pid).memory_info().rss >> 20
                    time.sleep(0.5)
                running.kill()
            print("The crawl's memory in MB, at each twentieth of the pages:", *filter(None, samples.values()))
        lines = Counter(json.loads(line)["item"] for line in out.read_bytes().splitlines())
        again = len(asked(web)) - len(set(asked(web)))
    print(
        f"{lines.total()} lines for {len(lines)} pages in {time.monotonic() - started:.0f} s; {again} asked for again"
    )
    return len(lines) != pages or lines.total() != pages


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
