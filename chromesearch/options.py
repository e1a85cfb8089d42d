"""The options of each verb, declared once. The CLI makes flags of them; the keeper rebuilds and checks them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from chromesearch import limits
from chromesearch.outcomes import usage

DAY_MS = 86_400_000


def option(default: Any, help: str, *flags: str, within: tuple[int, int] | None = None, pattern: str = "") -> Any:
    """`flags` replace the one made from the field's name; `within` bounds a number; `pattern` checks text."""
    return field(default=default, metadata={"help": help, "flags": flags, "within": within, "pattern": pattern})


class Options:
    __dataclass_fields__: Any

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{name: values[name] for name in cls.__dataclass_fields__ if values.get(name) is not None})

    def __post_init__(self) -> None:
        for declared in fields(self):  # type: ignore[arg-type]
            value, flag = getattr(self, declared.name), "--" + declared.name.replace("_", "-")
            if value is None:
                continue
            if (bounds := declared.metadata["within"]) and not bounds[0] <= value <= bounds[1]:
                raise usage(f"{flag} must be from {bounds[0]} to {bounds[1]}, not {value}.")
            if (pattern := declared.metadata["pattern"]) and not re.fullmatch(pattern, value, re.IGNORECASE):
                raise usage(f"{flag} cannot be {value!r}. {declared.metadata['help']}")


@dataclass
class Timing(Options):
    deadline: int | None = option(
        None, "Return what there is after this many ms (50000 under DSH and MCP).", within=(1, DAY_MS)
    )


@dataclass
class Asking(Options):
    verify: bool | None = option(
        None, "Open a window for a human check. On for a terminal, DSH and MCP.", "--verify/--no-verify"
    )
    verify_timeout: int = option(150_000, "How long to wait for the person, in ms.", within=(0, DAY_MS))


@dataclass
class Access(Options):
    max_age: int | None = option(
        None, "Accept a cached answer up to this many ms old (300000); 0 is fresh.", within=(0, 3650 * DAY_MS)
    )
    allow_private: bool = option(False, "Allow loopback and private addresses.")
    ephemeral: bool = option(False, "Read and keep no cookies and no cache.")
    pdf_pages: int = option(2, "How many pages of a PDF to save as images.", within=(0, 16))
    timeout: int = option(20_000, "How long one page may take, in ms.", within=(1, DAY_MS))


@dataclass
class Reading(Options):
    max_chars: int | None = option(None, "Characters per page (8000); 0 is all.", within=(0, 10**12))
    offset: int = option(0, "Read on from a result's nextOffset.", within=(0, 10**12))
    focus: str | None = option(None, "Return the passages that best answer this question.")
    outline: bool = option(False, "List the headings with their offsets, in place of the text.")
    selector: str | None = option(None, "Read only what matches this CSS selector.")
    html: bool = option(False, "Also return the start of the rendered HTML, and save all of it.")
    screenshot: bool = option(False, "Also save a screenshot.")
    patient: bool = option(False, "Wait for all of the page's scripts and requests, trackers too.")
    pages: str | None = option(None, "The pages of a PDF to read, such as 3-7, 5 or 9-.", pattern=r"\d+ *([-–] *\d*)?")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.focus and (self.outline or self.offset):
            raise usage("--focus chooses passages from the whole page, so it goes with neither --outline nor --offset.")
        if (span := self.page_range) and not 1 <= span[0] <= span[1]:
            raise usage(f"--pages cannot be {self.pages!r}: pages count from 1, and the lower one comes first.")

    @property
    def page_range(self) -> tuple[int, int] | None:
        if self.pages is None:
            return None
        first, *rest = re.split("[-–]", self.pages.replace(" ", ""))
        return int(first), int(rest[0] or 10**9) if rest else int(first)


@dataclass
class Searching(Options):
    max: int | None = option(None, "How many results (8), up to 20.", "--max", "-n", within=(1, 20))
    engine: str = option("auto", "auto, one engine, or a comma list to merge.")
    also: list[str] | None = option(None, "Another query to merge in, up to 7 times.")
    gl: str | None = option(None, "Two-letter country, such as us or cn.", pattern="[a-z]{2}")
    hl: str | None = option(None, "Language, such as en or zh-CN.", pattern="[a-z]{2,3}([-_][a-z0-9]{2,4})?")
    since: str | None = option(None, "Only from the last day, week, month or year.", pattern="day|week|month|year")
    site: list[str] | None = option(None, "Only results on this site. May be repeated.")
    exclude_site: list[str] | None = option(None, "No results on this site. May be repeated.")
    ai_overview: bool = option(True, "Include Google's AI Overview.", "--ai-overview/--no-ai-overview")
    fetch_top: int = option(0, "Also read the top pages, up to 5.", within=(0, 5))
    fetch_max_chars: int | None = option(
        None, "Characters per page read (8000), shared between them; 0 is all.", within=(0, 10**12)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.also or ()) > 7:
            raise usage("--also may be given up to 7 times.")


@dataclass
class Inspecting(Options):
    mobile: bool = option(False, "Use a 390 by 844 screen and a phone's user agent.")
    wait: int = option(0, "Watch for this many ms after the page has loaded.", within=(0, 600_000))
    eval: str | None = option(None, "A JavaScript expression to evaluate in the page.")
    signed_in: bool = option(False, "Use the stored cookies (never Google's sign-in).")
    allow_private: bool = option(False, "Allow private addresses beyond the loopback origin given.")
    timeout: int = option(20_000, "How long the page may take, in ms.", within=(1, DAY_MS))


@dataclass
class SigningIn(Options):
    wait: int = option(300_000, "How long the window stays open, in ms.", within=(1, DAY_MS))
    import_from: str | None = option(None, "Copy the --site cookies from this everyday browser.")
    site: list[str] | None = option(None, "A site to import or sign out of. May be repeated.")
    refresh: bool = option(False, "Repeat the earlier imports.")
    done: bool = option(False, "The person has finished: close the window and check.")
    logout: bool = option(False, "Remove the sign-in to URL or --site, else to Google.")
    allow_private: bool = option(False, "Allow a site on a loopback or private address.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(map(bool, (self.import_from and not self.refresh, self.refresh, self.done, self.logout))) > 1:
            raise usage("Give only one of --import-from, --refresh, --done and --logout.")
        if self.import_from and not self.site and not self.refresh:
            raise usage("--import-from needs --site DOMAIN: only the named sites' cookies are copied.")
        if self.site and not (self.import_from or self.refresh or self.logout):
            raise usage("--site goes with --import-from, --refresh or --logout. To sign in, give the site's URL.")


def checked_query(query: str) -> str:
    if not (words := " ".join(query.split())):
        raise usage('The query is empty. Try: chromesearch search "nodejs streams"')
    if len(words) > limits.QUERY_CHARS:
        raise usage(f"The query has {len(words):,} characters; the limit is {limits.QUERY_CHARS:,}.", "too_large")
    return words
