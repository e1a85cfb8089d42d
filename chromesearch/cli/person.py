"""The commands that need the person: verify, login and account."""

import contextlib
import threading
from typing import Annotated, Any

import typer

from chromesearch.cli import output
from chromesearch.cli.command import Invocation, command
from chromesearch.human.imports import login_values
from chromesearch.keeper.client import Lifetime
from chromesearch.options import Asking, SigningIn, Timing
from chromesearch.outcomes import EXIT_CODES, Outcome, Status, ok

_POLL_SECONDS = 0.5
_FAREWELL_SECONDS = 3


@command(Asking, Timing, without=("verify",))
def verify(
    run: Invocation,
    link: Annotated[bool, typer.Option("--link", help="Serve the check on a one-use local page instead.")] = False,
) -> Outcome | int:
    """Show the person the waiting check, then finish the call that met it: chromesearch verify"""
    return _serve_link(run) if link else run.request("verify")


@command(SigningIn, Timing)
def login(
    run: Invocation, url: Annotated[str | None, typer.Argument(help="The site; without one, Google.")] = None
) -> Outcome:
    """Let the person sign in to Google or a site: chromesearch login https://example.com/account"""
    return run.request("login", Lifetime.PINNED, **login_values(url, SigningIn.pick(run.values), run.settings.home))


@command(Timing)
def account(run: Invocation) -> Outcome:
    """Ask Google whether the sign-in works, and list the other sites: chromesearch account"""
    return run.request("account")


def _serve_link(run: Invocation) -> Outcome | int:
    from chromesearch.human.link import LinkServer

    opened = run.request("link-open")
    if opened["status"] != Status.OK:
        return opened

    def step(values: dict[str, Any]) -> Outcome:
        return run.client.ask_running("link-step", values | {"handle": opened["handle"]}) or ok(state="closed")

    with LinkServer(opened["site"], step) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        tunnel = f"ssh -N -L {server.server_port}:127.0.0.1:{server.server_port} USER@THIS_MACHINE"
        advice = (
            "The person runs `tunnel` on their own computer, opens `link` there and passes the check. Then run verify."
        )
        output.show(
            ok(link=server.link, tunnel=tunnel, site=opened["site"], expiresInMs=opened["expiresInMs"], notes=[advice])
        )
        state = "open"
        with contextlib.suppress(output.Interrupted):
            while (state := step({"events": []}).get("state", "closed")) == "open":
                server.told_the_end.wait(_POLL_SECONDS)
            server.told_the_end.wait(_FAREWELL_SECONDS)
        if state == "open":
            step({"close": True})
    output.progress("The check was passed. Run verify for the result." if state == "passed" else "The link has ended.")
    return EXIT_CODES[Status.OK if state == "passed" else Status.VERIFICATION_REQUIRED]
