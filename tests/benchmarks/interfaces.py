"""Times each feature through each interface, start to exit, against loopback stand-ins.

    python -m tests.benchmarks.interfaces [CORPUS]

With a corpus, the Google pages are its middling and its largest saved one with an AI Overview.
"""

import asyncio
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from mcp import Client, StdioServerParameters

import chromesearch
from tests.standins import documents, npm, pdfs, serps
from tests.standins.engines import BRAVE, DUCKDUCKGO, GOOGLE, QUERY
from tests.standins.pages import PROSE, article_page, page
from tests.standins.tool import COMMAND, ROOT, Tool, survivors, wait_until
from tests.standins.web import Reply, Web

RUNS = 5
PAUSE_SECONDS = 0.3  # an agent thinks between calls
ENGINE_DELAY = 1.0
SITE = "https://site.example"
FRESH = ("--max-age", "0")
REACT = {"react": "19", "react-dom": "19", "@mui/material": "7", "@emotion/react": "11", "@emotion/styled": "11"}


def react_bundle():
    modules = npm.installed("bench", REACT | {"esbuild": "0.25"})
    command = [modules / ".bin/esbuild", "--bundle", "--minify", "--loader=jsx", "--jsx=automatic", "--log-level=error"]
    return subprocess.check_output(command, cwd=modules.parent, input=Path(__file__).with_name("app.jsx").read_bytes())


