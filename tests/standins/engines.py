"""The engines' addresses, and results to serve at them."""

import math
import secrets

from tests.standins import serps
from tests.standins.web import Reply, redirect

GOOGLE = "https://www.google.com/search"
SORRY = "https://www.google.com/sorry/index"
DUCKDUCKGO = "https://html.duckduckgo.com/html/"
BRAVE = "https://search.brave.com/search"
BING = "https://www.bing.com/search"
BING_CN = "https://cn.bing.com/search"
BAIDU = "https://www.baidu.com/s"
GOTO = "https://www.google.com/goto"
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


class Holds:
    """Google's wrappers. After the first `free` links, each answers only `seconds` after it was first asked for."""

    def __init__(self, web, free=0, seconds=0, path="/goto"):
        self.targets, self.asked, self.too_soon = [], [], 0
        self._free, self._seconds, self._path, self._due = free, seconds, path, {}
        self._name = secrets.token_hex()  # a shared keeper remembers earlier holds
        web[GOTO] = web["https://www.google.com/url"] = self._answer

    def wrap(self, url):
        """Each copy of a link has its own tracking."""
        self.targets.append(url)
        return f"{self._path}?url=CAES{self._name}_{self.targets.index(url)}&ved={len(self.targets)}"

    def _answer(self, request):
        token = request.query["url"]
        target = self.targets[int(token.rpartition("_")[2])]
        self.asked.append(target)
        self.too_soon += request.at < self._due.get(token, 0)
        due = self._due.setdefault(token, request.at + self._seconds * (len(self._due) >= self._free))
        if request.at >= due:
            return redirect(target)
        return serps.google_waiting(
            f'<meta http-equiv="refresh" content="{math.ceil(due - request.at)};url=/goto?url={token}">'
        )
