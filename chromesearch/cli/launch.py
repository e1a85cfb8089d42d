"""The command that starts, shows and stops the keeper."""

import contextlib
from typing import Annotated

import typer

from chromesearch.cli import output
from chromesearch.cli.command import Invocation, command
from chromesearch.keeper.client import Client, Lifetime
from chromesearch.keeper.status import keeper_status
from chromesearch.outcomes import Outcome, Problem, Status, usage


@command()
def launch(
    run: Invocation,
    status: Annotated[bool, typer.Option("--status", help="Show the keeper and cooldowns, starting nothing.")] = False,
    kill: Annotated[bool, typer.Option("--kill", help="Stop the keeper and its Chrome.")] = False,
    foreground: Annotated[bool, typer.Option("--foreground", help="Keep the keeper only while this runs.")] = False,
    headed: Annotated[bool, typer.Option("--headed", help="Show Chrome's window.")] = False,
) -> Outcome | int:
    """Keep a warm browser for later calls: chromesearch launch"""
    if status + kill + (foreground or headed) > 1:
        raise usage("--status and --kill each go with no other flag of launch.")
    if kill:
        return _kill(run.client)
    if status:
        return keeper_status(run.client)
    outcome = run.request("launch", Lifetime.CALL if foreground else Lifetime.PINNED)
    if not (foreground and run.client.held and outcome["status"] == Status.OK):
        return outcome
    output.show(outcome)
    with contextlib.suppress(output.Interrupted):
        run.client.held.wait()
    return 0


def _kill(client: Client) -> Outcome:
    from chromesearch.browser import processes

    with contextlib.suppress(Problem):
        client.ask_running("kill")
    # That covers a keeper that is stuck or was killed, and waits for a healthy one to exit.
    processes.end_keeper(client.profile.root)
    return keeper_status(client)
