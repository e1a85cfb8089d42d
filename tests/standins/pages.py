"""Ordinary pages, and walls that a person can pass."""

from tests.standins.web import Reply

FACT = "The ferry carried 3172 passengers in June."
PROSE = "".join(
    f"<p>Report {n} on the harbour describes its piers, its pilots and the ferries that cross the sound, "
    f"and sets each season's traffic beside that of the {n + 2} seasons before it.</p>"
    for n in range(8)
)
NAV = "<nav>" + "".join(f'<a href="/part{n}">Part {n} of the site</a> ' for n in range(25)) + "</nav>"
SIGN_IN_FORM = (
    '<title>Sign in</title><h1>Sign in</h1><form method="post"><input name="user" value="ada">'
    '<input type="password" name="password" autofocus><button>Sign in</button></form>'
)
# Anywhere below the top of the window is the button.
PASS_BUTTON = (
    '<form method="post" action="/pass"><button style="position:fixed;left:0;top:120px;width:100vw;height:70vh;'
    'font-size:28px">I am a person</button></form>'
)
SLIDER = """<div id="track" style="position:fixed;left:0;top:120px;width:100vw;height:70vh;background:#dde"></div>
<form method="post" action="/pass" hidden></form>
<script>
  let start, moves = 0;
  track.onmousedown = (event) => { start = event.clientX; moves = 0; };
  track.onmousemove = (event) => { moves += event.buttons & 1; };
  track.onmouseup = (event) =>
    event.isTrusted && moves > 2 && event.clientX - start > 200 && document.forms[0].submit();
</script>"""


def page(body, title="Harbour report", head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def article(fact=FACT, more=""):
    return f"<article><h1>Harbour report</h1>{PROSE}<p>{fact}</p>{more}</article>"


def article_page(fact=FACT, more=""):
    return page(NAV + article(fact, more))


def wall(check=PASS_BUTTON):
    return Reply(page(f'<h1>Please confirm that you are human</h1><div id="px-captcha"></div>{check}', "Check"), 403)


def guard_with_wall(web, url, content, check=PASS_BUTTON):
    """Serve `content` at `url` only to a browser that has passed the check."""
    origin = "/".join(url.split("/")[:3])
    web[url] = lambda request: content if "cleared=" in request.cookies else wall(check)
    headers = {"Location": url, "Set-Cookie": "cleared=clearance-value-1; Max-Age=3600; Secure; Path=/"}
    web[f"{origin}/pass"] = Reply(status=303, headers=headers)
