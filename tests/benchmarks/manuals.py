"""Questions put to two real manuals by `crawl`, from their home pages, with default pacing and DSH's deadline.

    python -m tests.benchmarks.manuals [tuned|untuned]

It needs Debian's python3.11-doc and postgresql-doc-15. The questions and their evidence are model-written.
"""

import functools
import os
import re
import sys
import tempfile
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from chromesearch import Client
from tests.standins.tool import CHROME_ARGS
from tests.standins.web import Web

FOLDERS = {"python": "/usr/share/doc/python3.11/html", "postgres": "/usr/share/doc/postgresql-doc-15/html"}
# The rules for choosing links were developed with the first set in view, and never with the second.
QUESTIONS = {
    "tuned": [
        ("python", "What is the default maxsize of functools.lru_cache?", r"maxsize ?= ?128|default value of 128"),
        ("python", "How do I run a subprocess with a timeout, and what is raised?", r"TimeoutExpired"),
        ("python", "What is the default pickle protocol?", r"default protocol is 4"),
        ("python", "How do I make a dataclass immutable?", r"frozen"),
        ("python", "Which strftime code gives the day of the year?", r"%j"),
        ("python", "How many workers does ThreadPoolExecutor use by default?", r"min\(32, os.cpu_count\(\) \+ 4\)"),
        ("python", "How do I parse a TOML file?", r"tomllib\.load"),
        ("python", "What does the environment variable PYTHONHASHSEED do?", r"seed the hashes|fixed seed"),
        ("python", "How do I rotate log files when they reach a size?", r"maxBytes"),
        ("python", "How can I delete a whole directory tree?", r"rmtree"),
        ("postgres", "What is the default value of work_mem?", r"four megabytes"),
        ("postgres", "What is the maximum number of columns in a table?", r"1,?600"),
        ("postgres", "How do I create an index without locking writes?", r"CONCURRENTLY"),
        ("postgres", "What is the default transaction isolation level?", r"Read Committed\W+ ?is the default"),
        ("postgres", "What is the range of the smallint type?", r"-32768"),
        ("postgres", "How do I run pg_dump with parallel jobs?", r"njobs|pg_dump -j"),
        ("postgres", "Which error code is unique_violation?", r"23505"),
        ("postgres", "How do I insert a row or update it on conflict?", r"ON CONFLICT.{0,80}DO UPDATE"),
        ("postgres", "Which permissions must the password file .pgpass have?", r"0600"),
        ("postgres", "How often does autovacuum run by default?", r"default is one minute"),
    ],
    "untuned": [
        ("python", "How do I generate a secure random token for a URL?", r"token_urlsafe"),
        ("python", "What is the default precision of decimal arithmetic?", r"28 places|prec ?= ?28"),
        ("python", "How do I limit the length of a deque?", r"maxlen"),
        ("python", "How do I make command-line arguments mutually exclusive in argparse?", r"add_mutually_exclusive"),
        ("python", "What is the default timeout of sqlite3.connect?", r"five seconds|timeout ?= ?5\.0"),
        ("python", "How do I run a blocking function in a thread from asyncio?", r"to_thread|run_in_executor"),
        ("python", "Which compression methods does zipfile support?", r"ZIP_LZMA"),
        ("python", "How do I skip a unit test under a condition?", r"skipIf"),
        ("python", "Which regular expression flag makes the dot match a newline?", r"DOTALL"),
        ("python", "How do I give a virtual environment access to the system packages?", r"system.site.packages"),
        ("postgres", "What is the default value of max_connections?", r"typically 100"),
        ("postgres", "How long can an identifier be?", r"63 bytes|identifier length\W+63"),
        ("postgres", "How do I refresh a materialized view without blocking selects?", r"CONCURRENTLY"),
        ("postgres", "Which function truncates a timestamp to the hour?", r"date_trunc"),
        ("postgres", "How do I enable row level security on a table?", r"ENABLE ROW LEVEL SECURITY"),
        ("postgres", "What does sslmode verify-full check?", r"host name"),
        ("postgres", "How long does the server wait before checking for a deadlock?", r"default is one second"),
        ("postgres", "How do I find the disk size of a table with its indexes?", r"pg_total_relation_size"),
        ("postgres", "Which kinds of table partitioning are there?", r"Hash Partitioning|RANGE \W+ LIST \W+ HASH"),
        ("postgres", "How do I promote a standby server to primary?", r"pg_ctl promote|pg_promote"),
    ],
}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def serve(folder):
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def main(names):
    os.environ["GSEARCH_CHROME_ARGS"] = CHROME_ARGS
    homes = {manual: serve(folder) for manual, folder in FOLDERS.items()}
    with Web() as web, tempfile.TemporaryDirectory() as profile, Client(profile, proxy=web.origin) as client:
        try:
            for name in names:
                answered = 0
                for manual, question, evidence in QUESTIONS[name]:
                    start = time.monotonic()
                    found = client.crawl(homes[manual], focus=question, allow_private=True, max_age=0, deadline=50_000)
                    seconds, text = time.monotonic() - start, "".join(page.text for page in found.pages if page.ok)
                    answered += (is_there := bool(re.search(evidence, re.sub(r"[`*\\]", "", text), re.DOTALL)))
                    figures = f"{seconds:4.0f} s {found.visited:3} pages {len(text):5} characters"
                    print("yes" if is_there else "NO ", figures, question, flush=True)
                print(f"{name}: {answered} of {len(QUESTIONS[name])}")
        finally:
            client.connection.kill()


if __name__ == "__main__":
    main(sys.argv[1:] or list(QUESTIONS))
