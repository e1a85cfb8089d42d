"""Turning `login --import-from` into the cookies to import, which the caller reads with its own rights."""

from __future__ import annotations

from pathlib import Path

from chromesearch.human.everyday_cookies import read_cookies
from chromesearch.outcomes import usage
from chromesearch.requests import ImportCookies, Imported, Login
from chromesearch.store.signins import SignIns
from chromesearch.urls import host_of, web_url, within


def cookies_to_import(request: Login, home: Path) -> ImportCookies:
    """The request's URL is a page behind the sign-in, by which the import is confirmed."""
    sites, url = request.sites, request.url
    wanted: list[tuple[str, str, str | None]]
    if request.import_from and sites:
        name, _, folder = request.import_from.partition(":")
        source = f"{name}:{Path(folder).expanduser().absolute()}" if folder else name
        wanted = [(site, source, url if url and within(host_of(web_url(url)), site) else None) for site in sites]
    else:
        imported = [one for one in SignIns(home).others() if one.source != "login"]
        if not (wanted := [(one.site, one.source, one.url) for one in imported if not sites or one.site in sites]):
            raise usage("There is no earlier import to repeat. Use --import-from BROWSER --site DOMAIN.")
    imports = [Imported(site, source, page, read_cookies(source, site)) for site, source, page in wanted]
    return ImportCookies(imports, request.allow_private, deadline=request.deadline)
