"""Lists a page's links, and finds the one to its next page."""

from __future__ import annotations

import re
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from chromesearch.content.metadata import Metadata
from chromesearch.content.names import named
from chromesearch.content.tree import Node, Page, one_line
from chromesearch.content.vocabulary import SEARCH_QUERY

MAX_LABEL_SIZE = 160
MAX_PAGER_LINKS = 200
NEAR_LEVELS = 3
MAX_BARE_PAGE_NUMBER = 20

_NEXT = (
    r"next|weiter|nächste[sr]?|(?:page )?suivante?|(?:página )?siguiente|(?:pagina )?successiva|successivo|avanti"
    r"|próxim[ao]|seguinte|volgende|następna|dalej|nästa|næste|neste|seuraava|další|sonraki|далее|дальше|впер[её]д"
    r"|следующая|наступна|التالي|הבא|다음|次へ|次のページへ?|次ページ|下一?[页頁章节節]|后一?页|berikutnya|selanjutnya|tiếp|sau"
    r"|older (?:posts|entries)|ältere beiträge"
)
_UNIT = r"page|chapter|section|topic|results?|\d+|seite|kapitel|página|pagina|strona|страница|sayfa|페이지"
_SAYS_NEXT = re.compile(rf"\W*(?:go to (?:the )?)?(?:{_NEXT})(?: (?:{_UNIT}))*\W*", re.IGNORECASE)
_STARTS_WITH_NEXT = re.compile(rf"\W*(?:{_NEXT})(?: (?:{_UNIT}))?[\s:：»›>→]", re.IGNORECASE)
_PAGER_MARK = re.compile(r"[›»>→❯⟩]|\d{1,5}")
_OTHER_WORK = re.compile(
    r"\W*\w+ (?:post|article|story|product|entry|thread|image|photo|video|slide|beitrag|artikel)\b|下一篇|次の記事",
    re.IGNORECASE,
)
_POST_ADDRESS = re.compile(r"/(?:blogs?|posts?|news|articles?|products?|(?:19|20)\d\d)/.")
_PAGE_PARAMETER = re.compile(
    r"(?:\w*[_-])?(?:p|pg|pn|paged?|pageno|pagenum|seite|start|offset|from|skip)", re.IGNORECASE
)
_CURSOR_PARAMETER = re.compile(r"_?(?:next|after|cursor|continue|(?:page_?|next_?)token|max_id)", re.IGNORECASE)
_PAGE_STEP = re.compile(r"(?:/(?:page|seite|p)[/-]?|[/_-])(\d{1,4})(\.\w{3,5})?$")
_NAMES_A_PAGE = re.compile(r"\bpage[=/-]\d")
_FILE_ENDING = re.compile(r"(?:/index)?\.\w{3,5}$")
_is_next_name = named("next nextpage")
_is_pager_name = named("pagination pager paging paginator pagenav pages pagenumbers prevnext")
_is_other_work_name = named("postnavigation postnav nextpost carousel slider swiper slick gallery calendar")
_is_disabled_name = named("disabled")


def list_links(page: Page) -> list[tuple[str, str]]:
    """Each address once, with the first text that it has. A jump within the page leads nowhere new."""
    texts: dict[str, str] = {}
    here = page.url.partition("#")[0] + "#"
    for text, address in page.links:
        if address.startswith(("http:", "https:")) and not texts.get(address) and not _is_jump(address, here):
            texts[address] = one_line(text)
    return [(text, address) for address, text in texts.items()]


def find_next_page(page: Page, metadata: Metadata) -> str | None:
    """Where this page's text goes on. An address that counts on from this one is believed before any other."""
    offered, numbered, of_other_works = [page.declared_next], [], set()
    for link in page.root.walk():
        if link.tag != "a" or link.size > MAX_LABEL_SIZE or not (address := link.attributes.get("href")):
            continue
        if "disabled" in link.names.split():
            continue
        text = link.words()
        if _NAMES_A_PAGE.search(address) or _PAGER_MARK.fullmatch(text):
            numbered.append(address)
        if _leads_on(link, text):
            offered.append(address)
            if _names_other_work(link, text):
                of_other_works.add(address)
    try:
        return _best(page, metadata, [one for one in offered if one not in of_other_works], numbered)
    except ValueError:  # an address that cannot be split
        return None


