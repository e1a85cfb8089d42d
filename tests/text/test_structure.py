import pytest

from chromesearch.text.addresses import shown
from chromesearch.text.anchors import Anchors
from chromesearch.text.labels import heading_of
from chromesearch.text.structure import Structure


def titles(text, **known):
    return [(title.level, title.text) for title in Structure(text, **known).titles]


def place(structure, words):
    section = structure.section_at(structure.text.index(words))
    return heading_of(section), section.page


def test_lists_headings_of_both_kinds():
    text = "One\n===\n\ntext #hash\n#hash\n\n### Using [C#](https://a.example/c_(x)) ##\n\nTwo\n---\n\na\nb\n---\n"
    assert titles(text) == [(1, "One"), (3, "Using C#"), (2, "Two")]


def test_comments_in_code_are_not_headings():
    assert titles("````md\n```\n# no\n```\n# no\n````\n```inline``` code\n## Yes\n~~~\n# never closed") == [(2, "Yes")]
    assert titles("# a comment\nimport os\n", is_markdown=False) == []


def test_a_term_labels_its_definition_and_nothing_after_it():
    text = "## API\n\nclass Pool\n\nHolds.\n\nlend(boat, days=3)\n\nLends.\n\n-v\n\n--verbose\n\nTalks.\n\nAfter."
    end = text.index("\n\nAfter")
    spans = (
        ("class Pool", text.index("\n\n-v")),
        ("lend(boat, days=3)", text.index("\n\n-v")),
        ("-v", end),
        ("--verbose", end),
    )
    structure = Structure(text, terms=[(text.index(term), stop, term) for term, stop in spans])
    assert [place(structure, words)[0] for words in ("Holds", "Lends", "Talks", "After")] == [
        "API > class Pool",
        "API > class Pool > lend(…)",
        "API > -v, --verbose",
        "API",
    ]


def test_a_pdfs_headings_run_on_over_its_pages_and_bookmarks_start_at_their_lines():
    text = "## Page 7\n\nOld fares.\n\n2.1 Tides\n\nHigh.\n\n## Page 8\n\nLow.\n\n##### Aside\n\nCalm."
    marks = [(1, "Harbour", 2), (2, "Fares", 5), (2, "Tides", 7), (2, "Winds", 9)]
    structure = Structure(text, bookmarks=marks, is_paged=True)
    assert [place(structure, words) for words in ("Old", "High", "Low", "Calm")] == [
        ("Harbour > Fares", 7),
        ("Harbour > Tides", 7),
        ("Harbour > Tides", 8),
        ("Harbour > Tides > Aside", 8),
    ]


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ('See [the map](https://a.example/m_(1) "Map") and [more](../b.md#c).', "See the map and more."),
        ("[![Build](https://a.example/b.svg)](https://a.example/) [[1]](#note) [`a[0]`](/a)", "Build [1] `a[0]`"),
        ("Call handlers[0](event), or `[a](https://a.example/)`.", None),
        ("```\n[a](https://a.example/)\n```", None),
    ],
)
def test_addresses_are_left_out_of_prose_only(markdown, plain):
    masked = Structure(markdown).masked
    assert (len(masked), shown(masked)) == (len(markdown), plain or markdown)


def test_markdown_has_the_anchors_that_github_gives():
    text = "# Set-up & use\n\n## Notes\n\none\n\n## Notes\n\ntwo\n\n## 安装 指南\n"
    anchors = Anchors(Structure(text), None)
    found = [anchors.exact(name) for name in ("set-up--use", "notes-1", "%E5%AE%89%E8%A3%85-指南", "other")]
    assert found == [0, text.rindex("## Notes"), text.index("## 安装"), None]
    assert anchors.nearest(text.index("two")) == "notes-1"


def test_another_sections_anchor_is_never_cited():
    text = "# Guide\n\n## Fares\n\none\n\n## Tides\n\ntwo\n\nthree"
    named = {"guide": 0, "fares": text.index("## Fares"), "index-4": text.index("two"), "low": text.index("three")}
    anchors = Anchors(Structure(text), named)
    assert [anchors.nearest(text.index(word)) for word in ("one", "two", "three")] == ["fares", "guide", "low"]
