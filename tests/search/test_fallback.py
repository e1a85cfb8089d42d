from itertools import pairwise

import pytest

from tests.standins import serps
from tests.standins.engines import (
    BAIDU,
    BING,
    BING_CN,
    BRAVE,
    DUCKDUCKGO,
    GOOGLE,
    QUERY,
    URLS,
    challenge_google,
    numbered,
    tried,
    urls_of,
)
from tests.standins.tool import outcome_of, verdict
from tests.standins.web import Reply

CRAFTS = [(f"Popular yarn and beads {n}", f"https://craft{n}.example/", "A shop for knitting.") for n in range(10)]
CHINESE_CRAFTS = [(f"手工毛线编织商店{n}", f"https://craft{n}.example/", "出售毛线和珠子。") for n in range(10)]


@pytest.mark.parametrize(
    ("engine", "url", "served"),
    [
        ("duckduckgo", DUCKDUCKGO, serps.duckduckgo(ads=serps.ADS)),
        ("brave", BRAVE, serps.brave(ads=serps.ADS)),
        ("bing", BING, serps.bing(ads=serps.ADS)),
        ("bing-cn", BING_CN, serps.bing_cn()),
        ("baidu", BAIDU, serps.baidu(ads=serps.ADS)),
    ],
    ids=lambda value: value[:10],
)
def test_each_engine_answers(web, tool, engine, url, served):
    web[url] = served
    assert urls_of(tool.search("--engine", engine, QUERY)) == URLS


def test_a_private_searxng_is_allowed_for_search_alone(tool, loopback):
    loopback[f"{loopback.origin}/search"] = serps.searxng()
    instance = {"GSEARCH_SEARXNG_URL": loopback.origin}
    assert urls_of(tool.search("--engine", "searxng", QUERY, **instance)) == URLS
    assert tool.fetch(f"{loopback.origin}/search", **instance)["reason"] == "refused_url"


def test_auto_falls_back_and_a_pinned_engine_does_not(web, tool):
    challenge_google(web)
    web[DUCKDUCKGO], web[BRAVE] = Reply(status=500), serps.brave()
    found = tool.search(QUERY)
    assert tried(found) == [("google", "captcha"), ("duckduckgo", "http_error"), ("brave", None)]
    assert (found["engine"], urls_of(found)) == ("brave", URLS)
    assert tried(tool.search("--engine", "google", QUERY)) == [("google", "captcha")]


def test_when_nobody_answers_a_trusted_no_results_outranks_a_challenge_which_outranks_a_failure(web, tool):
    challenge_google(web)
    assert tool.search(QUERY)["status"] == "verification_required"
    web[DUCKDUCKGO] = serps.duckduckgo_no_results()
    assert tool.search(QUERY)["status"] == "no_results"


def test_bings_empty_page_is_trusted_only_when_pinned(web, tool):
    web[BING] = serps.bing_no_results()
    assert verdict(tool.search(QUERY, GSEARCH_ENGINES="bing")) == ("failed", "unconfirmed_empty")
    assert tool.search("--engine", "bing", QUERY)["status"] == "no_results"


def test_r3_unrelated_results_pass_to_the_next_engine(web, tool):
    web[BING], web[BRAVE] = serps.bing(CRAFTS), serps.brave()
    found = tool.search("popular nodejs streams backpressure pipeline", GSEARCH_ENGINES="bing,brave")
    assert tried(found) == [("bing", "unrelated_results"), ("brave", None)]


def test_r3_a_chinese_query_gets_its_market_and_prefers_cn_bing(web, tool):
    web[BING_CN] = serps.bing_cn(CHINESE_CRAFTS)
    found = tool.search("分布式数据库 事务隔离级别 实现原理", GSEARCH_ENGINES="bing,bing-cn")
    assert tried(found)[0] == ("bing-cn", "unrelated_results")
    assert web.requests(BING_CN)[0].query["mkt"] == "zh-CN"


def test_duckduckgo_pages_by_posting_its_form(web, tool):
    first = serps.duckduckgo(numbered(range(10)), next_offset=10)
    web[DUCKDUCKGO] = lambda request: serps.duckduckgo(numbered(range(10, 20))) if b"s=10" in request.body else first
    assert len(tool.search("--engine", "duckduckgo", "--max", "15", QUERY)["results"]) == 15


def test_merging_fuses_by_rank_and_says_where_each_hit_came_from(web, tool):
    web[GOOGLE] = lambda request: serps.google(numbered([1, 2] if request.query["q"] == QUERY else [4]))
    web[BRAVE] = serps.brave([(title, url + "?utm_source=x", text) for title, url, text in numbered([2, 3])])
    found = tool.search("--engine", "google,brave,bing", QUERY)
    assert urls_of(found) == [url for _, url, _ in numbered([2, 1, 3])]
    assert [(one["engine"], one["rank"]) for one in found["results"][0]["sources"]] == [("google", 2), ("brave", 1)]
    assert tried(found)[2] == ("bing", "http_error")
    also = tool.search(QUERY, "--also", "streams nodejs")
    assert [hit["sources"][0]["query"] for hit in also["results"]] == [QUERY, "streams nodejs", QUERY]


