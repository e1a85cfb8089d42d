import pytest

from chromesearch.search import market


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("café near me", ("us", "en")),
        ("area πr² and Δx", ("us", "en")),
        ("python 异步教程", ("cn", "zh-CN")),
        ("東京の天気", ("jp", "ja")),
        ("東京 天気", ("jp", "ja")),
        ("東京 大学", ("jp", "ja")),
        ("台北 天氣", ("tw", "zh-TW")),
        ("stroke order 水", ("us", "en")),
        ("what does 加油 mean", ("us", "en")),
        ("react useEffect cleanup 报错", ("cn", "zh-CN")),
        ("c盘", ("cn", "zh-CN")),
        ("水", ("cn", "zh-CN")),
        ("서울 날씨", ("kr", "ko")),
        ("погода в Москве", ("ru", "ru")),
        ("погода у Києві", ("ua", "uk")),
        ("حالة الطقس", ("sa", "ar")),
        ("thời tiết", ("vn", "vi")),
    ],
)
def test_the_market_follows_the_script(query, expected):
    assert market.for_query(query) == expected
    assert market.is_chinese(query) is expected[1].startswith("zh")
