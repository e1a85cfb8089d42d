import contextlib
import json
import os
import subprocess

import psutil
import pytest

from tests.standins import serps
from tests.standins.engines import GOOGLE, QUERY, challenge_google
from tests.standins.pages import FACT, PASS_BUTTON, SIGN_IN_FORM, article_page, page
from tests.standins.tool import outcome_of, survivors, verdict, wait_until
from tests.standins.web import CHROME_ARGS, Reply, redirect

SITE = "https://members.example"
ACCOUNT = "ada@mail.example"
GOOGLE_SECRET, SITE_SECRET = "google-session-value", "site-session-value"
GOOGLE_COOKIE = f"SID={GOOGLE_SECRET}; Domain=google.com; Max-Age=3600; Secure; HttpOnly; Path=/"
REFUSES_DRIVEN = "<script>if (navigator.webdriver) document.body.textContent = 'This browser is not secure.'</script>"


def sign_in_page(then, cookie):
    def answer(request):
        return (
            redirect(then, Set_Cookie=cookie) if b"password=hunter2" in request.body else SIGN_IN_FORM + REFUSES_DRIVEN
        )

    return answer


def sent(web, secret):
    return [request.url for request in web.seen if secret in request.cookies]


def assert_never_shown(tool, secret):
    assert secret not in json.dumps(tool.printed)
    ours = [path for path in tool.profile.iterdir() if path.is_file()]
    assert not [path for path in ours if secret.encode() in path.read_bytes()]


@pytest.fixture
def members(web):
    web[f"{SITE}/"] = lambda request: article_page() if SITE_SECRET in request.cookies else redirect(f"{SITE}/login")
    web[f"{SITE}/login"] = sign_in_page(f"{SITE}/", f"session={SITE_SECRET}; Secure; HttpOnly")


@pytest.fixture
def google(web):
    def home(request):
        return serps.google(account=ACCOUNT if GOOGLE_SECRET in request.cookies else None)

    web["https://www.google.com/"] = web[GOOGLE] = home
    web["https://accounts.google.com/ServiceLogin"] = sign_in_page("https://www.google.com/", GOOGLE_COOKIE)


def command_line_of(process):
    with contextlib.suppress(psutil.Error):  # it has just ended
        return process.cmdline()
    return []


def test_r23_googles_sign_in_survives_a_restart_and_serves_search_alone(web, fresh, person, google):
    assert verdict(fresh("account")) == ("not_logged_in", "never_signed_in")
    assert verdict(fresh("login", "--deadline", "3000")) == ("not_logged_in", "awaiting_person")

    def only_an_undriven_window_runs():
        flags = " ".join(flag for one in fresh.processes() for flag in command_line_of(one))
        return "--type=renderer" in flags and "remote-debugging" not in flags and "chromedriver" not in flags

    wait_until(only_an_undriven_window_runs)
    person.signs_in(until=lambda: sent(web, GOOGLE_SECRET))
    assert ACCOUNT in fresh("login", "--done")["account"]
    fresh("launch", "--kill")
    assert ACCOUNT in fresh("account")["account"]
    web.seen.clear()
    fresh.search(QUERY)
    assert any(url.startswith(GOOGLE) for url in sent(web, GOOGLE_SECRET))

    mail = "https://mail.google.com/"
    web[mail], web["https://hop.example/"] = article_page("Mail."), redirect(mail)
    reach = f"<iframe src='{mail}'></iframe><script>fetch('{mail}', {{credentials: 'include'}})</script>"
    web["https://frame.example/"] = article_page(more=reach)
    web[GOOGLE] = lambda request: (
        redirect(mail) if request.query["q"] == "astray" else serps.google([("Mail", mail, "M")])
    )
    assert fresh.search("mail", "--fetch-top", "1")["pages"][0]["status"] == "ok"
    assert fresh.search("astray", "--engine", "google")["reason"] == "refused_url"
    fresh.fetch(mail, "https://hop.example/", "https://frame.example/", f"{GOOGLE}?q=fetched", "--screenshot")
    fresh("inspect", mail, "--signed-in")
    fresh.search("ephemeral", "--ephemeral")
    assert len(web.requests(mail)) >= 6
    assert not [
        url for url in sent(web, GOOGLE_SECRET) if url.startswith(mail) or "fetched" in url or "ephemeral" in url
    ]

    challenge_google(web, PASS_BUTTON)
    call = fresh.start("search", "--engine", "google", "--verify", "--max-age", "0", QUERY)
    person.clicks("google", until=lambda: web.requests("https://www.google.com/pass"))
    assert outcome_of(call)["verifiedViaHuman"]
    assert GOOGLE_SECRET not in web.requests("https://www.google.com/pass")[0].cookies
    assert GOOGLE_SECRET in web.requests(GOOGLE)[-1].cookies
    assert_never_shown(fresh, GOOGLE_SECRET)

    web["https://www.google.com/"] = serps.google()
    assert verdict(fresh("account")) == ("not_logged_in", "session_expired")
    fresh("login", "--logout")
    assert not (fresh.profile / "google").exists()


