"""Where anchors and defined terms land in the text."""

import pytest
from lxml import html

from chromesearch.content.markdown import to_markdown
from chromesearch.content.tree import Node
from tests.content.pages import article


@pytest.mark.parametrize(
    ("part", "line"),
    [
        ("<h2 id=x>Tides</h2>", "## Tides"),
        ("<section id=x><h2>Tides</h2><p>High.</p></section>", "## Tides"),
        ("<span id=x></span><h2>Tides</h2>", "## Tides"),
        ("<p><a name=x></a></p><h2>Tides</h2>", "## Tides"),
        ("<p>Before.<a name=x></a></p><h2>Tides</h2>", "## Tides"),
        ("<div><h2>Tides</h2><a id=x href=#x aria-label=Permalink></a></div><p>High.</p>", "## Tides"),
        ("<ul><li><section id=x><h3>sail</h3><p>Leaves.</p></section></ul>", "### sail"),
        ("<p>High at <b id=x>noon</b>.</p>", "High at **noon**."),
        ("<ul><li>One<ul><li>Two<li id=x>Three</ul></ul>", "  - Three"),
        ("<blockquote><p>One.</p><p id=x>Two.</p></blockquote>", "> Two."),
        ("<table><tr><th>A<th>B<tr><td>1<td>2<tr id=x><td>3<td>4</table>", "| 3 | 4 |"),
        ("<table><tr><th>A<th>B<tr><td><a id=x></a>1<td>2<tr><td>3<td>4</table>", "| 1 | 2 |"),
        ("<table id=x><tr><th>A<th>B<tr><td>1<td>2</table>", "| A | B |"),
        ("<pre>a\n<span id=x>b</span>\nc</pre>", "b"),
        ("<dl><dt id=x>🌊 tide\u202e</dt><dd>A rise.</dd></dl>", "🌊 tide"),
    ],
)
def test_an_anchor_gives_the_start_of_its_line(read, part, line):
    found = read(article(part))
    before, after = found.text[: found.anchors["x"]], found.text[found.anchors["x"] :]
    assert (before[-1], after.split("\n")[0]) == ("\n", line)


@pytest.mark.parametrize(
    "part",
    [
        "<div id=outer><span id=old></span><h2 id=best><a id=inner></a>Tides</h2></div>",
        "<section id=best><span id=old></span><h2>Tides<a href=#best>¶</a></h2></section>",
        "<div id=outer><div id=best><h2>Tides</h2></div></div>",
        "<div id=outer><h2>Tides</h2><a id=best href=#tides></a></div>",
        "<dl id=outer><dt id=best>Tides<a id=inner></a><dd>A rise.</dl>",
    ],
)
def test_the_best_anchor_to_cite_comes_first(read, part):
    found = read(article(part))
    assert next(name for name, offset in found.anchors.items() if offset == found.anchors["best"]) == "best"


def test_what_is_left_out_has_no_anchor(read):
    assert read(article("<p id=x hidden>No.</p>") + "<footer id=y>© Harbour Press</footer>").anchors == {}


def test_each_term_spans_its_definition(read):
    inner = "<dl><dt>sail(<em>to</em>)<a href=#s>¶</a><dd>Leaves.</dl>"
    found = read(
        article(f"<dl><dt><code>Ship</code><dd><p>A boat.</p>{inner}<div><dt>-v<dt>--verbose<dd>Talks.</div></dl>")
    )
    assert [(title, found.text[start:end]) for start, end, title in found.terms] == [
        ("Ship", "`Ship`\n\nA boat.\n\nsail(to)\n\nLeaves."),
        ("sail(to)", "sail(to)\n\nLeaves."),
        ("-v", "-v\n\n--verbose\n\nTalks."),
        ("--verbose", "--verbose\n\nTalks."),
    ]


def test_the_lines_of_a_term_stay_apart_in_its_title(read):
    found = read(article("<dl><dt><code>-v</code><br><code>--verbose</code><dd>Talks.</dl>"))
    assert [title for _, _, title in found.terms] == ["-v --verbose"]


def test_each_row_of_a_headed_table_of_one_column_is_a_term(read):
    rows = "".join(f"<tr><td><p><code>{name}</code>()</p><p>Does {name}.</p>" for name in ("moor", "sail"))
    found = read(article(f"<table><thead><tr><th><p>Function</p><p>Description</p></thead><tbody>{rows}</table>"))
    assert [(title, found.text[start:end]) for start, end, title in found.terms] == [
        ("moor()", "`moor`()\n\nDoes moor."),
        ("sail()", "`sail`()\n\nDoes sail."),
    ]


def grown(element, parent=None):
    node = Node(parent, element.tag, attributes=dict(element.attrib))
    node.children += filter(None, [element.text])
    for child in element:
        node.children += filter(None, [grown(child, node), child.tail])
    return node


def test_a_tree_without_layout_is_written_by_its_tags():
    source = """<div>
        <div role="heading" aria-level="3">Tides</div>
        <div>High
           at <b>noon</b>, see <a href="https://a.example/">the log</a>.</div><div><span>Low</span> at six.</div>
        <ol>
          <li>One<ul><li>Inner</li></ul></li> <li>Two</li>
        </ol>
        <span><span role="heading">Code</span></span><pre>a\n  b</pre>
        <table><tr><th>A</th><th>B</th></tr><tr><td>1</td><td></td></tr></table>
        <img src="data:image/gif;base64,AA" alt="Chart"></div>"""
    assert to_markdown(grown(html.fromstring(source)), "https://b.example/").split("\n\n") == [
        "### Tides",
        "High at **noon**, see [the log](https://a.example/).",
        "Low at six.",
        "1. One\n   - Inner\n2. Two",
        "## Code",
        "```\na\n  b\n```",
        "| A | B |\n| --- | --- |\n| 1 |  |",
    ]
