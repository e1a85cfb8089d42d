"""What a caller can ask for. Each option is declared here once, for the command line, MCP, batch and Python."""

import re
from typing import Annotated, ClassVar, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from chromesearch import limits
from chromesearch.cookies import Cookie
from chromesearch.options import About, Options
from chromesearch.outcomes import Reason, usage
from chromesearch.urls import typed_domain

DAY_MS = 86_400_000
_ANY_COUNT = (0, 10**14)

Reading = TypeVar("Reading", bound=Struct)


class Request(Options, kw_only=True, frozen=True):
    verb: ClassVar[str]
    repeatable: ClassVar[bool] = True  # it may be sent again if the keeper ends before it answers

    deadline: Annotated[
        int | None, About("Return what there is after this many ms (50000 under DSH and MCP).", within=(1, DAY_MS))
    ] = None


class Waiting(Request, kw_only=True, frozen=True):
    verify_timeout: Annotated[int, About("How long to wait for the person, in ms.", within=(0, DAY_MS))] = 150_000


class Access(Waiting, kw_only=True, frozen=True):
    """What searching and reading share."""

    verify: Annotated[
        bool | None,
        About("Open a window for a human check. On for a terminal, DSH and MCP.", ("--verify/--no-verify",)),
    ] = None
    max_age: Annotated[
        int | None, About("Accept a cached answer up to this many ms old (300000); 0 is fresh.", within=(0, 10**12))
    ] = None
    allow_private: Annotated[bool, About("Allow loopback and private addresses.")] = False
    ephemeral: Annotated[bool, About("Read and keep no cookies and no cache.")] = False
    pdf_pages: Annotated[int, About("How many pages of a PDF to save as images.", within=(0, 16))] = 2
    timeout: Annotated[int, About("How long one page may take, in ms.", within=(1, DAY_MS))] = 20_000

    def passed_on(self, request: Reading) -> Reading:
        """`request` with these options, for the pages that a search or a crawl goes on to read."""
        return replace(request, **{name: getattr(self, name) for name in Access.__struct_fields__})


class Search(Access, frozen=True):
    verb = "search"

    query: Annotated[str, About("The words to search for.")]
    max: Annotated[int | None, About("How many results (8), up to 20.", ("--max", "-n"), within=(1, 20))] = None
    engine: Annotated[str, About("auto, one engine, or a comma list to merge.")] = "auto"
    also: Annotated[list[str] | None, About("Another query to merge in, up to 7 times.")] = None
    gl: Annotated[str | None, About("Two-letter country, such as us or cn.", pattern="[a-z]{2}")] = None
    hl: Annotated[str | None, About("Language, such as en or zh-CN.", pattern="[a-z]{2,3}([-_][a-z0-9]{2,4})?")] = None
    since: Annotated[
        str | None, About("Only from the last day, week, month or year.", choices=("day", "week", "month", "year"))
    ] = None
    news: Annotated[bool, About("Search the news; each result has its date.")] = False
    site: Annotated[list[str] | None, About("Only results on this site. May be repeated.")] = None
    exclude_site: Annotated[list[str] | None, About("No results on this site. May be repeated.")] = None
    ai_overview: Annotated[bool, About("Include Google's AI Overview.", ("--ai-overview/--no-ai-overview",))] = True
    fetch_top: Annotated[int, About("Also read the top pages, up to 5.", within=(0, 5))] = 0
    fetch_max_chars: Annotated[
        int | None, About("Characters per page read, shared between them (8000 in all); 0 is all.", within=_ANY_COUNT)
    ] = None

    @property
    def queries(self) -> list[str]:
        return list(dict.fromkeys(" ".join(query.split()) for query in (self.query, *(self.also or ()))))

    def check(self) -> None:
        super().check()
        if len(self.also or ()) > 7:
            raise usage("--also may be given up to 7 times.")
        for words in self.queries:
            if not words:
                raise usage('The query is empty. Try: chromesearch search "nodejs streams"')
            if len(words) > limits.QUERY_CHARS:
                message = f"The query has {len(words):,} characters; the limit is {limits.QUERY_CHARS:,}."
                raise usage(message, Reason.TOO_LARGE)


