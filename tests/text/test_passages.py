from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chromesearch.text.addresses import shown
from chromesearch.text.finding import Matches
from chromesearch.text.passages import Answers
from chromesearch.text.structure import Structure


def filler(count, topic="weather"):
    return "".join(f"Paragraph {index} is about the {topic} and goes on for a while.\n\n" for index in range(count))


def focused(text, question, budget=600):
    return shared([text], question, budget)[0]


def shared(texts, question, budget):
    return [one.text for one in Answers(list(map(Structure, texts)), question, budget).excerpts(budget)]


def found(text, wanted, budget=2000, offset=0, **known):
    matches = Matches([Structure(text, **known)], wanted, budget, [offset])
    return matches.counts[0], matches.excerpts(budget)[0]


def test_finds_the_answer_in_a_text_too_long_to_rank_whole():
    text = f"{filler(9000)}## Limits\n\nEntries are cached for nine minutes.\n\n## Other\n\n{filler(9000)}"
    assert "## Limits\n\nEntries are cached for nine minutes." in focused(text, "How long does caching last?", 2000)


def test_a_heading_speaks_for_the_text_under_it_and_labels_it():
    text = f"# Guide\n\n{filler(50)}## Refunds\n\n### When\n\nWithin a month.\n\n## Other\n\n{filler(50)}"
    assert focused(text, "refund") == "## Refunds > When\n\nWithin a month."


def test_a_quotations_empty_line_is_no_passage():
    drop, lift = "> drop()\n>\n> Drops the anchor.", "> lift()\n>\n> Lifts the anchor."
    quoted = f"## Anchor\n\n{drop}\n>\n{lift}\n\n## Other\n\n"
    terms = [(quoted.index(one), quoted.index(one) + len(one), one[2:8]) for one in (drop, lift)]
    (excerpt,) = Answers([Structure(quoted + filler(50), terms=terms)], "anchor", 600).excerpts(600)
    assert "Drops the anchor." in excerpt.text and ">" not in excerpt.text.split("\n\n")


def test_a_passage_never_stands_under_another_sections_label():
    long = "It is explained at such length that it stands alone, as a paragraph in a manual will. " * 2
    text = f"## Delay\n\nA walrus waits. {long}\n\n## Buffer\n\n{filler(40)}A walrus eats. {long}\n\n{filler(40)}"
    blocks = [block[:13] for block in focused(text, "walrus", 560).split("\n\n")]
    assert blocks == ["## Delay", "A walrus wait", "## Buffer", "[…]", "A walrus eats", "[…]"]


@pytest.mark.parametrize(
    ("padding", "answer", "question"),
    [
        ("The weather is mild on the coast.", "A physician is always aboard.", "is there a doctor"),
        ("The weather is mild on the coast.", "Set maxRetryCount to nine.", "retry count"),
        ("今天的天气很好，适合出门散步。", "广州天河区的平均房价是每平方米七万元。", "天河区房价是多少"),
        ("今天的天气很好，适合出门散步。", "我家的猫很胖。", "猫"),
        ("Das Wetter ist an der Küste mild.", "Die Häuser sind alle rot.", "Welche Farbe hat das Haus?"),
        ("Le temps est doux sur la côte.", "Les chevaux dorment debout.", "Où est le cheval ?"),
        ("El tiempo es suave en la costa.", "Las canciones son largas.", "¿Cómo es la cancion?"),
        ("Погода на побережье мягкая.", "Билеты продают в порту.", "где купить билет"),
        ("Use `->>` or `<@` on a value.", "`a @> b` is containment.", "@>"),
        ("Use `->>` or `<@` on a value.", "`a -> b` is a field.", "what is ->?"),
        ("C is a language, and so is C#.", "C++ came in 1985.", "C++"),
        ("Raise maintenance_work_mem for work.", "Keep work_mem low.", "work_mem"),
    ],
)
def test_ranks_by_stems_related_words_and_symbols(padding, answer, question):
    text = "".join(f"{padding} {index}\n\n" for index in range(200))
    assert answer in focused(f"{text}{answer}\n\n{text}", question, 300)


