"""Writes chromesearch/browser/trackers.txt.

    python tools/update_trackers.py entities-nostats.json easylist.txt easyprivacy.txt

The first file is in the npm package third-party-web, which says who owns a host. It is no block list: it files
all of microsoft.com under adverts. So a host is kept only if the filter lists (in Debian's
webext-ublock-origin-chromium) also block the whole of it.
"""

from __future__ import annotations

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

TARGET = Path(__file__).resolve().parents[1] / "chromesearch/browser/trackers.txt"
HEADER = """\
# Written by tools/update_trackers.py from third-party-web (MIT, Patrick Hulce), checked against EasyList and
# EasyPrivacy (CC BY-SA 3.0, The EasyList authors). One company a line: blocked hosts | its other domains.
"""
WHOLE_HOST_RULE = re.compile(r"^\|\|([a-z0-9.-]+)\^(?:\$third-party|\$3p)?$", re.MULTILINE)


def main(entities: Path, *filter_lists: Path) -> None:
    blocked = {host for path in filter_lists for host in WHOLE_HOST_RULE.findall(path.read_text("utf-8"))}
    children = defaultdict(list)
    for host in blocked:
        children[host.partition(".")[2]].append(host)
    lines = []
    for entity in json.loads(entities.read_bytes()):
        domains = {domain.removeprefix("*.") for domain in entity["domains"]}
        hosts = {host for domain in domains for host in ([domain] if domain in blocked else children[domain])}
        if hosts and entity["category"] in ("ad", "analytics", "tag-manager", "marketing", "social"):
            lines.append(f"{' '.join(sorted(hosts))} | {' '.join(sorted(domains - hosts))}".strip())
    TARGET.write_text(HEADER + "\n".join(sorted(lines)) + "\n", "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
