from chromesearch.results import Heading
from chromesearch.text.outline import outline


def test_lists_headings_with_their_offsets():
    text = "# One\n\ntext #hash\n#hash\n\n### Using [C#](https://a.example/c_(x))\n"
    assert outline(text) == [
        Heading(1, "One", 0),
        Heading(3, "Using C#", text.index("###")),
    ]


def test_comments_in_code_are_not_headings():
    text = "````md\n```\n# no\n```\n# no\n````\n```inline``` code\n## Yes\n~~~\n# never closed"
    assert [heading.title for heading in outline(text)] == ["Yes"]
