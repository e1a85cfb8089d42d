"""Measures page reading on a corpus of saved pages: the structure that survives, and the time it takes.

    python tests/benchmarks/extraction.py CORPUS [--snapshots FOLDER] [--model FILE] [--texts FILE]

CORPUS holds gzipped pages and manifest.jsonl, with the `file`, `url`, `type` and expected `text` of each.
Pages are loaded with their scripts off and nothing else served. The code blocks and headings that count are those
of the saved markup whose words are in the expected text.
"""

import argparse
import gzip
import json
import re
import statistics
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

from lxml import html

from chromesearch.content.extract import extract, warm_up
from chromesearch.content.model import Model
from chromesearch.content.tree import printable

sys.path.append(str(Path(__file__).parents[1] / "content"))

HELD_OUT_ONE_IN = 3
SHARED_SUFFIXES = ("co", "com", "org", "gov", "ac", "edu", "net")
REFRESH = re.compile(rb'<meta http-equiv="refresh"[^>]*>', re.IGNORECASE)
FENCE = re.compile(r"^([ >]*(?:(?:-|\d+\.) )*)(`{3,})[^`\n]*\n(.*?)\n[ >]*\2$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^[ >]*(?:(?:-|\d+\.) )*#{1,6} (.*)", re.MULTILINE)
LINK_TARGET = re.compile(r"\]\([^)\s]*\)|</?su[bp]>")


def corpus_rows(folder):
    lines = (folder / "manifest.jsonl").read_text(encoding="utf-8").split("\n")
    return [row for row in map(json.loads, filter(None, lines)) if not row.get("needs_scripts")]


def is_held_out(url):
    labels = urlsplit(url).hostname.split(".")
    site = ".".join(labels[-3:] if labels[-2] in SHARED_SUFFIXES else labels[-2:])
    return zlib.crc32(site.encode()) % HELD_OUT_ONE_IN == 0


def saved_page(corpus, row):
    return REFRESH.sub(b"", gzip.decompress((corpus / row["file"]).read_bytes()))


def take_snapshots(corpus, rows, folder):
    from stand_in import open_browser

    if not (missing := [row for row in rows if not (folder / f"{row['file']}.json").exists()]):
        return
    with open_browser() as browser:
        for row in missing:
            # The stand-in speaks plain HTTP, so the page is served under another name and given its own back.
            parts = urlsplit(row["url"])
            served = "http://saved.example"
            browser.serve(f"{served}/", saved_page(corpus, row), {"Content-Security-Policy": "script-src 'none'"})
            browser.driver.get(f"{served}/")
            snapshot = browser.snapshot()
            own = snapshot["html"].replace(f'"{served}/"', json.dumps(row["url"]), 1)
            own = own.replace(f'"{served}/#', json.dumps(row["url"].partition("#")[0])[:-1] + "#")
            snapshot["html"] = own.replace(served, f"{parts.scheme}://{parts.netloc}")
            (folder / f"{row['file']}.json").write_text(json.dumps(snapshot), encoding="utf-8")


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


def timed(snapshot, url, model):
    """The text, and the CPU milliseconds of the faster of two runs."""
    times = []
    for _ in range(2):
        start = time.process_time()
        text = extract(snapshot, url, model=model).text
        times.append(1000 * (time.process_time() - start))
    return text, min(times)


def spread(values):
    median, p95 = statistics.median(values), statistics.quantiles(values, n=20)[-1]
    return f"median {median:.1f}, p95 {p95:.1f}, most {max(values):.1f}"


def report_growth(snapshot, url, model):
    page = json.loads(snapshot)
    small, large = (timed(json.dumps({**page, "nodes": page["nodes"] * copies}), url, model)[1] for copies in (3, 30))
    print(f"ten times the page: {large / small:.1f} times the time")


def measure(corpus, rows, folder, model):
    snapshots = [json.loads((folder / f"{row['file']}.json").read_text(encoding="utf-8")) for row in rows]
    warm_up()
    texts, times = zip(
        *(timed(shot["html"], row["url"], model) for shot, row in zip(snapshots, rows, strict=True)), strict=True
    )
    print(f"{len(rows)} pages")
    print("snapshot, ms:", spread([shot["ms"] for shot in snapshots]))
    print("snapshot, KB:", spread([len(shot["html"]) / 1000 for shot in snapshots]))
    print("snapshot to Markdown, ms:", spread(times))
    typical = times.index(statistics.median_low(times))
    report_growth(snapshots[typical]["html"], rows[typical]["url"], model)
    kept, total = Counter(), Counter()
    for row, text in zip(rows, texts, strict=True):
        if row["type"] == "documentation":
            part = "held-out" if is_held_out(row["url"]) else "other"
            expected = expected_structure(saved_page(corpus, row), row["text"])
            for name, wanted, found in zip(
                ("code blocks exact", "headings kept"), expected, written_structure(text), strict=True
            ):
                kept[name, part] += len(wanted & found)
                total[name, part] += len(wanted)
    for (name, part), count in sorted(total.items()):
        print(f"{name}, {part} sites: {kept[name, part]} of {count} ({kept[name, part] / max(count, 1):.1%})")
    return texts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--snapshots", type=Path, help="keep the snapshots here, and reuse those already there")
    parser.add_argument("--model", type=Path, help="measure this model instead of the shipped one")
    parser.add_argument("--texts", type=Path, help='write {"file", "text"} lines here, for scoring')
    arguments = parser.parse_args()
    rows = corpus_rows(arguments.corpus)
    model = Model(**json.loads(arguments.model.read_text(encoding="utf-8"))) if arguments.model else None
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.snapshots or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        take_snapshots(arguments.corpus, rows, folder)
        texts = measure(arguments.corpus, rows, folder, model)
    if arguments.texts:
        lines = (json.dumps({"file": row["file"], "text": text}) + "\n" for row, text in zip(rows, texts, strict=True))
        arguments.texts.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
