"""Writes a formula as TeX, from its source where the page has it and from MathML otherwise."""

from __future__ import annotations

import re

from chromesearch.content.tree import Node

_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style\s*(.*)\}", re.DOTALL)
_COMMENT = re.compile(r"(?<!\\)%.*\n")
_FUNCTIONS = frozenset({"sin", "cos", "tan", "log", "ln", "exp", "lim", "min", "max", "det", "sup", "inf"})
_SYMBOLS = {
    "∑": r"\sum ", "∏": r"\prod ", "∫": r"\int ", "∞": r"\infty ", "±": r"\pm ", "×": r"\times ", "⋅": r"\cdot ",
    "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "→": r"\to ", "∈": r"\in ", "∂": r"\partial ", "−": "-",
    "{": r"\{", "}": r"\}", "%": r"\%", "#": r"\#", "&": r"\&", "$": r"\$", "_": r"\_",
}  # fmt: skip
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "‾": "bar", "~": "tilde", "˜": "tilde", "→": "vec", "˙": "dot"}
_LAYOUTS = {
    ("mfrac", 2): r"\frac{{{0}}}{{{1}}}",
    ("mroot", 2): r"\sqrt[{1}]{{{0}}}",
    ("msup", 2): "{0}^{{{1}}}",
    ("msub", 2): "{0}_{{{1}}}",
    ("mover", 2): r"\overset{{{1}}}{{{0}}}",
    ("munder", 2): "{0}_{{{1}}}",
    ("msubsup", 3): "{0}_{{{1}}}^{{{2}}}",
    ("munderover", 3): "{0}_{{{1}}}^{{{2}}}",
}


def formula(node: Node) -> str:
    """`$...$`, or `$$...$$` for a formula set on its own line."""
    tex = " ".join((_COMMENT.sub(" ", node.text()) if "tex" in node.attributes else _from_mathml(node)).split())
    if wrapped := _STYLE_WRAPPER.fullmatch(tex):
        tex = wrapped[1].strip()
    mark = "$$" if node.attributes.get("display") == "block" else "$"
    return f"{mark}{tex}{mark}" if tex else ""


def _from_mathml(node: Node) -> str:
    tag, children = node.tag, node.elements()
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not children:
        return _token(tag, node.text())
    parts = [_from_mathml(child) for child in children]
    if tag == "mover" and (accent := _ACCENTS.get(children[-1].text().strip())):
        return rf"\{accent}{{{parts[0]}}}"
    if layout := _LAYOUTS.get((tag, len(parts))):
        return layout.format(*parts)
    match tag:
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
        case "mfenced":
            return (
                _token("mo", node.attributes.get("open", "("))
                + ",".join(parts)
                + _token("mo", node.attributes.get("close", ")"))
            )
    return "".join(parts)


def _token(tag: str, text: str) -> str:
    if tag == "mtext" and text.strip():
        return rf"\text{{{text}}}"
    text = text.strip()
    if text in _FUNCTIONS:
        return f"\\{text} "
    return "".join(_SYMBOLS.get(character, character) for character in text)
