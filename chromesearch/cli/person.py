"""The commands that need the person: verify, login and account."""

import contextlib
from typing import Annotated

import typer

from chromesearch.cli import output
from chromesearch.cli.command import Invocation, command
from chromesearch.outcomes import EXIT_CODES, Outcome, Status
from chromesearch.requests import CheckAccount, Login, OpenLink, Verify
from chromesearch.results import LinkOpened, LinkState


@command(Verify)
def verify(
    run: Invocation,
    link: Annotated[bool, typer.Option("--link", help="Serve the check on a one-use local page instead.")] = False,
) -> Outcome | int:
    """Show the person the waiting check, then finish the call that met it: chromesearch verify"""
    return _serve_link(run) if link else run.send(Verify)


@command(Login)
def login(
    run: Invocation, url: Annotated[str | None, typer.Argument(help="The site; without one, Google.")] = None
) -> Outcome:
    """Let the person sign in to Google or a site: chromesearch login https://example.com/account"""
    return run.send(Login, url=url)


@command(CheckAccount)
def account(run: Invocation) -> Outcome:
    """Ask Google whether the sign-in works, and list the other sites: chromesearch account"""
    return run.send(CheckAccount)


def _serve_link(run: Invocation) -> Outcome | int:
    from chromesearch.human.link import LinkServer

    if not isinstance(opened := run.send(OpenLink), LinkOpened):
        return opened
    server, state = LinkServer(opened, run.client.connection.send_if_running), LinkState.CLOSED
    output.show(server.offer)
    with contextlib.suppress(output.Interrupted):
        state = server.serve_until_ended()
    passed = state == LinkState.PASSED
    output.progress("The check was passed. Run verify for the result." if passed else "The link has ended.")
    return EXIT_CODES[Status.OK if passed else Status.VERIFICATION_REQUIRED]
