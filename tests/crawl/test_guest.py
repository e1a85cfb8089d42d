"""Each rule of being a good guest."""

import re
from itertools import pairwise

import pytest

from tests.crawl.site import DOCS, SITE, any_doc, asked, crawl, doc, plain
from tests.standins.pages import guard_with_wall
from tests.standins.tool import verdict
from tests.standins.web import Reply, redirect

ROBOTS = f"{SITE}/robots.txt"
TEN = [f"p{number}" for number in range(10)]


@pytest.fixture(autouse=True)
def _every_page_exists(web):
    web["*"] = any_doc


def test_it_stays_in_the_folder_and_on_the_host_even_through_redirects(web, tool):
    web[DOCS] = doc("Home", "a", "../blog/b", "/docs-old/c", "https://other.example/docs/d", "moved", "away", "a.zip")
    web[f"{DOCS}moved"] = redirect("https://other.example/docs/e")
    web[f"{DOCS}away"] = doc("Away", head="<script>location = '/shop'</script>")
    assert crawl(tool)["status"] == "ok"
    assert sorted(asked(web)) == ["/docs/", "/docs/a", "/docs/away", "/docs/moved"]
    assert web.requests("https://other.example") == []


def test_robots_txt_is_obeyed_by_links_and_by_redirects(web, tool):
    web[ROBOTS] = plain("User-agent: *\nDisallow: /docs/private\nDisallow: /*.php$\nAllow: /docs/private/open\n")
    web[DOCS] = doc("Home", "private/a", "private/open", "b.php", "moved")
    web[f"{DOCS}moved"] = redirect(f"{DOCS}private/c")
    crawl(tool)
    assert sorted(asked(web)) == ["/docs/", "/docs/moved", "/docs/private/open"]


def test_a_site_that_forbids_us_by_name_is_not_read(web, tool):
    web[ROBOTS] = plain("\ufeffUser-agent: chromesearch\r\nDisallow: /\r\n\r\nUser-agent: *\r\nAllow: /\r\n")
    assert verdict(crawl(tool)) == ("failed", "disallowed") and asked(web) == []


def test_a_robots_txt_that_fails_allows_nothing(web, tool):
    web[ROBOTS] = Reply(status=500)
    outcome = crawl(tool)
    assert outcome["status"] == "failed" and "robots.txt" in outcome["message"] and asked(web) == []


@pytest.mark.parametrize(("robots", "own"), [("Crawl-delay: 1", "0"), ("Crawl-delay: 0.1", "1")])
def test_the_longer_of_the_crawl_delay_and_our_own_parts_requests(web, tool, robots, own):
    web[ROBOTS], web[DOCS] = plain(f"User-agent: *\n{robots}"), doc("Home", "a", "b")
    assert crawl(tool, GSEARCH_MIN_DELAY=own)["visited"] == 3
    assert min(later.at - earlier.at for earlier, later in pairwise(web.requests(SITE))) >= 1


def test_no_link_that_signs_out_or_changes_something_is_followed(web, tool):
    changing = [
        *("logout", "account/sign_out", "auth/logOff.php", "posts/7/delete", "remove-item?id=3", "page?action=purge"),
        *("cart?add-to-cart=5", "x?_wpnonce=abc", "list/unsubscribe", ("bye", "Sign out"), ("u/9", "Delete account")),
        ("s?k=1", "退出登录"),
    ]
    harmless = [("sql-delete.html", "DELETE"), "delete.html", "how-to-delete-a-file", "wiki?action=view&t=Tides"]
    web[DOCS] = doc("Home", *changing, *harmless, "moved")
    web[f"{DOCS}moved"] = redirect(f"{DOCS}logout")
    crawl(tool)
    expected = ["", "sql-delete.html", *harmless[1:], "moved"]
    assert sorted(asked(web)) == sorted(f"/docs/{path}" for path in expected)


