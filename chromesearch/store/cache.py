"""Successful answers, by key. A cache that is full, damaged or unwritable is only a miss."""

from __future__ import annotations

import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from chromesearch import limits

DEFAULT_MAX_AGE_MS = 300_000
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


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Cache:
    def __init__(self, path: Path, scope: str, capacity: int = limits.CACHE_BYTES) -> None:
        """`scope` stands for whatever changes every answer, such as the proxy."""
        self._path = path
        self._scope = scope
        self._capacity = capacity
        self._database: sqlite3.Connection | None = None
        self._written_since_pruning = capacity

    def key(self, *parts: object) -> str:
        return hashlib.sha256(ascii((self._scope, parts)).encode()).hexdigest()

    def get(self, key: str, max_age_ms: float | None) -> Any:
        """None is a miss. An entry from the future, after the clock was set back, has no known age."""
        limit = DEFAULT_MAX_AGE_MS if max_age_ms is None else max_age_ms
        if not limit:
            return None
        for stored, answer in self._run("SELECT stored, answer FROM answers WHERE key = ?", key):
            if limit == float("inf") or 0 <= (time.time() - stored) * 1000 <= limit:
                try:
                    return json.loads(answer)
                except ValueError:
                    self._discard()
        return None

    def put(self, key: str, answer: Any, hosts: Iterable[str], keep_age: bool = False) -> None:
        text = json.dumps(answer)
        earlier = self._run("SELECT stored FROM answers WHERE key = ?", key) if keep_age else []
        stored = earlier[0][0] if earlier else time.time()
        names = "".join(f".{host} " for host in hosts)
        self._run("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", key, stored, len(text), names, text)
        self._written_since_pruning += len(text)
        if self._written_since_pruning >= self._capacity / 20:
            self._written_since_pruning = 0
            self._run(_PRUNE, self._capacity * 0.95)

    def drop_site(self, domain: str) -> None:
        self._run("DELETE FROM answers WHERE instr(hosts, ?)", f".{domain} ")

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
