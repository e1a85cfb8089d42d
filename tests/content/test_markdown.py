import pytest

CODE = "def ships(log):\n    for day in log:\n\n        yield day.count  # <all> of *them*"
ESCAPED = CODE.replace("<", "&lt;")
LINES = ESCAPED.split("\n")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<h1>Tides</h1><p>High\n   water.</p><h3>At <b>noon</b></h3>", "# Tides\n\nHigh water.\n\n### At noon"),
        ('<h2 id="a">Tides<a href="#a">¶</a></h2><h2><a href="#b">Winds</a></h2>', "## Tides\n\n## Winds"),
        ('<div class="tip"><h3>Tip</h3><p>Go early.</p></div><p>Fares.</p>', "**Tip**\n\nGo early.\n\nFares."),
        ('<div role="heading" aria-level="3">Tides</div>', "### Tides"),
        ("<p>A <b>strong </b>and <em>slow</em> <del>ebb</del></p>", "A **strong** and *slow* ~~ebb~~"),
        ("<p><b>one </b><b>run</b>, <b>in</b><b>deed</b></p>", "**one** **run**, **indeed**"),
        ("<p>one<br>two</p>", "one\ntwo"),
        ('<div style="white-space: pre-wrap">one\ntwo</div>', "one\ntwo"),
        ("<p>10<sup>3</sup> of H<sub>2</sub>O</p>", "10<sup>3</sup> of H<sub>2</sub>O"),
        ("<p><ruby>灯台<rp>(</rp><rt>とうだい</rt><rp>)</rp></ruby>守</p>", "灯台守"),
        ("<blockquote><p>One.</p><p>Two.</p></blockquote>", "> One.\n>\n> Two."),
        ("<ul><li>a<ul><li>b<ol start=9><li>c<li>d</ol></ul><li>e</ul>", "- a\n  - b\n    9. c\n    10. d\n- e"),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ("<ol><li><p>Run:</p><pre>a\n  b</pre></ol>", "1. Run:\n\n   ```\n   a\n     b\n   ```"),
        ("<ul><li><input type=checkbox disabled checked> done</ul>", "- [x] done"),
        ("<p>Call <code>a_b(*c)</code> or <code>`d`</code></p>", "Call `a_b(*c)` or `` `d` ``"),
        ('<p><a href="../a (1)">the log</a></p>', "[the log](http://site.example/a%20%281%29)"),
        ('<p><a href="javascript:void(0)">Open</a><a href="/x"><img src="x.png" alt="Logo"></a></p>', "Open"),
        ('<a href="/a"><h3>Card</h3><p>Summary</p></a>', "### [Card](http://site.example/a)\n\nSummary"),
        ("<p><span style=margin:4px>Boots</span><span>$40</span> un<span>broken</span></p>", "Boots $40 unbroken"),
        ('<p>Calm <img src="e.png" alt="🌊"></p>', "Calm 🌊"),
    ],
)
def test_text_keeps_its_structure(markdown, body, expected):
    assert markdown(body) == expected


def test_links_follow_the_base_address(markdown):
    text = markdown('<a href="log">Log</a>', '<base href="http://other.example/docs/">')
    assert text == "[Log](http://other.example/docs/log)"


@pytest.mark.parametrize(
    "text", ["snake_case_name", "2 * 3 and 2*3", "a < b > c", "[1] and (2)", r"C:\dir", "#1 for $5", r"\(a_1 *b\)"]
)
def test_harmless_text_is_not_escaped(markdown, text):
    assert markdown(f"<p>{text.replace('<', '&lt;')}</p>") == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# not a heading", r"\# not a heading"),
        ("*not* emphasis", r"\*not\* emphasis"),
        ("_not_ emphasis", r"\_not_ emphasis"),
        ("[not](a link)", r"[not\](a link)"),
        ("``` no fence", r"\`\`\` no fence"),
        ("a &lt;div> tag", r"a \<div> tag"),
    ],
)
def test_text_that_would_be_misread_is_escaped(markdown, text, expected):
    assert markdown(f"<p>{text}</p>") == expected


def test_control_characters_are_removed(read):
    script = r'p.textContent = "a\x1b[0m\x07b\u202ec\u200bd\ud800e\u{e0041}"; document.title = "t\u202et"'
    article = read(f"<p id=p></p><script>{script}</script>")
    assert (article.text, article.title) == ("a[0mbcde", "tt")