def test_the_budget_goes_to_the_texts_that_answer():
    texts = [filler(100), filler(100, "volcano"), filler(100) + "One volcano erupted."]
    off_topic, on_topic, brief = shared(texts, "volcano", 3000)
    assert (off_topic, bool(on_topic), "One volcano erupted." in brief) == ("", True, True)


def test_a_word_in_an_address_is_not_in_the_text():
    assert not Answers([Structure("Short. [link](https://volcano.example/)")], "the volcano", 100)


def test_code_stays_whole_or_is_cut_between_lines_and_fenced_again():
    code = "```py\n" + "wait()\n\n" * 40 + "connect()\n" + "wait()\n" * 40 + "```"
    text = f"{filler(42)}{code}\n\n{filler(40)}"
    assert code in focused(text, "connect", 1000)
    before, part, after = focused(text, "connect", 300).split("```")
    assert (before, after) == ("[…]\n\n", "\n\n[…]")
    assert set(part.split()) == {"py", "wait()", "connect()"}


def test_rows_keep_their_header():
    header = "| Port | Berths |\n| --- | --- |\n"
    rows = "".join(f"| {'Oslo' if number == 700 else 'Town'} | {number} |\n" for number in range(900))
    text = focused(f"## Ports\n\n{header}{rows}", "Oslo")
    assert text.startswith(f"## Ports\n\n[…]\n\n{header}| Town") and "| Oslo | 700 |" in text


@pytest.mark.parametrize(
    ("text", "wanted", "count"),
    [
        ("The default is `256kB`. THE DEFAULT\nis **256kb**.", "the default is 256kB", 2),
        ("See [error](https://a.example/e42) E42.", "error e42", 1),
        ("See [error](https://a.example/e42).", "e42", 0),
        ("a.c abc a*c (a.c)", "a.c", 2),
        ("x*y", "xy", 0),
        ("| `a \\|\\| b` | don’t |", "a || b` | don't", 1),
        ("*" * 5000, "*" * 40 + "x", 0),
        ("广州**天河**区", "州天河区", 1),
    ],
)
def test_find_is_literal_about_what_a_reader_sees(text, wanted, count):
    assert found(text, wanted)[0] == count


def test_find_leaves_out_our_page_lines():
    assert found("## Page 1\n\nSee page 1.\n\n## Page 10\n\nEnd.", "page 1", is_paged=True)[0] == 1


@pytest.mark.parametrize("title", ["E42", "Long " * 80 + "E42"])
def test_a_match_in_a_heading_is_shown(title):
    assert "E42" in found(f"## {title}\n\n## Next\n\n{filler(3)}", "e42")[1].excerpt.text


def test_following_find_shows_every_match():
    text = "".join(f"## Error E{number} \n\n{filler(8)}Code E{number} again.\n\n" for number in range(100, 130))
    offset, seen = 0, ""
    while offset is not None:
        count, part = found(text, " E1", 700, offset)
        assert count == 60 and part.matches
        seen, offset = seen + part.excerpt.text, part.next_offset
    assert all(f"Code E{number} again" in seen for number in range(100, 130))


BITS = [
    "cat ",
    "dog. ",
    "猫",
    "\n\n",
    "\n",
    "\n# ",
    "\n```\n",
    "|a|\n|-|\n",
    "|cat|\n",
    "[cat](/x)",
    "\n\n## Page 2\n\n",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(BITS), max_size=80).map("".join), max_size=3),
    st.sampled_from(["cat", "猫", "bird", "|", "t d"]),
    st.integers(1, 300),
    st.booleans(),
)
def test_passages_are_true_slices_in_page_order_within_the_budget(texts, asked, budget, is_paged):
    structures = [Structure(text, is_paged=is_paged) for text in texts]
    matches = [part.excerpt for part in Matches(structures, asked, budget, [0] * len(texts)).excerpts(budget)]
    for excerpts in (Answers(structures, asked, budget).excerpts(budget), matches):
        assert sum(len(one.text) for one in excerpts) <= budget
        for structure, (text, passages) in zip(structures, excerpts, strict=True):
            slices = (structure.masked[max(one.start, one.section.body) : one.stop] for one in passages)
            assert all(shown(part).strip() in text for part in slices)
            assert all(one.stop <= other.start for one, other in pairwise(passages))