def _best(page: Page, metadata: Metadata, offered: list[str], numbered: list[str]) -> str | None:
    url, here = page.url, page.url.partition("#")[0] + "#"
    usable = [address for address in offered if address != url and _is_same_site(address, url)]
    usable = [address for address in usable if not _is_jump(address, here)]
    is_paged = len(numbered) > 1 or not _place(url)[1]  # past the first page, a pager also leads back
    for addresses, strictly in ((usable, False), (numbered[-MAX_PAGER_LINKS:] if is_paged else [], True)):
        if later := [address for address in addresses if _counts_on(url, address, strictly=strictly)]:
            return min(later, key=lambda address: _place(address)[1])
    is_dated = metadata.declares_article and metadata.published
    is_post = is_dated or "product" in metadata.kinds or _POST_ADDRESS.search(urlsplit(url).path)
    return usable[0] if usable and not is_post and not SEARCH_QUERY.search(url) else None


def _is_jump(address: str, here: str) -> bool:
    return address.startswith(here) and not address.startswith(("/", "!"), len(here))


def _is_same_site(address: str, url: str) -> bool:
    hosts = {urlsplit(one).netloc.removeprefix("www.") for one in (address, url)}
    return address.startswith("http") and len(hosts) == 1


def _near_names(link: Node, levels: int) -> str:
    return " ".join(node.names for node in (link, *islice(link.ancestors(), levels)))


def _leads_on(link: Node, text: str) -> bool:
    label, parent = link.attributes.get("label", ""), link.parent or link
    own_names = f"{link.names} {parent.names}" if parent.size == link.size else link.names
    is_named = "ext" in own_names and _is_next_name(own_names)
    if "next" in link.attributes.get("rel", "").lower().split():
        leads_on = True
    elif not _STARTS_WITH_NEXT.match(f"{label or text} ") and not _STARTS_WITH_NEXT.match(text + " "):
        leads_on = is_named and (not text or bool(_PAGER_MARK.fullmatch(text)))
    elif is_named or _is_pager_name(_near_names(link, NEAR_LEVELS)):
        leads_on = True
    else:  # in a manual, `next` and next() are names
        is_name = "#" in link.attributes["href"] or "(" in text or any(node.tag == "code" for node in link.walk())
        leads_on = not is_name and any(_SAYS_NEXT.fullmatch(words) for words in (text, label))
    return leads_on and not _is_disabled_name(own_names)


def _names_other_work(link: Node, text: str) -> bool:
    says_so = any(_OTHER_WORK.match(words) for words in (text, link.attributes.get("label", "")))
    return says_so or _is_other_work_name(_near_names(link, NEAR_LEVELS + 1))


def _place(url: str) -> tuple[str, int]:
    """The address without its page's number, and that number, which is 0 if it has none."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    for name, value in parse_qsl(parts.query):
        if _PAGE_PARAMETER.fullmatch(name) and value.isdecimal() and len(value) < 9:
            return _FILE_ENDING.sub("", path), int(value)
    if step := _PAGE_STEP.search(path):
        return path[: step.start()].removesuffix("/index"), int(step[1])
    return _FILE_ENDING.sub("", path), 0


def _counts_on(url: str, address: str, *, strictly: bool) -> bool:
    """Whether the address is a later page of the same text. Taken `strictly`, it must be the very next."""
    if not _is_same_site(address, url):
        return False
    (stem, number), (other_stem, other_number) = _place(url), _place(address)
    parts, other = urlsplit(url), urlsplit(address)
    if parts.path == other.path and any(_CURSOR_PARAMETER.fullmatch(name) for name, _ in parse_qsl(other.query)):
        return address != url
    if other_stem != stem:  # this page's own number may be part of its name
        stem, number = _FILE_ENDING.sub("", parts.path.rstrip("/")), 0
    is_later = other_number == max(number, 1) + 1 if strictly else other_number > number
    # /news/41 and /news/42 are two stories.
    is_named_by_number = (
        number > 0 and parts.path != other.path and not re.search(r"(?:page|seite|/p)\W?\d|_\d", other.path)
    )
    return other_stem == stem and is_later and not (is_named_by_number and number > MAX_BARE_PAGE_NUMBER)
