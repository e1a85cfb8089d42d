"""The keeper's process. Whoever wins the profile's lock serves; the others leave once it answers."""

from __future__ import annotations

import atexit
import json
import os
import sys
import time
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from chromesearch.keeper import transport
from chromesearch.keeper.messages import Orders
from chromesearch.store.profile import Profile

_LOCK_SECONDS = 20


def main() -> None:
    orders = msgspec.convert(json.loads(sys.stdin.buffer.readline()), Orders)
    caller = _private_stdin()
    profile = Profile(Path(orders.root), Path(orders.home))
    lock, give_up = FileLock(profile.lock, mode=0o600), time.monotonic() + _LOCK_SECONDS
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.05, poll_interval=0.01)
        except Timeout:
            if link := transport.connect(profile.root):
                link[0].close()
                return
            if time.monotonic() > give_up:
                sys.exit(f"Another process holds {profile.lock} and does not answer.")
    os.umask(0o077)
    # Callers can connect, and wait, while the rest is imported.
    listener, token = transport.listen(profile.root)
    from chromesearch.keeper.server import serve

    serve(listener, token, profile, orders.launch, orders.lifetime, caller)
    atexit._run_exitfuncs()  # which remove what was temporary
    # The lock goes with the process. A thread that is still downloading or looking up a name is not waited for.
    os._exit(0)


def _private_stdin() -> int:
    """On Windows, a child or a library that touches a pipe while we wait on it hangs. They get no input instead."""
    private = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return private


if __name__ == "__main__":
    main()
