"""Measures how the Google parser survives a redesign: every class name and id is renamed, in the stylesheets too.

    python tests/benchmarks/scramble.py CORPUS_DIR

CORPUS_DIR holds `manifest.jsonl` (or `serp/manifest.jsonl`), whose rows name gzipped pages and their organic links.
The other fields have no labels, so each is held to what the parser reads on the same page before it is scrambled.
Needs `chromedriver` on the PATH. The pages' scripts do not run, and no host name resolves.
"""

import gzip
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import msgspec
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

import chromesearch
from chromesearch.search import links
from chromesearch.search.engines import load_engine

LEAST_FOUND_SHARE = 0.95
SNAPSHOT = (Path(chromesearch.__file__).parent / "search" / "snapshot.js").read_text(encoding="utf-8")
OFFLINE = """<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
# Returns the ads' links. Selectors are renamed through the CSSOM, which leaves colours and URLs alone.
SCRAMBLE = r"""
const ads = [...document.querySelectorAll("[data-text-ad] a[href], #tads a[href], #tadsb a[href]")].map((a) => a.href);
const names = new Map();
const rename = (name) => names.get(name) ?? names.set(name, `z${names.size.toString(36)}q`).get(name);
const renameInSelector = (whole, sign, name) => (sign ? sign + rename(name) : whole);
const renameRules = (rules) => {
  for (const rule of rules) {
    if (rule.selectorText) rule.selectorText = rule.selectorText.replace(/"[^"]*"|([.#])([\w-]+)/g, renameInSelector);
    if (rule.cssRules) renameRules(rule.cssRules);
  }
};
for (const sheet of document.styleSheets) if (!sheet.href) renameRules(sheet.cssRules);
for (const element of document.querySelectorAll("[class], [id]")) {
  element.setAttribute("class", [...element.classList].map(rename).join(" "));
  if (element.getAttribute("id")) element.setAttribute("id", rename(element.getAttribute("id")));
}
return ads;
"""


def start_chrome():
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--window-size=1280,900", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(flag)
    options.add_argument("--no-proxy-server")
    return webdriver.Chrome(options, Service(shutil.which("chromedriver")))


def read(chrome):
    snapshot = chrome.execute_script(f"return (\n{SNAPSHOT}\n)()")
    return load_engine("google").parse(snapshot, "https://www.google.com/search")


def fields_of(page):
    return {
        "answers": {msgspec.json.encode(page.answer)} if page.answer else set(),
        "top stories": set(map(msgspec.json.encode, page.stories)),
        "related questions": set(page.questions),
        "corrected queries": {page.corrected_query} - {None},
        "shown sites": {(hit.url, hit.site) for hit in page.hits if hit.site},
        "missing words": {(hit.url, word) for hit in page.hits for word in hit.lacks},
    }


def scrambled(chrome, saved, scratch):
    """The page as the parser reads it before and after scrambling, and the pages that its ads lead to."""
    html = gzip.decompress(saved.read_bytes()).decode().replace('http-equiv="refresh"', "")
    scratch.write_text(OFFLINE + html, encoding="utf-8")
    chrome.get(scratch.as_uri())
    before = read(chrome)
    ads = set(map(links.canonical, chrome.execute_script(SCRAMBLE)))
    return before, read(chrome), ads


def main(corpus):
    folder = corpus / "serp" if (corpus / "serp").is_dir() else corpus
    rows = map(json.loads, filter(None, (folder / "manifest.jsonl").read_text(encoding="utf-8").split("\n")))
    rows = [row for row in rows if row["engine"] == "google" and row["kind"] == "results"]
    totals = dict.fromkeys(["organic", "found", "ads", "other", "overviews", "overviews found"], 0)
    had, kept, invented = Counter(), Counter(), Counter()
    with start_chrome() as chrome, tempfile.TemporaryDirectory() as scratch:
        for row in rows:
            before, page, ads = scrambled(chrome, folder / row["file"], Path(scratch) / "page.html")
            found = {links.canonical(hit.url) for hit in page.hits}
            organic = {links.canonical(hit["url"]) for hit in row["results"]}
            wrong = found - organic - set(map(links.canonical, row["optional_urls"]))
            totals["organic"] += len(organic)
            totals["found"] += len(organic & found)
            totals["ads"] += len(wrong & ads)
            totals["other"] += len(wrong - ads)
            totals["overviews"] += bool(row["ai_overview"])
            totals["overviews found"] += bool(row["ai_overview"] and page.overview)
            for (name, old), new in zip(fields_of(before).items(), fields_of(page).values(), strict=True):
                had[name] += len(old)
                kept[name] += len(old & new)
                invented[name] += len(new - old)
    share = totals["found"] / totals["organic"]
    print(
        f"{len(rows)} scrambled pages: {totals['found']} of {totals['organic']} organic links ({share:.1%}), "
        f"{totals['ads']} ads, {totals['other']} other links, "
        f"{totals['overviews found']} of {totals['overviews']} overviews"
    )
    print(", ".join(f"{kept[name]} of {had[name]} {name}" for name in had) + f", {invented.total()} changed or new")
    are_kept = all(kept[name] >= LEAST_FOUND_SHARE * had[name] for name in had) and not invented.total()
    return 0 if share >= LEAST_FOUND_SHARE and not totals["ads"] and are_kept else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
