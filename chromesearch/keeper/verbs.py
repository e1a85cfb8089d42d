"""The fixed verbs that a caller may use, wired to the parts that carry them out."""

from __future__ import annotations

import threading
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module

import psutil

from chromesearch.browser import processes
from chromesearch.browser.pool import Pool
from chromesearch.call import Call
from chromesearch.human.account import account
from chromesearch.human.handoff import Handoffs
from chromesearch.human.login import Logins
from chromesearch.human.relay import Relay
from chromesearch.outcomes import Outcome, ok
from chromesearch.read.inspection import inspect
from chromesearch.read.reader import Reader
from chromesearch.search.ask import Asker
from chromesearch.search.pacing import Pacing
from chromesearch.search.searcher import Searcher
from chromesearch.settings import LaunchSettings
from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles
from chromesearch.store.profile import Profile
from chromesearch.store.signins import SignIns


class Verbs:
    def __init__(self, profile: Profile, settings: LaunchSettings, brief: bool) -> None:
        route = settings.fingerprints().get("proxy", "")
        cache, files, sign_ins = (
            Cache(profile.root / "cache.db", route),
            SavedFiles(profile.root),
            SignIns(profile.root),
        )
        self.pool = Pool(settings, profile, keep_warm=not brief)
        self.pool.while_starting = _import_ahead
        self.pacing = Pacing(profile, route)
        reader = Reader(self.pool, cache, files)
        asker = Asker(self.pool, self.pacing, files, sign_ins)
        attempts = {"search": Searcher(asker, self.pacing, cache, reader).search, "fetch": reader.fetch}
        self.handoffs = Handoffs(self.pool, self.pacing, attempts, brief)
        self._logins = Logins(self.pool, asker, sign_ins, cache)
        relay = Relay(self.handoffs)
        self.table: dict[str, Callable[[Call], Awaitable[Outcome]]] = {
            "launch": self._launch,
            "search": self.handoffs.run,
            "fetch": self.handoffs.run,
            "verify": self.handoffs.verify,
            "link-open": relay.open,
            "link-step": relay.step,
            "login": self._logins.login,
            "account": partial(account, asker, sign_ins),
            "inspect": partial(inspect, self.pool, files),
        }

    @property
    def busy(self) -> bool:
        """A window is open for the person."""
        return self.handoffs.busy or self._logins.busy

    def open(self) -> None:
        processes.remember(self.pool.profile.root / "keeper.json", [psutil.Process()])
        self.pool.sweep()

    async def close(self) -> None:
        await self.handoffs.close()
        await self._logins.close()
        await self.pool.stop()

    async def _launch(self, _: Call) -> Outcome:
        from chromesearch.content.extract import warm_up

        async with self.pool.chrome() as chrome:
            chrome.keep_spare()
        threading.Thread(target=warm_up, daemon=True).start()
        return ok()


def _import_ahead() -> None:
    """What the first page needs and a cached answer does not."""
    for module in ("websockets.asyncio.client", "chromesearch.content.extract"):
        import_module(module)
