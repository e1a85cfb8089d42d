"""A small site to crawl."""

from urllib.parse import urlsplit

from tests.standins.pages import page
from tests.standins.web import Reply

SITE = "https://site.example"
DOCS = f"{SITE}/docs/"


def doc(name, *links, text="", head=""):
    """A link is an address, or an address and its label."""
    pairs = [(link, f"More, part {at}") if isinstance(link, str) else link for at, link in enumerate(links)]
    listed = "".join(f'<li><a href="{url}">{label}</a></li>' for url, label in pairs)
    return page(f"<main><h1>{name}</h1><p>This is all about {name}. {text}</p><ul>{listed}</ul></main>", name, head)


def any_doc(request):
    return None if request.url.endswith((".txt", ".xml", ".ico")) else doc(request.url)


def plain(text, kind="text/plain"):
    return Reply(text, content_type=kind)


def asked(web):
    """The paths and queries of the pages that were asked for."""
    urls = [urlsplit(request.url) for request in web.requests("http") if "site.example" in request.url]
    return [url.path + f"?{url.query}" * bool(url.query) for url in urls if not url.path.endswith((".txt", ".xml"))]


def crawl(tool, *flags, url=DOCS, **variables):
    return tool("crawl", url, "--max-age", "0", *flags, **variables)
