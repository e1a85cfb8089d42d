import pytest

from chromesearch.search.records import Hit
from chromesearch.search.relevance import unrelated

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
