"""Tells a "not found" notice that is served as an ordinary page."""

from __future__ import annotations

import re

from chromesearch.content.names import named
from chromesearch.content.tree import Node, Page, one_line, weight
from chromesearch.content.vocabulary import SEARCH_QUERY
from chromesearch.text.syntax import LINK

MAX_NOTICE_SIZE = 700
MAX_HEADLINE_SIZE = 140
HEADLINE_LINES = 4

_THING = r"(?:page|file|url|article|post|content|product|document|resource|link)"
_WANTED = r"(?:(?:that )?you(?:.re| are| were)? (?:looking for|requested|asked for) )?"
_NOT_FOUND = re.compile(
    rf"(?:(?:the|this|that) )?(?:requested )?(?:{_THING} )?{_WANTED}"
    r"(?:(?:was|is|could|can) ?)?(?:not|n.t|.t) (?:be )?found(?: on this server)?"
    rf"|(?:(?:the|this|that) )?(?:requested )?{_THING} {_WANTED}(?:does ?n.?t exist|(?:is )?no longer"
    r" (?:exists|available)|is ?n.?t (?:available|here)|(?:is |has gone )?missing)"
    r"|(?:we|i) (?:could|can) ?(?:not|n.t|.t) (?:seem to )?find (?:that|this|the|your|what)"
    rf" ?{_THING}?(?: ?you.{{0,25}})?|no such page|nothing (?:was )?found(?: at this location)?"
    r"|(?:(?:die )?(?:\w+ )?seite )?(?:wurde |konnte )?(?:leider )?nicht gefunden(?: werden)?"
    r"|diese seite (?:existiert|gibt es) nicht|(?:cette |la )?page (?:est )?(?:introuvable|non trouvée|n.existe p\w+)"
    r"|página (?:no|não) encontrada|no se (?:ha )?(?:encontrado|encontró|encuentra) la página"
    r"|(?:la|esta) página no existe|pagina (?:non trovata|niet gevonden)|nie znaleziono strony"
    r"|strona nie (?:istnieje|została znaleziona)|sidan (?:hittades inte|kunde inte hittas)|sayfa bulunamadı"
    r"|страница не найдена|сторінку не знайдено|stránka nenalezena|halaman tidak ditemukan|không tìm thấy trang"
    r"|الصفحة غير موجودة|\w{0,8}(?:页面|頁面|网页|網頁|文章|内容)(?:不存在|未找到|找不到|没有找到|走丢|不见)\w{0,8}"
    r"|\w{0,4}(?:找不到|未找到)\w{0,8}(?:页面|頁面|网页|網頁)|\w{0,10}ページ[がは]見つかりません(?:でした)?"
    r"|(?:\w+ )?페이지를 찾을 수 없습니다",
    re.IGNORECASE,
)
_STATUS = re.compile(r"\b(?:(?:http |error|erreur|fehler|ошибка) ?)?404(?: ?(?:error|错误|エラー))?", re.IGNORECASE)
_APOLOGY = re.compile(
    r"^(?:oops|whoops|uh.oh|sorry|we.re sorry|hmm+|error|oups|ups|désolé|lo sentimos|很?抱歉|对不起)\W*", re.I
)
_PARTS = re.compile(r"\s[-–—|·•:]+\s|[|｜_]|[:.!?,。！，](?:\s|$|(?<=\W))")
_EXCUSE = re.compile(r"\b(?:moved|removed|deleted|exists?|find|found|missing|lost|sorry|oops|home ?(?:page)?)\b", re.I)
_EXPLAINS = re.compile(
    r"status code|response (?:code|status)|\brfc ?\d|\bindicates\b|\bmeans\b|how to|\bis returned|statuscode|状态码",
    re.I,
)
_ABOUT_A_SEARCH = re.compile(
    r"(?:your|the) (?:search|query)|search (?:terms|results)|no results|keywords", re.IGNORECASE
)
_is_post_name = named("comment comments author byline answer")


def is_not_found(page: Page, text: str) -> bool:
    """Whether the page's headline says that there is no such page, and it has little else to say."""
    if len(text) > 20 * MAX_NOTICE_SIZE or "```" in text or "\n| --- |" in text:
        return False
    prose = LINK.sub("", text)
    if weight(prose) > MAX_NOTICE_SIZE or _EXPLAINS.search(prose):
        return False
    lines = [line for line in LINK.sub(r"\1", text).split("\n") if line][:HEADLINE_LINES]
    headline = next((line for line in lines if line.startswith("#")), lines[0] if lines else "")
    # A bare 404 may be any count, so the page must go on to apologise, or say nothing more.
    has_status = any(map(_is_status, (headline, *_PARTS.split(page.title))))
    if not any(map(_says_not_found, (page.title, *(lines if has_status else [headline])))) and not (
        has_status and (len(lines) < 2 or _EXCUSE.search(text))
    ):
        return False
    if SEARCH_QUERY.search(page.url) or (_ABOUT_A_SEARCH.search(prose) and not _STATUS.search(page.title + prose)):
        return False
    return not _has_author(page.root) and not re.search(r"#\d", page.title + headline.lstrip("#"))


def _says_not_found(line: str) -> bool:
    """One of the line's parts is the notice, and nothing but that."""
    if weight(line) > MAX_HEADLINE_SIZE:
        return False
    line = one_line(line).strip("#*[ ")
    parts = [_APOLOGY.sub("", _STATUS.sub("", part).strip("() -–—*")) for part in _PARTS.split(line)]
    return any(map(_NOT_FOUND.fullmatch, parts))


def _is_status(line: str) -> bool:
    return bool(_STATUS.fullmatch(line.strip("#* !")))


def _has_author(root: Node) -> bool:
    """A report or a question may be titled "Page not found"; somebody wrote it, at some time."""
    return any(node.size and (node.tag.endswith("time") or _is_post_name(node.names)) for node in root.walk())
