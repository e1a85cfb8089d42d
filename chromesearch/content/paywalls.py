"""Tells when a page's text is only the teaser before a paywall or a sign-in wall."""

from __future__ import annotations

import re
from itertools import islice

from chromesearch.content.flags import FIXED
from chromesearch.content.metadata import Metadata
from chromesearch.content.names import named
from chromesearch.content.tree import Node, weight
from chromesearch.text.syntax import LINK

MIN_GATE_SIZE, MAX_GATE_SIZE = 12, 400
MAX_WALL_SIZE = 1200
GATE_LEVELS = 3
# A gate closes the text: no more of the kept text than this follows it.
MAX_SIZE_AFTER_GATE = 700
# A longer text than this is cut only if it is an article and the gate stands in it, rather than floats over it.
MAX_TEASER_SIZE = 2500
# The text is cut if it has less than this share of the words that the page declares, and whole with the second.
CUT_SHARE, WHOLE_SHARE = 0.5, 0.8
LETTERS_PER_WORD = 7

_JOIN = (
    r"(?:subscribe|sign (?:in|up)|log ?in|register|become a (?:\w+ )?(?:member|subscriber)|upgrade|join"
    r"|create (?:an?|your) (?:free )?account|subscription)"
)
_GO_ON = (
    r"(?:(?:continue|keep|finish) reading|read on\b|(?:read|unlock|see|view|access) the (?:rest|full|whole|entire)"
    r"|(?:read|unlock) this (?:\w+ )?(?:article|story|post))"
)
_GATE = re.compile(
    rf"\b{_JOIN}\b[^.!?]{{0,60}}\b(?:to|and) {_GO_ON}|\bto {_GO_ON}[^.!?]{{0,50}}\b{_JOIN}"
    r"|(?:continue|keep) reading [^.!?]{0,20}\b(?:with|by|for)\b[^.!?]{0,40}(?:subscri|trial|account|member)"
    r"|\b(?:this|the full) (?:\w+ )?(?:article|story|post|content) is (?:only |exclusively )?"
    r"(?:for|(?:available|reserved|exclusive) (?:only |exclusively )?(?:to|for)) (?:\w+ ){0,2}(?:subscribers|members)"
    r"|you(?:.ve| have) (?:reached|used|read) (?:your|all)[^.!?]{0,40}(?:article limit|free (?:articles|stories))"
    r"|weiterlesen mit|(?:abonnieren|anmelden|registrieren|abo)\b[^.!?]{0,50}weiter(?:zu)?lesen"
    r"|(?:nur|exklusiv) für abonnenten|réservée? aux abonnés|abonnez-vous pour (?:lire|continuer)"
    r"|pour lire la suite[^.!?]{0,40}(?:abonn|connect)|il vous reste [\d.,]+ ?% de cet article"
    r"|(?:suscríbete|inicia sesión|regístrate) para (?:seguir|continuar) leyendo"
    r"|exclusivo para (?:suscriptores|assinantes)|assine para continuar|abbonati per (?:continuare|leggere)"
    r"|riservato agli abbonati|alleen voor abonnees|только (?:для )?подписчик"
    r"|(?:登录|登入|订阅|訂閱|付费|付費|开通\w{0,4})[后後]?(?:即可|可)?(?:继续|繼續|查看|阅读|閱讀|解锁){1,2}"
    r"(?:全文|剩余|完整|阅读|閱讀)|会員限定(?:記事)?です|続きを(?:読む|お読み\w{0,6})には|유료 ?회원 ?전용"
)
# Every gate has one of these, which are much quicker to look for.
_GATE_WORD = re.compile(
    r"read|unlock|full|rest|subscri|member|limit|abo|weiter|lire|suscr|ley|assin|abbon|подпис|[全剩完读讀読員회]"
)
_INVITATION = re.compile(r"subscri|sign in|log ?in|abonn|suscr|assin|abbon|订阅|訂閱|会員|구독")
_METER = re.compile(r"\b(?:[1-9]\d?|one|two|three) (?:more |free )*(?:articles?|story|stories) (?:left|remaining)")
_QUOTATION_MARK = re.compile(r'["“«]')
_is_wall_name = named("paywall regwall subscribewall")


class Gates:
    """The page's calls to subscribe or sign in. They are looked for before its furniture is removed."""

    def __init__(self, root: Node) -> None:
        self._has_gate = self._has_standing_gate = self._has_wall = self._has_meter = False
        pending = [root]
        while pending:
            node = pending.pop()
            if node.size <= MAX_WALL_SIZE and _is_wall_name(node.names):
                self._has_wall |= bool(_INVITATION.search(node.words().lower()))
            if MIN_GATE_SIZE <= node.size <= MAX_GATE_SIZE and node.tag != "pre":
                self._read(node)
            elif node.holds_blocks and node.tag not in ("table", "blockquote", "nav", "ul"):
                pending += [child for child in node.children if not isinstance(child, str) and child.size]

    def cut(self, text: str, metadata: Metadata) -> bool:
        """Whether the text is only a teaser."""
        if not (self._has_gate or metadata.is_locked) or "product" in metadata.kinds:
            return False
        plain = LINK.sub(r"\1", text).lower()
        words = max(len(plain.split()), weight(plain) // LETTERS_PER_WORD)
        if metadata.word_count and words >= WHOLE_SHARE * metadata.word_count:
            return False
        if metadata.is_locked and words < CUT_SHARE * metadata.word_count:
            return True
        if self._has_meter or ((said := _GATE.search(plain)) and weight(plain[said.end() :]) > MAX_SIZE_AFTER_GATE):
            return False
        if weight(plain) > MAX_TEASER_SIZE:
            return self._has_standing_gate and metadata.declares_article
        return self._has_gate or self._has_wall or plain.endswith(("...", "…"))

    def _read(self, box: Node) -> None:
        if not _GATE_WORD.search(box.text().lower()):
            return
        text = box.words().lower()
        self._has_meter |= bool(_METER.search(text))
        gate = _GATE.search(text)
        if gate and not _QUOTATION_MARK.search(text[: gate.start()][-2:]) and _offers_a_way_in(box):
            self._has_gate = True
            self._has_standing_gate |= not any(map(_floats, (box, *box.ancestors())))


def _floats(node: Node) -> bool:
    return bool(node.flags & FIXED) or node.tag == "dialog" or node.role == "dialog"


def _offers_a_way_in(gate: Node) -> bool:
    """Whether a link, a button or a field stands with the gate, or straight after it."""
    near = [node for node in (gate, *islice(gate.ancestors(), GATE_LEVELS)) if node.size <= MAX_WALL_SIZE]
    siblings = gate.parent.elements() if gate.parent else [gate]
    after = siblings[siblings.index(gate) + 1 :][:2]
    return any(inner.tag in ("a", "button", "input") for node in (near[-1], *after) for inner in node.walk())
