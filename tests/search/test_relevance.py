import pytest

from chromesearch.search.records import Hit
from chromesearch.search.relevance import drifted, unrelated

CRAFT_SHOP = "Yarn, beads and scrapbook paper at Hobby Corner"


def hits(title, count=10):
    return [Hit(title, f"https://www.google.com/goto?url=CAES{index}", "") for index in range(count)]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("rust async runtime cancellation safety", CRAFT_SHOP),
        ("how to configure nginx proxy", CRAFT_SHOP),
        ("rust async runtime cancellation safety", "Rust on Steam: a survival game"),
        ("best pizza chicago", "BEST Definition & Meaning"),
        ("popular times pizza shop arlington", "popular的用法和搭配"),
        ("异步运行时取消安全性分析", "手工艺品商店：毛线与串珠"),
        ("2026年广州天河区平均房价", "2026年日历与放假安排"),
    ],
)
def test_hits_that_ignore_the_query_are_noticed(query, title):
    assert unrelated(query, hits(title))


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("pyhton dictonary comprehention exampels tutoral", "Python dictionary comprehension"),
        ("acme c level management figures", "Acme executive team"),
        ("cheap automobile repairs", "Affordable car mechanics"),
        ("异步运行时取消安全性分析", "Cancellation safety in async runtimes"),
        ("how to cook mapo tofu at home", "麻婆豆腐的家常做法"),
        ("cómo cambiar una rueda pinchada rápido", "Changing a flat tyre"),
        ("马云多大了", "马云：年龄与生平"),
        ("yarn site:shop.example -wool -cotton filetype:pdf after:2020", CRAFT_SHOP),
        ("knitting OR crochet OR weaving OR sewing", CRAFT_SHOP),
        ("ubiquitous simple meaning", "UBIQUITOUS Definition"),
        ("xyzzy", CRAFT_SHOP),
        ("???", CRAFT_SHOP),
    ],
)
def test_typos_synonyms_other_languages_and_operators_pass(query, title):
    assert not unrelated(query, hits(title))


def test_one_real_answer_or_too_few_hits_is_enough_doubt():
    query = "rust async runtime cancellation safety"
    assert not unrelated(query, hits(CRAFT_SHOP, 9) + hits("Cancellation safety in async code", 1))
    assert not unrelated(query, hits(CRAFT_SHOP, 2))


def test_a_chance_syllable_does_not_excuse_a_page():
    love = hits("Thơ tình và chuyện tình yêu", 7)
    assert unrelated(
        "tình hình thời tiết", love + hits("Hình ảnh tình bạn mọi thời đại", 1) + hits("Tình ca một thời", 2)
    )
    assert not unrelated("tình hình thời tiết", love + hits("Dự báo thời tiết", 2))
    charts = hits("Bảng xếp hạng top bài hát", 7)
    assert unrelated("Top anime hay nhat", charts + hits("Truyện hay trong top", 2) + hits("Top độc nhất", 1))


def test_a_short_word_counts_when_most_hits_have_it():
    assert not unrelated("why does git complain loudly about corrupted things", hits("Repairing a Git repository"))


def test_a_later_page_is_held_to_the_words_that_the_first_answered():
    first = hits("A JavaScript tutorial")
    assert drifted("javascript tutorial", first, hits(CRAFT_SHOP))
    assert drifted("javascript tutorial", first, hits("JavaScript on Wikipedia"))
    assert not drifted("javascript tutorial", first, hits("Learn JavaScript", 8) + hits("Tutorials", 2))
    assert not drifted("cheap automobile repairs", hits("Affordable car mechanics"), hits("Garages near you"))
