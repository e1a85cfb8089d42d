"""An outcome as readable text."""

from __future__ import annotations

import json
from typing import Any

from chromesearch.outcomes import Outcome, Status

_SAVED = ("file", "images", "screenshot", "savedPage", "overflowFile")


def render(outcome: Outcome) -> str:
    parts = []
    if outcome["status"] != Status.OK:
        where = f"{outcome['url']}: " if "url" in outcome else ""
        parts.append(f"{where}{outcome['status']} ({outcome['reason']}): {outcome['message']}")
    if "results" in outcome:
        parts += _search(outcome)
    elif "kind" in outcome:
        parts += _page(outcome)
    elif "checks" in outcome:
        parts.append("\n".join(map(_check, outcome["checks"])))
    elif "pages" not in outcome and "attempts" not in outcome:
        hidden = ("status", "reason", "message", "url", "notes", *_SAVED)
        parts.append("\n".join(_field(name, value) for name, value in outcome.items() if name not in hidden))
    if len(attempts := outcome.get("attempts", ())) > 1:
        parts.append("Tried: " + ", ".join(f"{one['engine']} ({one['reason'] or 'ok'})" for one in attempts))
    parts += [f"{'─' * 60}\n{render(page)}" for page in outcome.get("pages", ())]
    parts.append("\n".join(_field(name, outcome[name]) for name in _SAVED if outcome.get(name)))
    parts.append("\n".join(f"Note: {note}" for note in outcome.get("notes", ())))
    return "\n\n".join(filter(None, parts))


def _search(outcome: Outcome) -> list[str]:
    parts = []
    if overview := outcome["aiOverview"]:
        sources = "\n".join(f"- {source['title']}: {source['url']}" for source in overview["references"])
        parts += ["AI Overview", overview["text"], sources, "Results"]
    for rank, hit in enumerate(outcome["results"], 1):
        summary = " · ".join(filter(None, (hit["date"], hit["snippet"])))
        parts.append("\n   ".join(filter(None, (f"{rank}. {hit['title']}", hit["url"], summary))))
    return parts


def _page(page: Outcome) -> list[str]:
    credit = " · ".join(filter(None, (page["siteName"], page["byline"], page["published"])))
    outline = (f"{one['offset']:>8}  {'#' * one['level']} {one['title']}" for one in page.get("outline", ()))
    more = f"Read on with --offset {page['nextOffset']}." if page["truncated"] and page["text"] else ""
    heading = "\n".join(filter(None, (page["title"], page["finalUrl"], credit)))
    return [heading, "\n".join(outline), page.get("html") or page["text"].rstrip(), more]


def _check(check: Outcome) -> str:
    mark = {True: "ok  ", False: "FAIL", None: "note"}[check["ok"]]
    return f"{mark} {check['name']}: {check['detail']}"


def _field(name: str, value: Any) -> str:
    if isinstance(value, dict) and value:
        return f"{name}:" + "".join(f"\n  {_field(part, item)}" for part, item in value.items())
    if isinstance(value, list) and value:
        return f"{name}:" + "".join(f"\n  {_plain(item)}" for item in value)
    return f"{name}: {_plain(value)}"


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
