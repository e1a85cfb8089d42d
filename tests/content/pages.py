"""Parts of made-up pages."""

NAV = "<nav>" + "".join(f'<a href="/s{n}">Section {n} of the site</a> ' for n in range(30)) + "</nav>"
FOOTER = '<footer><p>© 2024 Harbour Press. All rights reserved.</p><a href="/privacy">Privacy policy</a></footer>'
SIDEBAR = (
    '<div class="sidebar"><h3>Most read</h3><ul>'
    + "".join(f'<li><a href="/story-{n}">Teaser {n}: what the ferry timetable means for you</a></li>' for n in range(8))
    + "</ul></div>"
)


def sentence(n):
    return f"Station {n} measured the swell at dawn and at dusk, and its crew noted how the sandbanks had moved."


def prose(start=0, count=6):
    return "".join(f"<p>{sentence(n)}</p>" for n in range(start, start + count))


def article(middle=""):
    return f"{NAV}<article><h1>Coast survey</h1>{prose(0, 4)}{middle}{prose(4, 4)}</article>{FOOTER}"
