"""What lies over a page's own text: links, form fields, typed notes and struck-out passages."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from chromesearch.pdf.geometry import Box, View

LINK_SCHEMES = ("http://", "https://", "ftp://", "mailto:")
TICKED, UNTICKED = "[x]", "[ ]"

_TICK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_FILLED_IN = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Annotations(NamedTuple):
    links: list[tuple[Box, str]]
    fields: list[tuple[Box, str]]  # with their values
    notes: list[tuple[Box, str]]  # text typed onto the page
    strikes: list[Box]


def annotations_of(page: pdfium.PdfPage, view: View) -> Annotations:
    found = Annotations([], [], [], [])
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = None if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN else raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_LINK and (address := _address(page.pdf, annotation)).lower().startswith(LINK_SCHEMES):
            found.links.extend((box, address) for box in _boxes(annotation, view))
        elif kind == raw.FPDF_ANNOT_WIDGET and (value := _value(page.pdf, annotation)):
            found.fields.extend((box, value) for box in _boxes(annotation, view))
        elif kind == raw.FPDF_ANNOT_FREETEXT and (
            note := wide_text(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        ):
            found.notes.extend((box, note) for box in _boxes(annotation, view))
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes.extend(_boxes(annotation, view))
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def wide_text(getter: Callable[..., int], *arguments: object) -> str:
    """The answer of a PDFium function that fills a buffer with UTF-16, on one line."""
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "ignore").split())


def _boxes(annotation: raw.FPDF_ANNOTATION, view: View) -> Iterator[Box]:
    """One for each line that it covers, where the file says."""
    corners, whole = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    count = raw.FPDFAnnot_CountAttachmentPoints(annotation)
    for index in range(count):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs, ys = (corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1, corners.y2, corners.y3, corners.y4)
        yield view.box(min(xs), min(ys), max(xs), max(ys))
    if not count and raw.FPDFAnnot_GetRect(annotation, whole):
        yield view.box(whole.left, whole.bottom, whole.right, whole.top)


def _address(document: pdfium.PdfDocument, annotation: raw.FPDF_ANNOTATION) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0))
    raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace").strip()


def _value(document: pdfium.PdfDocument, widget: raw.FPDF_ANNOTATION) -> str:
    form = document.formenv
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else None
    if kind in _TICK_BOXES:
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if kind not in _FILLED_IN or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, widget, index)]
    labels = ", ".join(wide_text(raw.FPDFAnnot_GetOptionLabel, form, widget, index) for index in chosen)
    return labels or wide_text(raw.FPDFAnnot_GetFormFieldValue, form, widget)
