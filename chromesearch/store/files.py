"""Downloads, screenshots and saved pages. Only files that the ledger lists are ever pruned."""

from __future__ import annotations

import contextlib
import os
import re
import threading
from pathlib import Path

from chromesearch import limits
from chromesearch.store.record import read_record, write_record

_NAME_BYTES = 120


class SavedFiles:
    def __init__(self, root: Path, max_bytes: int = limits.SAVED_BYTES, max_files: int = limits.SAVED_FILES) -> None:
        self._folder = root / "files"
        self._ledger = root / "files.json"
        self._max_bytes = max_bytes
        self._max_files = max_files
        self._recording = threading.Lock()

    def new_path(self, wanted_name: str) -> Path:
        """An unused path that keeps what is harmless of a name that a site chose."""
        self._folder.mkdir(exist_ok=True)
        last_part = re.split(r"[/\\]", wanted_name)[-1]
        harmless = re.sub(r"[^\w.-]+", "_", last_part).strip("._")
        short = harmless.encode()[-_NAME_BYTES:].decode(errors="ignore")
        return self._folder / f"{os.urandom(5).hex()}-{short or 'file'}"

    def save(self, wanted_name: str, content: bytes) -> Path:
        """Blocks, so the keeper calls it in a thread."""
        path = self.new_path(wanted_name)
        try:
            path.write_bytes(content)
            self.record(path)
        except OSError:
            path.unlink(missing_ok=True)
            raise
        return path

    def adopt(self, written: Path, wanted_name: str) -> Path:
        path = written.rename(self.new_path(wanted_name))
        self.record(path)
        return path

    def record(self, *paths: Path) -> None:
        """Enter new files in the ledger, and prune the oldest past the caps."""
        with self._recording:
            sizes = self._sizes() | {path.name: path.stat().st_size for path in paths}
            total = sum(sizes.values())
            for name in list(sizes)[: len(sizes) - len(paths)]:
                if total <= self._max_bytes and len(sizes) <= self._max_files:
                    break
                total -= sizes.pop(name)
                with contextlib.suppress(PermissionError):  # on Windows, one that the person has open stays theirs
                    (self._folder / Path(name).name).unlink(missing_ok=True)
            write_record(self._ledger, sizes)

    def remove(self, path: str) -> None:
        if self.holds(path):
            Path(path).unlink(missing_ok=True)
            with self._recording:
                write_record(
                    self._ledger, {name: size for name, size in self._sizes().items() if name != Path(path).name}
                )

    def _sizes(self) -> dict[str, int]:
        return read_record(self._ledger, dict[str, int]) or {}

    def holds(self, path: str) -> bool:
        return Path(path).parent == self._folder and Path(path).is_file()
