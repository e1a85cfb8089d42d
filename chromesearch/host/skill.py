"""Installing the skill. A manifest of digests says which files are ours, and no other is touched."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from msgspec import Struct

from chromesearch import __version__
from chromesearch.host.dsh_files import PATCHES, dsh_files
from chromesearch.host.hosts import Host, skills_of
from chromesearch.outcomes import Reason, error
from chromesearch.results import InstalledSkill, RemovedSkill
from chromesearch.store.record import read_record, write_record

MANIFEST = ".installed.json"
_HIDDEN = Path("/tmp")  # DSH's sandbox on Linux gives each command an empty one


class _Manifest(Struct):
    version: str
    files: dict[str, str]  # their digests


def skill_folder(host: Host, in_project: bool, skills: Path | None = None) -> Path:
    return (skills or skills_of(host, in_project)).expanduser().absolute() / "chromesearch"


def install(folder: Path, host: Host) -> InstalledSkill:
    files = _files(folder, host)
    digests = {name: _digest(content) for name, content in files.items()}
    ours = _ours(folder)
    for name in files:
        path = folder / name
        if name not in ours and os.path.lexists(path) and _digest_of(path) != digests[name]:
            message = f"{path} was not written by install-skill, or has been edited. Move it away, or choose --dir."
            raise error(Reason.FOREIGN_FILE, message)
    for name in ours.keys() - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755 if content.startswith(b"#!") else 0o644)
    write_record(folder / MANIFEST, _Manifest(__version__, digests))
    patches = {name: str(folder / file) for name, file in PATCHES.items() if file in files}
    return InstalledSkill(str(folder), __version__, sys.executable, patches, notes=_out_of_reach())


def remove(folder: Path) -> RemovedSkill:
    if not (folder / MANIFEST).exists():
        return RemovedSkill(
            skill=str(folder), removed=False, kept=[], notes=["Nothing here was written by install-skill."]
        )
    for name in (*_ours(folder), MANIFEST):
        (folder / name).unlink()
    shutil.rmtree(folder / "scripts/__pycache__", ignore_errors=True)
    for emptied in (folder / "scripts", folder / "dsh", folder):
        with contextlib.suppress(OSError):
            emptied.rmdir()
    return RemovedSkill(
        skill=str(folder), removed=True, kept=[str(path) for path in folder.rglob("*") if path.is_file()]
    )


def installed_version(folder: Path) -> str | None:
    return manifest.version if (manifest := read_record(folder / MANIFEST, _Manifest)) else None


def _files(folder: Path, host: Host) -> dict[str, bytes]:
    """A wheel carries these inside the package; a clone has them beside it."""
    bundled = Path(__file__).with_name("bundled")
    source = bundled if bundled.is_dir() else Path(__file__).parents[2]
    files = {f"scripts/{path.name}": path.read_bytes() for path in (source / "scripts").glob("*.py")}
    files["SKILL.md"] = (source / "skill/SKILL.md").read_bytes()
    files["scripts/python-path.txt"] = os.fsencode(sys.executable)
    return files | (dsh_files(source, folder) if host == Host.DSH else {})


def _out_of_reach() -> list[str]:
    """The scripts need this Python, its libraries and this package for as long as the skill is used."""
    needed = [Path(one).resolve() for one in (sys.prefix, sys.base_prefix, Path(__file__).parents[1])]
    temporary = [folder.resolve() for folder in (_HIDDEN, Path(tempfile.gettempdir()))]
    for path in needed:
        if any(map(path.is_relative_to, temporary)):
            fault = f"The skill needs {path}, in a temporary folder, which a sandbox such as DSH's hides from it."
            return [f"{fault} Install chromesearch elsewhere, and run install-skill from there."]
    return []


def _ours(folder: Path) -> dict[str, str]:
    listed = manifest.files if (manifest := read_record(folder / MANIFEST, _Manifest)) else {}
    inside = {
        name: digest for name, digest in listed.items() if (folder / name).resolve().is_relative_to(folder.resolve())
    }
    return {name: digest for name, digest in inside.items() if _digest_of(folder / name) == digest}


def _digest_of(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
