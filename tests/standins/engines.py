"""The engines' addresses, and results to serve at them."""

from tests.standins import serps
from tests.standins.web import Reply, redirect

GOOGLE = "https://www.google.com/search"
SORRY = "https://www.google.com/sorry/index"
DUCKDUCKGO = "https://html.duckduckgo.com/html/"
BRAVE = "https://search.brave.com/search"
BING = "https://www.bing.com/search"
BING_CN = "https://cn.bing.com/search"
QUERY = "nodejs streams"
URLS = [url for _, url, _ in serps.RESULTS]


def numbered(numbers):
    return [
        (f"Node.js streams, part {n}", f"https://site{n}.example/streams", "About nodejs streams.") for n in numbers
    ]


def urls_of(outcome):
    return [hit["url"] for hit in outcome["results"]]


def tried(outcome):
    return [(attempt["engine"], attempt["reason"]) for attempt in outcome["attempts"]]


def challenge_google(web, check=""):
    """Google answers only a browser that has passed `check`, which posts to /pass."""
    web[GOOGLE] = lambda request: serps.google() if "GOOGLE_ABUSE_EXEMPTION=" in request.cookies else redirect(SORRY)
    web[SORRY] = Reply(serps.google_challenge().replace("</body>", f"{check}</body>"), 429)
    cookie = "GOOGLE_ABUSE_EXEMPTION=exemption-value-1; Domain=google.com; Max-Age=3600; Path=/"
    web["https://www.google.com/pass"] = redirect(f"{GOOGLE}?q=again", Set_Cookie=cookie)
