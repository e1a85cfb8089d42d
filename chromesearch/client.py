"""The way in for Python, and for the command line, MCP and batch too."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any, Concatenate, NoReturn, ParamSpec, Self, TypeVar, cast

from chromesearch.keeper.connection import Connection, Progress
from chromesearch.keeper.messages import Lifetime
from chromesearch.options import parse, values_of
from chromesearch.outcomes import Failure, Outcome, Reason, error, failure_of
from chromesearch.read.document import Visited
from chromesearch.requests import CheckAccount, Crawl, Fetch, Inspect, Launch, Login, Request, Search, Verify, Visit
from chromesearch.results import Account, Crawled, Inspection, KeeperStatus, Page, Pages, Results
from chromesearch.settings import load_settings

if TYPE_CHECKING:

    class _Failure(Failure):
        """Lets a caller read an answer's fields unchecked. On a failure that raises, and says why."""

        def __getattr__(self, name: str) -> NoReturn: ...


P = ParamSpec("P")
R = TypeVar("R", bound=Outcome)
StrPath = str | os.PathLike[str]


def _verb(make: Callable[P, Request], _: type[R]) -> Callable[Concatenate[Client, P], R | _Failure]:
    """A method whose arguments are the request's fields."""

    def method(client: Client, /, *arguments: P.args, **options: P.kwargs) -> R | _Failure:
        return cast("R | _Failure", client.send(make(*arguments, **options)))

    return method


def _async_verb(
    make: Callable[P, Request], _: type[R]
) -> Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, R | _Failure]]:
    async def method(client: AsyncClient, /, *arguments: P.args, **options: P.kwargs) -> R | _Failure:
        return cast("R | _Failure", await client.send(make(*arguments, **options)))

    return method


def _quiet(_: str) -> None:
    pass


class Client:
    """Each method takes its command's flags as keywords, and returns its outcome. Threads may share one client."""

    search = _verb(Search, Results)
    fetch = _verb(Fetch, Page)
    fetch_all = _verb(Fetch, Pages)
    crawl = _verb(Crawl, Crawled)
    inspect = _verb(Inspect, Inspection)
    verify = _verb(Verify, Outcome)
    login = _verb(Login, Account)
    account = _verb(CheckAccount, Account)
    launch = _verb(Launch, KeeperStatus)

    def __init__(
        self,
        profile: StrPath | None = None,
        chrome: StrPath | None = None,
        proxy: str | None = None,
        headed: bool = False,
    ) -> None:
        """Raises `Problem` for bad settings. Nothing starts until it is needed."""
        self.settings = load_settings(os.fspath(profile or ""), os.fspath(chrome or ""), proxy, headed)
        self.connection = Connection(self.settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(
        self,
        request: Request,
        progress: Progress = _quiet,
        *,
        background: bool = False,
        lifetime: Lifetime | None = None,
    ) -> Outcome:
        """Never raises for a failure: it is returned. A `background` request leaves room for other callers."""
        try:
            request = parse(type(request), values_of(request))
            if isinstance(request, Crawl):
                return run_crawl(self, request, lambda visited, total: progress(f"{visited} of {total} pages"))
            lifetime = lifetime or (Lifetime.PINNED if isinstance(request, Launch | Login) else Lifetime.IDLE)
            if isinstance(request, Login) and (request.import_from or request.refresh):
                from chromesearch.human.imports import cookies_to_import

                request = cookies_to_import(request, self.settings.home)
            usual = Visited if isinstance(request, Visit) else Outcome
            return self.connection.send(request, lifetime, background, progress, usual)
        except Exception as cause:
            return failure_of(cause)

    def close(self) -> None:
        """Needed only where the keeper cannot outlive this process: it then gets time to save its cookies."""
        self.connection.close()


class AsyncClient:
    """The same, for an event loop. Cancelling a call cancels the keeper's work."""

    search = _async_verb(Search, Results)
    fetch = _async_verb(Fetch, Page)
    fetch_all = _async_verb(Fetch, Pages)
    crawl = _async_verb(Crawl, Crawled)
    inspect = _async_verb(Inspect, Inspection)
    verify = _async_verb(Verify, Outcome)
    login = _async_verb(Login, Account)
    account = _async_verb(CheckAccount, Account)
    launch = _async_verb(Launch, KeeperStatus)

    def __init__(
        self,
        profile: StrPath | None = None,
        chrome: StrPath | None = None,
        proxy: str | None = None,
        headed: bool = False,
    ) -> None:
        self.blocking = Client(profile, chrome, proxy, headed)

    @classmethod
    def around(cls, client: Client) -> Self:
        shared = cls.__new__(cls)
        shared.blocking = client
        return shared

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        import asyncio

        await asyncio.to_thread(self.blocking.close)

    async def send(self, request: Request, progress: Progress = _quiet, *, background: bool = False) -> Outcome:
        """`progress` runs on the loop."""
        import asyncio  # slow, and a command needs none

        loop = asyncio.get_running_loop()
        result: asyncio.Future[Outcome] = loop.create_future()

        def relay(news: str) -> None:
            if result.cancelled():  # hanging up is what tells the keeper
                raise error(Reason.INTERRUPTED, "The caller gave up.")
            loop.call_soon_threadsafe(progress, news)

        def settle(outcome: Outcome) -> None:
            if not result.done():
                result.set_result(outcome)

        def work() -> None:
            outcome = self.blocking.send(request, relay, background=background)
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(settle, outcome)

        threading.Thread(target=work, daemon=True).start()
        return await result


def run_crawl(client: Client, request: Crawl, on_page: Callable[[int, int], object]) -> Outcome:
    """A crawl runs in this process and asks the keeper for each page, so it outlives a keeper."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from chromesearch.crawl.verb import crawl

    locally = partial(AsyncClient.around(client).send, background=bool(request.out))
    crawling = crawl(request, locally, client.settings, on_page)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(crawling)
    with ThreadPoolExecutor(1) as beside_the_loop:  # as in a notebook
        return beside_the_loop.submit(asyncio.run, crawling).result()