def google_pages(corpus):
    if corpus is None:
        overview = serps.google_overview(PROSE, [("Docs", "https://nodejs.example/")])
        padding = "<div><span></span></div>" * 3000 + f"<!--{'x' * 10**6}-->"
        return {f"{QUERY} {size}": serps.google(overview=overview + padding * size) for size in (1, 3)}
    rows = map(json.loads, (corpus / "serp/manifest.jsonl").read_text().splitlines())
    pages = [
        (row["query"], gzip.decompress((corpus / "serp" / row["file"]).read_bytes()))
        for row in rows
        if (row.get("ai_overview") or {}).get("references")
    ]
    pages.sort(key=lambda pair: len(pair[1]))
    return dict([pages[len(pages) // 2], pages[-1]])


def serve(web, corpus):
    saved = google_pages(corpus)
    goods = [{"name": f"Rope {n}", "about": f"Rope {n} is laid from three strands of hemp. " * 4} for n in range(200)]
    web["*"] = article_page()
    web[f"{SITE}/large"] = article_page(more=f"<h2>More</h2>{PROSE}" * 200)
    web[f"{SITE}/larger"] = article_page(more=f"<h2>More</h2>{PROSE}" * 2000)
    web[f"{SITE}/book"] = Reply(pdfs.two_column(500), content_type="application/pdf")
    web[f"{SITE}/zip"] = Reply(b"\x00\xff" * 5_000_000, content_type="application/zip")
    web[f"{SITE}/big-zip"] = Reply(b"\x00\xff" * 45_000_000, content_type="application/zip")
    paragraphs = (documents.paragraph(documents.run(good["about"])) for good in goods * 10)
    web[f"{SITE}/word"] = Reply(documents.word(*paragraphs), content_type="application/octet-stream")
    web[f"{SITE}/scan"] = Reply(pdfs.drawn(pdfs.photographed(pdfs.two_column(1))), content_type="application/pdf")
    web[f"{SITE}/robots.txt"] = web[f"{SITE}/llms.txt"] = Reply("", content_type="text/plain")
    listed = "".join(f"<url><loc>{SITE}/manual/{n}</loc></url>" for n in range(20_000))
    web[f"{SITE}/manual/sitemap.xml"] = Reply(f"<urlset>{listed}</urlset>", content_type="application/xml")
    web[f"{SITE}/manual/"] = article_page(more="".join(f'<p><a href="{n}">Rope {n}</a></p>' for n in range(200)))
    for n in range(200):
        web[f"{SITE}/manual/{n}"] = article_page(goods[n]["about"])
    web[f"{SITE}/app"] = page('<div id="root"></div><script defer src="/app.js"></script>')
    web[f"{SITE}/app.js"] = Reply(react_bundle(), content_type="text/javascript")
    web[f"{SITE}/goods"] = Reply(json.dumps(goods), content_type="application/json")
    replies = {
        query: Reply(html, headers={"Content-Security-Policy": "script-src 'none'"}) for query, html in saved.items()
    }
    replies["slow"] = Reply(serps.google(), delay=ENGINE_DELAY)
    web[GOOGLE] = lambda request: replies.get(request.query["q"], serps.google())
    web[BRAVE], web[DUCKDUCKGO] = (Reply(html, delay=ENGINE_DELAY) for html in (serps.brave(), serps.duckduckgo()))
    return saved


def milliseconds(action, before=lambda: time.sleep(PAUSE_SECONDS)):
    times = []
    for _ in range(RUNS):
        before()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return f"{median(times) * 1000:,.0f}"


def succeeded(stdout):
    assert json.loads(stdout.splitlines()[-1])["status"] == "ok", stdout[:500]


def process(tool, *command):
    return lambda: succeeded(subprocess.run(command, env=tool.env, cwd=tool.cwd, capture_output=True).stdout)


def flags_of(values):
    for name, value in values.items():
        yield from (f"--{name.replace('_', '-')}", *([] if value is True else [str(value)]))


def warm_table(tool, saved):
    fresh = {"max_age": 0}
    cases = {
        "Small page": ("fetch", f"{SITE}/", fresh),
        "Cached page": ("fetch", f"{SITE}/", {}),
        "Page of 300,000 characters": ("fetch", f"{SITE}/large", fresh),
        "The same, `--offset`": ("fetch", f"{SITE}/large", {"offset": 8000}),
        "The same, cached, `--focus`": ("fetch", f"{SITE}/large", {"focus": "ferry passengers"}),
        "The same, cached, `--find`": ("fetch", f"{SITE}/large", {"find": "ferry"}),
        "The same, cached, `--plain --links`": ("fetch", f"{SITE}/large", {"plain": True, "links": True}),
        "The same, cached, `#fragment`": ("fetch", f"{SITE}/large#more", {}),
        "Page of 3,000,000 characters": ("fetch", f"{SITE}/larger", fresh),
        "React and MUI app, 200 cards": ("fetch", f"{SITE}/app", fresh),
        "Small page, `--screenshot`": ("fetch", f"{SITE}/", fresh | {"screenshot": True}),
        "500-page PDF, first 8,000 characters": ("fetch", f"{SITE}/book", fresh),
        "The same, `--outline`": ("fetch", f"{SITE}/book", fresh | {"outline": True}),
        "Scanned page, with OCR": ("fetch", f"{SITE}/scan", fresh),
        "Word file of 2,000 paragraphs": ("fetch", f"{SITE}/word", fresh),
        "10 MB file": ("fetch", f"{SITE}/zip", fresh),
        "90 MB file": ("fetch", f"{SITE}/big-zip", fresh),
        "`crawl` of 20 pages, unpaced": ("crawl", f"{SITE}/manual/", fresh),
        "The same, `--focus`": ("crawl", f"{SITE}/manual/", fresh | {"focus": "what is rope 150 laid from"}),
        "`crawl --map` of 20,000 pages": ("crawl", f"{SITE}/manual/", fresh | {"map": True}),
        **{
            f"Google page of {len(html) / 1e6:.1f} MB with an overview": ("search", query, fresh)
            for query, html in saved.items()
        },
        "Small search, `--fetch-top 3`": ("search", "streams", fresh | {"fetch_top": 3}),
        "One engine that takes 1 s": ("search", "slow", fresh | {"engine": "brave"}),
        "Three such engines, merged": ("search", "slow", fresh | {"engine": "google,brave,duckduckgo"}),
        "`inspect`": ("inspect", f"{SITE}/", {}),
    }
    print("| Warm, ms | Command | Script | MCP | Python |\n|---|--:|--:|--:|--:|")
    os.environ.update(tool.env)
    python = chromesearch.Client()
    with asyncio.Runner() as loop:
        ready, over = loop.get_loop().create_future(), asyncio.Event()

        async def hold_session():
            async with Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=tool.env)) as client:
                ready.set_result(client)
                await over.wait()

        session = loop.get_loop().create_task(hold_session())
        client = loop.get_loop().run_until_complete(ready)
        for name, (verb, subject, values) in cases.items():
            arguments = {"query" if verb == "search" else "url": subject} | values
            actions = (
                process(tool, COMMAND, verb, subject, *flags_of(values)),
                process(tool, sys._base_executable, ROOT / "scripts/run.py", verb, subject, *flags_of(values)),
                lambda verb=verb, given=arguments: succeeded(loop.run(client.call_tool(verb, given)).content[0].text),
                lambda verb=verb, given=arguments: getattr(python, verb)(**given).ok or sys.exit(f"{given} failed"),
            )
            print(f"| {name} | {' | '.join(map(milliseconds, actions))} |", flush=True)
        over.set()
        loop.get_loop().run_until_complete(session)


def other_table(tool, folder):
    print("\n| Other | Figure |\n|---|--:|")
    small = (COMMAND, "fetch", f"{SITE}/", *FRESH)
    print(
        f"| Cold: no keeper, small page | {milliseconds(process(tool, *small), lambda: tool('launch', '--kill'))} ms |"
    )
    tool("launch", "--kill")
    tool.cwd = folder / "workspace"
    tool.cwd.mkdir()
    mounts = ("--dev-bind", "/", "/", "--ro-bind", tool.profile, tool.profile, "--unshare-pid", "--proc", "/proc")
    print(
        f"| Cold in a sandbox: Chrome starts and stops | {milliseconds(process(tool, 'bwrap', *mounts, *small))} ms |"
    )
    tool.env["GSEARCH_IDLE"] = "8"
    urls = [f"https://site{n}.example/" for n in range(50)]
    (folder / "list.txt").write_text("\n".join(urls))
    print(f"| 50 small pages in one `fetch` | {milliseconds(process(tool, COMMAND, 'fetch', *urls, *FRESH))} ms |")
    print(
        f"| The same in a `batch` | {milliseconds(process(tool, COMMAND, 'batch', folder / 'list.txt', *FRESH))} ms |"
    )
    subprocess.run([COMMAND, "batch", folder / "list.txt", "--out", folder / "out"], env=tool.env, capture_output=True)
    compared = process(tool, COMMAND, "batch", folder / "list.txt", "--compare", folder / "out")
    print(f"| The same with `--compare` | {milliseconds(compared)} ms |")
    time.sleep(4)
    running = survivors(tool.processes())
    print(
        f"| Idle keeper and Chrome after those, PSS | {sum(one.memory_full_info().pss for one in running) >> 20} MB |"
    )
    wait_until(lambda: not survivors(running))
    print(f"| Processes after idle exit | {len(survivors(running))} |")


def main(corpus=None):
    with Web() as web, tempfile.TemporaryDirectory() as folder, Tool(web, Path(folder, "profile")) as tool:
        saved = serve(web, corpus and Path(corpus))
        tool("launch")
        warm_table(tool, saved)
        other_table(tool, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
