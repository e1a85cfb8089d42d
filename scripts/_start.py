"""Hands a script over to the Python that has chromesearch installed. Any Python 3 can run this file."""

import os
import sys

HERE = os.path.dirname(os.path.realpath(__file__))


def _interpreter() -> str:
    """The one that installed the skill, else the clone's own environment, else the one running."""
    python = os.path.join(os.path.dirname(HERE), ".venv", r"Scripts\python.exe" if os.name == "nt" else "bin/python")
    recorded = os.path.join(HERE, "python-path.txt")
    if os.path.exists(recorded):
        with open(recorded, "rb") as file:
            python = os.fsdecode(file.read())
    return python if os.path.exists(python) else sys.executable


def _become(*line: str) -> None:
    if os.name == "nt":  # where exec would return to the shell at once
        import subprocess

        sys.exit(subprocess.call(line))
    os.execv(line[0], line)


def start(*command: str) -> None:
    python, arguments = _interpreter(), list(command) + sys.argv[1:]
    if python != sys.executable:
        _become(python, "-E", "-P", "-m", "chromesearch", *arguments)
    try:
        from chromesearch.cli.main import main
    except ImportError:
        import json

        # Not shutil.which, which on Windows looks in the working folder too.
        for folder in filter(os.path.isabs, os.get_exec_path()):
            program = os.path.join(folder, "chromesearch.exe" if os.name == "nt" else "chromesearch")
            if os.path.isfile(program):
                _become(program, *arguments)
        message = "chromesearch is not installed. In its clone run `make setup`; for a skill, run install-skill again."
        print(json.dumps({"status": "error", "reason": "not_installed", "message": message}))
        sys.exit(1)
    sys.argv[1:] = arguments
    main()
