"""What a caller adds to a login request: the cookies to import, which it reads with its own rights."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from chromesearch.options import SigningIn
from chromesearch.outcomes import usage
from chromesearch.store.signins import SignIns
from chromesearch.urls import host_of, typed_domain, web_url, within


def login_values(url: str | None, options: SigningIn, home: Path) -> dict[str, Any]:
    """With an import, `url` is a page behind the sign-in, by which the import is confirmed."""
    sites = [typed_domain(site) for typed in options.site or () for site in typed.split(",")]
    wanted: list[dict[str, Any]] = []
    if options.import_from and sites:
        name, _, folder = options.import_from.partition(":")
        source = f"{name}:{Path(folder).expanduser().absolute()}" if folder else name
        for site in sites:
            page = url if url and within(host_of(web_url(url)), site) else None
            wanted.append({"site": site, "source": source, "url": page})
    elif options.refresh:
        imported = [one for one in SignIns(home).others() if one["source"] != "login"]
        wanted = [one for one in imported if not sites or one["site"] in sites]
        if not wanted:
            raise usage("There is no earlier import to repeat. Use --import-from BROWSER --site DOMAIN.")
    else:
        return {"url": url, "site": sites}
    from chromesearch.human.everyday import read_cookies

    return {"imports": [one | {"cookies": read_cookies(one["source"], one["site"])} for one in wanted]}
