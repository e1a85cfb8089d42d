"""Successful answers, by key. A cache that is full, damaged or unwritable is only a miss.

SQLite and JSON run on a thread of the cache's own, since the loop must go on releasing every tab's requests.
"""

from __future__ import annotations

import asyncio
import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from chromesearch import __version__, limits
from chromesearch.urls import within

T = TypeVar("T")

DEFAULT_MAX_AGE_MS = 300_000
ANY_AGE = float("inf")
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = TRUNCATE;
    PRAGMA synchronous = OFF;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, stored REAL, size INTEGER, hosts TEXT, answer TEXT);
"""
_PRUNE = """
    DELETE FROM answers WHERE rowid IN (
        SELECT rowid FROM (SELECT rowid, SUM(size) OVER (ORDER BY rowid DESC) AS total FROM answers) WHERE total > ?)
"""

log = logging.getLogger(__name__)


def is_fresh(stored: float, max_age_ms: float | None) -> bool:
    """An entry from the future, after the clock was set back, has no known age."""
    limit = DEFAULT_MAX_AGE_MS if max_age_ms is None else max_age_ms
    return limit == ANY_AGE or (limit > 0 and 0 <= (time.time() - stored) * 1000 <= limit)


class Cache:
    def __init__(self, path: Path, scope: str, capacity: int = limits.CACHE_BYTES) -> None:
        """`scope` stands for whatever changes every answer, such as the proxy."""
        self._path = path
        self._scope = scope
        self._capacity = capacity
        self._database: sqlite3.Connection | None = None
        self._written_since_pruning = capacity
        self._dropped: list[str] = []
        self._thread = ThreadPoolExecutor(1, "cache")

    @property
    def epoch(self) -> int:
        """Taken before a page is asked for, and given to `put`."""
        return len(self._dropped)

    def key(self, *parts: object) -> str:
        return hashlib.sha256(ascii((__version__, self._scope, parts)).encode()).hexdigest()

    async def get(self, key: str, kind: type[T], max_age_ms: float | None) -> T | None:
        return None if max_age_ms == 0 else await self._in_thread(lambda: self._get(key, kind, max_age_ms))

    async def put(self, key: str, answer: object, hosts: Collection[str], epoch: int) -> None:
        """An answer that was asked for before its site was dropped is not kept."""
        if not any(within(host, domain) for domain in self._dropped[epoch:] for host in hosts):
            await self._in_thread(lambda: self._put(key, answer, hosts))

    async def drop_site(self, domain: str) -> None:
        self._dropped.append(domain)
        await self._in_thread(lambda: self._run("DELETE FROM answers WHERE instr(hosts, ?)", f".{domain} "))

    def _in_thread(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.shield(asyncio.get_running_loop().run_in_executor(self._thread, work))

    def _get(self, key: str, kind: type[T], max_age_ms: float | None) -> T | None:
        for stored, answer in self._run("SELECT stored, answer FROM answers WHERE key = ?", key):
            if is_fresh(stored, max_age_ms):
                try:
                    return msgspec.convert(json.loads(answer), kind)
                except ValueError:
                    self._discard()
        return None

    def _put(self, key: str, answer: object, hosts: Collection[str]) -> None:
        text, names = json.dumps(msgspec.to_builtins(answer)), "".join(f".{host} " for host in hosts)
        self._run("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", key, time.time(), len(text), names, text)
        self._written_since_pruning += len(text)
        if self._written_since_pruning >= self._capacity / 20:
            self._written_since_pruning = 0
            self._run(_PRUNE, self._capacity * 0.95)

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            if self._database is None:
                self._database = sqlite3.connect(self._path, isolation_level=None)
                self._database.executescript(_SCHEMA)
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as cause:
            # Starting afresh also means that a failed write never leaves an outdated entry behind.
            log.warning("Discarding the cache: %s", cause)
            self._discard()
            return []

    def _discard(self) -> None:
        if self._database:
            self._database.close()
        self._database = None
        for path in (self._path, self._path.with_name(f"{self._path.name}-journal")):
            path.unlink(missing_ok=True)
