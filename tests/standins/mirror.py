"""A mirror of Chrome for Testing, whose programs are scripts."""

import io
import json
import shutil
import stat
import zipfile

from chromesearch import platforms
from tests.standins.web import Reply

PLATFORM = platforms.download_platform()


def archive(program, script, link="."):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        for name, mode, content in ((program, 0o755, script), ("Current", stat.S_IFLNK | 0o777, link)):
            member = zipfile.ZipInfo(f"{program}-{PLATFORM}/{name}")
            member.external_attr = mode << 16
            zipped.writestr(member, content)
    return file.getvalue()


def running(program):
    return f'#!/bin/sh\nexec {shutil.which(program)} "$@"\n'


def offer_release(server, version, **archives):
    """As the stable one, and as its milestone's."""
    for program, zipped in archives.items():
        server[f"{server.origin}/{version}/{PLATFORM}/{program}-{PLATFORM}.zip"] = Reply(zipped)
    release = {"version": version, "downloads": {name: [{"platform": PLATFORM, "url": ""}] for name in archives}}
    manifests = {
        "last-known-good-versions": {"channels": {"Stable": release}},
        "latest-versions-per-milestone": {"milestones": {version.partition(".")[0]: release}},
    }
    for name, manifest in manifests.items():
        server[f"{server.origin}/{name}-with-downloads.json"] = json.dumps(manifest)
