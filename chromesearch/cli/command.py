"""What every command shares: its flags made from request records, its client, and how it ends."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer

from chromesearch import limits, platforms
from chromesearch.cli import output
from chromesearch.client import Client
from chromesearch.keeper.messages import Lifetime
from chromesearch.options import About, Option, Options, declared, parse
from chromesearch.outcomes import EXIT_CODES, Outcome, failure_of
from chromesearch.requests import Request

R = TypeVar("R", bound=Request)


class Shared(Options, frozen=True):
    profile: Annotated[str | None, About("The folder that holds all state.")] = None
    chrome: Annotated[str | None, About("The browser to use.")] = None
    proxy: Annotated[str | None, About("An http, https or socks5 proxy, or `direct`.")] = None
    json: Annotated[bool, About("Print JSON, even on a terminal.")] = False
    text: Annotated[bool, About("Print readable text, even into a pipe.")] = False


class Invocation:
    """One run of a command: the values of its flags, and its client."""

    def __init__(self, flags: dict[str, object], headed: bool) -> None:
        shared = parse(Shared, flags)
        self.client = Client(shared.profile, shared.chrome, shared.proxy, headed)
        self.settings = self.client.settings
        self._flags = flags

    def request(self, kind: type[R], **arguments: object) -> R:
        return parse(kind, self._flags | arguments)

    def suited(self, kind: type[R], **arguments: object) -> R:
        """With the defaults that suit where the command is run."""
        hosted = platforms.under_dsh()
        suited = {"deadline": limits.HOSTED_DEADLINE_MS if hosted else None, "verify": hosted or sys.stdout.isatty()}
        unset = {name: value for name, value in suited.items() if self._flags.get(name) is None}
        return self.request(kind, **unset | arguments)

    def send(self, kind: type[Request], lifetime: Lifetime | None = None, **arguments: object) -> Outcome:
        return self.client.send(self.suited(kind, **arguments), output.progress, lifetime=lifetime)


def command(
    *records: type[Options], without: tuple[str, ...] = ()
) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Give a function the records' optional fields as flags. It takes an `Invocation`, then its own arguments.

    It returns the outcome to print, or an exit code if it has printed for itself.
    """

    def decorate(function: Callable[..., Outcome | int]) -> Callable[..., int]:
        own = list(inspect.signature(function).parameters.values())[1:]
        left_out = {*without, *(parameter.name for parameter in own)}
        options = {one.name: one for record in (*records, Shared) for one in declared(record) if not one.required}

        @functools.wraps(function)
        def run(**given: Any) -> int:
            arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
            invocation = Invocation(given, arguments.get("headed", False))
            with invocation.client:
                try:
                    result = function(invocation, **arguments)
                except Exception as cause:
                    result = failure_of(cause)
                if isinstance(result, int):
                    return result
                output.show(result)
                return EXIT_CODES[result.status]

        parameters = [*own, *(_parameter(option) for name, option in options.items() if name not in left_out)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


@functools.cache
def _parameter(option: Option) -> inspect.Parameter:
    flag = typer.Option(option.default, *option.about.flags or [option.flag], help=option.about.help)
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=flag, annotation=option.type)
