import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromesearch.text.window import cut

markdown = st.lists(st.sampled_from(["word", " ", "\n", "\n\n", ". ", "。", "字", "```", "# ", "[a b](c)"])).map(
    "".join
)


def parts_of(text, size):
    parts, offset = [], 0
    while offset is not None:
        part, offset = cut(text, offset, size)
        parts.append(part)
    return parts


@settings(derandomize=True, deadline=None, database=None)
@given(markdown | st.text(), st.integers(1, 40))
def test_parts_fit_advance_and_join_exactly(text, size):
    parts = parts_of(text, size)
    assert "".join(parts) == text
    assert all(0 < len(part) <= size for part in parts) or not text


@pytest.mark.parametrize(
    ("kept", "rest", "spare"),
    [
        ("A first paragraph.\n\n", "Next.\nAnd more of it", 10),
        ("One long line of text\n", "Two. Three and four", 10),
        ("A whole sentence. ", "Then some more words", 10),
        ("这是完整的第一句话。", "这是第二句，还没有完", 7),
        ("only some plain ", "unbreakable", 5),
        ("Some words before it ", "[a link with words](https://a.example/)", 12),
        ("A paragraph before the code.\n\n", "```\na\n\nb\nc\nd\ne\nf\n```", 12),
        ("A paragraph before a heading.\n\n", "## Next\n\nIts own text goes on", 12),
    ],
)
def test_cuts_at_the_best_boundary_in_reach(kept, rest, spare):
    assert cut(kept + rest, 0, len(kept) + spare) == (kept, len(kept))


def test_code_longer_than_the_budget_is_cut_between_lines():
    assert all(part.endswith("\n") for part in parts_of("```\n" + "call(a, b)\n" * 50 + "```\n", 64))


def test_zero_means_all_and_an_offset_past_the_end_gives_nothing():
    assert cut("abcdef", 2, 0) == ("cdef", None)
    assert cut("abcdef", 9, 3) == ("", None)


def test_a_very_long_page_can_be_read_to_its_last_section():
    text = "A paragraph that says little.\n\n" * 10_000 + "## Answer\n\nForty-two."
    parts = parts_of(text, 8000)
    assert "".join(parts) == text
    assert max(map(len, parts)) <= 8000
    assert parts[-1].endswith("## Answer\n\nForty-two.")