@pytest.mark.parametrize(
    "body",
    [
        f'<pre><code class="language-python">{ESCAPED}\n</code></pre>',
        '<pre lang="python">' + ESCAPED.replace(" ", '<span class="w"> </span>') + "</pre>",
        '<pre class="language-python">' + "<br>".join(LINES) + "</pre>",
        '<pre data-language="python">' + "".join(f"<div>{line}</div>" for line in LINES) + "</pre>",
        '<pre data-language="python">' + "".join(f"<div>{line}<br></div>" for line in LINES) + "</pre>",
        '<pre lang="python">' + "\n".join(f'<span style="display:block">{line}</span>' for line in LINES) + "</pre>",
        '<pre lang="python">'
        + "\n".join(f'<span class="lineno">{n} </span>{x}' for n, x in enumerate(LINES))
        + "</pre>",
        f'<div class="highlight-python"><div><pre><button>Copy</button>{ESCAPED}</pre></div></div>',
        f'<table><tr><td><pre>1\n2\n3\n4</pre><td><pre class="lang-python">{ESCAPED}</pre></table>',
        '<table class="lang-python" style="white-space:pre">'
        + "".join(f'<tr><td class="line-number">{n}<td>{line}</td>' for n, line in enumerate(LINES))
        + "</table>",
        f'<div class="code lang-python" style="white-space:pre;font-family:monospace">{ESCAPED}</div>',
    ],
    ids=lambda body: body[:40],
)
def test_code_is_exact_in_a_fence(markdown, body):
    assert markdown(body) == f"```python\n{CODE}\n```"


def test_a_fence_outgrows_the_backticks_inside(markdown):
    assert markdown("<pre>```\na\n```</pre>") == "````\n```\na\n```\n````"


def test_a_token_named_like_a_control_stays_in_the_code(markdown):
    assert markdown('<pre><span class="token copy">COPY</span> a b</pre>') == "```\nCOPY a b\n```"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "<tr><th>Port<th>Month<th>Flag<tr><td rowspan=2>Oban<td>March<td>a|b<tr><td>April<td>c",
            ["| Port | Month | Flag |", "| --- | --- | --- |", r"| Oban | March | a\|b |", "| Oban | April | c |"],
        ),
        (
            "<tr><th rowspan=2>Port<th colspan=2>Ships<tr><th>In<th>Out<tr><td>Oban<td>4<td>5",
            ["| Port | Ships / In | Ships / Out |", "| --- | --- | --- |", "| Oban | 4 | 5 |"],
        ),
        (
            "<tr><th>A<th>B<th>C<tr><td colspan=3>North<tr><td><td colspan=2>shut<tr><td>x<br>y",
            ["| A | B | C |", "| --- | --- | --- |", "| North |  |  |", "|  | shut | shut |", "| x<br>y |  |  |"],
        ),
        (
            "<tr><th>Depth<td>4 m<tr><th>Width<td>9 m",
            ["|  |  |", "| --- | --- |", "| Depth | 4 m |", "| Width | 9 m |"],
        ),
        ("<tr><th>Plan<th>Maps<tr><td>Pro<td><img alt=Yes>", ["| Plan | Maps |", "| --- | --- |", "| Pro | Yes |"]),
        ("<tr><th>A<th>B<tr><td colspan=999 rowspan=9999>x", ["| A | B |", "| --- | --- |", "| x |  |"]),
    ],
)
def test_values_stay_under_their_headings(markdown, rows, expected):
    assert markdown(f"<table>{rows}</table>").split("\n") == expected


def test_a_layout_table_is_not_a_table(markdown):
    inner = "<table><caption>Counts</caption><tr><th>A<th>B<tr><td>1<td>2</table>"
    text = markdown(f"<table><tr><td>Menu<td><h2>Log</h2>{inner}<tr><td>End<td></table>")
    assert text == "Menu\n\n## Log\n\nCounts\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n\nEnd"


def annotated(tex, attributes=""):
    source = f'<annotation encoding="application/x-tex">{tex}</annotation>'
    return f"<math {attributes}><semantics><mi>x</mi>{source}</semantics></math>"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (f'<span class="katex"><span>{annotated("x_1^*")}</span><span aria-hidden=true>x1∗</span></span>', "$x_1^*$"),
        (annotated(r"\sum_i x", 'display="block"'), "\n$$\\sum_i x$$\n"),
        ('<span class="MathJax">x2</span><script type="math/tex">x^2</script>', "$x^2$"),
        (
            "<mjx-container><mjx-math>ab</mjx-math><mjx-assistive-mml><math><mfrac><mi>a</mi><msqrt><mi>b</mi></msqrt>"
            "</mfrac></math></mjx-assistive-mml></mjx-container>",
            r"$\frac{a}{\sqrt{b}}$",
        ),
        ("<math><msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup><mo>≤</mo><mi>y</mi></math>", r"$x_{1}^{2}\le y$"),
        (
            '<span class="mwe-math-element"><span style="display:none"><math alttext="{\\displaystyle e^{x}}"></math>'
            '</span><img class="mwe-math-fallback-image-inline" alt="e^x"></span>',
            "$e^{x}$",
        ),
        ('<img class="latex" alt="a+b">', "$a+b$"),
    ],
)
def test_maths_comes_once_as_tex(markdown, formula, expected):
    assert markdown(f"<p>So{formula}holds.</p>") == f"So{expected}holds."
