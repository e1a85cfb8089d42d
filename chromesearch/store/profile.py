"""The profile folder, where all state lives, and its stand-in for a caller that cannot write at home."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from chromesearch import platforms
from chromesearch.outcomes import DENIED, Reason, error
from chromesearch.store.record import read_record, write_record

FORMAT = 1
WORKSPACE_FOLDER = ".chromesearch"


class Profile(NamedTuple):
    """`root` is where we write. `home` is the user's own profile: the only place trusted for programs."""

    root: Path
    home: Path

    @property
    def anonymous(self) -> bool:
        return self.root != self.home

    @property
    def lock(self) -> Path:
        return self.root / "keeper.lock"

    @property
    def log(self) -> Path:
        return self.root / "keeper.log"

    def is_writable(self) -> bool:
        return self.denial() is None

    def denial(self) -> OSError | None:
        """How the system refuses to write here. Only a real write shows it: under Landlock, `os.access` says yes."""
        folder = next(path for path in (self.root, *self.root.parents) if os.path.lexists(path))
        probe = folder / f".chromesearch-{os.urandom(4).hex()}"
        try:
            probe.mkdir()
            probe.rmdir()
        except OSError as cause:
            return cause if cause.errno in DENIED else None
        return None

    def prepare(self) -> None:
        """Make the folder, private and of a format that we know."""
        if self.anonymous:
            _refuse_planted(self.root)
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if platforms.owned_by_another_user(self.root):
            raise error(
                Reason.PROFILE_NOT_WRITABLE, f"{self.root} belongs to another user. Choose another with --profile."
            )
        marker = self.root / "chromesearch.json"
        if (found := (read_record(marker, dict[str, object]) or {}).get("format", FORMAT)) != FORMAT:
            raise error(
                Reason.PROFILE_TOO_NEW,
                f"{self.root} has format {found}, and this version reads format {FORMAT}. Upgrade chromesearch.",
            )
        write_record(marker, {"format": FORMAT})
        self.root.chmod(0o700)
        if self.anonymous:
            (self.root / ".gitignore").write_text("*\n")


def project_root() -> Path:
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)


def workspace_profile(home: Path) -> Profile:
    return Profile(project_root() / WORKSPACE_FOLDER, home)


def _refuse_planted(root: Path) -> None:
    """A cloned repository could bring its own cache, or links that send our writes elsewhere."""
    if not os.path.lexists(root):
        return
    planted = root.is_symlink() or any(entry.is_symlink() for entry in root.iterdir())
    if not planted and (root.parent / ".git").exists():
        listing = ["git", "-c", "core.fsmonitor=false", "ls-files", "--", f":(icase){root.name}"]
        try:
            listed = subprocess.run(listing, cwd=root.parent, stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
            planted = bool(listed.stdout)
        except FileNotFoundError:
            planted = False
    if planted:
        raise error(Reason.UNSAFE_PROFILE, f"{root} is tracked by git or holds links, so it is not trusted. Remove it.")
