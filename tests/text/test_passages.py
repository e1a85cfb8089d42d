from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from chromesearch.text.passages import best_passages, matches


def filler(count, topic="weather"):
    return "".join(f"Paragraph {index} is about the {topic} and goes on for a while.\n\n" for index in range(count))


def joined(passages):
    return "".join(passage.text for passage in passages)


def test_finds_the_answer_at_the_end_of_a_very_long_page():
    text = filler(5000) + "## Limits\n\nEntries are cached for nine minutes."
    [found] = best_passages([text], "How long does caching last?", 2000)
    assert joined(found) == "## Limits\n\nEntries are cached for nine minutes."


def test_a_heading_speaks_for_the_text_under_it():
    text = f"# Guide\n\n{filler(50)}## Refunds\n\n### When\n\nWithin a month.\n\n## Other\n\n{filler(50)}"
    assert "Within a month." in joined(best_passages([text], "refund", 500)[0])


def test_ranks_chinese():
    text = "今天的天气很好，适合出门散步。\n\n" * 300 + "广州天河区的平均房价是每平方米七万元。"
    assert "七万元" in joined(best_passages([text], "天河区房价是多少", 300)[0])
    assert matches("我家的猫很胖", "猫")


def test_the_budget_goes_to_the_documents_that_answer():
    texts = [filler(100), filler(100, "volcano"), filler(100) + "One volcano erupted."]
    off_topic, on_topic, brief = best_passages(texts, "volcano eruption erupted", 3000)
    assert not off_topic
    assert on_topic
    assert "One volcano erupted." in joined(brief)


def test_code_stays_whole():
    code = "```\nconnect()\n\n" + "wait()\n\n" * 30 + "```"
    assert code in joined(best_passages([f"{filler(42)}{code}\n\n{filler(40)}"], "connect", 1000)[0])


def test_what_fits_is_returned_whole():
    assert best_passages(["one", "", "two"], "other", 6) == [[(0, "one")], [], [(0, "two")]]


def test_with_no_match_the_openings_share_the_budget():
    texts = [filler(100), "Short. [link](https://volcano.example/)"]
    long, short = best_passages(texts, "the volcano", 1000)
    assert not any(matches(text, "the volcano") for text in texts)
    assert short == [(0, texts[1])]
    assert long[0].offset == 0
    assert len(long[0].text) > 800


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from(["cat ", "dog", "猫", "\n\n", "\n# ", "\n```\n"]), max_size=80).map("".join)),
    st.sampled_from(["cat", "猫", "bird", ""]),
    st.integers(1, 120),
)
def test_passages_are_true_slices_in_page_order_within_the_budget(texts, question, budget):
    found = best_passages(texts, question, budget)
    assert sum(len(joined(passages)) for passages in found) <= budget
    for text, passages in zip(texts, found, strict=True):
        assert all(passage.text and text.startswith(passage.text, passage.offset) for passage in passages)
        assert all(one.offset + len(one.text) < other.offset for one, other in pairwise(passages))
