"""How well and how fast `--focus` ranks, with no browser.

    python -m tests.benchmarks.ranking [QUESTIONS.jsonl.gz]

Each line of the file has `set`, `markdown` and `questions[{question, evidence[]}]`. The ranking was developed on the
documents whose CRC-32 is even, and the others are held out.
"""

import gzip
import json
import re
import sys
import time
import zlib
from collections import defaultdict
from statistics import fmean, median

from chromesearch.read import budget
from chromesearch.read.document import Document
from chromesearch.requests import Fetch
from chromesearch.results import Kind

URL = "https://docs.example/"


def document(text):
    return Document(URL, URL, 200, Kind.TEXT, text)


def timed(documents, **asked):
    start = time.process_time()
    pages = budget.each_page(documents, Fetch(URL, **asked))
    return pages, (time.process_time() - start) * 1000


def manual(chars, seed=0):
    topics = ("weather", "harbour", "timetable", "cargo", "signal")
    blocks = (
        f"## Part {n}\n\n" * (n % 8 == 0)
        + f"Note {seed}-{n} tells of the [{topics[n % 5]}]({URL}{n}) on the coast. It goes on about word{n % 3000}.\n\n"
        * 2
        for n in range(chars // 215)
    )
    return "".join(blocks) + "The ferry carried 4,812 passengers."


def speed():
    question = "how many passengers did the ferry on the coast carry"
    print(f"First use: {timed([document(manual(30_000))], focus=question)[1]:.0f} ms")
    for name, count, chars in (
        ("30 KB", 1, 30_000),
        ("300 KB", 1, 300_000),
        ("300 pages", 300, 30_000),
        ("3 of 8 MB", 3, 8_000_000),
    ):
        documents = [document(manual(chars, seed)) for seed in range(count)]
        first, again = (timed(documents, focus=question, max_chars=8000)[1] for _ in range(2))
        _, found = timed(documents, find="coast", max_chars=8000)
        print(f"{name}: {first:.0f} ms, {again:.0f} ms again, --find {found:.0f} ms")


def words(text):
    return " {} ".format(" ".join(re.findall(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+", text.casefold())))


def quality(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    for chars in (2000, 8000):
        hits, spent, times = defaultdict(list), [], []
        for row in rows:
            half = "held out" if zlib.crc32(row["markdown"].encode()) % 2 else "developed on"
            for asked in row["questions"]:
                (page,), ms = timed([document(row["markdown"])], focus=asked["question"], max_chars=chars)
                for group in ("all", half, row["set"]):
                    hits[group].append(any(words(piece) in words(page.text) for piece in asked["evidence"]))
                spent.append(len(page.text))
                times.append(ms)
        print(f"{chars}: {fmean(spent):.0f} characters, median {median(times):.0f} ms, most {max(times):.0f} ms")
        print(
            "".join(f"  {group}: {fmean(found):.3f} of {len(found)}\n" for group, found in sorted(hits.items())), end=""
        )


if __name__ == "__main__":
    speed()
    for path in sys.argv[1:]:
        quality(path)
