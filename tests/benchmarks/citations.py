"""Questions and fragments put to two real manuals: is the evidence there, under its own label, and at what cost?

    python -m tests.benchmarks.citations [COMMAND]

It needs Debian's python3.11-doc and postgresql-doc-15. The questions, evidence and labels are model-labelled.
"""

import json
import os
import re
import subprocess
import sys
import tempfile

from tests.benchmarks.manuals import FOLDERS, serve
from tests.standins.tool import COMMAND

# The page, the question, the evidence, and what the last heading above the evidence must name.
QUESTIONS = {
    "python": [
        (
            "library/subprocess",
            "what happens to the child when communicate times out",
            "child process is not killed",
            "communicate",
        ),
        ("library/stdtypes", "how do I remove a prefix from a string", "string[len(prefix):]", "str.removeprefix"),
        ("library/functions", "how does round break ties", "toward the even choice", "round"),
        ("library/os", "create nested directories without an error if they exist", "If exist_ok is False", "makedirs"),
        ("library/re", "what does *+ mean", "do not allow back-tracking", "*+"),
        ("library/datetime", "which format code is the ISO week number", "%V", "Format Codes"),
        ("library/asyncio-task", "protect a task from being cancelled", "Protect an awaitable object", "shield"),
        (
            "library/json",
            "how to keep non-ASCII characters unescaped in the output",
            "output as-is",
            "json.dump|JSONEncoder",
        ),
        ("library/logging", "numeric value of the WARNING level", "| 30", "Logging Levels"),
        (
            "using/cmdline",
            "stop Python from writing .pyc files",
            "try to write .pyc files",
            "-B|PYTHONDONTWRITEBYTECODE",
        ),
    ],
    "postgres": [
        ("runtime-config-wal", "what is the default of commit_delay", "default commit_delay is zero", "commit_delay"),
        (
            "runtime-config-resource",
            "default of checkpoint or backend flush after",
            "The default is 0, i.e., no forced writeback",
            "backend_flush_after",
        ),
        ("functions-json", "@>", "Does the first JSON value contain the second", "jsonb @> jsonb"),
        (
            "functions-string",
            "split a string on a delimiter and take the nth field",
            "'th field (counting from one)",
            "split_part",
        ),
        ("sql-createtable", "are unlogged tables crash safe", "not crash-safe", "UNLOGGED"),
        (
            "libpq-connect",
            "how long to wait while connecting",
            "Maximum time to wait while connecting",
            "connect_timeout",
        ),
        (
            "app-psql",
            "how do I show how long each query takes",
            "displaying of how long each SQL statement takes",
            r"timing",
        ),
        ("errcodes-appendix", "code for deadlock", "40P01", "Error Codes"),
        (
            "datatype-numeric",
            "how many digits can numeric hold before the decimal point",
            "131072 digits",
            "Numeric Types",
        ),
        (
            "routine-vacuuming",
            "when does autovacuum decide to vacuum a table",
            "vacuum threshold = vacuum base threshold",
            "Autovacuum Daemon",
        ),
    ],
}
# What the first line must hold.
FRAGMENTS = {
    "python": [
        ("library/subprocess.html#subprocess.Popen.communicate", "Popen.communicate("),
        ("library/stdtypes.html#str.casefold", "str.casefold("),
        ("library/datetime.html#strftime-strptime-behavior", "strftime() and strptime() Behavior"),
        ("glossary.html#term-global-interpreter-lock", "global interpreter lock"),
        ("using/cmdline.html#envvar-PYTHONUTF8", "PYTHONUTF8"),
    ],
    "postgres": [
        ("runtime-config-wal.html#GUC-COMMIT-DELAY", "commit_delay"),
        ("functions-json.html#FUNCTIONS-JSONB-OP-TABLE", "Additional jsonb Operators"),
        ("libpq-connect.html#LIBPQ-CONNECT-SSLMODE", "sslmode"),
        ("sql-select.html#SQL-LIMIT", "LIMIT Clause"),
        ("app-psql.html#APP-PSQL-VARIABLES", "Variables"),
    ],
}


def bare(text):
    return re.sub(r"[`\\]|\*(?=\w)|(?<=\w)\*|\[(?=[^\[\]]*\]\()|\]\([^)]*\)", "", text)


def main(command):
    homes = {manual: serve(folder) for manual, folder in FOLDERS.items()}
    with tempfile.TemporaryDirectory() as profile:
        env = os.environ | {"GSEARCH_PROFILE": profile, "GSEARCH_PROXY": "http://127.0.0.1:9"}

        def fetch(*arguments):
            printed = subprocess.run(
                [command, "fetch", "--allow-private", *arguments], env=env, capture_output=True
            ).stdout
            return bare((read := json.loads(printed))["text"]), len(read["text"]), len(printed.decode())

        try:
            for chars in ("2000", "8000"):
                results = []
                for manual, questions in QUESTIONS.items():
                    for path, question, evidence, label in questions:
                        text, *spent = fetch(f"{homes[manual]}{path}.html", "--max-chars", chars, "--focus", question)
                        before, is_there, _ = text.partition(evidence)
                        last = ["", *re.findall(r"^#+ .*", re.sub(r"(?s)```.*?```", "", before), re.MULTILINE)][-1]
                        is_labelled = bool(is_there) and any(name in last for name in label.split("|"))
                        results.append((bool(is_there), is_labelled, *spent))
                        if not is_labelled:
                            print(f"  {'under ' + last if is_there else 'missed'}: {question}")
                print(
                    "{}: {} found, {} rightly labelled, {:,} characters of text, {:,} printed".format(
                        chars, *map(sum, zip(*results, strict=True))
                    )
                )
            right = 0
            for manual, fragments in FRAGMENTS.items():
                for path, wanted in fragments:
                    first = fetch(homes[manual] + path)[0].partition("\n")[0]
                    right += wanted in first
                    print(f"  started at {first[:60]}: {path}\n" * (wanted not in first), end="")
            print(f"Fragments: {right} start at their place")
        finally:
            subprocess.run([command, "launch", "--kill"], env=env, capture_output=True)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else COMMAND)
