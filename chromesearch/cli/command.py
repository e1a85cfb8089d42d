"""What every command shares: its flags made from option classes, its settings, and how it ends."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Annotated, Any

import typer

from chromesearch import limits, platforms
from chromesearch.cli import output
from chromesearch.deadline import Deadline
from chromesearch.keeper.client import Client, Lifetime
from chromesearch.options import Options, option
from chromesearch.outcomes import EXIT_CODES, Outcome, outcome_of
from chromesearch.settings import load_settings


@dataclass
class Shared(Options):
    profile: str | None = option(None, "The folder that holds all state.")
    chrome: str | None = option(None, "The browser to use.")
    proxy: str | None = option(None, "An http, https or socks5 proxy, or `direct`.")
    json: bool = option(False, "Print JSON, even on a terminal.")
    text: bool = option(False, "Print readable text, even into a pipe.")


class Invocation:
    """One run of a command: the values of its option flags, and its way to the keeper."""

    def __init__(self, shared: Shared, values: dict[str, Any], headed: bool) -> None:
        self.values = values
        self.settings = load_settings(shared.profile, shared.chrome, shared.proxy, headed)
        self.client = Client(self.settings)

    def request(self, verb: str, lifetime: Lifetime = Lifetime.IDLE, **values: Any) -> Outcome:
        hosted = platforms.under_dsh()
        deadline = Deadline.after(self.values.get("deadline") or (limits.HOSTED_DEADLINE_MS if hosted else None))
        values = self.values | values
        if values.get("verify") is None:
            values["verify"] = hosted or sys.stdout.isatty()
        return self.client.request(verb, values, deadline, lifetime=lifetime, progress=output.progress)


def command(
    *groups: type[Options], without: tuple[str, ...] = ()
) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Give a function the groups' flags. It takes an `Invocation`, then its own arguments.

    It returns the outcome to print, or an exit code if it has printed for itself.
    """

    def decorate(function: Callable[..., Outcome | int]) -> Callable[..., int]:
        own = list(inspect.signature(function).parameters.values())[1:]
        declared = [one for group in (*groups, Shared) for one in fields(group) if one.name not in without]

        @functools.wraps(function)
        def run(**given: Any) -> int:
            arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
            values = {name: value for group in groups for name, value in vars(group.pick(given)).items()}
            invocation = Invocation(Shared.pick(given), values, arguments.get("headed", False))
            try:
                try:
                    result = function(invocation, **arguments)
                except Exception as cause:
                    result = outcome_of(cause)
                if isinstance(result, int):
                    return result
                output.show(result)
                return EXIT_CODES[result["status"]]
            finally:
                invocation.client.close()

        parameters = [*own, *map(_parameter, declared)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _parameter(declared: Any) -> inspect.Parameter:
    flags = declared.metadata["flags"] or ["--" + declared.name.replace("_", "-")]
    annotation = Annotated[declared.type, typer.Option(*flags, help=declared.metadata["help"])]
    return inspect.Parameter(
        declared.name, inspect.Parameter.KEYWORD_ONLY, default=declared.default, annotation=annotation
    )
