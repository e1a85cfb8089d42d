"""Says in a line where a section stands."""

from __future__ import annotations

from chromesearch.text.structure import Section, Structure


def heading_of(section: Section) -> str | None:
    return " > ".join(title.name for title in section.path) or None


def label_of(structure: Structure, section: Section, room: int) -> str:
    """A Markdown heading. The outer titles give way if it would be longer than `room`."""
    names = [title.name for title in section.path]
    if len(names) > 1 and section.path[0] is structure.root:  # it is above everything
        del names[0]
    while len(names) > 1 and len(" > ".join(names)) > room:
        del names[0]
    path = " > ".join(names)
    if section.page:
        return f"## {path} (page {section.page})" if path else f"## Page {section.page}"
    return f"## {path or '(no heading)'}" if path or section.start else ""
