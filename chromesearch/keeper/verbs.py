"""The fixed verbs that a caller may use, wired to the parts that carry them out."""

from __future__ import annotations

import threading
from importlib import import_module

import psutil

from chromesearch.browser import processes
from chromesearch.browser.pool import Pool
from chromesearch.call import Call
from chromesearch.human.account import account
from chromesearch.human.handoff import Handoffs
from chromesearch.human.login import Logins
from chromesearch.human.relay import Relay
from chromesearch.outcomes import Outcome
from chromesearch.read.inspection import inspect
from chromesearch.read.reader import Reader
from chromesearch.read.rehearsal import rehearse
from chromesearch.read.visit import visit
from chromesearch.requests import (
    CheckAccount,
    Fetch,
    ImportCookies,
    Inspect,
    Launch,
    Login,
    OpenLink,
    Request,
    Search,
    StepLink,
    Verify,
    Visit,
)
from chromesearch.search.pacing import Pacing
from chromesearch.search.searcher import Searcher
from chromesearch.settings import LaunchSettings
from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles
from chromesearch.store.profile import Profile
from chromesearch.store.signins import SignIns

REQUESTS: dict[str, type[Request]] = {
    kind.verb: kind
    for kind in (Search, Fetch, Visit, Inspect, Verify, OpenLink, StepLink, Login, ImportCookies, CheckAccount, Launch)
}


class Verbs:
    def __init__(self, profile: Profile, settings: LaunchSettings, brief: bool) -> None:
        cache = Cache(profile.root / "cache.db", settings.route)
        self.pool = Pool(settings, profile, None if brief else rehearse, _import_ahead)
        self.pacing = Pacing(profile, settings.route)
        self._files = SavedFiles(profile.root)
        self._sign_ins = SignIns(profile.root)
        self._searcher = Searcher(self.pool, self.pacing, cache, self._files, self._sign_ins)
        self._reader = Reader(self.pool, cache, self._files, self._searcher.locate)
        self.handoffs = Handoffs(self.pool, self.pacing, self._files, self._search_or_fetch, brief)
        self._relay = Relay(self.handoffs)
        self._logins = Logins(self.pool, self._searcher.visitor, self._sign_ins, cache)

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

    async def perform(self, request: Request, call: Call) -> Outcome:
        match request:
            case Visit():
                return await visit(self._reader, request, call)
            case Search() | Fetch():
                return await self.handoffs.run(request, call)
            case Inspect():
                return await inspect(self.pool, self._files, request, call)
            case Verify():
                return await self.handoffs.verify(request, call)
            case OpenLink():
                return await self._relay.open(call)
            case StepLink():
                return await self._relay.step(request)
            case Login():
                return await self._logins.login(request, call)
            case ImportCookies():
                return await self._logins.import_cookies(request, call)
            case CheckAccount():
                return await account(self._searcher.visitor(call), self._sign_ins)
        return await self._launch()

    async def _search_or_fetch(self, request: Search | Fetch, call: Call) -> Outcome:
        if isinstance(request, Search):
            return await self._searcher.search(self._reader, request, call)
        return await self._reader.fetch(request, call)

    async def _launch(self) -> Outcome:
        async with self.pool.chrome() as chrome:
            chrome.keep_spare()
        threading.Thread(target=import_module("chromesearch.content.extract").warm_up, daemon=True).start()
        return Outcome()


def _import_ahead() -> None:
    """What the first page needs and a cached answer does not."""
    for module in ("websockets.asyncio.client", "chromesearch.content.extract"):
        import_module(module)