class Fetch(Access, frozen=True):
    verb = "fetch"

    url: Annotated[
        str | list[str], About("Pages, PDFs or other files. With #anchor or #page=N, the text starts there.")
    ]
    max_chars: Annotated[
        int | None, About("Characters per page, or for all passages (8000); 0 is all.", within=_ANY_COUNT)
    ] = None
    offset: Annotated[int, About("Read on from a result's nextOffset.", within=_ANY_COUNT)] = 0
    focus: Annotated[str | None, About("Return the passages that best answer this question.")] = None
    find: Annotated[str | None, About("Return each match of this exact text, in any case, and their count.")] = None
    outline: Annotated[bool, About("List the headings and definitions with their offsets, in place of the text.")] = (
        False
    )
    plain: Annotated[bool, About("Leave the addresses of links out of the text.")] = False
    links: Annotated[bool, About("Also list each of the page's links once, navigation included.")] = False
    selector: Annotated[str | None, About("Read only what matches this CSS selector.")] = None
    html: Annotated[bool, About("Also return the start of the rendered HTML, and save all of it.")] = False
    screenshot: Annotated[bool, About("Also save a screenshot.")] = False
    patient: Annotated[bool, About("Wait for all of the page's scripts and requests, trackers too.")] = False
    pages: Annotated[
        str | None, About("The pages of a PDF to read, such as 3-7, 5 or 9-.", pattern=r"\d+ *([-–] *\d*)?")
    ] = None

    @property
    def urls(self) -> list[str]:
        return [self.url] if isinstance(self.url, str) else self.url

    @property
    def selects(self) -> bool:
        """Whether it asks for passages."""
        return bool(self.focus or self.find)

    @property
    def asks_for_markup(self) -> bool:
        """Such a caller wants this very page, whatever it stands for."""
        return bool(self.selector or self.html or self.screenshot)

    @property
    def page_range(self) -> tuple[int, int] | None:
        if self.pages is None:
            return None
        first, *rest = re.split("[-–]", self.pages.replace(" ", ""))
        return int(first), int(rest[0] or 10**9) if rest else int(first)

    def check(self) -> None:
        super().check()
        if not 1 <= len(self.urls) <= limits.URLS_PER_CALL:
            raise usage(f"Give from 1 to {limits.URLS_PER_CALL} URLs; for more, use batch.", Reason.TOO_LARGE)
        if self.focus and (self.outline or self.offset):
            raise usage("--focus chooses passages from the whole page, so leave it out to use --outline or --offset.")
        if self.find and (self.focus or self.outline):
            raise usage("Give only one of --find, --focus and --outline.")
        if self.find is not None and not self.find.strip():
            raise usage("--find needs some text to look for.")
        if max(len(self.focus or ""), len(self.find or "")) > limits.QUERY_CHARS:
            raise usage(f"--focus and --find take up to {limits.QUERY_CHARS:,} characters.", Reason.TOO_LARGE)
        if (span := self.page_range) and not 1 <= span[0] <= span[1]:
            raise usage(f"--pages cannot be {self.pages!r}: pages count from 1, and the lower one comes first.")


class Crawl(Access, frozen=True):
    verb = "crawl"
    unused: ClassVar[tuple[str, ...]] = ("verify", "verify_timeout")  # it opens no window

    url: Annotated[str, About("A page in the folder to read.")]
    focus: Annotated[str | None, About("Follow the links that may answer this, and return the best passages.")] = None
    find: Annotated[str | None, About("Return every page's matches of this exact text.")] = None
    map: Annotated[bool, About("List the site's pages in place of reading them.")] = False
    max_pages: Annotated[int, About("How many pages to read at most.", within=(1, 1_000_000))] = 20
    max_chars: Annotated[int | None, About("Characters for all pages (8000); 0 is all.", within=_ANY_COUNT)] = None
    include: Annotated[list[str] | None, About("Only paths that match this glob. May be repeated.")] = None
    out: Annotated[str | None, About("Write each whole page as a line of this file. A rerun resumes.")] = None
    jobs: Annotated[int, About("How many pages at once, where the pace allows it.", within=(1, 64))] = 4
    remote: Annotated[str | None, About("Read the pages on this Selenium Grid.")] = None

    def check(self) -> None:
        super().check()
        if self.focus and self.find:
            raise usage("Give only one of --focus and --find.")
        if self.map and (self.out or self.find):
            raise usage("--map lists addresses, so it goes with neither --out nor --find.")
        if self.remote and not self.out:
            raise usage("Give --out FILE with --remote: files are saved beside it.")
        if self.max_pages > limits.PAGES_IN_AN_ANSWER and not (self.out or self.map):
            raise usage(f"For over {limits.PAGES_IN_AN_ANSWER} pages, give --out FILE.", Reason.TOO_LARGE)