def test_each_page_is_read_once_whatever_its_spelling(web, tool):
    spellings = ["a", "a/", "a#part", "./a?utm_source=x", "%61", "//SITE.example:443/docs/a", "a/index.html"]
    others = ["http://www.site.example/docs/a", "index.html", "b?x=1&y=2", "b?y=2&x=1&sort=asc", "copy", "moved"]
    web[DOCS], web[f"{DOCS}moved"] = doc("Home", *spellings, *others), redirect(f"{DOCS}a")
    web[f"{DOCS}a"] = web[f"{DOCS}copy"] = doc("Anchors")
    outcome = crawl(tool, "--jobs", "1")
    assert asked(web)[:-1] == ["/docs/", "/docs/a", "/docs/b?x=1&y=2", "/docs/copy", "/docs/moved"]
    assert [page["url"] for page in outcome["pages"]] == [DOCS, f"{DOCS}a", f"{DOCS}b?x=1&y=2"]


def counted_on(url):
    return re.sub(r"\d+$", lambda number: str(int(number[0]) + 1), url)


@pytest.mark.parametrize(
    ("first", "reply"),
    [
        ("calendar/2031/1", lambda url: doc(url, (counted_on(url), "Next"))),
        ("events?date=2031-01-1", lambda url: doc(url, head=f'<link rel="next" href="{counted_on(url)}">')),
        ("shop?f1=1", lambda url: doc(url, f"{url}&f{len(url)}=1", f"{url}&g{len(url)}=1")),
        ("view?seed=1", lambda url: doc(url, counted_on(url))),
        ("loop/", lambda url: doc(url, "loop/")),
        ("list?page=1", lambda url: doc(f"Nothing on page {url[-1]}", (counted_on(url), "Next"))),
    ],
)
def test_endless_links_end(web, tool, first, reply):
    web["*"] = lambda request: any_doc(request) and reply(request.url)
    web[DOCS], web[f"{DOCS}last"] = doc("Home", first, "last"), doc("Last")
    outcome = crawl(tool, "--max-pages", "40")
    assert outcome["visited"] <= 7 and outcome["unvisited"] == 0 and "/docs/last" in asked(web)


def test_it_stops_at_a_wall_and_opens_no_window(web, fresh, person):
    web[DOCS] = doc("Home", "a", "walled", *TEN)
    guard_with_wall(web, f"{DOCS}walled", doc("Behind"))
    outcome = crawl(fresh, "--jobs", "1", DSH_SHELL="1")
    assert [page["status"] for page in outcome["pages"]] == ["ok", "ok", "blocked"]
    assert outcome["unvisited"] == 10 and "wall" in outcome["notes"][0]
    assert not any("/p" in path for path in asked(web)) and fresh("verify")["pending"] == []


@pytest.mark.parametrize("status", [403, 429, 500])
def test_it_stops_after_three_refusals(web, tool, status):
    web["*"], web[ROBOTS], web[DOCS] = Reply("No", status=status), plain(""), doc("Home", *TEN)
    outcome = crawl(tool, "--jobs", "1")
    assert len(asked(web)) == 4 and "refusing" in outcome["notes"][0]


def test_dead_links_are_no_refusals(web, tool):
    web["*"], web[DOCS], web[f"{DOCS}p9"] = None, doc("Home", *TEN), doc("Last")
    outcome = crawl(tool)
    assert (outcome["visited"], outcome["pages"][1]["title"]) == (11, "Last") and "9 pages" in outcome["notes"][0]


def test_at_the_deadline_it_returns_what_there_is_and_counts_the_rest(web, tool):
    web[ROBOTS], web[DOCS] = plain("User-agent: *\nCrawl-delay: 2"), doc("Home", *TEN)
    tool("launch")
    outcome = crawl(tool, "--deadline", "12000")
    assert outcome["visited"] == len(outcome["pages"]) >= 1 and outcome["visited"] + outcome["unvisited"] == 11
    assert outcome["notes"][0].startswith(f"The deadline came. {outcome['unvisited']} known pages")


def test_the_guard_holds(tool, loopback):
    assert verdict(crawl(tool, url=loopback.origin)) == ("failed", "refused_url") and loopback.seen == []
