"""Code in editors, numbered tables and diffs is exact."""

import pytest

LINES = ["def ships(log):", "    total = 10", "", "    return total"]
CODE = "\n".join(LINES)
MONO = "font-family:monospace;white-space:pre"
GUTTER = "".join(f"<div>{n}</div>" for n in range(1, 5))


def lines(template, order=range(4), space=" "):
    return "".join(template.format(n=n + 1, top=20 * n, text=LINES[n].replace(" ", space)) for n in order)


BUILDS = {
    "lines beside a gutter": f"<div style=display:flex><div>{GUTTER}</div>"
    f"<div style={MONO}>{lines('<div>{text}<br></div>')}</div></div>",
    "a pre for each line": "<div>"
    + lines("<div><div class=linenumber>{n}</div><pre class=editor-line>{text}\u200b</pre></div>")
    + "</div>",
    "placed lines out of order": "<div style=position:relative;font-family:monospace;white-space:nowrap>"
    + lines("<div style=position:absolute;height:20px;top:{top}px><span>{text}</span></div>", (3, 0, 2, 1), "&nbsp;")
    + "</div>",
    "unselectable code": f"<div style={MONO};user-select:none>"
    + lines("<div style=height:20px>{text}</div>").replace("10", "<span>10</span>")
    + "</div>",
    "numbers that cannot be selected": "<pre>" + lines("<span style=user-select:none>{n} </span>{text}\n") + "</pre>",
    "numbers that link to their lines": f"<div style={MONO}>"
    + lines("<p><span><a id=t{n} href=#t{n}>{n}</a></span><span>{text}</span></p>")
    + "</div>",
    "generated numbers": "<style>i::before{content:attr(title)}</style><pre>"
    + lines("<i title={n}></i>{text}\n")
    + "</pre>",
    "a table with generated numbers": "<style>.lines-num::before{content:attr(title)}</style><table>"
    + lines("<tr><td class=lines-num title={n}></td><td><code style=white-space:pre>{text}\n</code></td>")
    + "</table>",
    "a table with unnamed numbers": "<table>" + lines("<tr><td>{n}<td style=white-space:pre>{text}</td>") + "</table>",
    "code without a pre": f"<div style=display:flex><code style=white-space:pre>{CODE}</code></div>",
    "code with breaks": f"<code style=display:block>{lines('{text}<br>', space='&nbsp;')}</code>",
    "an inline code element on its own": f"<p><code style=white-space:pre-wrap>{CODE}</code></p>",
}


@pytest.mark.parametrize("build", BUILDS)
def test_code_is_exact(markdown, build):
    assert markdown(BUILDS[build]) == f"```\n{CODE}\n```"


CHANGES = [(" ", "if tide:"), ("-", "    wait()"), ("+", "    sail()"), ("+", "")]
KINDS = {" ": "same", "-": "del", "+": "add"}
NUMBERS = "<td class=line-number>7</td>"


def changes(template):
    return "".join(template.format(sign=sign, kind=KINDS[sign], text=text) for sign, text in CHANGES)


def side(sign, text):
    return f"{NUMBERS}<td>{sign}</td><td class=lines-code style={MONO}>{text}</td>"


DIFFS = {
    "signs in a cell": changes(f"<tr>{NUMBERS * 2}<td>{{sign}}</td><td style={MONO}>{{text}}</td>"),
    "generated signs": changes(f"<tr>{NUMBERS}<td style={MONO}><span data-sign='{{sign}}'>{{text}}</span></td>"),
    "colours alone": changes(f"<tr class=diff-{{kind}}>{NUMBERS}<td style={MONO}>{{text}}</td>"),
    "side by side": f"<tr>{side('', 'if tide:') * 2}<tr>{side('-', '    wait()')}{side('+', '    sail()')}"
    f"<tr>{side('', '')}{side('+', '')}",
}


@pytest.mark.parametrize("build", DIFFS)
def test_a_diff_keeps_its_signs(markdown, build):
    text = markdown(f"<table>{DIFFS[build]}</table>", "<style>[data-sign]::before{content:attr(data-sign)}</style>")
    assert text == "```diff\n if tide:\n-    wait()\n+    sail()\n+\n```"


def test_a_remark_between_a_diff_s_lines_is_kept(markdown):
    rows = f"<tr>{side('+', 'a')}<tr><td colspan=3><p>Why this?</p><tr>{side('+', 'b')}"
    assert markdown(f"<table>{rows}</table>") == "```diff\n+a\n```\n\nWhy this?\n\n```diff\n+b\n```"


def test_two_listings_stay_apart(markdown):
    block = f"<div style={MONO}>a\n b\nc</div>"
    assert markdown(f"<div>{block}{block}</div>") == "```\na\n b\nc\n```\n\n```\na\n b\nc\n```"


def test_a_table_of_codes_is_no_listing(markdown):
    text = markdown(
        "<table><tr><th>Status<th>Name<tr><td>200<td><code>OK</code><tr><td>201<td><code>NEW</code></table>"
    )
    assert text.endswith("| 200 | `OK` |\n| 201 | `NEW` |")