class Bounds(Struct, frozen=True):
    """Where a crawl may go."""

    folder: str  # a URL
    robots: str = ""  # that site's robots.txt
    include: list[str] = []
    may_leave: bool = False


class Visit(Fetch, kw_only=True, frozen=True):
    """One page of a crawl."""

    verb = "visit"

    bounds: Bounds


class Inspect(Request, frozen=True):
    verb = "inspect"
    repeatable = False

    url: Annotated[str, About("The page, usually your own app.")]
    mobile: Annotated[bool, About("Use a 390 by 844 screen and a phone's user agent.")] = False
    wait: Annotated[int, About("Watch for this many ms after the page has loaded.", within=(0, 600_000))] = 0
    eval: Annotated[str | None, About("A JavaScript expression to evaluate in the page.")] = None
    signed_in: Annotated[bool, About("Use the stored cookies (never Google's sign-in).")] = False
    allow_private: Annotated[bool, About("Allow private addresses beyond the loopback origin given.")] = False
    timeout: Annotated[int, About("How long the page may take, in ms.", within=(1, DAY_MS))] = 20_000


class Verify(Waiting, frozen=True):
    verb = "verify"
    repeatable = False


class Imported(Struct, frozen=True):
    """One site's cookies from the person's everyday browser. `url` is a page behind the sign-in."""

    site: str
    source: str
    url: str | None
    cookies: list[Cookie]


class Login(Request, frozen=True):
    verb = "login"
    repeatable = False

    url: Annotated[str | None, About("The site; without one, Google.")] = None
    wait: Annotated[int, About("How long the window stays open, in ms.", within=(1, DAY_MS))] = 300_000
    import_from: Annotated[str | None, About("Copy the --site cookies from this everyday browser.")] = None
    site: Annotated[list[str] | None, About("A site to import or sign out of. May be repeated.")] = None
    refresh: Annotated[bool, About("Repeat the earlier imports.")] = False
    done: Annotated[bool, About("The person has finished: close the window and check.")] = False
    logout: Annotated[bool, About("Remove the sign-in to URL or --site, else to Google.")] = False
    allow_private: Annotated[bool, About("Allow a site on a loopback or private address.")] = False

    @property
    def sites(self) -> list[str]:
        return [typed_domain(site) for typed in self.site or () for site in typed.split(",")]

    def check(self) -> None:
        super().check()
        if sum(map(bool, (self.import_from and not self.refresh, self.refresh, self.done, self.logout))) > 1:
            raise usage("Give only one of --import-from, --refresh, --done and --logout.")
        if self.import_from and not self.site and not self.refresh:
            raise usage("--import-from needs --site DOMAIN: only the named sites' cookies are copied.")
        if self.site and not (self.import_from or self.refresh or self.logout):
            raise usage("--site goes with --import-from, --refresh or --logout. To sign in, give the site's URL.")


class ImportCookies(Request, frozen=True):
    """What `login --import-from` becomes, once the caller has read the cookies with its own rights."""

    verb = "import"
    repeatable = False

    imports: list[Imported]
    allow_private: bool


class CheckAccount(Request, frozen=True):
    verb = "account"


class Launch(Request, frozen=True):
    verb = "launch"


class OpenLink(Request, frozen=True):
    verb = "link-open"
    repeatable = False


class Gesture(Struct, frozen=True, rename="camel"):
    """One event of the person's mouse or keyboard."""

    type: Literal["down", "up", "move", "wheel", "keydown", "keyup"]
    x: float = 0
    y: float = 0
    dx: float = 0
    dy: float = 0
    held: bool = False
    key: str = ""
    code: str = ""
    key_code: int = 0
    shift: bool = False


class StepLink(Request, frozen=True):
    verb = "link-step"
    repeatable = False

    handle: str
    gestures: list[Gesture] = []
    draw: bool = False
    close: bool = False