def test_successes_are_cached_and_ephemeral_calls_read_and_keep_nothing(web, tool):
    web[GOOGLE] = Reply(serps.google(), headers={"Set-Cookie": "visit=1; Max-Age=60"})
    assert tool("search", "cached nodejs streams", "--ephemeral")["cached"] is False
    assert [tool("search", "cached nodejs streams")["cached"] for _ in range(2)] == [False, True]
    assert tool("search", "cached nodejs streams", "--ephemeral")["cached"] is False
    assert ["visit=1" in request.cookies for request in web.requests(GOOGLE)] == [False, False, False]


def test_an_unreachable_engine_is_tried_once_then_skipped(web, fresh):
    web[GOOGLE], web[DUCKDUCKGO] = Reply(delay=30), serps.duckduckgo()
    fresh.env["GSEARCH_COOLDOWN"] = "300"
    assert tried(fresh.search(QUERY)) == [("google", "timeout"), ("duckduckgo", None)]
    assert tried(fresh.search(QUERY)) == [("google", "unreachable"), ("duckduckgo", None)]
    assert len(web.requests(GOOGLE)) == 1


def test_r4_throttling_starts_a_cooldown_that_outlives_the_keeper(web, fresh):
    fresh.env["GSEARCH_COOLDOWN"] = "300"
    web[DUCKDUCKGO] = Reply(serps.duckduckgo([]), 202)
    web[BRAVE] = Reply("Slow down", 429, headers={"Retry-After": "900"})
    assert verdict(fresh.search("--engine", "duckduckgo", QUERY)) == ("failed", "throttled")
    assert fresh.search("--engine", "brave", QUERY)["retryAfterMs"] == 900_000
    stopped = fresh("launch", "--kill")
    assert (stopped["running"], list(stopped["cooldowns"])) == (False, ["brave", "duckduckgo"])
    limited = fresh.search("--engine", "duckduckgo", QUERY)
    assert verdict(limited) == ("rate_limited", "cooldown")
    assert 0 < limited["retryAfterMs"] <= 300_000
    assert len(web.requests(DUCKDUCKGO)) == 1


def test_the_gap_and_the_budget_are_shared_by_all_processes(web, fresh):
    web[BRAVE] = serps.brave()
    fresh.env |= {"GSEARCH_MIN_DELAY": "1", "GSEARCH_MAX_PER_HOUR": "3"}
    fresh("launch")
    calls = [fresh.start("search", "--engine", "brave", f"{QUERY} {n}") for n in range(4)]
    assert sorted(outcome_of(call)["status"] for call in calls) == ["ok", "ok", "ok", "rate_limited"]
    assert all(later.at - earlier.at > 0.5 for earlier, later in pairwise(web.requests(BRAVE)))


def test_baidu_follows_cn_bing_for_a_chinese_query(web, tool):
    web[BING_CN], web[BAIDU] = serps.bing_cn(CHINESE_CRAFTS), serps.baidu()
    assert tried(tool.search("nodejs 流入门 背压处理 实现原理"))[3:] == [
        ("bing-cn", "unrelated_results"),
        ("baidu", None),
    ]


def test_baidu_gets_another_script_only_when_the_rest_are_out_of_reach(web, tool):
    query = "popular nodejs streams backpressure pipeline"
    web[BAIDU] = serps.baidu()
    assert tool.search(query)["status"] == "failed"
    assert not web.requests(BAIDU)
    web["*"], web[BING_CN] = Reply(hang_up=True), serps.bing_cn(CRAFTS)
    assert tried(tool.search(query))[-3:] == [("bing", "network"), ("bing-cn", "unrelated_results"), ("baidu", None)]


def test_news_skips_the_engines_that_have_none_and_refuses_them_by_name(web, tool):
    web["https://www.bing.com/news/search"] = serps.bing_news()
    found = tool.search(QUERY, "--news", "--since", "year")
    assert tried(found) == [("google", "http_error"), ("bing", None)]
    assert [hit["date"] for hit in found["results"]] == ["3 hours ago"] * 3
    assert found["notes"] == ["bing cannot honour --since; it was ignored."]
    refused = tool.search(QUERY, "--news", "--engine", "google,brave")
    assert (refused["status"], "not work with brave" in refused["message"]) == ("usage", True)


def test_a_country_that_brave_lacks_gets_a_note(web, tool):
    web[BRAVE] = serps.brave()
    assert tool.search("--engine", "brave", "--gl", "ua", QUERY)["notes"] == [
        "brave cannot honour --gl; it was ignored."
    ]
