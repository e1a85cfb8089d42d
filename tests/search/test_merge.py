from chromesearch.results import Source
from chromesearch.search.merge import Ranking, fuse
from chromesearch.search.records import Hit


def ranking(engine, *names):
    return Ranking(engine, "query", [Hit(name, f"https://{name}.example/", "") for name in names])


def test_agreement_ranks_first_and_ties_go_to_the_earlier_list():
    fused = fuse([ranking("google", "a", "b", "c"), ranking("bing", "d", "c")])
    assert [page.hit.title for page in fused] == ["c", "a", "d", "b"]
    assert fused[0].sources == [Source("google", "query", 3), Source("bing", "query", 2)]


def test_a_repeat_within_one_list_counts_once():
    assert [page.hit.title for page in fuse([ranking("google", "a", "b", "b")])] == ["a", "b"]


def test_a_later_copy_fills_what_the_first_lacks():
    fuller = Hit("other title", "http://www.a.example", "A snippet.", "2025-01-02")
    [page] = fuse([ranking("google", "a"), Ranking("bing", "query", [fuller])])
    assert page.hit == Hit("a", "https://a.example/", "A snippet.", "2025-01-02")