def test_a_sites_sign_in_is_noticed_survives_a_restart_and_leaves_no_google_cookies(web, fresh, person, members):
    form = web.routes[f"{SITE}/login"]
    web[f"{SITE}/login"] = lambda request: (
        redirect("https://accounts.google.com/with") if request.body else form(request)
    )
    web["https://accounts.google.com/with"] = redirect(f"{SITE}/back", Set_Cookie=GOOGLE_COOKIE)
    web[f"{SITE}/back"] = redirect(f"{SITE}/", Set_Cookie=f"session={SITE_SECRET}; Secure")
    web["https://mail.google.com/"] = article_page()
    assert fresh.fetch(SITE)["reason"] == "login_required"
    call = fresh.start("login", SITE)
    person.signs_in(until=lambda: sent(web, SITE_SECRET))
    assert FACT in fresh.fetch("https://mail.google.com/")["text"]  # other calls go on
    assert [one["site"] for one in outcome_of(call)["sites"]] == ["members.example"]
    fresh("launch", "--kill")
    assert FACT in fresh("fetch", SITE)["text"]
    fresh.fetch("https://mail.google.com/")
    assert [request.cookies for request in web.requests("https://mail.google.com/")] == ["", ""]
    assert fresh("login", SITE, "--logout")["sites"] == []
    assert fresh("fetch", SITE)["reason"] == "login_required"
    assert_never_shown(fresh, SITE_SECRET)


def test_a_closed_window_a_timeout_and_no_display_are_not_logged_in(fresh, person, members, google):
    call = fresh.start("login", SITE)
    person.closes("Sign in")
    assert verdict(outcome_of(call)) == ("not_logged_in", "window_closed")
    assert verdict(fresh("login", "--wait", "1500")) == ("not_logged_in", "timeout")
    assert not person.windows()
    assert verdict(fresh("login", DISPLAY=None)) == ("not_logged_in", "no_display")


@pytest.mark.parametrize("flag", ["", " --keep-alive-for-test"], ids=["Chrome ends", "it goes on, as on macOS"])
def test_closing_the_window_ends_the_wait_and_keeps_a_session_cookie(web, fresh, person, members, flag):
    fresh.env["GSEARCH_CHROME_ARGS"] += flag
    call = fresh.start("login", SITE)
    person.signs_in(until=lambda: sent(web, SITE_SECRET))
    person.closes("Harbour")
    assert [one["site"] for one in outcome_of(call, 20)["sites"]] == ["members.example"]


def everyday_browser_visits(web, home, url):
    """Real Chromium on its usual folder under `home`."""
    flags = [f"--user-data-dir={home}/.config/chromium", f"--proxy-server={web.origin}", *CHROME_ARGS.split()]
    flags += ["--headless", "--password-store=basic", "--dump-dom", *["--no-sandbox"] * (os.geteuid() == 0)]
    subprocess.run(["chromium", *flags, url], env=os.environ | {"HOME": str(home)}, capture_output=True, check=True)


