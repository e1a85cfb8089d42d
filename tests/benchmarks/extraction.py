"""Measures page reading on a corpus of saved pages: F1, the structure that survives, and the time it takes.

    python -m tests.benchmarks.extraction SNAPSHOTS CORPUS

tools/content_corpus.py gives the form of CORPUS; snapshots are kept in the folder SNAPSHOTS. The code blocks and
headings that count are those of the saved markup whose words are in the expected text.
"""

import argparse
import json
import re
import statistics
import time
from collections import Counter
from pathlib import Path

from lxml import html

from chromesearch.content.extract import extract, warm_up
from chromesearch.content.tree import printable
from tools.content_corpus import read_corpus, take_snapshots
from tools.content_scores import print_scores

GROWTH_SAMPLES = 15
FENCE = re.compile(r"^([ >]*(?:(?:-|\d+\.) )*)(`{3,})[^`\n]*\n(.*?)\n[ >]*\2$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^[ >]*(?:(?:-|\d+\.) )*#{1,6} (.*)", re.MULTILINE)
LINK_TARGET = re.compile(r"\]\([^)\s]*\)|</?su[bp]>")


def letters(text):
    return re.sub(r"[\W_]+", "", text).lower()


def trimmed(code):
    return "\n".join(line.rstrip() for line in printable(code).replace("\xa0", " ").split("\n")).strip("\n")


def expected_structure(markup, expected):
    tree, wanted = (
        html.fromstring(markup.decode(errors="replace").encode(), parser=html.HTMLParser(encoding="utf-8")),
        letters(expected),
    )
    for element in tree.xpath("//pre//br"):
        element.tail = "\n" + (element.tail or "")
    for element in tree.xpath("//pre//button | //script | //style"):
        element.drop_tree()
    code = {trimmed(element.text_content()) for element in tree.xpath("//pre[not(.//pre)]")}
    headings = {letters(element.text_content()) for element in tree.xpath("//h1|//h2|//h3|//h4|//h5|//h6")}
    lines = {letters(line) for line in expected.split("\n")}
    return {block for block in code if letters(block) and letters(block) in wanted}, (headings & lines) - {""}


def written_structure(text):
    code = {
        trimmed("\n".join(line[len(indent) :] for line in body.split("\n"))) for indent, _, body in FENCE.findall(text)
    }
    return code, {letters(LINK_TARGET.sub("", heading)) for heading in HEADING.findall(text)}


def timed(snapshot, url):
    """The text, and the CPU milliseconds of the faster of two runs."""
    times = []
    for _ in range(2):
        start = time.process_time()
        text = extract(snapshot, url).text
        times.append(1000 * (time.process_time() - start))
    return text, min(times)


def spread(values):
    median, p95 = statistics.median(values), statistics.quantiles(values, n=20)[-1]
    return f"median {median:.1f}, p95 {p95:.1f}, most {max(values):.1f}"


def growth(snapshot, url):
    page = json.loads(snapshot)
    copies = ({**page, "nodes": page["nodes"] * count, "links": page["links"] * count} for count in (3, 30))
    small, large = (timed(json.dumps(copy), url)[1] for copy in copies)
    return large / small


def report_structure(texts):
    kept, total = Counter(), Counter()
    for page, text in texts.items():
        if page.type == "documentation":
            expected = expected_structure(page.markup(), page.text)
            for name, wanted, found in zip(
                ("code blocks exact", "headings kept"), expected, written_structure(text), strict=True
            ):
                kept[name] += len(wanted & found)
                total[name] += len(wanted)
    for name, count in total.items():
        print(f"{name}: {kept[name]} of {count} ({kept[name] / max(count, 1):.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshots", type=Path)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    pages = read_corpus(arguments.corpus)
    take_snapshots(pages, arguments.snapshots)
    snapshots = {page: page.snapshot(arguments.snapshots) for page in pages}
    warm_up()
    texts, times = zip(*(timed(snapshots[page]["html"], page.url) for page in pages), strict=True)
    print_scores(dict(zip(pages, texts, strict=True)))
    report_structure(dict(zip(pages, texts, strict=True)))
    print("snapshot, ms:", spread([snapshot["ms"] for snapshot in snapshots.values()]))
    print("snapshot, KB:", spread([len(snapshot["html"]) / 1000 for snapshot in snapshots.values()]))
    print("snapshot to Markdown, ms:", spread(times))
    sample = pages[:: max(len(pages) // GROWTH_SAMPLES, 1)]
    print("ten times the page, times the time:", spread([growth(snapshots[page]["html"], page.url) for page in sample]))


if __name__ == "__main__":
    main()
