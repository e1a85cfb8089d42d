"""Writes marks into a document's text, to be found again in anydoc's Markdown.

That shows neither where a page, slide or chapter starts nor what is raised, so that 10⁶ would read as 106.
A function that numbers its marks returns how many it gave.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count

from chromesearch.pdf.package import Parts, parsed, relation_of, resolved, targets_of
from chromesearch.pdf.records import Refusal

# Code points that Unicode reserves for a program's own use.
PAGE_MARK, NUMBER_END, RAISE_MARK, LOWER_MARK = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"

_PAGE, _NUMBERED, _RAISED = b"&#xFDD0;", b"&#xFDD0;%d&#xFDD1;", rb"\1&#xFDD2;\2&#xFDD3;"
_RTF_PAGE, _RTF_RAISED = rb"\g<0>{\\uc0\\u-560 }", rb"\1{\\uc0\\u-558 }\2{\\uc0\\u-557 }"

_WORD_RAISED = re.compile(
    rb'(<w:(?:vertAlign w:val="superscript"|position w:val="(?:[4-9]|\d\d)") ?/>(?:<[^>]*/>)*</w:rPr><w:t(?: [^>]*)?>)'
    rb"([^<]{1,40})(?=<)"
)
_WORD_LAID_OUT_BREAK = re.compile(rb"<w:lastRenderedPageBreak ?/>")
_WORD_TYPED_BREAK = re.compile(rb'<w:br w:type="page" ?/>')
_WORD_BREAK_BEFORE = re.compile(rb"<w:pageBreakBefore ?/>(?:(?!</w:pPr>).){0,2000}</w:pPr>")
_SLIDE_RAISED = re.compile(rb'(<a:rPr [^>]*baseline="[1-9]\d*"(?:(?!<a:t>|</a:r>).){0,1000}<a:t>)([^<]+)')
_SLIDE_START = re.compile(rb"<p:spTree(?: [^>]*)?>")
_CHAPTER_RAISED = re.compile(rb"(<sup(?: [^>]*)?>)([^<]+)")
_CHAPTER_START = re.compile(rb"<body(?:\s[^>]*)?(?<!/)>")
_OPEN_STYLE = re.compile(rb'<style:style [^>]*style:name="([^"]+)"[^>]*(?<!/)>(.*?)</style:style>', re.DOTALL)
_OPEN_SPAN = re.compile(rb'(<text:span text:style-name="[^"]+">)([^<]+)')
_OPEN_PARAGRAPH = re.compile(rb'<text:[ph] [^>]*style-name="[^"]+"[^>]*(?<!/)>')
# A break between blocks or rows has no paragraph to stand in, and goes into the one that follows it.
_OPEN_BREAK = re.compile(rb"<text:soft-page-break ?/>((?:<(?!/text:[ph]>)[^>]*>)*?<text:[ph](?: [^>]*)?(?<!/)>)?")
_RTF_SUPER = re.compile(
    rb"(\\(?:super|up(?:[4-9]|\d\d))(?!\w)(?: ?\\[a-z]+-?\d*+|[\r\n])*+ ?)([^\\{}\r\n]{1,40})(?=[\\}])"
)
_RTF_BREAK = re.compile(rb"(?<!\\)\\page(?:bb)?(?![a-z]) ?")

_SLIDE_SHAPE = b"<p:sp><p:txBody><a:p><a:r><a:t>%s</a:t></a:r></a:p></p:txBody></p:sp>" % _NUMBERED
_OPEN_SLIDE = b"<draw:page><draw:frame><draw:text-box><text:p>%s</text:p></draw:text-box></draw:frame></draw:page>"


def mark_rtf(content: bytes) -> bytes:
    return _RTF_BREAK.sub(_RTF_PAGE, _RTF_SUPER.sub(_RTF_RAISED, content))


def mark_word(parts: Parts) -> None:
    """Word records where pages broke when it last saved the file; other writers record only typed breaks."""
    mark = b"<w:t>%s</w:t>" % _PAGE
    for name, part in parts.items():
        if name.startswith("word/document"):
            part, laid_out = _WORD_LAID_OUT_BREAK.subn(mark, part)
            if not laid_out:
                part = _WORD_BREAK_BEFORE.sub(rb"\g<0><w:r>%s</w:r>" % mark, _WORD_TYPED_BREAK.sub(mark, part))
        parts[name] = _WORD_RAISED.sub(_RAISED, part) if name.endswith(".xml") else part


def mark_slides(parts: Parts) -> int:
    main = "ppt/presentation.xml"
    targets = targets_of(parsed(parts, "ppt/_rels/presentation.xml.rels"), main)
    slides = [targets.get(relation_of(slide)) for slide in parsed(parts, main).iterfind("{*}sldIdLst/{*}sldId")]
    return _number(parts, slides, _SLIDE_START, _SLIDE_SHAPE, _SLIDE_RAISED)


def mark_chapters(parts: Parts) -> int:
    if "META-INF/rights.xml" in parts and "META-INF/encryption.xml" in parts:
        raise Refusal("encrypted_document", "The book is locked with DRM. Ask the user for an unlocked copy.")
    main = parsed(parts, "META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
    book = parsed(parts, main)
    items = {item.get("id"): resolved(main, item.get("href", "")) for item in book.iter("{*}item")}
    chapters = dict.fromkeys(items.get(reference.get("idref")) for reference in book.iter("{*}itemref"))
    return _number(parts, list(chapters), _CHAPTER_START, b"<p>%s</p>" % _NUMBERED, _CHAPTER_RAISED)


def mark_opendocument(parts: Parts) -> int:
    content = parts["content.xml"]
    styles = _OPEN_STYLE.findall(content)
    raised = {name for name, rules in styles if re.search(rb'text-position="(?:super|[1-9])', rules)}
    breaking = {name for name, rules in styles if b'fo:break-before="page"' in rules}
    content = _OPEN_SPAN.sub(lambda span: span.expand(_RAISED) if _style(span[1]) in raised else span[0], content)
    content = _OPEN_PARAGRAPH.sub(lambda opening: opening[0] + _PAGE * (_style(opening[0]) in breaking), content)
    content = _OPEN_BREAK.sub(rb"\1" + _PAGE, content)
    marks = (_OPEN_SLIDE % _NUMBERED % number for number in count(1))
    parts["content.xml"], slides = re.subn(rb"(?=<draw:page )", lambda _: next(marks), content)
    return slides


def _style(tag: bytes) -> bytes:
    return tag.partition(b'style-name="')[2].partition(b'"')[0]


def _number(
    parts: Parts, names: Sequence[str | None], start: re.Pattern[bytes], mark: bytes, raised: re.Pattern[bytes]
) -> int:
    """Each part gets a mark with its number, so that one which anydoc passes over is missed."""
    for number, name in enumerate(names, 1):
        if name in parts:
            parts[name] = raised.sub(_RAISED, start.sub(rb"\g<0>" + mark % number, parts[name], count=1))
    return len(names)
