"""Mixed calls from 8 processes, good and doomed, while the keeper, its driver and its Chrome are killed at random.

python -m tests.benchmarks.soak [CALLS]
"""

import contextlib
import random
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.standins import pdfs, serps
from tests.standins.engines import GOOGLE
from tests.standins.pages import article_page, page
from tests.standins.tool import Tool, outcome_of, survivors
from tests.standins.web import Reply, Web

CALLERS = 8
DEADLINE_MS = 30_000
KILLING_SHARE = 0.4  # the rest runs undisturbed, so that growth in memory would show
TRUE_AFTER_A_KILL = {"browser_crashed", "keeper_lost", "browser_start_failed"}
KINDS = [
    *["page"] * 8,
    *["search"] * 4,
    "app",
    "app",
    "pdf",
    "book",
    "gone",
    "dead",
    "cut",
    "torn",
    "several",
    "hurried",
]
TRUE_FAILURES = {"gone": "http_error", "dead": "timeout", "cut": "network", "torn": "network"}


def serve(web):
    def site(request):
        kind, mark = request.url.split("/")[-2:]
        if kind == "pdf":
            return Reply(pdfs.drawn(pdfs.lines(mark)), content_type="application/pdf")
        if kind == "book":
            return Reply(pdfs.drawn(*[pdfs.lines(mark)] * 80), content_type="application/pdf")
        if kind == "dead":
            return Reply(delay=8, hang_up=True)
        if kind in ("cut", "torn"):
            half, kind = (f"a,b\n1,{mark}", "text/csv") if kind == "cut" else (article_page(mark)[:-200], "text/html")
            return Reply(iter([half.encode()]), content_type=kind, headers={"Content-Length": 99_999})
        if kind == "app":
            fill = "fetch(location.href.replace('app', 'page')).then(r => r.text()).then(h => app.innerHTML = h)"
            return page(f'<main id="app"></main><script>{fill}</script>')
        return Reply(article_page(mark), 404 if kind == "gone" else 200)

    web["*"] = site
    web[GOOGLE] = lambda request: serps.google([(request.query["q"], "https://a.example/", "Found.")])


def call(tool, number):
    """`ok`, a true failure, or a fault in capitals."""
    kind, mark = random.Random(number).choice(KINDS), f"m{number}m"

    def url(kind):
        return f"https://s{number % 50}.example/{kind}/{mark}"

    subject = {
        "search": ("search", mark, "--engine", "google"),
        "book": ("fetch", url("book"), "--max-chars", "0"),
        "dead": ("fetch", url("dead"), "--timeout", "2000"),
        "several": ("fetch", url("page"), url("dead"), url("pdf")),
    }.get(kind, ("fetch", url(kind)))
    deadline = {"several": 6000, "hurried": random.Random(number).randrange(1, 1500)}.get(kind, DEADLINE_MS)
    process = tool.start(*subject, "--deadline", deadline)
    try:
        outcome = outcome_of(process, deadline / 1000 + 10)
    except Exception as cause:
        process.kill()
        return f"BROKEN {cause!r:.300}"
    if kind != "several" or "pages" not in outcome:
        return judged(outcome, kind, mark, is_hurried=deadline < DEADLINE_MS)
    verdicts = [
        judged(*pair, mark, is_hurried=True) for pair in zip(outcome["pages"], ("page", "dead", "pdf"), strict=True)
    ]
    return min(verdicts, key=lambda verdict: (verdict[0].islower(), verdict == "ok"))


def judged(outcome, kind, mark, is_hurried):
    reason = outcome.get("reason")
    if reason and reason == TRUE_FAILURES.get(kind):
        return "ok"
    if reason in TRUE_AFTER_A_KILL or (is_hurried and reason in ("timeout", "queue_full")):
        return reason
    found = outcome["results"][0]["title"] if "results" in outcome else outcome.get("text", "")
    is_right = kind not in TRUE_FAILURES and found.count(mark) == (80 if kind == "book" else 1)
    return "ok" if is_right else f"WRONG {kind}: {outcome.get('message', found):.200}"


def main(calls=2000):
    calls, results, kills, memory, seen = int(calls), [], Counter(), defaultdict(list), set()
    over, chance, started = threading.Event(), random.Random(0), time.monotonic()

    def disturb(tool):
        while not over.wait(chance.uniform(3, 7)):
            with contextlib.suppress(psutil.Error, KeyError, TypeError):  # nothing is running just now
                status = tool("launch", "--status")
                keeper = psutil.Process(status["pid"])
                seen.update(running := [keeper, *keeper.children(recursive=True)])
                if len(results) < calls * KILLING_SHARE:
                    pids = {
                        "keeper": keeper.pid,
                        "driver": status["browser"]["driverPid"],
                        "chrome": status["browser"]["pid"],
                    }
                    victim = chance.choice(list(pids))
                    psutil.Process(pids[victim]).kill()
                    kills[victim] += 1
                else:
                    sample = [one.memory_full_info().pss >> 20 for one in survivors(running)]
                    memory[status["browser"]["pid"]].append(sample)

    with Web() as web, tempfile.TemporaryDirectory() as profile, Tool(web, profile) as tool:
        serve(web)
        disturbing = threading.Thread(target=disturb, args=(tool,))
        disturbing.start()
        with ThreadPoolExecutor(CALLERS) as callers:
            list(callers.map(lambda number: results.append(call(tool, number)), range(calls)))
        over.set()
        disturbing.join()
        seen.update(tool.processes())
    left = survivors(seen)
    print(f"{calls} calls in {time.monotonic() - started:.0f} s: {dict(Counter(results))}")
    print(f"Killed: {dict(kills)}. Left running: {len(left)} of {len(seen)} processes seen.")
    print("PSS in MB during the undisturbed calls, a line for each Chrome, with the keeper's own last:")
    for samples in memory.values():
        print(" ", *map(sum, samples), f"({samples[-1][0]})")
    return bool(left) or any(result[0].isupper() for result in results)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
