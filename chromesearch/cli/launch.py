"""The command that starts, shows and stops the keeper."""

import contextlib
from typing import Annotated

import typer

from chromesearch.cli import output
from chromesearch.cli.command import Invocation, command
from chromesearch.keeper.messages import Lifetime
from chromesearch.outcomes import Outcome, usage
from chromesearch.requests import Launch


@command()
def launch(
    run: Invocation,
    status: Annotated[bool, typer.Option("--status", help="Show the keeper and cooldowns, starting nothing.")] = False,
    kill: Annotated[bool, typer.Option("--kill", help="Stop the keeper and its Chrome.")] = False,
    foreground: Annotated[bool, typer.Option("--foreground", help="Keep the keeper only while this runs.")] = False,
    headed: Annotated[bool, typer.Option("--headed", help="Show Chrome's window.")] = False,
) -> Outcome | int:
    """Keep a warm browser for later calls: chromesearch launch"""
    connection = run.client.connection
    if status + kill + (foreground or headed) > 1:
        raise usage("--status and --kill each go with no other flag of launch.")
    if kill or status:
        return connection.kill() if kill else connection.status()
    outcome = run.send(Launch, Lifetime.CALL if foreground else None)
    if not (foreground and connection.held and outcome.ok):
        return outcome
    output.show(outcome)
    with contextlib.suppress(output.Interrupted):
        connection.held.wait()
    return 0