@pytest.mark.linux
def test_an_import_copies_the_named_site_only_and_leaves_the_source_as_it_was(web, fresh, members, tmp_path):
    home = tmp_path / "home"
    lookalike = "https://notmembers.example"
    web[f"{SITE}/in"] = redirect(f"{lookalike}/in", Set_Cookie=f"session={SITE_SECRET}; Max-Age=3600; Secure; HttpOnly")
    web[f"{lookalike}/in"] = redirect("https://www.google.com/in", Set_Cookie="other=other-value; Max-Age=3600")
    web["https://www.google.com/in"] = Reply(page("In."), headers={"Set-Cookie": GOOGLE_COOKIE})
    everyday_browser_visits(web, home, f"{SITE}/in")

    def contents():
        return {path: path.read_bytes() for path in (home / ".config/chromium").rglob("*") if path.is_file()}

    before = contents()
    fresh("launch")
    fresh.env["HOME"] = str(home)
    importing = ("login", "--import-from", "chromium", "--site")
    assert fresh(*importing, "members.example")["sites"][0]["source"] == "chromium"
    assert verdict(fresh(*importing, "mail.google.com")) == ("usage", "google_sign_in")
    assert "login https://absent.example/" in fresh(*importing, "absent.example")["message"]
    assert fresh("login", "--import-from", "brave", "--site", "members.example")["reason"] == "import_failed"
    assert contents() == before
    web.seen.clear()
    assert FACT in fresh.fetch(SITE, lookalike, "https://www.google.com/")["pages"][0]["text"]
    assert not sent(web, "other-value") + sent(web, GOOGLE_SECRET)

    web[f"{SITE}/"] = lambda request: article_page() if "renewed" in request.cookies else redirect(f"{SITE}/login")
    assert verdict(fresh("login", "--refresh")) == ("not_logged_in", "import_failed")
    web[f"{SITE}/in"] = Reply(page("In."), headers={"Set-Cookie": "session=renewed; Max-Age=3600; Secure"})
    everyday_browser_visits(web, home, f"{SITE}/in")
    assert fresh("login", "--refresh")["status"] == "ok"
    assert FACT in fresh("fetch", SITE)["text"]
    assert_never_shown(fresh, SITE_SECRET)


def test_safe_browsing_is_on_where_the_person_types(fresh, person, members):
    fresh.env["GSEARCH_CHROME_ARGS"] += f" --mark_as_phishing={SITE}/login"  # Chrome's own way to list an address
    call = fresh.start("login", f"{SITE}/login")
    person.sees("Security error")
    fresh("login", "--done")
    outcome_of(call)


@pytest.mark.parametrize("seconds", [0.5, 4], ids=["it finishes first", "it is interrupted"])
def test_a_page_that_is_loading_during_a_logout_keeps_nothing_signed_in(web, fresh, seconds):
    def inbox(request):
        renew = {"Set-Cookie": f"session={SITE_SECRET}; Secure"}
        is_in = SITE_SECRET in request.cookies
        return Reply(article_page("Ada's mail."), delay=seconds, headers=renew) if is_in else article_page("Nobody.")

    web[f"{SITE}/in"], web[f"{SITE}/"] = Reply(page("In."), headers={"Set-Cookie": f"session={SITE_SECRET}"}), inbox
    fresh.fetch(f"{SITE}/in")
    loading = fresh.start("fetch", f"{SITE}/")
    wait_until(lambda: web.requests(f"{SITE}/")[1:])
    fresh("login", SITE, "--logout")
    assert outcome_of(loading)["status"] == "ok"
    assert "Nobody." in fresh("fetch", f"{SITE}/")["text"]


def test_a_logout_that_its_caller_gives_up_on_ends_all_the_same_and_harms_no_other_call(web, fresh):
    other = "https://other.example/"
    web[f"{SITE}/"] = Reply(article_page(), headers={"Set-Cookie": f"session={SITE_SECRET}"})
    web[other] = lambda _: Reply(article_page(), delay=0 if web.requests(other)[1:] else 15)
    fresh.fetch(SITE)
    first_chrome = psutil.Process(fresh("launch", "--status")["browser"]["pid"])
    slow = fresh.start("fetch", other)
    wait_until(lambda: web.requests(other))
    with fresh.start("login", SITE, "--logout") as logout:
        wait_until(lambda: fresh("launch", "--status")["queue"] == 2 or logout.poll() is not None)
        logout.kill()
    assert FACT in fresh.fetch(other)["text"] and FACT in outcome_of(slow)["text"]
    wait_until(lambda: not survivors([first_chrome]))
    fresh.fetch(SITE)
    assert web.requests(SITE)[-1].cookies == ""
